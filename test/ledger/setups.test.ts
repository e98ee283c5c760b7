// Ways to run Claude Code that change which text is whose, or what a request costs.
import { expect, it } from 'vitest';
import { tokensOfText } from '../../src/tokens/estimate.js';
import { testHome, usage } from '../support/sessions.js';
import {
  APP,
  addMetaRow,
  listBillings,
  MEMORY,
  MODEL,
  makeNotes,
  recordRows,
  startSession,
  startWriter,
} from './in-memory.js';

const TEXT = makeNotes('things');
const listNames = ({ loads }) => loads.map(({ name }) => name);
const MILLION = usage(0, 0, { input_tokens: 1_000_000, output_tokens: 0 });

async function priceReply(reply, asked = undefined) {
  const place = testHome();
  const session = place.writer().prompt('Go.');
  if (asked) session.attach({ type: 'model', identity: { modelId: asked } });
  session.reply(reply);
  place.save(session);
  return (await place.summary()).totals.costUsd;
}

it.each([
  ['us.anthropic.claude-opus-4-8-v1:0', 5.5],
  ['global.anthropic.claude-opus-4-8-v1:0', 5],
])('prices a million tokens asked of %s at %d dollars', async (asked, usd) => {
  expect(await priceReply({ usage: MILLION }, asked)).toBeCloseTo(usd);
});

it.each([
  [0, 5],
  [1_000_000, 11],
])("bills an attempt that was declined after %d tokens at its own model's price", async (output_tokens, usd) => {
  const declined = { ...MILLION, output_tokens, type: 'message', model: 'claude-haiku-4-5' };
  const iterations = [declined, { ...MILLION, type: 'fallback_message' }];
  expect(await priceReply({ usage: { ...MILLION, iterations } })).toBeCloseTo(usd);
});

it('counts once a subagent request that survives only in progress rows', () => {
  const session = startSession();
  session.reply();
  const message = { id: 'msg_sub', model: 'claude-haiku-4-5', content: [], usage: usage(0, 700) };
  const data = { agentId: 'a1', message: { type: 'assistant', message } };
  session.row({ type: 'progress', data }).row({ type: 'progress', data });
  const [, subagent] = recordRows(session).threads;
  expect([subagent.id, subagent.requests.map(({ usage }) => usage.cacheWrite5m)]).toEqual(['a1', [700]]);
});

it('takes the system prompt of a session that runs as an agent for that agent', () => {
  const session = startSession();
  session.rows.unshift({ type: 'agent-setting', agentSetting: 'keeper' });
  session.attach({ type: 'prompt_snapshot', systemPrompt: [TEXT] }).reply();
  expect(listBillings(recordRows(session).threads[0], 'agent:keeper')).toEqual(['w']);
});

it('bills the files that /cd loads, and the text of a hook that wakes the model', () => {
  const session = startSession();
  session.reply();
  const files = `Contents of /w/other/CLAUDE.md (project instructions, checked into the codebase):\n\n${TEXT}`;
  addMetaRow(
    session,
    `<system-reminder>\nThe session's working directory has changed to /w/other (via /cd).\n\n${files}\n</system-reminder>`,
  );
  session.prompt(`<task-notification>Stop hook blocking error from command "PostToolUse:Read": ${TEXT}`).reply();
  expect(listNames(recordRows(session).threads[0])).toEqual(
    expect.arrayContaining([`${APP}/CLAUDE.md`, '/w/other/CLAUDE.md', expect.stringMatching(/^hook:PostToolUse/)]),
  );
});

it('takes the paths that memory names after /cd from the new folder', () => {
  const session = startSession();
  session.reply();
  const rule = 'Contents of /w/other/.claude/rules/a.md (project instructions):\n\nRead docs/release.md first.';
  addMetaRow(
    session,
    `<system-reminder>\nThe session's working directory has changed to /w/other (via /cd).\n</system-reminder>\n\n${rule}`,
  );
  session.prompt('Go.').use('Read', { file_path: '/w/other/docs/release.md' }, TEXT).reply();
  expect(listBillings(recordRows(session).threads[0], 'release.md')).toEqual(['--w']);
});

