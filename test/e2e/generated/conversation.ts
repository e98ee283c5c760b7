// A conversation is plain data: the options that are on, and a list of moves. A seed decides both.
import { furnish } from './furniture.js';
import { MOVES } from './moves.js';
import { OPTIONS } from './options.js';
import { createRandom } from './random.js';
import { createStage } from './stage.js';

/** The transcripts of this client omit launch memory, so only memtoll's hooks can know it. */
const CLIENT_THAT_NEEDS_HOOKS = '2.1.240';

export function generateConversation(seed, version) {
  const random = createRandom(`${version}/${seed}`);
  const setup = Object.keys(OPTIONS).filter((name) => random.chance(OPTIONS[name].chance));
  return { setup, moves: random.several(4, 9, () => random.choose(MOVES, { setup, version })) };
}

/** Gives a conversation the form of a scenario. */
export const toScenario = ({ setup, moves }, version) => ({
  furnish(world) {
    Object.assign(world.env, {
      ENABLE_TOOL_SEARCH: 'true',
      CLAUDE_CODE_AUTO_COMPACT_WINDOW: '100000',
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
    });
    furnish(world, setup);
    for (const name of setup) OPTIONS[name].apply?.(world, name);
  },
  installs: setup.includes('installed') || version === CLIENT_THAT_NEEDS_HOOKS,
  async run(world) {
    const stage = createStage(world, setup);
    for (const move of moves) await MOVES[move.is].play(stage, move);
    // Whatever the last move left behind is carried at least once.
    await stage.say('Thanks.');
    await stage.close();
  },
});
