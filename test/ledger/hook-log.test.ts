// Clients that leave launch memory out of the transcript, so that the hook log must tell it.
import { expect, it } from 'vitest';
import { NOON, usage } from '../support/sessions.js';
import { APP, listBillings, MEMORY, makeNotes, recordRows, startWriter } from './in-memory.js';

const TEXT = makeNotes('things');
const KEEPER = { path: `${APP}/.claude/agent-memory/keeper/MEMORY.md`, agentType: 'keeper', size: [9, 9], names: [] };
const start = (at, source, more = {}) => ({
  type: 'start',
  at,
  source,
  hasAutoMemory: true,
  agentIndexes: [KEEPER],
  ...more,
});
const loaded = (at, reason, name) => ({
  type: 'loaded',
  at,
  reason,
  path: `${APP}/${name}`,
  size: [50, 50],
  names: [],
});
const STARTUP = [start(NOON, 'startup'), loaded(NOON, 'session_start', 'CLAUDE.md')];

function resume(session) {
  const events = [...STARTUP, { type: 'end', at: session.at + 1 }, start(session.at + 2, 'resume')];
  session.prompt('Again.').reply();
  return recordRows(session, { events }).threads[0];
}

it('drops on a resume what a late note had cut out of the chain', () => {
  const session = startWriter().prompt('Go.');
  const stale = session.lastRowId;
  session.use('Read', { file_path: `${MEMORY}/a.md` }, TEXT).reply();
  session.lastRowId = stale;
  session.row({ type: 'system', subtype: 'api_error' }).prompt('More.').reply();
  expect(listBillings(resume(session), 'a.md')).toEqual(['-wr-']);
});

it('drops on a resume what was attached to parallel calls, and keeps their results', () => {
  const session = startWriter().prompt('Go.');
  const calls = ['a', 'b'].map((name) => ({ name: 'Read', input: { file_path: `${MEMORY}/${name}.md` } }));
  const [first, second] = session.reply({ calls });
  const secondCall = session.lastRowId;
  session.lastRowId = session.rows.at(-2).uuid;
  session.result(first, TEXT).attach({ type: 'hook_additional_context', hookEvent: 'PostToolUse', content: [TEXT] });
  session.lastRowId = secondCall;
  session.result(second, TEXT).reply();
  const thread = resume(session);
  expect(['a.md', 'hook:PostToolUse'].map((name) => listBillings(thread, name))).toEqual([['-wr'], ['-w-']]);
});

it('drops on a resume what was written after the result that the reply continues from', () => {
  const session = startWriter().prompt('Go.').use('Bash', { command: 'ls' }, 'a.ts');
  const result = session.lastRowId;
  session.attach({ type: 'hook_additional_context', hookEvent: 'PreToolUse', content: [TEXT] });
  session.lastRowId = result;
  session.reply();
  expect(listBillings(resume(session), 'hook:PreToolUse')).toEqual(['-w-']);
});

it('takes a second whole list of agents for a rewind to the first prompt, which a resume undoes', () => {
  const list = { type: 'agent_listing_delta', addedTypes: ['keeper'], addedLines: ['- keeper'], isInitial: true };
  const session = startWriter().prompt('Go.').attach(list);
  session.use('Read', { file_path: `${MEMORY}/a.md` }, TEXT).reply();
  session.prompt('Go elsewhere.').attach(list).reply();
  expect(listBillings(resume(session), 'a.md')).toEqual(['-w-r']);
});

it('drops the lists of a first prompt that was interrupted, when the next prompt has its own', () => {
  const list = { type: 'agent_listing_delta', addedTypes: ['keeper'], addedLines: ['- keeper'], isInitial: true };
  const session = startWriter().prompt('Go.').attach(list).prompt('Go elsewhere.').attach(list);
  session.reply();
  expect(listBillings(recordRows(session).threads[0], 'agent:keeper')).toEqual(['w', '-']);
});

it('bills a file added before an automatic compaction from the next turn, even when it is logged late', () => {
  const session = startWriter().prompt('Go.');
  session.reply();
  session.compact().reply();
  const at = session.at;
  session.prompt('More.').compact().reply();
  const events = [...STARTUP, start(at, 'compact'), loaded(at + 1000, 'compact', 'CLAUDE.md')];
  events.push(start(at + 1010, 'compact'), loaded(at + 1020, 'compact', 'new.md'));
  const [thread] = recordRows(session, { events }).threads;
  expect(['CLAUDE.md', 'new.md'].map((name) => listBillings(thread, name))).toEqual([['w--', '-w-', '--w'], ['--w']]);
});

