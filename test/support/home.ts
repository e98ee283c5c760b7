// A throwaway home and project in which the built command runs.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'dist/memtoll.js');
export const kitScript = (name) => join(ROOT, 'dist/kit', `${name}.cjs`);

export function createHome({ name = 'home', root = realpathSync(mkdtempSync(join(tmpdir(), 'memtoll-'))) } = {}) {
  const home = join(root, name);
  const project = join(root, 'work/app');
  const claude = join(home, '.claude');
  const transcripts = join(claude, 'projects', project.replace(/[^a-zA-Z0-9]/g, '-'));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    NO_COLOR: '1',
    MEMTOLL_MANAGED_DIR: join(root, 'managed'),
  };
  for (const folder of [home, project]) mkdirSync(folder, { recursive: true });

  const options = (more = {}) => ({
    cwd: project,
    extendEnv: false,
    reject: false,
    input: '',
    ...more,
    env: { ...env, ...more.env },
  });
  const memtoll = (args, more = {}) => execa(process.execPath, [BIN, ...args], options(more));
  const write = (path, content) => {
    const file = resolve(project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  };
  return {
    root,
    home,
    project,
    claude,
    transcripts,
    env,
    options,
    memtoll,
    write,
    state: join(claude, 'memtoll'),
    memory: join(transcripts, 'memory'),
    settingsPath: join(claude, 'settings.json'),
    read: (path) => readFileSync(resolve(project, path), 'utf8'),
    git: (...args) =>
      execaSync(
        'git',
        ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args],
        options({ reject: true }),
      ).stdout,
    async json(args, more = {}) {
      const { stdout, stderr } = await memtoll([...args, '--json'], more);
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    /** Runs one of the built hook or status line scripts. */
    kit: (script, input, more = {}) =>
      execa(process.execPath, [kitScript(script)], options({ input: JSON.stringify(input), ...more })),
    // A session's archiver may still be writing.
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}
