import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';

const CURRENT_CLIENT = '2.1.358';

/** Installs a package from npm once, outside the project, and returns its node_modules. */
export function cachedPackage(name, version) {
  const prefix = join(
    process.env.MEMTOLL_TEST_CACHE ?? join(tmpdir(), 'memtoll-test-cache'),
    `${name.replace(/.*\//, '')}-${version}`,
  );
  if (!existsSync(join(prefix, 'ready'))) {
    mkdirSync(prefix, { recursive: true });
    // Without the variables that `npm run` sets, which would aim the install at this project.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([key]) => !/^npm_config_(?:local_prefix|prefix)$/.test(key)),
    );
    execaSync('npm', ['install', '--prefix', prefix, '--no-audit', '--no-fund', `${name}@${version}`], {
      cwd: prefix,
      env,
      extendEnv: false,
    });
    writeFileSync(join(prefix, 'ready'), '');
  }
  return join(prefix, 'node_modules');
}

export const clientPath = (version = CURRENT_CLIENT) =>
  join(cachedPackage('@anthropic-ai/claude-code', version), '.bin/claude');