it('learns from the log which agent a cleared session runs as', () => {
  const session = startWriter().prompt('Go.');
  session.reply();
  const [thread] = recordRows(session, { events: [start(NOON, 'clear', { agent: 'keeper' })] }).threads;
  expect(thread.loads.map(({ name }) => name)).toEqual(['framing:agent-memory instructions', KEEPER.path]);
});

it.each([
  [APP, ['w']],
  [`${APP}/src`, []],
  [`${APP}/.claude/worktrees/gone`, ['w']],
])("bills a project's agent memory only in its own folder, or a worktree that was its copy: %s", (cwd, billings) => {
  const [main, agent] = [startWriter(), startWriter({ agentId: 'a1', cwd })];
  for (const session of [main, agent]) session.prompt('Go.').reply();
  const { threads } = recordRows(main, { events: STARTUP, subagents: [['keeper', agent]] });
  expect(listBillings(threads[1], 'keeper/MEMORY.md')).toEqual(billings);
});

it("drops a main agent's memory for the turns that begin in another folder", () => {
  const session = startWriter();
  for (const cwd of [APP, `${APP}/src`, APP]) {
    session.options.cwd = cwd;
    session.prompt('Go.').reply();
  }
  const [thread] = recordRows(session, { events: [start(NOON, 'startup', { agent: 'keeper' })] }).threads;
  expect(listBillings(thread, 'keeper/MEMORY.md')).toEqual(['w--', '--r']);
});

it.each([
  [NOON + 500, []],
  [NOON + 4100, ['-w']],
])('gives a logged lazy file only to a call that came before it: %d', (at, billings) => {
  const trigger = `${APP}/src/a.ts`;
  const session = startWriter().prompt('Go.').use('Read', { file_path: trigger }, 'code');
  session.reply();
  const events = [...STARTUP, { ...loaded(at, 'nested_traversal', 'src/CLAUDE.md'), trigger }];
  expect(listBillings(recordRows(session, { events }).threads[0], 'src/CLAUDE.md')).toEqual(billings);
});

it.each([
  [{ type: 'queue-operation', content: 'Again.' }, true],
  [{ type: 'queue-operation', content: '<task-notification>' }, false],
  [{ type: 'call-started' }, false],
  [{ type: 'a-later-clients-note' }, false],
])('takes a first row %o, from a moment after the first reply, for the sign of a fork: %s', (row, isFork) => {
  const session = startWriter().prompt('Go.');
  session.reply();
  session.rows.unshift({ ...row, timestamp: new Date(session.at + 400).toISOString() });
  expect(recordRows(session).isFork).toBe(isFork);
});

it.each([
  ['result', false],
  ['prompt', true],
])('takes a %s that was written before the first turn for the sign of a fork: %s', (early, isFork) => {
  const session = startWriter()
    .prompt('Go.')
    .use('Read', { file_path: `${APP}/a.ts` }, 'code');
  if (early === 'prompt') session.reply();
  if (early === 'prompt') session.prompt('Again.');
  session.rows.unshift({ ...session.rows.pop(), timestamp: new Date(session.at + 400).toISOString() });
  expect(recordRows(session).isFork).toBe(isFork);
});

it('keeps on a resume the call to a memory server that ran beside another', () => {
  const session = startWriter().prompt('Go.');
  const calls = ['Bash', 'mcp__memory__search_nodes'].map((name) => ({ name, input: { query: 'ports' } }));
  const [first] = session.reply({ calls });
  session.lastRowId = session.rows.at(-2).uuid;
  session.result(first, 'done').reply();
  expect(listBillings(resume(session), 'mcp:memory')).toEqual(['-wr']);
});

it('knows that the system prompt ends later after a switch to a model that gets the long one', () => {
  const session = startWriter();
  session.prompt('Go.').reply({ model: 'claude-opus-5', usage: usage(0, 18_000) });
  for (const counts of [usage(0, 33_000), usage(19_000, 14_100), usage(28_000, 5200)])
    session.prompt('More.').reply({ model: 'claude-sonnet-5', usage: counts });
  const [thread] = recordRows(session, { events: STARTUP }).threads;
  expect(listBillings(thread, 'auto-memory instructions')).toEqual(['w---', '-wwr']);
});

it('takes the loss of an unanswered call for no rewind, since the prompt before it is still there', () => {
  const session = startWriter().prompt('Go.');
  const prompt = session.lastRowId;
  session.reply({ calls: [{ name: 'Bash', input: { command: 'sleep 9' } }] });
  for (const parent of [prompt, null]) {
    session.lastRowId = parent;
    session.prompt('Again.').reply();
  }
  const { requests } = recordRows(session).threads[0];
  expect(requests.map(({ followsRewind }) => followsRewind)).toEqual([undefined, undefined, true]);
});