it('drops the first turn when a ! command opens the conversation anew', () => {
  const files = [{ path: `${APP}/CLAUDE.md`, text: TEXT }];
  const session = startWriter().prompt('Go.').launch(files);
  session.reply();
  session.prompt('<bash-input>ls</bash-input>').launch(files).reply();
  expect(listBillings(recordRows(session).threads[0], 'CLAUDE.md').toSorted()).toEqual(['-w', 'w-']);
});

it('bills what a rewind took away to the request that was already on its way', () => {
  const session = startSession();
  session.reply();
  const target = session.lastRowId;
  session.prompt('More.').use('Read', { file_path: `${MEMORY}/a.md` }, TEXT);
  session.reply({ usage: usage(0, 21_000) });
  session.lastRowId = target;
  session.reply({ usage: usage(21_000, 10) });
  session.prompt('Else.').reply();
  expect(listBillings(recordRows(session).threads[0], 'a.md')).toEqual(['--wr-']);
});

it.each([
  [20_100, '-w'],
  [22_000, '-r'],
])('bills a new file as read only if the cache read reaches past the last reply: %d', (read, billings) => {
  const session = startSession();
  const call = { name: 'Read', input: { file_path: `${MEMORY}/a.md` } };
  const [tool_use_id] = session.reply({ calls: [call], usage: usage(0, 20_000, { output_tokens: 100 }) });
  session.row({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id, content: TEXT }] } });
  session.prompt('Go on.').reply({ usage: usage(read, 2000) });
  expect(listBillings(recordRows(session).threads[0], 'a.md')).toEqual([billings]);
});

it.each([
  [28_000, 7000, 'wrw'],
  [34_900, 100, 'wrr'],
])('allows for the longer system prompt of another model, when %d tokens are read', (read, written, billings) => {
  const session = startSession();
  session.reply({ usage: usage(0, 20_000) });
  session.prompt('More.').reply({ usage: usage(20_000, 2000) });
  session.prompt('Go on.').reply({ model: 'claude-sonnet-5', usage: usage(read, written) });
  expect(listBillings(recordRows(session).threads[0], 'CLAUDE.md')).toEqual([billings]);
});

const RELEASE = '<command-name>/release</command-name>';
const addSlashCommand = (session) => session.prompt(RELEASE);
const addLocalCommand = (session) => session.row({ type: 'system', subtype: 'local_command', content: RELEASE });

it.each([
  ['undoes it', addSlashCommand, 60_000, ['-w-', '--r']],
  ['undoes it also when the client runs the command itself', addLocalCommand, 60_000, ['-w-', '--r']],
  ['is the command that compacted, if it bears an earlier time', addSlashCommand, -60_000, ['-w-']],
])('a command that continues from before a compaction %s', (_, addCommand, laterMs, billings) => {
  const session = startSession().use('Read', { file_path: `${MEMORY}/a.md` }, TEXT);
  session.reply();
  const target = session.lastRowId;
  session.compact().wait(laterMs);
  session.lastRowId = target;
  addCommand(session).reply({ usage: usage(30_000, 10) });
  expect(listBillings(recordRows(session).threads[0], 'a.md')).toEqual(billings);
});

it('counts a memory file that a skill printed as that file, also when a compaction brings the skill back', () => {
  const session = startWriter().launch([{ path: `${APP}/CLAUDE.md`, text: TEXT }]);
  session.prompt('Go.').reply();
  const skills = [{ name: 'notes', path: 'userSettings:notes', content: `Notes:\n${TEXT}` }];
  session.compact().attach({ type: 'invoked_skills', skills }).reply();
  const [main] = recordRows(session, { files: { [`${APP}/CLAUDE.md`]: TEXT } }).threads;
  expect(listBillings(main, 'CLAUDE.md')).toEqual(['w-', '-w']);
});

