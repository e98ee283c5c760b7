import { expect, it } from 'vitest';
import { estimateSize } from '../../src/tokens/estimate.js';
import { APP, MEMORY, makeNotes, recordRows, startSession, startWriter } from './in-memory.js';

const DEPLOY = makeNotes('deploys');
const DEPLOY_PATH = `${APP}/docs/deploy.md`;
const SAVED = '/h/.claude/projects/-w-app/one/tool-results/b1.txt';
const PREVIEW = `<persisted-output>\nOutput too large. Full output saved to: ${SAVED}\n\nPreview:\n</persisted-output>`;

const listRead = ({ loads }) => loads.filter(({ via }) => via === 'Read').map(({ name, size }) => [name, size]);

it("counts a subagent's read of what its parent's command printed, though the file is gone", () => {
  const main = startSession().use('Bash', { command: `cat ${MEMORY}/deploy.md` }, PREVIEW);
  main.reply();
  const agent = startWriter({ agentId: 'a1' }).prompt('Look.').use('Read', { file_path: SAVED }, DEPLOY);
  agent.reply();
  const [, thread] = recordRows(main, { subagents: [['Explore', agent]] }).threads;
  expect(listRead(thread)).toEqual([[`${MEMORY}/deploy.md`, estimateSize(DEPLOY)]]);
});

it.each([
  ['a memory file among other text', `Build log\n${DEPLOY}\nDone`, [[DEPLOY_PATH, estimateSize(DEPLOY)]]],
  ['only a line that memory has too', `Build log\n${DEPLOY.split('\n')[0]}\nDone`, []],
])('reads an output that was saved elsewhere, with %s', (_, output, expected) => {
  const session = startSession().use('Read', { file_path: SAVED }, output);
  session.reply();
  expect(listRead(recordRows(session, { files: { [DEPLOY_PATH]: DEPLOY } }).threads[0])).toEqual(expected);
});
