import { expect, it } from 'vitest';
import { packListings, unpackListings } from '../../src/ledger/listings.js';
import { estimateSize } from '../../src/tokens/estimate.js';
import { usage } from '../support/sessions.js';
import {
  APP,
  addMetaRow,
  findLoads,
  listBillings,
  makeNotes,
  recordRows,
  startSession,
  startWriter,
} from './in-memory.js';

const BODY = makeNotes('releases');
const listSkills = (session, names, describe = (name) => `Does ${name}.`) =>
  session.attach({
    type: 'skill_listing',
    names,
    content: names.map((name) => `- ${name}: ${describe(name)}`).join('\n'),
  });
const lookUp = (session, tool_name) => {
  const [tool_use_id] = session.reply({ calls: [{ name: 'ToolSearch', input: {} }] });
  const content = [{ type: 'tool_result', tool_use_id, content: [{ type: 'tool_reference', tool_name }] }];
  return session.row({ type: 'user', message: { content } });
};

it('lists each skill by name and origin, though a description holds a list of its own', () => {
  const session = listSkills(startSession(), ['run', 'ship', 'loop', 'simplify'], () => 'Steps:\n- first: look');
  session.reply();
  const listed = recordRows(session).threads[0].loads.filter(({ kind }) => kind === 'listing');
  expect(listed.map(({ name, origin }) => [name, origin])).toEqual([
    ['skill:run', undefined],
    ['skill:ship', undefined],
    ['skill:loop', 'built-in'],
    ['skill:simplify', 'built-in'],
    ['skill:(list heading)', 'built-in'],
  ]);
  expect(listed[1].size).toEqual(estimateSize('- ship: Steps:\n- first: look\n'));
});

it.each(['Skill /ship is already loaded.', 'Skill /ship was loaded earlier.', '(Re-invocation of /ship)'])(
  'takes the notice "%s" for no body',
  (content) => {
    const session = startSession();
    const [sourceToolUseID] = session.reply({ calls: [{ name: 'Skill', input: { skill: 'ship' } }] });
    session.row({ type: 'user', message: { content }, isMeta: true, sourceToolUseID }).reply();
    expect(findLoads(recordRows(session).threads[0], 'skill:ship')).toEqual([]);
  },
);

it("bills the bodies of skills and commands, notes each use, and leaves memory's part as it was", () => {
  const play = (session) => {
    session.use('Skill', { skill: 'ship' }, 'Launching.');
    addMetaRow(session, `Base directory for this skill: ${APP}/.claude/skills/ship\n\n${BODY}`).reply();
    addMetaRow(
      session.prompt('<command-message>prime</command-message>\n<command-name>/prime</command-name>'),
      BODY,
    ).reply();
    session.prompt('<command-name>/cost</command-name>').prompt('<local-command-stdout>1</local-command-stdout>');
    addMetaRow(session, 'A caveat.').reply({ calls: [{ name: 'Agent', input: { subagent_type: 'reviewer' } }] });
    return recordRows(session).threads[0];
  };
  const thread = play(listSkills(startSession(), ['ship', 'prime']));
  expect([listBillings(thread, 'skill:ship'), listBillings(thread, 'skill:prime')]).toEqual([
    ['wrrr', '-wrr'],
    ['wrrr', '--wr'],
  ]);
  expect(findLoads(thread, 'skill:ship').map(({ origin }) => origin)).toEqual(['project', 'project']);
  expect(thread.uses.filter(({ name }) => !name.startsWith('tool:'))).toEqual([
    { name: 'skill:ship', request: 0 },
    { name: 'skill:prime', request: 2 },
    { name: 'agent:reviewer', request: 3 },
  ]);
  const launchTokens = [...findLoads(thread, 'CLAUDE.md'), ...findLoads(thread, 'wrapper')].reduce(
    (sum, { size }) => sum + size[1],
    0,
  );
  expect(thread.requests[3].memory).toMatchObject({ cacheRead: launchTokens, cacheWrite5m: 0 });
});

it("bills an agent's text in its own thread, or says that the client did not record it", () => {
  const [recorded, older] = ['a', 'b'].map((agentId) => startWriter({ agentId }).prompt('Look.'));
  recorded.attach({ type: 'prompt_snapshot', systemPrompt: [BODY, 'Notes.'] });
  for (const agent of [recorded, older]) agent.reply();
  const [, first, second] = recordRows(startSession(), {
    subagents: [
      ['reviewer', recorded],
      ['reviewer', older],
    ],
  }).threads;
  expect(first).toMatchObject({
    loads: [
      { name: 'system prompt', size: estimateSize('Notes.') },
      { name: 'agent:reviewer', kind: 'body', size: estimateSize(BODY) },
    ],
    unsized: undefined,
  });
  expect(second).toMatchObject({ loads: [], unsized: [{ name: 'agent:reviewer', cause: 'body' }] });
});

it('bills a schema for each look-up, but not for being recorded again after a compaction', () => {
  const name = 'mcp__tickets__find';
  const record = { type: 'deferred_tools_record', entries: [{ name, description: BODY }] };
  const session = lookUp(startSession().attach({ type: 'prompt_snapshot', systemPrompt: [] }), name);
  // The record can come after the request that carried the schema.
  session.reply();
  session.attach(record);
  lookUp(session.compact().prompt('More.').attach(record), name).reply();
  const [thread] = recordRows(session).threads;
  expect([listBillings(thread, 'mcp:tickets'), thread.unsized]).toEqual([['-w--', '---w'], undefined]);
});

it('lists no tool that was loaded before it was announced', () => {
  const [loaded, other] = ['mcp__tickets__find', 'mcp__mail__send'];
  const delta = {
    type: 'deferred_tools_delta',
    addedNames: [loaded, other],
    addedLines: [other],
    loadedNames: [loaded],
  };
  const session = startSession().attach(delta);
  session.reply();
  const [thread] = recordRows(session).threads;
  expect([listBillings(thread, 'mcp:tickets'), listBillings(thread, 'mcp:mail')]).toEqual([[], ['w']]);
});

it('gives a fork subagent the schema that its parent had looked up and not yet recorded', () => {
  const name = 'mcp__tickets__find';
  const main = lookUp(startSession().attach({ type: 'prompt_snapshot', systemPrompt: [] }), name);
  const fork = startWriter({ agentId: 'a1', at: main.at });
  fork.rows.push({ type: 'fork-context-ref', parentLastUuid: main.lastRowId });
  fork.prompt('Go.').attach({ type: 'deferred_tools_record', entries: [{ name, description: BODY }] });
  fork.reply({ usage: usage(20_000, 100) });
  expect(listBillings(recordRows(main, { subagents: [['fork', fork]] }).threads[1], 'mcp:tickets')).toEqual(['r']);
});

it("says so when the client records no server's schemas", () => {
  const session = lookUp(startSession(), 'mcp__tickets__find');
  session.reply();
  expect(recordRows(session).threads[0].unsized).toEqual([{ name: 'mcp:tickets', kind: 'body', cause: 'schemas' }]);
});

it('stores a listing of a hundred skills as one load, and gets it back whole', () => {
  const session = listSkills(
    startSession(),
    Array.from({ length: 100 }, (_, n) => `skill-${n}`),
  );
  session.reply();
  const { loads } = recordRows(session).threads[0];
  const packed = JSON.parse(JSON.stringify(packListings(loads)));
  expect([loads.length, packed.length]).toEqual([103, 3]);
  expect(unpackListings(packed)).toEqual(loads);
});
