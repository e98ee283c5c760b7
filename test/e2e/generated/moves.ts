// What the user, or the world around a conversation, can do next. Any list of these can be played.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { overloaded, stalled } from '../api.js';
import { bash } from '../calls.js';
import { readRows } from '../recording.js';
import { waitUntil } from '../wait.js';
import { tool } from '../world.js';
import { LAST_LINE } from './furniture.js';
import { buildReplies, COMMANDS, drawFile, drawRounds, nameInShell } from './tool-calls.js';

const withRounds = (random, context) => ({ rounds: drawRounds(random, context) });
const isInTerminal = ({ setup }) => setup.includes('terminal');
const lookUp = (name, input) => [[tool('ToolSearch', { query: `select:${name}` })], [tool(name, input)]];

/** The ends of the session's earlier turns, back to its last compaction, latest first. */
function listTurnEnds({ world, lastSessionId }) {
  const all = readRows(world.transcriptPaths().find((path) => path.endsWith(`${lastSessionId}.jsonl`)));
  const rows = all.slice(all.findLastIndex(({ subtype }) => subtype === 'compact_boundary') + 1);
  const byId = new Map(rows.map((row) => [row.uuid, row]));
  const ends = [];
  for (let row = rows.findLast(({ type }) => type === 'assistant'); row; row = byId.get(row.parentUuid))
    if (row.message?.stop_reason === 'end_turn') ends.push(row.uuid);
  return ends.slice(1);
}

