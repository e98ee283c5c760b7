// Chooses where a section goes: a skill for a procedure, a rule for one part of the tree, and else a document.
import { join } from 'node:path';
import { textIn } from '../../markdown/blocks.js';
import { spellSelectors } from '../../markdown/sections.js';
import { sum } from '../../system/statistics.js';
import { type FreePaths, makeSlug, takeDestination } from '../edit/destination.js';
import { findOtherReader } from '../edit/other-readers.js';
import { findSkillSyntax, isSkillNameFree, SKILL_NAME } from '../edit/skill.js';
import { findClaudeFolder, type OpenFile, type Source } from '../edit/source.js';
import { type EditableProject, spellPath } from '../editable-project.js';
import type { TextMove } from '../plan/schema.js';
import { chooseRung, spellGlobs } from '../pointer.js';
import type { Choice } from './choose.js';
import { listDescendants } from './judge.js';
import type { Judged } from './judged.js';
import { findLanguage } from './languages.js';
import { type Form, findMainForm, measureShape } from './shape.js';
import { findSubjectFolder } from './subject.js';
import { isProcedure, type Topic } from './titles.js';
import { wordBlockPointer, wordDescription, wordPointer } from './wording.js';

/** A skill's description loads in every session, so a shorter procedure saves more as a document. */
const MIN_SKILL_BYTES = 900;
const MIN_STEPS = 3;
/** Such a text leads to a skill that exists, and a second one would compete with it. */
const NAMES_A_SKILL = /\bskill\b/i;
/** Keeps trim's documents apart from those written for people. */
const DOCS_SUBFOLDER = 'agents';

const TOPIC_REASONS: Partial<Record<Topic, string>> = {
  troubleshooting: 'troubleshooting',
  release: 'a procedure',
  howTo: 'a procedure',
  history: 'history or status',
  setup: 'needed once',
};
const FORM_REASONS: Record<Form, string> = {
  tables: 'reference: tables',
  tree: 'reference: a tree',
  code: 'reference: examples',
  commands: 'occasional commands',
  facts: 'reference: details',
  prose: 'background',
};

/** Skills and rules would not reach other agents, nor a team whose git ignores them. */
export const mayExtend = (project: EditableProject, source: Source): boolean =>
  source.scope === 'user'
    ? !source.linkedFolder
    : source.scope === 'project' && !findOtherReader(source) && !project.findFolders(source).isClaudeIgnored;

/** Returns a function that routes each choice in one file. It takes the destination from `paths`. */
export function createRouter(
  project: EditableProject,
  paths: FreePaths,
  file: OpenFile,
  all: readonly Judged[],
): (choice: Choice) => TextMove {
  const { source, outline } = file;
  const selectors = spellSelectors(outline.sections);
  const language = findLanguage(file.text);
  const isProjects = source.scope === 'project';
  const { docs, rules } = project.findFolders(source);
  const isExtendable = mayExtend(project, source);
  const docsFolder = isProjects && docs === join(source.owner, 'docs') ? join(docs, DOCS_SUBFOLDER) : docs;

  const parents = new Map(
    all.flatMap((parent) => (parent.lock === 'title' ? [] : parent.children.map((child) => [child, parent]))),
  );

  const nameFile = ({ sections }: Choice): string => {
    const [first, ...others] = sections.map(({ section }) => makeSlug(section.title));
    const parent = parents.get(sections[0] as Judged);
    const isBare = others.length === 0 && !first?.includes('-') && parent !== undefined;
    return [...(isBare ? [makeSlug(parent.section.title)] : []), first, ...others.slice(0, 1)].join(' ');
  };

  return (choice) => {
    const [first] = choice.sections as [Judged];
    const text = textIn(outline.lines, choice.range);
    const common = {
      file: spellPath(project, source.path),
      sections: choice.sections.map(({ section }) => selectors.get(section) ?? ''),
      keep: choice.keep,
    };
    if (choice.block) {
      const { start, end } = choice.range;
      const path = spellPath(project, takeDestination(paths, docsFolder, `${nameFile(choice)} ${choice.block}`));
      const pointer = wordBlockPointer(choice, language);
      return {
        to: 'doc',
        file: common.file,
        lines: [start + 1, end],
        keep: choice.keep,
        path,
        pointer,
        why: `reference: the ${choice.block}`,
      };
    }
    const isSearched = !isProcedure(first.topic) && chooseRung(text, project.model) !== 'read';
    const wording = { language, isSearched };

    const steps = sum(choice.sections.flatMap(listDescendants).map(({ shape }) => shape.steps));
    const slug = makeSlug(((choice.sections.length > 1 && parents.get(first)) || first).section.title);
    const name = SKILL_NAME.test(slug) ? slug : first.topic === 'howTo' ? '' : (first.topic ?? '');
    const isSkill =
      isProcedure(first.topic) &&
      choice.bytes >= MIN_SKILL_BYTES &&
      (first.topic !== 'troubleshooting' || steps >= MIN_STEPS);
    if (
      isExtendable &&
      isSkill &&
      name &&
      !NAMES_A_SKILL.test(text) &&
      !findSkillSyntax(text) &&
      isSkillNameFree(project.where, paths, source, name)
    ) {
      paths.take(join(findClaudeFolder(source), 'skills', name));
      const description = wordDescription(outline, choice, source.scope === 'user');
      return {
        to: 'skill',
        ...common,
        name,
        description,
        pointer: wordPointer(outline, choice, { ...wording, skill: name }),
        why: 'a procedure',
      };
    }

    const isDetail = choice.sections.length === 1 && [undefined, 'reference', 'design'].includes(first.topic);
    const folder =
      isExtendable && isProjects && isDetail
        ? findSubjectFolder(project, source, first.section.title, text)
        : undefined;
    const glob = choice.glob ?? (folder && `${folder}/**`);
    const takePath = (into: string): string => spellPath(project, takeDestination(paths, into, nameFile(choice)));
    if (glob)
      return {
        to: 'rule',
        ...common,
        paths: [glob],
        // Without a pointer, the part that stays would look like the whole section.
        when: choice.hasCopies ? `before working on ${spellGlobs([glob])}` : undefined,
        path: takePath(rules),
        why: `about ${glob.replace(/\*\*$|^\*\*\//, '')}`,
      };
    const pointer = source.isIndex ? undefined : wordPointer(outline, choice, wording);
    const why =
      (choice.sections.length === 1 && first.topic && TOPIC_REASONS[first.topic]) ||
      FORM_REASONS[findMainForm(measureShape(outline, choice.range))];
    return { to: 'doc', ...common, path: takePath(docsFolder), pointer, why };
  };
}
