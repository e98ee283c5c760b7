import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testHome } from '../support/sessions.js';
import { abridge, listFindings } from './support.js';

function repository() {
  const place = testHome();
  place.git('init', '-q');
  return {
    ...place,
    delete: (path) => rmSync(join(place.project, path), { recursive: true }),
    commit(date) {
      place.git('add', '-A');
      place.env.GIT_COMMITTER_DATE = `${date}T12:00:00Z`;
      place.git('commit', '-qm', 'change');
    },
  };
}

it('says exactly what git knows of each missing path, with one item for each cause', async () => {
  const place = repository();
  const names = [
    'auth.ts',
    'src/moved.ts',
    'src/fresh.ts',
    'src/api/a.ts',
    'src/api/b.json',
    'src/kept.ts',
    'src/sw.ts',
  ];
  for (const name of names) place.write(name, `${name}\n`.repeat(9));
  place.write('.gitignore', 'src/keys.ts\nsrc/cache/\n');
  const lines = [
    ...names.slice(0, -1),
    'src/typo.ts',
    'src/keys.ts',
    'src/cache/',
    'src/state.json',
    'origin/main',
    'src/api',
  ].map((name) => `- See \`${name}\`.\n`);
  place.write('CLAUDE.md', `${lines.join('')}- Mipangilio ipo ndani \`src/sw.ts\` (msimbo mkuu ñ).\n`);
  place.write('src/CLAUDE.md', 'Start at `auth.ts`.\n');
  place.commit('2025-01-01');
  place.write('auth.ts', 'edited');
  place.commit('2025-02-02');
  for (const path of ['auth.ts', 'src/api', 'src/sw.ts']) place.delete(path);
  place.git('mv', 'src/moved.ts', 'src/here.ts');
  place.commit('2025-03-03');
  place.delete('src/fresh.ts');

  const findings = await listFindings(place);
  expect(findings.map(({ title, evidence }) => `${title}. ${evidence.replace(/ \(\w+\)/, '')}`)).toEqual([
    'auth.ts does not exist. Git shows it deleted on 2025-03-03.',
    'src/moved.ts does not exist. Git shows it moved to src/here.ts on 2025-03-03.',
    'src/fresh.ts does not exist. It is in the last commit, and has been deleted or moved since.',
    'src/api/ does not exist. Memory names src/api/a.ts, src/api/b.json and src/api. Git shows its last file deleted or moved on 2025-03-03.',
    'src/typo.ts does not exist. Nothing in the project has that path.',
    'src/sw.ts does not exist. Git shows it deleted on 2025-03-03.',
  ]);
  expect(findings[0].alsoAt).toEqual([{ path: join(place.project, 'src/CLAUDE.md'), line: 1 }]);
});

const EXCUSED = [
  'PATH was deleted last spring.',
  'We have removed the module\nthat lived in PATH.',
  'There is PATH. It was deleted.',
  'Do **not** touch PATH.',
  "Don't bring back PATH.",
  'Name tests after the source, like PATH.',
  '~~PATH~~',
  'Removed in version 2:\n\n- the parser\n- PATH',
  '- Forbidden files\n  - PATH',
  '| Wrong | Right |\n|---|---|\n| PATH | the parser |',
  '### Examples\n\nPATH holds the parser.',
  'PATH 已在去年春天删除。',
  '禁止修改 PATH。',
  'PATH は削除されました。',
  '例えば PATH に置く。',
  'PATH 파일은 삭제되었습니다.',
  'Файл PATH удалён.',
  'Die Datei PATH wurde gelöscht.',
  'Ne modifiez jamais PATH.',
  'Por ejemplo, PATH.',
  'Plik PATH został usunięty.',
  'PATH dosyası silindi.',
  'Tệp PATH đã bị xóa.',
  'تم حذف PATH.',
  // Languages whose words the audit does not know.
  'ფაილი PATH წაშლილია.',
  'Skráin PATH fjarlægð.',
];
const PLAIN = [
  'The parser lives in PATH.',
  '- PATH: token parser',
  '解析器在 PATH 中。',
  'Парсер лежит в PATH.',
  'Der Parser liegt in PATH.',
];

it('spares a path that the text calls removed, forbidden or an example, in any language', async () => {
  const place = testHome();
  place.write('src/main.py', '');
  const texts = [...EXCUSED, ...PLAIN];
  place.write(
    'CLAUDE.md',
    texts.map((text, at) => `## Part\n\n${text.replace('PATH', `\`src/n${at}.py\``)}\n\n`).join(''),
  );
  const findings = await listFindings(place, '--rule', 'missing-path');
  expect(findings.map(({ title }) => texts[Number(/\d+/.exec(title)?.[0])])).toEqual(PLAIN);
});

it('finds a missing script, unless a manifest is unreadable or the command runs elsewhere', async () => {
  const place = testHome();
  const calls = ['npm run deploy\nnpm run test\nbun run tsc', 'cd ../site\nnpm run serve', 'pnpm run deploy'];
  place.write('CLAUDE.md', calls.map((call) => `\`\`\`\n${call}\n\`\`\`\n\n`).join(''));
  place.write('package.json', '\uFEFF{"scripts":{"test":"x"}}');
  expect(await listFindings(place)).toMatchObject([{ title: 'There is no script "deploy"', alsoAt: [{ line: 13 }] }]);
  place.write('web/package.json', '{');
  expect(await listFindings(place)).toEqual([]);
});

it('finds a subject that changed long after, only on request', async () => {
  const place = repository();
  place.write('CLAUDE.md', 'See `src/calm.ts`.\n\nSee `src/db.ts`.\n');
  for (const name of ['src/db.ts', 'src/calm.ts']) place.write(name, 'line\n'.repeat(30));
  place.commit('2025-01-01');
  place.write('src/db.ts', 'other\n'.repeat(30));
  place.write('src/calm.ts', 'line\n'.repeat(31));
  place.commit('2025-09-01');
  expect(await listFindings(place)).toEqual([]);
  expect(abridge(await listFindings(place, '--rule', 'subject-changed'))).toEqual(['subject-changed CLAUDE.md:3']);
});