export const MOVES = {
  prompt: { weight: 3, play: (stage) => stage.say('Go on.') },
  tools: { weight: 14, draw: withRounds, play: (stage, { rounds }) => stage.say('Look.', buildReplies(stage, rounds)) },
  mention: {
    weight: 2,
    draw: (random, context) => ({ file: drawFile(random, context) }),
    play: (stage, { file }) => stage.say(`See @${nameInShell(stage, file)} please.`),
  },
  bang: {
    weight: 4,
    isAllowed: isInTerminal,
    draw: (random, context) => ({
      file: drawFile(random, context),
      command: random.pick(['cat', 'head', 'thenNoise']),
    }),
    play: (stage, { file, command }) => isInTerminal(stage) && stage.type(`!${COMMANDS[command](stage.locate(file))}`),
  },
  slashCommand: {
    weight: 2,
    draw: (random) => ({ name: random.pick(['prime', 'triage', 'notes']) }),
    play: (stage, { name }) => stage.say(`/${name}`),
  },
  editOnDisk: {
    weight: 3,
    draw: (random) => ({ file: random.pick(['main', 'user', 'index', 'nested', 'rule', 'topic', 'pointed']) }),
    play(stage, { file }) {
      const path = stage.locate(file);
      if (existsSync(path))
        stage.world.write(path, readFileSync(path, 'utf8').replace(LAST_LINE, stage.mark(path) + LAST_LINE));
    },
  },
  addRule: {
    weight: 1,
    play(stage) {
      const path = join(stage.place.folder, `.claude/rules/added-${stage.world.sources.size}.md`);
      stage.world.write(path, stage.mark(path));
    },
  },
  expireCache: { weight: 2, play: ({ world }) => world.api.expireCache() },
  retry: {
    weight: 1,
    draw: withRounds,
    play: (stage, { rounds }) => stage.say('Try.', [overloaded(), ...buildReplies(stage, rounds)]),
  },
  interrupt: {
    weight: 1,
    draw: (random) => ({ readsFirst: random.chance(0.5) }),
    play(stage, { readsFirst }) {
      const replies = buildReplies(stage, readsFirst ? [[{ is: 'read', file: 'code' }]] : []);
      return stage.say('Wait.', [...replies, stalled(() => stage.session.interrupt())]);
    },
  },
  switchModel: {
    weight: 1,
    isAllowed: (context) => !isInTerminal(context),
    draw: (random) => ({ model: random.pick(['sonnet', 'opus']) }),
    play: (stage, { model }) => stage.type(`/model ${model}`),
  },
  compact: { weight: 3, play: (stage) => stage.hasTurns && stage.type('/compact') },
  overflow: {
    weight: 1,
    play: (stage) => stage.say('Dump.', [[1, 2, 3, 4, 5, 6].map((from) => bash(`seq ${from} 5800`))]),
  },
  clear: {
    weight: 1,
    async play(stage) {
      await stage.type('/clear');
      stage.hasTurns = false;
    },
  },
  resume: { weight: 2, play: (stage) => stage.resume() },
  fork: { weight: 1, play: (stage) => stage.resume('--fork-session') },
  rewind: {
    weight: 2,
    draw: (random) => ({ turns: random.between(1, 2) }),
    async play(stage, { turns }) {
      if (!stage.hasTurns) return;
      if (isInTerminal(stage)) return stage.session?.rewind();
      await stage.close();
      const end = listTurnEnds(stage).slice(0, turns).at(-1);
      if (end) await stage.resume('--resume-session-at', end);
    },
  },
  newSession: {
    weight: 2,
    draw: (random) => ({ place: random.pick(['app', 'other', 'worktree']) }),
    play: (stage, { place }) => stage.moveTo(place),
  },
  changeFolder: {
    weight: 4,
    isAllowed: (context) => isInTerminal(context) && context.version === '2.1.358',
    async play(stage) {
      if (!isInTerminal(stage)) return;
      const place = stage.place === stage.places.other ? stage.places.app : stage.places.other;
      await stage.type(`/cd ${place.folder}`);
      stage.place = place;
    },
  },
  teammate: {
    weight: 8,
    isAllowed: (context) => isInTerminal(context) && context.setup.includes('teams') && context.version === '2.1.358',
    draw: (random) => ({ type: random.pick(['reviewer', 'general-purpose']) }),
    async play(stage, { type }) {
      const { requests } = stage.world.api;
      const [name, prompt] = [`mate${requests.length}`, stage.script('Look around.', [])];
      await stage.say('Team up.', [[tool('Agent', { description: 'look', prompt, subagent_type: type, name })]]);
      const isReport = ({ role, text }) => role === 'user' && text.includes(`teammate_id="${name}"`);
      if (isInTerminal(stage))
        await waitUntil(() => requests.some(({ blocks }) => blocks.some(isReport)), "the teammate's report");
    },
  },
  readSavedOutput: {
    weight: 2,
    async play(stage) {
      const { world, place } = stage;
      const path = world.memoryFile(join(place.memory, `long-${world.sources.size}.md`), { lines: 800 });
      await stage.say('Print.', [[bash(`cat ${path}`)]]);
      const texts = world.api.requests.flatMap(({ blocks }) => blocks.filter(({ type }) => type === 'tool_result'));
      const file_path = /saved to: (\S+)/.exec(texts.findLast(({ text }) => text.startsWith('<persisted'))?.text)?.[1];
      if (file_path) await stage.say('Read on.', [[tool('Read', { file_path, offset: 100, limit: 30 })]]);
    },
  },
  bareSession: {
    weight: 1,
    isAllowed: ({ version }) => version !== '2.1.240',
    async play(stage) {
      const session = stage.world.open(['--bare'], { cwd: stage.place.folder });
      await session.say(stage.script(`Quick. ${'Some words. '.repeat(2000)}`, []));
      await session.close();
    },
  },
  visitWorktree: {
    weight: 1,
    draw: (random, context) => ({ rounds: drawRounds(random, { ...context, isSubagent: true }, 1) }),
    async play(stage, { rounds }) {
      const { place } = stage;
      if (place !== stage.places.app) return;
      const name = `visit${stage.world.api.requests.length}`;
      await stage.say('Branch off.', lookUp('EnterWorktree', { name }));
      stage.place = { ...place, folder: join(place.folder, '.claude/worktrees', name) };
      await stage.say('Look.', buildReplies(stage, rounds));
      stage.place = place;
      await stage.say('Come back.', lookUp('ExitWorktree', { action: 'keep' }));
    },
  },
};
