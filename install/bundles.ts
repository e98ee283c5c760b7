/** The folder, inside memtoll's own, that `install` copies them to. */
export const KIT_FOLDER = 'memtoll-kit';

/** Each hook's bundle, by the event that it logs. */
export const HOOK_BUNDLES = {
  SessionStart: 'session-start.cjs',
  InstructionsLoaded: 'instructions-loaded.cjs',
  PostToolUse: 'post-tool-use.cjs',
  SessionEnd: 'session-end.cjs',
} as const;
export type HookedEvent = keyof typeof HOOK_BUNDLES;
export const HOOKED_EVENTS = Object.keys(HOOK_BUNDLES) as HookedEvent[];

export const STATUS_LINE_BUNDLE = 'statusline.cjs';
export const PRINT_LINE_BUNDLE = 'print-line.cjs';
export const PREVIOUS_LINE_BUNDLE = 'previous-line.cjs';
export const DEFERRED_BUNDLE = 'deferred.cjs';
export const WEIGH_BUNDLE = 'weigh.cjs';
export const ARCHIVER_BUNDLE = 'archiver.cjs';

/** Whether a command runs an installed bundle, whoever wrote the command. */
export const mentionsBundle = (command: string | undefined, bundle: string): boolean =>
  command?.replace(/\\+/g, '/').includes(`${KIT_FOLDER}/${bundle}`) === true;

/** What the plugin says in place of its figures. Claude Code itself runs without Node. */
export const NODE_IS_MISSING =
  'memtoll needs Node 20.12 or later on the PATH. Install it, then start Claude Code again.';
