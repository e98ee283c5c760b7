// The running state of a generated conversation: the open client, its folder, and the model's scripts.
import { execa } from 'execa';
import { openTerminal } from '../terminal.js';
import { waitUntil } from '../wait.js';
import { nameInRepository } from '../wire-copies.js';
import { text } from '../world.js';
import { findPlaces, locateFile } from './furniture.js';

// Requests that the client makes for itself repeat the conversation, and must not use up its replies.
const SUGGESTION = '[SUGGESTION MODE';
const COMPACTION = 'CRITICAL: Respond with TEXT ONLY';

/** Each prompt ends in a tag that names the replies to it, so that threads running side by side get their own. */
function answerByTag(api) {
  const scripts = [];
  api.chooseReply = (blocks) => {
    const spoken = blocks.filter(({ role }) => role === 'user').map((block) => block.text);
    if (spoken.at(-1).includes(SUGGESTION)) return undefined;
    // Two equal summaries would share a cache entry, which real ones never do.
    if (spoken.at(-1).includes(COMPACTION)) return [text(`Summary ${api.requests.length}.`)];
    const tags = [...spoken.join('\n').matchAll(/\(step (\d+)\)/g)];
    return scripts[tags.at(-1)?.[1]]?.shift();
  };
  return (prompt, replies) => `${prompt} (step ${scripts.push([...replies]) - 1})`;
}

/** The client does not wait for this hook, and kills it at exit. No user leaves as soon after a start as a script can. */
const waitForHooks = ({ root }) =>
  waitUntil(
    async () => (await execa('pgrep', ['-f', `${root}/.*instructions-loaded`], { reject: false })).failed,
    "memtoll's hooks",
  );

export function createStage(world, setup) {
  const places = findPlaces(world);
  let nextArgs = [];

  async function open() {
    // Grep is a tool of its own only when it is asked for.
    const args = [...nextArgs, '--allowedTools', 'Grep'];
    const options = { cwd: stage.place.folder };
    // A wide terminal opens a pane of changes beside the conversation.
    if (setup.includes('terminal')) return openTerminal(world, args, { ...options, columns: 100 });
    if (setup.includes('staticSystemPrompt')) args.unshift('--exclude-dynamic-system-prompt-sections');
    const session = world.open(setup.includes('suggestions') ? ['--prompt-suggestions', ...args] : args, options);
    await session.waitForServers();
    return session;
  }

  const stage = {
    world,
    setup,
    places,
    place: places.app,
    session: undefined,
    lastSessionId: '',
    hasTurns: false,
    script: answerByTag(world.api),
    locate: (file) => locateFile(world, stage.place, file),
    mark: (path) => world.marked(nameInRepository(path)),
    /** Starts the client if need be, sends a line and waits for all the work that it starts. */
    async type(line) {
      stage.session ??= await open();
      await stage.session.say(line);
      await stage.session.waitForIdle?.();
      stage.lastSessionId = stage.session.id;
    },
    async say(prompt, replies = []) {
      await stage.type(stage.script(prompt, replies));
      stage.hasTurns = true;
    },
    /** Quits the client. The next prompt resumes the session. */
    async close() {
      if (!stage.session) return;
      await waitForHooks(world);
      await stage.session.close();
      stage.session = undefined;
      nextArgs = stage.hasTurns ? ['--resume', stage.lastSessionId] : [];
    },
    async resume(...flags) {
      await stage.close();
      if (stage.hasTurns) nextArgs = ['--resume', stage.lastSessionId, ...flags];
    },
    async moveTo(name) {
      await stage.close();
      Object.assign(stage, { place: places[name], hasTurns: false });
      nextArgs = [];
    },
  };
  return stage;
}
