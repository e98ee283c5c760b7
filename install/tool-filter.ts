// Which tool calls start the PostToolUse hook. The client's `if` keeps Node from starting for a file that is no memory.
import { FILE_TOOLS, READ_TOOL, SEARCH_TOOL, SHELL_TOOLS, toServerKey } from '../src/claude/tool-names.js';
import { readConfig } from '../src/config/read-config.js';
import { createToolMatcher } from '../src/memory/servers.js';
import type { Fields } from '../src/system/json.js';
import type { Locations } from '../src/system/locations.js';
import { type InstalledHook, listInstalledHooks } from './find-entries.js';
import { readReceipt } from './receipts.js';

/** In 0.1.0 the matcher was the same for everyone. Later receipts hold their own. */
const FIRST_MATCHER = '^(Read|Grep|Bash|Write|Edit|MultiEdit|mcp__.*(mem|graphiti|letta).*)$';
const FILTERED_TOOLS = FILE_TOOLS.filter((tool) => tool !== SEARCH_TOOL);

/** What the config adds to the calls that are timed. */
export interface Watched {
  memoryServers: string[];
  /** For each `pointed` glob, a text that every path it matches has. It is empty if there is none. */
  pathParts: string[];
}

export interface ToolFilter extends Watched {
  /** For the calls that cannot be filtered further: those of memory servers, and Grep's. */
  matcher: string;
  /** The matchers that memtoll wrote. Any other is the user's, and stays. */
  ownMatchers: (string | undefined)[];
}

const spellFileMatcher = (): string => `^(${FILTERED_TOOLS.join('|')})$`;

/**
 * Each condition needs a handler of its own. A client too old for `if` starts equal commands once.
 * A command with a loop or a substitution passes every condition for its shell, so a shell has as few as can be.
 */
function listConditions(pathParts: readonly string[]): string[] {
  return [
    ...['.md*', '.txt', '.rst', ...pathParts.map((part) => `${part}*`)].map((part) => `${READ_TOOL}(//**/*${part})`),
    ...['Edit', 'Write'].map((tool) => `${tool}(//**/*.md)`),
    ...SHELL_TOOLS.flatMap((tool) => ['.md', ...pathParts].map((part) => `${tool}(*${part}*)`)),
  ];
}

/** `handler` is the hook's entry, without a condition. */
export function buildToolGroups(handler: Fields, { memoryServers, pathParts }: Watched): Fields[] {
  const filtered = pathParts.includes('')
    ? [handler]
    : listConditions(pathParts).map((condition) => ({ ...handler, if: condition }));
  return [
    { matcher: spellFileMatcher(), hooks: filtered },
    { matcher: createToolMatcher(memoryServers), hooks: [handler] },
  ];
}

/** The longest plain text in the last of a glob's names that has any. */
function findPathPart(glob: string): string {
  const names = glob.replace(/\{[^}]*\}|\([^)]*\)|\[[^\]]*\]/g, '*').split('/');
  const parts = names.map((name) => (name.match(/[\p{L}\p{N}._-]{2,}/gu) ?? []).sort((a, b) => b.length - a.length)[0]);
  return /[{(][^})]*\//.test(glob) ? '' : (parts.findLast(Boolean) ?? '');
}

export function readWatched(where: Locations, project: string): Watched {
  try {
    const { memoryServers, pointedGlobs } = readConfig(where, project).rules;
    const others = pointedGlobs.filter((glob) => !glob.startsWith('!') && !/\.mdx?$/.test(glob));
    return { memoryServers, pathParts: others.map(findPathPart) };
  } catch {
    // The hooks use the defaults then too, and `doctor` names the mistake.
    return { memoryServers: [], pathParts: [] };
  }
}

/** One settings file can serve many projects, so what earlier installs watched stays in its filter. */
export function chooseToolFilter(where: Locations, settingsPath: string, project: string): ToolFilter {
  const [receipt, watched] = [readReceipt(where, settingsPath), readWatched(where, project)];
  const join = (key: keyof Watched): string[] => [...new Set([...(receipt?.[key] ?? []), ...watched[key]])];
  const matcher = createToolMatcher(join('memoryServers'));
  // Release 0.2.0 named every file tool in the servers' matcher.
  const unfiltered = createToolMatcher([]).replace(SEARCH_TOOL, FILE_TOOLS.join('|'));
  return {
    memoryServers: join('memoryServers'),
    pathParts: join('pathParts'),
    matcher,
    ownMatchers: [FIRST_MATCHER, unfiltered, spellFileMatcher(), createToolMatcher([]), matcher, receipt?.matcher],
  };
}

/** The tools of a configured server that a hand-written matcher would not let through. */
export function findMissedTool(
  matchers: readonly (string | undefined)[],
  memoryServers: readonly string[],
): string | undefined {
  const passes = (tool: string): boolean =>
    matchers.some((matcher) => !matcher || matcher === '*' || new RegExp(matcher).test(tool));
  try {
    return memoryServers
      .map((name) => `mcp__${toServerKey(name)}__`)
      .find((prefix) => !passes(`${prefix}search`))
      ?.concat('.*');
  } catch {
    // The client cannot read it either.
    return 'every tool';
  }
}

/** Whether memtoll wrote all of these handlers and their matchers, and so may replace them. */
export const isOwnFilter = (hooks: readonly InstalledHook[], { ownMatchers }: ToolFilter): boolean =>
  hooks.every(({ isOurs, matcher }) => isOurs && matcher !== undefined && ownMatchers.includes(matcher));

/** Whether these handlers are all that `buildToolGroups` would write. */
export function isFilterCurrent(hooks: readonly InstalledHook[], filter: Watched): boolean {
  const wanted = listInstalledHooks({
    hooks: { PostToolUse: buildToolGroups({ command: hooks[0]?.command }, filter) },
  });
  const spell = (some: readonly InstalledHook[]): string =>
    some
      .map(({ matcher, handler }) => `${matcher} ${handler.if}`)
      .sort()
      .join();
  return spell(hooks) === spell(wanted);
}
