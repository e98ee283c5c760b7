// Transcripts travel between systems, so a path's style is read from the path and not from this machine.
import { posix, sep, win32 } from 'node:path';

const isWindowsPath = (path: string): boolean =>
  path.startsWith('\\\\') || (path[1] === ':' && /^[a-z]:[\\/]/i.test(path));

export const expandHome = (path: string, home: string): string =>
  ['~', '~/', '~\\'].includes(path.slice(0, 2)) ? home + path.slice(1) : path;

export const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** The form in which two paths are compared. */
export const pathKey = (path: string): string => (isWindowsPath(path) ? withSlashes(path).toLowerCase() : path);

export const baseName = (path: string): string => (isWindowsPath(path) ? win32 : posix).basename(path);
export const parentFolder = (path: string): string => (isWindowsPath(path) ? win32 : posix).dirname(path);

/** `join` for one plain name on this machine. It skips normalizing, which is slow over thousands of files. */
export const childPath = (folder: string, name: string): string => folder + sep + name;

/** A path as Claude Code spells it in the name of a folder under `projects`. */
export const makePathSlug = (path: string): string => path.replace(/[^a-zA-Z0-9]/g, '-');

export function resolvePath(path: string, from: { cwd: string; home: string }): string {
  const expanded = expandHome(path, from.home);
  if (!isWindowsPath(from.cwd) && !isWindowsPath(expanded)) return posix.resolve('/', from.cwd, expanded);
  // Git Bash spells C:\ as /c/.
  return win32.resolve(
    from.cwd,
    expanded.replace(/^\/([a-z])\//i, (_, drive: string) => `${drive.toUpperCase()}:/`),
  );
}

export function isInside(path: string, folder: string): boolean {
  const key = pathKey(path);
  const root = pathKey(folder);
  return `${key}/`.startsWith(root.endsWith('/') ? root : `${root}/`);
}

/** With forward slashes; the path itself when it lies outside the folder. */
export function relativeTo(path: string, folder: string): string {
  if (!isInside(path, folder)) return path;
  const rest = path.slice(folder.replace(/[\\/]$/, '').length + 1);
  return isWindowsPath(path) ? withSlashes(rest) : rest;
}

export const fromHome = (path: string, home: string): string =>
  home.length > 1 && isInside(path, home) ? `~/${relativeTo(path, home)}`.replace(/\/$/, '') : path;

/** A path as the user would type it in `folder`. */
export const fromFolder = (path: string, folder: string, home: string): string =>
  isInside(path, folder) && folder !== home ? relativeTo(path, folder) || '.' : fromHome(path, home);
