// Installed packages and build folders remember where the project lies. Left so, a check would judge the real project.

import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { MemtollError } from '../system/errors.js';
import { listFolder, readText, resolveLinks } from '../system/files.js';
import type { Environment } from '../system/locations.js';
import { isInside } from '../system/paths.js';
import { NO_GIT_LOCATION } from './copy-repository.js';

const MAX_BYTES = 1024 * 1024;
const PYTHON_POINTER = /\.pth$|\.egg-link$|^__editable__.*\.py$/;
const LIST_SITE_FOLDERS = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';

/** Replaces the folder `from`, but not a longer name that starts like it. */
export const redirect = (text: string, from: string, to: string): string =>
  text.split(from).reduce((whole, rest) => whole + (/^[\w.-]/.test(rest) ? from : to) + rest);

export function namesFolder(path: string, folder: string): boolean {
  const text = readText(path, MAX_BYTES) ?? '';
  return !text.includes('\0') && redirect(text, folder, '') !== text;
}

/** Such as the PATH of an activated environment. */
export function redirectEnvironment(env: Environment, from: string, to: string): Environment {
  const moved = Object.entries(env).filter(([name]) => !/^(?:CLAUDE|ANTHROPIC|MEMTOLL)_/.test(name));
  return {
    ...Object.fromEntries(moved.map(([name, value]) => [name, value && redirect(value, from, to)])),
    ...NO_GIT_LOCATION,
  };
}

/** An environment outside the project is not copied, so its editable install cannot be redirected. */
export function requireNoOuterInstall(root: string, commands: readonly string[], linksOut: readonly string[]): void {
  const named = commands.flatMap((command) => command.match(/(?<![^\s"'(])\/\S+\/(?=[^\s/]+)/g) ?? []);
  const folders = [...named, ...linksOut.map((link) => join(resolveLinks(link), 'bin'))];
  for (const python of ['python', 'python3', ...folders.map((folder) => join(folder, 'python'))]) {
    const { stdout = '' } = execaSync(python, ['-c', LIST_SITE_FOLDERS], {
      cwd: dirname(process.execPath),
      reject: false,
      timeout: 10_000,
    });
    const pointer = stdout
      .split('\n')
      .filter((folder) => !isInside(resolveLinks(folder), root))
      .flatMap((folder) =>
        listFolder(folder).flatMap(({ name }) => (PYTHON_POINTER.test(name) ? join(folder, name) : [])),
      )
      .find((path) => namesFolder(path, root));
    if (pointer)
      throw new MemtollError(
        `${pointer} makes Python import the real project, so a check would not judge the copy that Claude changes. Install the project in a virtual environment inside it, such as .venv, and activate that.`,
      );
  }
}
