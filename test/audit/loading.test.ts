import { join } from 'node:path';
import { expect, it } from 'vitest';
import { RULES, testHome } from '../support/sessions.js';
import { abridge, listFindings } from './support.js';

const PASSAGE = 'The payment gateway retries three times with jitter before it parks the message for review.';

function projectWith(files) {
  const place = testHome();
  for (const [path, text] of Object.entries(files)) place.write(path, text);
  return place;
}

it.each([
  ['claude.md', { '.claude/claude.md': PASSAGE }],
  ['Claude.md', { 'Claude.md': PASSAGE }],
  ['style.mdc', { '.claude/rules/style.mdc': PASSAGE }],
  ['CLAUDE.local.md', { '.claude/CLAUDE.local.md': PASSAGE }],
  ['AGENTS.md', { 'AGENTS.md': PASSAGE, 'CLAUDE.local.md': 'Mine.' }],
  ['AGENTS.md', { 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': '# AGENTS.md', 'api/AGENTS.md': PASSAGE, 'api/a.go': '' }],
  [undefined, { 'CLAUDE.md': 'Mine.', 'assets/AGENTS.md': PASSAGE, 'src/a.go': '' }],
  [undefined, { 'CLAUDE.md': 'Mine.', 'tests/output/AGENTS.md': PASSAGE, 'tests/output/a.go': '' }],
  [undefined, { 'CLAUDE.md': 'Mine.', '.agents/AGENTS.md': PASSAGE, '.agents/a.py': '' }],
  [undefined, { 'CLAUDE.md': 'Mine. '.repeat(300), 'AGENTS.md': 'Theirs. '.repeat(900) }],
  [undefined, { 'CLAUDE.md': 'See AGENTS.md.', 'AGENTS.md': PASSAGE }],
  [undefined, { 'CLAUDE.md': PASSAGE, 'AGENTS.md': PASSAGE }],
  [undefined, { 'CLAUDE.md': PASSAGE, '.claude/settings.json': '{"claudeMdExcludes":["**/CLAUDE.md"]}' }],
])('reports that %s never loads, and spares a choice (%#)', async (name, files) => {
  expect(abridge(await listFindings(projectWith(files)))).toEqual(name ? [`never-loads ${name}`] : []);
});

it('gives shipped copies one exclusion, which mends the item and keeps the rest loading', async () => {
  const text = `${PASSAGE}\n\n`.repeat(6);
  const place = projectWith({
    'CLAUDE.md': PASSAGE,
    'cli/templates/go/CLAUDE.md': `${text}See \`cli/main.go\`. @setup.md`,
    'cli/templates/js/CLAUDE.md': text,
    'cli/CLAUDE.md': 'A guide to this folder.',
    'cli/run.go': '',
  });
  const findings = await listFindings(place);
  expect(abridge(findings)).toEqual(['template templates']);
  place.write(findings[0].setting.path, JSON.stringify(findings[0].setting.add));
  expect(await listFindings(place)).toEqual([]);
  const { files } = await place.json(['scan']);
  expect(files.filter(({ loads }) => loads !== 'never')).toHaveLength(2);
});

it('makes one item of one cause', async () => {
  const rule = (body) => `---\nglobs: "src/*.ts"\n---\n${body}\n`;
  const place = projectWith({
    'CLAUDE.md': `${PASSAGE}\n\n@old/a.md @old/b.md @~/mine.md\n\n${RULES}`,
    '.claude/rules/a.md': rule(PASSAGE),
    '.claude/rules/b.md': rule(PASSAGE),
    '.claude/rules/all.md': '---\npaths: "**"\n---\nBe brief.',
    '.claude/rules/copy.md': RULES.replaceAll('## ', 'Its own line.\n\n## '),
  });
  for (const name of 'fghij') place.write(join(place.memory, `${name}.md`), 'Topic.');
  place.write(join(place.memory, 'MEMORY.md'), [...'vwxyz'].map((name) => `- [Note](${name}.md)\n`).join(''));
  const findings = (await listFindings(place)).filter(({ group }) => group === 'fix');
  expect(findings.map(({ rule }) => rule).sort()).toEqual(
    'dead-import dead-link duplicate duplicate orphan-topic unscoped-rule'.split(' '),
  );
  expect(findings.find(({ rule }) => rule === 'dead-import').title).toBe('Dead imports @old/a.md and @old/b.md');
});

it('spares the lines that two checklists share', async () => {
  const list = '- [ ] Has front matter with a name\n- [ ] Has a description in single quotes\n- [ ] Is in lower case\n';
  expect(await listFindings(projectWith({ 'CLAUDE.md': `## Agents\n\n${list}\n## Skills\n\n${list}` }))).toEqual([]);
});

it('finds a topic by any of its names, and not by the end of a longer one or by its own', async () => {
  const place = testHome();
  const topics = {
    'MEMORY.md':
      '- [A](my%20notes.md)\n- 见笔记.md, data.md, [[Plain|text]], [[sub/deep#top]] and `logs/`, `ports`, spring-plan.\n',
    'my notes.md': 'See [[release-steps]] and [[Build order]].',
    'project_release.md': '---\nname: release-steps\n---\nTopic.',
    'project_build.md': '---\r\nname: "build-order"\r\n---\r\nTopic.',
    'a.md': 'This is a.md.',
  };
  for (const name of [
    '笔记.md',
    'data.md',
    'plain.md',
    'sub/deep.md',
    'logs/one.md',
    'ports.md',
    'spring-plan.md',
    'HANDOVER.md',
  ])
    topics[name] = 'Topic.';
  place.write('.claude/skills/resume-work/SKILL.md', '---\ndescription: Resumes.\n---\nRead HANDOVER.md.');
  for (const [name, text] of Object.entries(topics)) place.write(join(place.memory, name), text);
  expect(abridge(await listFindings(place))).toEqual(['orphan-topic a.md:1']);
});

it('takes no local database password for a secret', async () => {
  const address = (host) => `\`${['postgres://app', `Zk39dLq8Xw@${host}:5432/app`].join(':')}\`\n`;
  const place = projectWith({ 'CLAUDE.md': address('localhost') + address('db.acme.io') + address('db.acme.io') });
  expect(abridge(await listFindings(place))).toEqual(['secret CLAUDE.md:2']);
});

it('gives the command that renames a file which cannot load', async () => {
  const place = projectWith({ 'claude.Local.md': PASSAGE, '.claude/rules/my style.md.txt': PASSAGE });
  expect((await listFindings(place)).map(({ command }) => command).sort()).toEqual([
    "mv -i '.claude/rules/my style.md.txt' '.claude/rules/my style.md'",
    'mv -i claude.Local.md CLAUDE.local.md',
  ]);
});
