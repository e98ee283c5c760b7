// Where an extension comes from, as far as a transcript tells.
import { withSlashes } from '../system/paths.js';

export const BUILT_IN = 'built-in';

/** The type of a teammate that is made from no agent of the user's. */
export const TEAMMATE = 'teammate';

const BUILT_IN_AGENTS = new Set([
  TEAMMATE,
  'claude',
  'claude-code-guide',
  'Explore',
  'fork',
  'general-purpose',
  'output-style-setup',
  'Plan',
  'statusline-setup',
]);
const BUILT_IN_SKILLS = new Set(
  `batch claude-api claude-in-chrome code-review dataviz debug fewer-permission-prompts init keybindings-help
  less-permission-prompts loop plugin-authoring review run schedule security-review simplify update-config verify
  workflow-authoring`.split(/\s+/),
);
const SCOPES = new Map([
  ['builtin', BUILT_IN],
  ['bundled', BUILT_IN],
  ['policySettings', 'managed'],
  ['projectSettings', 'project'],
  ['userSettings', 'user'],
]);

/** A user's skill can share a built-in one's name, but the client lists its own together. */
export function findListedSkillOrigin(names: readonly string[], at: number): string | undefined {
  const isKnown = (place: number): boolean => BUILT_IN_SKILLS.has(names[place] ?? '');
  return isKnown(at) && (isKnown(at - 1) || isKnown(at + 1)) ? BUILT_IN : undefined;
}

/** `scope` is as in `projectSettings:deploy`. */
export function findScopeOrigin(scope: string): string | undefined {
  const [source = '', plugin] = scope.split(':');
  return source === 'plugin' && plugin ? `plugin:${plugin}` : SCOPES.get(source);
}

/** `folder` is the skill's own, and `cwd` the one that the client ran in. */
export function findSkillFolderOrigin(folder: string, cwd: string): string | undefined {
  const [path, here] = [withSlashes(folder), `${withSlashes(cwd)}/`];
  const plugin = /\/plugins\/cache\/[^/]+\/([^/]+)\//.exec(path)?.[1];
  if (plugin) return `plugin:${plugin}`;
  const owner = /^(.*\/)\.claude\/skills\//.exec(path)?.[1];
  if (owner === undefined) return undefined;
  if (/^(?:\/root|(?:[a-z]:)?\/(?:Users|home)\/[^/]+)\/$/i.test(owner)) return 'user';
  return here.startsWith(owner) || owner.startsWith(here) ? 'project' : undefined;
}

export function findAgentOrigin(agentType: string): string | undefined {
  if (BUILT_IN_AGENTS.has(agentType)) return BUILT_IN;
  return agentType.includes(':') ? `plugin:${agentType.split(':')[0]}` : undefined;
}

export const findStyleOrigin = (name: string): string | undefined =>
  /^(?:Explanatory|Learning)$/.test(name) ? BUILT_IN : undefined;

/** `server` is as it stands in its tools' names. */
export function findServerOrigin(server: string): string | undefined {
  const plugin = /^plugin_([^_]+)_/.exec(server)?.[1];
  if (plugin) return `plugin:${plugin}`;
  if (server.startsWith('claude_ai_')) return 'claude.ai';
  return server === 'ide' || server === 'claude-in-chrome' ? BUILT_IN : undefined;
}