it('gives a line that two files share to the one that was printed', () => {
  const files = Object.fromEntries(
    ['a', 'b'].map((name) => [`${APP}/${name}.md`, `Both start like this.\n${makeNotes(name)}`]),
  );
  const session = startWriter().launch(Object.entries(files).map(([path, text]) => ({ path, text })));
  session.prompt('Go.').reply();
  const skills = [{ name: 'notes', path: 'userSettings:notes', content: `Notes:\n${files[`${APP}/b.md`]}` }];
  session.compact().attach({ type: 'invoked_skills', skills }).reply();
  const [main] = recordRows(session, { files }).threads;
  expect([listBillings(main, 'a.md'), listBillings(main, 'b.md')]).toEqual([['w-'], ['w-', '-w']]);
});

it('takes the answer that a file is unchanged for no copy of it', () => {
  const read = ['Read', { file_path: `${MEMORY}/a.md` }];
  const session = startSession().use(...read, TEXT);
  session
    .use(...read, 'Wasted call — file unchanged since your last Read. Refer to that earlier tool_result instead.')
    .reply();
  expect(listBillings(recordRows(session).threads[0], 'a.md')).toHaveLength(1);
});

it('resolves the paths that a fork copied from the folder where they were used', () => {
  const enter = (workingDirectory) => ({ type: 'environment', snapshot: { workingDirectory } });
  const session = startWriter().attach(enter('/w/old')).launch([]).prompt('Go.');
  session.use('Bash', { command: 'cat sub/CLAUDE.md' }, TEXT).attach(enter(APP));
  session.use('Bash', { command: 'cat sub/CLAUDE.md' }, TEXT).reply();
  expect(listNames(recordRows(session).threads[0]).filter((name) => name.includes('sub'))).toEqual([
    '/w/old/sub/CLAUDE.md',
    `${APP}/sub/CLAUDE.md`,
  ]);
});

it.each([
  [0.2, 'w'],
  [1.2, 'u'],
])("bills a hook's text by whether the uncached input, at %d of its size, can hold it", (share, billing) => {
  const text = makeNotes('hints', 100);
  const input_tokens = Math.round(tokensOfText(text, MODEL) * share);
  const session = startSession().prompt('Go.').hook('UserPromptSubmit', 'hints.sh', text);
  session.reply({ usage: usage(20_000, 5000, { input_tokens }) });
  expect(listBillings(recordRows(session).threads[0], 'hints.sh')[0].at(-1)).toBe(billing);
});

it('bills an attachment anew when a rewind moves it behind the next prompt', () => {
  const session = startWriter().hook('SessionStart', 'hints.sh', TEXT);
  const start = session.lastRowId;
  session.prompt('Go.').reply({ usage: usage(0, 9000, { input_tokens: 900 }) });
  session.lastRowId = start;
  session.prompt('Go elsewhere.').reply({ usage: usage(9600, 10, { input_tokens: 900 }) });
  expect(listBillings(recordRows(session).threads[0], 'hints.sh')).toEqual(['uu']);
});

it.each([
  [[usage(10_000, 10), usage(0, 12_000), usage(10_010, 3000)], 'urwr'],
  [[usage(0, 12_000), usage(10_000, 3000)], 'uwr'],
])('remembers the cache that a request without a row wrote an attachment to', (later, billings) => {
  const session = startWriter().prompt('Go.').hook('UserPromptSubmit', 'hints.sh', TEXT);
  session.reply({ usage: usage(0, 9000, { input_tokens: 900 }) });
  for (const counts of later) session.prompt('More.').reply({ usage: counts });
  expect(listBillings(recordRows(session).threads[0], 'hints.sh')).toEqual([billings]);
});

it("gives a fork subagent only its parent's latest attachment as the uncached tail", () => {
  const main = startSession().hook('UserPromptSubmit', 'hints.sh', TEXT);
  const tail = { input_tokens: Math.round(tokensOfText(TEXT, MODEL) * 0.8) };
  main.reply({ usage: usage(0, 9000, tail) });
  main.prompt('More.').hook('UserPromptSubmit', 'hints.sh', TEXT);
  const fork = startWriter({ agentId: 'a1' });
  fork.rows.push({ type: 'fork-context-ref', parentLastUuid: main.lastRowId });
  main.reply();
  main.compact();
  fork.reply({ usage: usage(9000, 9000, tail) });
  expect(listBillings(recordRows(main, { subagents: [['fork', fork]] }).threads[1], 'hints.sh')).toEqual(['w', 'u']);
});
