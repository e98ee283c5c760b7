import { expect, it } from 'vitest';
import { estimateSize } from '../../src/tokens/estimate.js';
import { APP, MEMORY, makeNotes, recordRows, startSession } from './in-memory.js';

const [DEPLOY, PORTS, NAMES] = ['deploys', 'ports', 'names'].map((topic) => makeNotes(topic));
const NUMBERS = Array.from({ length: 1000 }, (_, n) => n).join('\n');
const FILES = { [`${APP}/docs/deploy.md`]: DEPLOY, [`${MEMORY}/ports.md`]: PORTS, [`${MEMORY}/names.md`]: NAMES };

function runCommand(command, output, files = FILES) {
  const session = startSession().use('Bash', { command }, output);
  session.reply();
  const [thread] = recordRows(session, { files }).threads;
  const read = thread.loads.filter(({ via }) => via === 'Bash');
  return { ...thread, sizes: Object.fromEntries(read.map(({ name, size }) => [name.split('/').at(-1), size])) };
}
const sizeAll = (texts) => Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, estimateSize(text)]));

it.each([
  ['cat docs/deploy.md && seq 1 1000', `${DEPLOY}\n${NUMBERS}`, { 'deploy.md': DEPLOY }],
  ['cat src/a.ts docs/deploy.md', `${NUMBERS}\n${DEPLOY}`, { 'deploy.md': DEPLOY }],
  [`cat ${MEMORY}/*.md`, `${NAMES}\n${PORTS}`, { 'names.md': NAMES, 'ports.md': PORTS }],
  [
    `for f in ${MEMORY}/p*.md; do echo "== $f"; cat "$f"; done`,
    `== ports.md\n${PORTS}`,
    { 'ports.md': `== ports.md\n${PORTS}` },
  ],
  [
    `D=${MEMORY}; for f in ports names; do cat $D/$f.md; done`,
    `${PORTS}\n${NAMES}`,
    { 'names.md': NAMES, 'ports.md': PORTS },
  ],
  [`find ${MEMORY} -name 'n*.md' | xargs cat`, NAMES, { 'names.md': NAMES }],
  [
    'grep -rn port .',
    'src/a.ts:1:port\n./.claude/agent-memory/dev/ports.json:2:port',
    { 'ports.json': './.claude/agent-memory/dev/ports.json:2:port' },
  ],
  [
    `grep -rn port ${APP}/.claude/worktrees/fix/docs`,
    'docs/deploy.md:2:port',
    { 'deploy.md': 'docs/deploy.md:2:port' },
  ],
  ['cat docs/deploy.md | wc -l', '20', {}],
  ['cat docs/deploy.md | head', 'cat: docs/deploy.md: No such file or directory', {}],
  [`grep -l port ${MEMORY}/*.md`, `${MEMORY}/ports.md`, {}],
])('bills %s only for the lines of memory', (command, output, texts) => {
  expect(runCommand(command, output).sizes).toEqual(sizeAll(texts));
});

it('gives a short last line to the file that opens with it', () => {
  const files = { [`${MEMORY}/names.md`]: NAMES, [`${MEMORY}/ports.md`]: `# Ports\n${PORTS}` };
  expect(runCommand(`cat ${MEMORY}/*.md`, `${NAMES}\n# Ports`, files).sizes).toEqual(
    sizeAll({ 'names.md': NAMES, 'ports.md': '# Ports' }),
  );
});

it("sizes the text that was printed, not today's file", () => {
  const files = { [`${APP}/docs/deploy.md`]: makeNotes('deploys', 500) };
  expect(runCommand('cat docs/deploy.md; ls', `${DEPLOY}\na.ts`, files).sizes).toEqual(
    sizeAll({ 'deploy.md': DEPLOY }),
  );
});

it('needs no disk where the command printed one file, or echoed a line between them', () => {
  const wanted = sizeAll({ 'deploy.md': DEPLOY });
  expect(runCommand('cd docs && cat deploy.md | head -30', DEPLOY, {}).sizes).toEqual(wanted);
  expect(runCommand('seq 1 1000; echo ===; cat docs/deploy.md', `${NUMBERS}\n===\n${DEPLOY}`, {}).sizes).toEqual(
    wanted,
  );
});

it('bills nothing, and says so, when the file is gone and its lines cannot be told', () => {
  expect(runCommand('cat docs/deploy.md && seq 1 1000', `${DEPLOY}\n${NUMBERS}`, {})).toMatchObject({
    sizes: {},
    unsized: [{ name: `${APP}/docs/deploy.md`, kind: 'pointed', cause: 'mixedOutput' }],
  });
});

it('knows a memory folder by the index that loaded from it, whatever it is called', () => {
  const session = startSession().launch([{ path: '/h/brain/MEMORY.md', text: '- ports' }]);
  session.use('Bash', { command: 'cat ~/brain/*' }, PORTS).reply();
  const { loads } = recordRows(session).threads[0];
  expect(loads.filter(({ kind }) => kind === 'topic')).toMatchObject([{ name: '/h/brain', size: estimateSize(PORTS) }]);
});
