// The shell commands that go into settings.json. They name no folder of this machine, so settings can be synced.
import { isInside, relativeTo, withSlashes } from '../src/system/paths.js';
import { KIT_FOLDER } from './bundles.js';

/** Beside the scripts, it names the folder of the Node that installed them. */
export const NODE_FOLDER_FILE = 'node-folder';

export interface Runtime {
  platform: NodeJS.Platform;
  home: string;
  /** Set when memtoll's folder is not the default one, since the client may be started without MEMTOLL_HOME. */
  stateFolder?: string;
}

/** The status line that runs above ours. */
export type PreviousLine =
  /** `isInherited`: it belongs to a settings file of a wider scope, so uninstalling does not put it back here. */
  | { command: string; isInherited: boolean }
  /** Whichever line the user's own settings hold when it runs. Their command may hold a token, so it is not copied. */
  | 'user';

export const USER_LINE_FLAG = '--below-user-line';

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function spellFlags(previous: PreviousLine | undefined, spellCommand: (command: string) => string): string {
  if (previous === undefined) return '';
  if (previous === 'user') return ` ${USER_LINE_FLAG}`;
  return ` --below${previous.isInherited ? '-inherited' : ''}${spellCommand(previous.command)}`;
}

function spellPosixFolder({ home, stateFolder }: Runtime): string {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it.
  if (!stateFolder) return '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/memtoll"';
  return isInside(stateFolder, home) ? `"$HOME"${quote(`/${relativeTo(stateFolder, home)}`)}` : quote(stateFolder);
}

/** Where memtoll is absent `read` fails, and no Node starts. Any Node on the PATH serves once the installing one is gone. */
function buildPosixCommand(runtime: Runtime, bundle: string, previous?: PreviousLine): string {
  const flags = spellFlags(previous, (command) => ` ${quote(command)}`);
  const state = runtime.stateFolder ? 'MEMTOLL_HOME="$mt" ' : '';
  const run = `${state}PATH="$mt_node:$PATH" node "$mt/${KIT_FOLDER}/${bundle}"${flags}`;
  const fallback = typeof previous === 'object' ? `sh -c ${quote(previous.command)}` : 'true';
  return `mt=${spellPosixFolder(runtime)}; { read -r mt_node <"$mt/${KIT_FOLDER}/${NODE_FOLDER_FILE}" && ${run}; } 2>/dev/null || ${fallback}`;
}

/** A JavaScript string with no character that either Windows shell would act on. */
const quoteForScript = (text: string): string =>
  `'${text.replace(/[^\w /:.-]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}'`;

function spellWindowsFolder({ home, stateFolder }: Runtime): string {
  if (!stateFolder) return "process.env.CLAUDE_CONFIG_DIR||path.join(os.homedir(),'.claude'),'memtoll'";
  const path = quoteForScript(withSlashes(relativeTo(stateFolder, home)));
  return `process.env.MEMTOLL_HOME=path.resolve(os.homedir(),${path})`;
}

/** The client runs Git Bash or else PowerShell. They share no way to read a variable, so Node finds the script. */
function buildWindowsCommand(runtime: Runtime, bundle: string, previous?: PreviousLine): string {
  const flags = spellFlags(previous, (command) => `-base64 ${Buffer.from(command).toString('base64url')}`);
  const script = `try{require(path.resolve(${spellWindowsFolder(runtime)},'${KIT_FOLDER}/${bundle}'))}catch{}`;
  return `node -e "${script}"${flags && ` memtoll${flags}`}; exit 0`;
}

export const buildCommand = (runtime: Runtime, bundle: string, previous?: PreviousLine): string =>
  (runtime.platform === 'win32' ? buildWindowsCommand : buildPosixCommand)(runtime, bundle, previous);

/** The same command with its errors shown, and with MEMTOLL_HOME left to the caller. */
export const toProbeCommand = (command: string): string =>
  command
    .replace(/MEMTOLL_HOME=(?:"\$mt"|'(?:[^']|'\\'')*') |process\.env\.MEMTOLL_HOME=/, '')
    .replace(/ 2>\/dev\/null(?= \|\| )|(?<=\}catch)\{\}/, (muting) => (muting === '{}' ? '(e){console.error(e)}' : ''));
