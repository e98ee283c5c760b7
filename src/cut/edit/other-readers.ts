// Other agents can read a memory file too. They follow a pointer, but load no skill or rule of Claude's.

import { basename, join } from 'node:path';
import { readText, resolveLinks, tryStat } from '../../system/files.js';
import type { Source } from './source.js';

const OTHER_AGENTS_FILES = [
  'AGENTS.md',
  'GEMINI.md',
  '.cursorrules',
  '.windsurfrules',
  '.github/copilot-instructions.md',
];
/** A longer file has instructions of its own, and only mentions the other. */
const MAX_STUB_BYTES = 1500;

/** The file through which other agents read this one. */
export function findOtherReader({ path, owner, scope }: Source): string | undefined {
  const real = resolveLinks(path);
  if ([path, real].some((each) => basename(each) === 'AGENTS.md')) return 'AGENTS.md';
  if (scope !== 'project' || basename(path) !== 'CLAUDE.md') return undefined;
  return OTHER_AGENTS_FILES.find((name) => {
    const other = join(owner, name);
    const isSameFile =
      resolveLinks(other) === real || (tryStat(other)?.ino === tryStat(path)?.ino && (tryStat(other)?.nlink ?? 0) > 1);
    return isSameFile || readText(other, MAX_STUB_BYTES)?.includes('CLAUDE.md');
  });
}
