// Made-up sessions in a home that is removed when the test ends.

import { appendFileSync, lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { makeInstructions } from '../../scripts/sample/notes.js';
import { createRandom } from '../../scripts/sample/random.js';
import { TranscriptWriter } from '../../scripts/sample/transcript-writer.js';
import { createHome } from './home.js';

export const NOON = Date.UTC(2026, 5, 10, 12);
export const RULES = makeInstructions(createRandom(1), 2);

export const usage = (read, written, more = {}) => ({
  input_tokens: 3,
  cache_read_input_tokens: read,
  cache_creation_input_tokens: written,
  ...more,
});
export const copies = (read, written, uncached = 0) => ({ read, written, uncached });

export function testHome(options = {}) {
  const place = createHome(options);
  onTestFinished(place.remove);
  const pathOf = ({ options: { sessionId, agentId } }) =>
    join(place.transcripts, agentId ? `${sessionId}/subagents/agent-${agentId}.jsonl` : `${sessionId}.jsonl`);
  const claudeMd = { path: join(place.project, 'CLAUDE.md'), text: RULES };
  const writer = (sessionId = 'one', more = {}) =>
    new TranscriptWriter({ sessionId, cwd: place.project, at: NOON, model: 'claude-opus-4-8', ...more });
  const statusInput = (id = 'one', more = {}) => ({
    session_id: id,
    transcript_path: join(place.transcripts, `${id}.jsonl`),
    cwd: place.project,
    ...more,
  });

  return {
    ...place,
    claudeMd,
    writer,
    pathOf,
    statusInput,
    /** A session that has loaded CLAUDE.md and answered `turns` prompts. */
    started(sessionId = 'one', turns = 1, more = {}) {
      const session = writer(sessionId, more).launch([claudeMd]);
      for (let turn = 0; turn < turns; turn++) session.prompt('Go on.').reply();
      return session;
    },
    /** Appends the rows written since the last call. */
    save(session) {
      mkdirSync(dirname(pathOf(session)), { recursive: true });
      appendFileSync(pathOf(session), session.take());
      return pathOf(session);
    },
    /** As if the user had accepted Claude Code's trust dialog there. */
    trust(folder = place.project) {
      place.write(
        join(place.home, '.claude.json'),
        JSON.stringify({ projects: { [folder]: { hasTrustDialogAccepted: true } } }),
      );
      return this;
    },
    summary: (...args) => place.json(['summary', '--all', ...args]),
    configure: (config) => place.write(join(place.state, 'config.json'), JSON.stringify(config)),
    /** The cache is reported warm, since these sessions lie in the past. */
    line: async (id = 'one', input = {}, env = {}) =>
      (await place.kit('statusline', statusInput(id, { prompt_cache: { warm: true }, ...input }), { env })).stdout,
  };
}

export const sourceNamed = (figures, ending) => figures.memory.sources.find(({ name }) => name.endsWith(ending));

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => lstatSync(path).isFile());

/** Root ignores permissions, so a disk that refuses writes is simulated inside the process. */
export function refusingWrites(place, code, allowed = 0) {
  const script = `const fs = require('node:fs'); let left = ${allowed};
    for (const name of ['writeFileSync', 'appendFileSync', 'renameSync', 'linkSync', 'mkdirSync']) {
      const real = fs[name];
      fs[name] = (...args) => {
        if (left-- > 0) return real(...args);
        if ('${code}' === 'CRASH') process.kill(process.pid, 'SIGKILL');
        throw Object.assign(new Error('${code}'), { code: '${code}' });
      };
    }
    require('node:module').syncBuiltinESMExports();`;
  return {
    env: { NODE_OPTIONS: `--require ${place.write(join(place.root, `refuse-${code}-${allowed}.cjs`), script)}` },
  };
}
