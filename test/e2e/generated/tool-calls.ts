// The tool calls that the scripted model can make. `build` gives a call, after any that must come first.
import { basename, dirname, join, relative } from 'node:path';
import { agent, bash } from '../calls.js';
import { tool } from '../world.js';
import { FILES, LAST_LINE } from './furniture.js';
import { SERVER_TOOLS } from './options.js';

const COMMON_FILES = ['code', 'code', 'code', 'otherCode', 'topic', 'topic', 'pointed'];
const EDITED_FILES = ['index', 'topic', 'main'];
const AGENTS = ['general-purpose', 'general-purpose', 'Explore', 'Plan', 'reviewer', 'keeper'];

/** Explore and Plan carry no memory that could point to a document, so they leave the documents alone. */
export function drawFile(random, { isBare }) {
  const files = [...Object.keys(FILES), ...COMMON_FILES];
  return random.pick(isBare ? files.filter((file) => !FILES[file].startsWith('docs/')) : files);
}

/** A part of a file must reach past the front matter, which the client lengthens on an edit, to show a marked line. */
export const COMMANDS = {
  cat: (path) => `cat ${path}`,
  head: (path) => `head -n 14 ${path}`,
  tail: (path) => `tail -5 "${path}"`,
  sed: (path) => `sed -n '3,14p' ${path}`,
  pipe: (path) => `cat ${path} | head -n 14`,
  grep: (path) => `grep -n "check [12] of" ${path}`,
  rg: (path) => `rg "check [12] of" ${path}`,
  thenNoise: (path) => `cat ${path} && seq 1 600`,
  afterNoise: (path) => `seq 1 600; echo ---; cat ${path} 2>/dev/null`,
  withCode: (path) => `cat ${path} lib/queue.py`,
  inFolder: (path) => `cd ${dirname(path)} && cat ${basename(path)}`,
  countOnly: (path) => `wc -l ${path}`,
};

const MEMORY_FOLDER_COMMANDS = {
  glob: (folder) => `cat ${folder}/*.md`,
  loop: (folder) => `for f in ${folder}/d*.md; do echo "== $f"; cat "$f"; done`,
  grep: (folder) => `grep -rn "check 1 of" ${folder}`,
  rg: (folder) => `rg -n "check 1 of" ${folder}`,
  heads: (folder) => `head -n 14 ${folder}/d*.md`,
  list: (folder) => `ls ${folder}`,
};

/** Names a file as a model would in a command: from the project if it lies there. */
export function nameInShell(stage, file) {
  const path = stage.locate(file);
  return path.startsWith(`${stage.place.folder}/`) ? relative(stage.place.folder, path) : path;
}

const readFile = (file_path, more = {}) => tool('Read', { file_path, ...more });
const search = (path) => tool('Grep', { pattern: 'check [12] of', path, output_mode: 'content' });
const withFile = (random, context) => ({ file: drawFile(random, context) });
const pickKey = (random, table) => random.pick(Object.keys(table));
const listServers = ({ setup }) => Object.keys(SERVER_TOOLS).filter((name) => setup.includes(`${name}Server`));

export const drawRounds = (random, context, most = 3) =>
  random.several(1, most, () => random.several(1, random.chance(0.3) ? 3 : 1, () => random.choose(CALLS, context)));

/** A round is the calls of one reply. */
export const buildReplies = (stage, rounds) =>
  rounds.flatMap((round) => {
    const built = round.map((call) => CALLS[call.is].build(stage, call));
    return [built.flatMap((calls) => calls.slice(0, -1)), built.map((calls) => calls.at(-1))].filter(
      (reply) => reply.length > 0,
    );
  });

const CALLS = {
  read: { weight: 9, draw: withFile, build: (stage, { file }) => [readFile(stage.locate(file))] },
  readPart: {
    weight: 2,
    draw: withFile,
    build: (stage, { file }) => [readFile(stage.locate(file), { offset: 4, limit: 11 })],
  },
  shell: {
    weight: 7,
    draw: (random, context) => ({ ...withFile(random, context), command: pickKey(random, COMMANDS) }),
    build: (stage, { file, command }) => [bash(COMMANDS[command](nameInShell(stage, file)))],
  },
  shellOnMemory: {
    weight: 3,
    draw: (random) => ({ command: pickKey(random, MEMORY_FOLDER_COMMANDS) }),
    build: (stage, { command }) => [bash(MEMORY_FOLDER_COMMANDS[command](stage.place.memory))],
  },
  shellOnProject: {
    weight: 1,
    isAllowed: ({ isBare }) => !isBare,
    build: () => [bash('grep -rn "check 1 of" docs src CLAUDE.md')],
  },
  grepFile: { weight: 1, draw: withFile, build: (stage, { file }) => [search(stage.locate(file))] },
  grepMemory: { weight: 1, build: (stage) => [search(stage.place.memory)] },
  grepDocs: {
    weight: 1,
    isAllowed: ({ isBare }) => !isBare,
    build: (stage) => [search(join(stage.place.folder, 'docs'))],
  },
  write: {
    weight: 2,
    isAllowed: ({ isBare }) => !isBare,
    build(stage) {
      const file_path = join(stage.place.memory, `note-${stage.world.sources.size}.md`);
      return [tool('Write', { file_path, content: stage.mark(file_path) })];
    },
  },
  edit: {
    weight: 2,
    isAllowed: ({ isBare }) => !isBare,
    draw: (random) => ({ file: random.pick(EDITED_FILES) }),
    build(stage, { file }) {
      const file_path = stage.locate(file);
      const change = { file_path, old_string: LAST_LINE, new_string: stage.mark(file_path) + LAST_LINE };
      return [readFile(file_path), tool('Edit', change)];
    },
  },
  shellAppend: {
    weight: 1,
    build(stage) {
      const path = join(stage.place.memory, 'journal.md');
      return [bash(`cat >> ${path} <<'END'\n${stage.mark(path)}END`)];
    },
  },
  skill: {
    weight: 2,
    draw: (random) => ({ skill: random.pick(['release', 'triage', 'prime', 'notes']) }),
    build: (_, { skill }) => [tool('Skill', { skill })],
  },
  server: {
    weight: 6,
    isAllowed: (context) => listServers(context).length > 0,
    draw: (random, context) => ({ server: random.pick(listServers(context)) }),
    build({ world }, { server }) {
      const name = `mcp__${server}__${SERVER_TOOLS[server]}`;
      const query = server === 'memory' ? world.marked('mcp:memory', 0) : 'open';
      return [tool('ToolSearch', { query: `select:${name}` }), tool(name, { query })];
    },
  },
  agent: {
    weight: 5,
    isAllowed: ({ isSubagent }) => !isSubagent,
    draw(random, context) {
      const type = random.pick(context.setup.includes('forks') ? [...AGENTS, 'fork', 'fork', 'fork'] : AGENTS);
      const inside = { ...context, isSubagent: true, isBare: type === 'Explore' || type === 'Plan' };
      return { type, isBackground: random.chance(0.2), rounds: drawRounds(random, inside, 2) };
    },
    build: (stage, { type, isBackground, rounds }) => [
      agent(type, {
        prompt: stage.script('Look around.', buildReplies(stage, rounds)),
        run_in_background: isBackground,
      }),
    ],
  },
};
