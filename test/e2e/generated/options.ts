// How a generated conversation's home is set up. Each option is on with its own `chance`.
import { join } from 'node:path';
import { addServer } from '../calls.js';

export const SERVER_TOOLS = { memory: 'search_nodes', tickets: 'find_ticket' };

const asContext = (hookEventName, additionalContext) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } });

/** A hook that prints marked text. `wrap` shapes the text, and `command` the shell line that prints it. */
const hook = (event, { wrap = asContext, command = (cat) => cat, lines = 10, more = {} } = {}) => ({
  chance: 0.12,
  apply(world, name) {
    const file = world.write(
      join(world.root, 'hooks', `${name}.txt`),
      wrap(event, world.marked(`hook:${event}`, lines)),
    );
    world.addHook(event, command(`cat "${file}"`), more);
  },
});
const asPlainText = (_, text) => text;
const asBlock = (_, reason) => JSON.stringify({ decision: 'block', reason });
const failLoudly = (cat) => `${cat} >&2; exit 2`;

const variable = (chance, name, value) => ({ chance, apply: ({ env }) => Object.assign(env, { [name]: value }) });

function addMarkedServer(world, name, { listing, schema, result }) {
  const texts = { INSTRUCTIONS: world.marked(listing), DESCRIPTION: world.marked(schema), RESULT: result };
  addServer(world, name, SERVER_TOOLS[name], texts);
  // The tool's name starts a line only in the list of deferred tools.
  world.sources.set(`\nmcp__${name}__${SERVER_TOOLS[name]}`, listing);
}

export const OPTIONS = {
  installed: { chance: 0.3 },
  terminal: { chance: 0.25 },
  longIndex: { chance: 0.2 },
  agentsMd: { chance: 0.08 },
  noCache: variable(0.05, 'DISABLE_PROMPT_CACHING', '1'),
  hourCache: variable(0.2, 'ENABLE_PROMPT_CACHING_1H', '1'),
  suggestions: variable(0.15, 'CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION', '1'),
  forks: variable(0.4, 'CLAUDE_CODE_FORK_SUBAGENT', '1'),
  noToolSearch: variable(0.1, 'ENABLE_TOOL_SEARCH', 'false'),
  style: { chance: 0.2, apply: ({ settings }) => settings((all) => Object.assign(all, { outputStyle: 'terse' })) },
  memoryServer: {
    chance: 0.2,
    apply(world) {
      const name = 'mcp:memory';
      addMarkedServer(world, 'memory', { listing: name, schema: name, result: world.marked(name) });
    },
  },
  ticketsServer: {
    chance: 0.15,
    apply(world) {
      const listing = 'mcp:tickets#listing';
      // Without tool search a schema is sent whether it is used or not.
      const schema = world.env.ENABLE_TOOL_SEARCH === 'true' ? 'mcp:tickets#body' : listing;
      addMarkedServer(world, 'tickets', { listing, schema, result: 'None.' });
    },
  },
  startHook: hook('SessionStart', { wrap: asPlainText }),
  startHookJson: hook('SessionStart'),
  startHookLong: { ...hook('SessionStart', { wrap: asPlainText, lines: 300 }), chance: 0.05 },
  promptHook: hook('UserPromptSubmit', { wrap: asPlainText }),
  promptHookJson: hook('UserPromptSubmit'),
  promptHookAsync: hook('UserPromptSubmit', { more: { async: true } }),
  beforeToolHook: hook('PreToolUse'),
  afterToolHook: hook('PostToolUse'),
  afterToolHookAsync: { ...hook('PostToolUse', { more: { async: true } }), chance: 0.05 },
  afterToolHookFails: { ...hook('PostToolUse', { wrap: asPlainText, command: failLoudly }), chance: 0.06 },
  afterToolHookUnsent: { ...hook('PostToolUse', { wrap: asPlainText }), chance: 0.05 },
  // It speaks once, or each wake-up would cause another.
  afterToolHookWakes: hook('PostToolUse', {
    wrap: asPlainText,
    command: (cat) => `mkdir "$HOME/woken" 2>/dev/null || exit 0; ${failLoudly(cat)}`,
    more: { asyncRewake: true },
  }),
  runsAsAgent: { chance: 0.1, apply: ({ settings }) => settings((all) => Object.assign(all, { agent: 'keeper' })) },
  staticSystemPrompt: { chance: 0.1 },
  teams: {
    chance: 0.3,
    apply({ env, settings }) {
      env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = '1';
      settings((all) => Object.assign(all, { teammateMode: 'in-process' }));
    },
  },
  subagentHook: hook('SubagentStart'),
  stopHookBlocks: {
    ...hook('Stop', { wrap: asBlock, command: (cat) => `grep -q '"stop_hook_active":true' || ${cat}` }),
    chance: 0.08,
  },
};
