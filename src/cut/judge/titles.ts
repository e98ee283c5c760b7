// What a section's title says about it, in English and in the languages that memory files are most often written in.

/** The first that matches counts. */
const TOPICS = {
  /** Binds in any task. */
  conduct:
    /\b(?:rules?|conventions?|guidelines?|principles?|standards?|style|polic(?:y|ies)|constraints?|requirements for|best practices|important|critical|reminders?|instructions?|philosophy|preferences?|etiquette|behaviou?r|persona|identity|your role|tone|language|safety|security(?! scan)|naming|formatting|error handling|quality|gotchas?|pitfalls?|caveats?|invariants?|boundaries|definition of done|before you|commits?|committing|git|branch(?:es|ing)?|pull requests?|prs?|memory|task management)\b|规范|规则|原则|约定|约束|风格|注意|要求|规矩|規約|規則|規範|ルール|原則|方針|ガイドライン|スタイル|重要|규칙|원칙|컨벤션|스타일|주의|правил|соглашен|принцип|стиль|важн|regeln|konvention|richtlinien|wichtig|règles|reglas|regras|convenci|convenç|principios|princípios|regole/i,
  troubleshooting:
    /troubleshoot|debugging|\b(?:common|known) (?:issues|problems|errors|bugs)|\bfaq\b|故障排|排查|常见问题|已知问题|トラブル|デバッグ|문제 ?해결|트러블|отладк|неполад|fehlerbehebung|dépannage|solución de problemas|solução de problemas/i,
  release:
    /\b(?:releas(?:e|es|ing)|publish(?:ing)?|deploy(?:ments?|ing)?|rollback|version bump)\b|发布|部署|发版|リリース|デプロイ|배포|릴리[스즈]|релиз|деплой|развёрт|разверт|veröffentlich|déploiement|despliegue|implantação/i,
  howTo:
    /^\W*(?:adding|add an?|add new|creating|create an?|writing an?|implementing|migrating|upgrading|updating|extending|how to)\b|\b(?:runbook|playbook|walkthrough|step[- ]by[- ]step|common tasks)\b|添加|新增|如何|追加|추가|добавлени|hinzufügen|ajouter|añadir|adicionar/i,
  history:
    /\b(?:history|change ?log|recent (?:changes|updates|work)|roadmap|future|planned|status|progress|completed|milestones?|decommissioned|deprecated|todo|backlog)\b|历史|更新日志|路线图|履歴|ロードマップ|이력|истори|verlauf|historique|historial/i,
  layout:
    /\b(?:structure|layout|director(?:y|ies)|folders?|tree|(?:key|important|core|main) files|file (?:map|locations?|organi[sz]ation)|(?:code|codebase|repo|repository|project|module) (?:map|organi[sz]ation))\b|结构|目录|結構|構造|構成|ディレクトリ|구조|структур|struktur|verzeichnis|arborescence|estructura|estrutura|struttura/i,
  setup:
    /\b(?:install(?:ation|ing)?|set ?up|prerequisites?|onboarding)\b|安装|环境搭建|セットアップ|インストール|環境構築|설치|установк|einrichtung|instalaci|instalaç/i,
  reference:
    /\b(?:reference|api|apis|endpoints?|routes?|schemas?|examples?|usage|dependencies|configuration|config|(?:environment|env) (?:variables|vars)|glossary|terminology|components?|modules?|features?|integrations?|internals|implementation|data (?:flow|models?)|pipeline|resources|links|documentation|docs|catalog|appendix|benchmarks?|performance|monitoring|ci|cd)\b|参考|接口|示例|依赖|配置|环境变量|模块|组件|機能|設定|環境変数|参照|使用例|설정|예시|справ|пример|настройк|конфигурац|beispiel|konfiguration|abhängigkeit|exemple|ejemplo|exemplo|configuraci|configuraç/i,
  /** How the work is done every day. */
  routine:
    /\b(?:commands?|scripts|makefile|justfile|build(?:ing)?|tests?|testing|lint(?:ing)?|development|developing|workflow|quick ?start|getting started|running|verification|validation|checks?|checklist|tooling)\b|命令|测试|构建|开发|工作流|コマンド|テスト|ビルド|開発|명령|테스트|빌드|команд|тест|сборк|befehle|entwicklung|commandes|comandos|pruebas|testes|comandi/i,
  design:
    /\b(?:architecture|design|patterns?|concepts?|decisions)\b|架构|设计|アーキテクチャ|設計|아키텍처|архитектур|architektur|arquitectura|arquitetura|architettura/i,
  /** What the project is. */
  identity:
    /\b(?:overview|about|purpose|introduction|summary|(?:project|product|business) context|mission|goals?|vision|what (?:is|this)|tl;?dr|stack|technolog(?:y|ies))\b|技术栈|スタック|스택|стек|^\W*(?:the )?project\W*$|愿景|概述|简介|概览|介绍|概要|目的|개요|소개|обзор|о проекте|описание|überblick|übersicht|aperçu|présentation|descripción|resumen|visão geral|panoramica/i,
} as const;

export type Topic = keyof typeof TOPICS;

export const isProcedure = (topic: Topic | undefined): boolean =>
  topic === 'troubleshooting' || topic === 'release' || topic === 'howTo';

/** Phrases whose single words would mislead. */
const PHRASES: [RegExp, Topic][] = [
  [/^\W*(?:use|prefer|keep|follow|respect|be|think|how we) /i, 'conduct'],
  // A pattern is there to be followed, and a list of agents says whom to hand any task to.
  [/\b(?:patterns?|(?:sub-?)?agents|agent (?:map|routing|usage)|delegation)\W*$|에이전트.*라우팅/i, 'conduct'],
  [
    /\b(?:important|critical|key) (?:files|paths|endpoints|directories|components|modules|dependencies)\b/i,
    'reference',
  ],
  [/\b(?:quick reference|cheat ?sheet|(?:essential|common|key|dev|development|build|test) commands)\b/i, 'routine'],
  [/\bhow to (?:work|run|test|build|use|respond|contribute)\b|\bwriting (?:tests|code)\b/i, 'routine'],
];

/** Whatever else such a title says, build and test commands under it are the everyday ones. */
export const namesCommands = (title: string): boolean =>
  /\b(?:commands|lint(?:ing)?|build(?:ing)?|running tests)\b/i.test(title);

/** Code and remarks in brackets count only when the rest of the title says nothing. */
export function findTopic(title: string): Topic | undefined {
  const words = title.replace(/`[^`]*`/g, ' ');
  for (const text of [words.replace(/[(（].*[)）]/, ' '), words]) {
    const topic =
      PHRASES.find(([phrase]) => phrase.test(text))?.[1] ??
      (Object.keys(TOPICS) as Topic[]).find((each) => TOPICS[each].test(text));
    // "Testing" is everyday work, but "Manual authentication testing" is one subject among many.
    if (
      topic === 'routine' &&
      text.split(/[\s/]+/).filter((word) => /^\p{L}{4}/u.test(word)).length > 2 &&
      !/workflow|development|checklist|quick/i.test(text) &&
      !namesCommands(text)
    )
      return undefined;
    // "Plans (added in May)" is no procedure.
    if (topic) return text === words && /[(（]/.test(text) && isProcedure(topic) ? undefined : topic;
  }
  return undefined;
}
