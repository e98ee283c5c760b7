import { join } from 'node:path';
import { OBSTACLE_TRAITS, type Obstacle } from '../../memory/obstacles.js';
import { findOwnerFolder, type MemoryFile } from '../../memory/tree.js';
import { CODE_FILE } from '../../project/repository/files.js';
import { plural } from '../../system/format-numbers.js';
import { baseName, isInside, parentFolder } from '../../system/paths.js';
import { groupBy, sum } from '../../system/statistics.js';
import { locateAt, type Problem } from '../finding.js';
import type { Remedy } from '../remedy.js';
import type { AuditContext, AuditRule } from '../rule.js';
import { isShipped } from '../shipped.js';

/** The obstacles that a user chooses on purpose. Every other one is a mistake. */
const CHOICES: readonly Obstacle[] = ['excluded', 'switchedOff', 'empty', 'unapproved', 'otherProfile'];

const FIXES: Partial<Record<Obstacle, string>> = {
  wrongPlace: 'Move it to where Claude Code looks, or import it from CLAUDE.md.',
  notImportable: 'Name it in backticks, so that Claude reads it when needed.',
  linkedScopedRule: 'Copy it into the project.',
  shadowed: 'If Claude should follow it, put "@AGENTS.md" in a CLAUDE.md beside it.',
};

/** A longer CLAUDE.md was written for Claude, whatever other agents are told. */
const STUB_CHARACTERS = 1500;

/** An AGENTS.md may be meant for other agents. It is missed only if Claude is neither told of it nor given its like. */
function createShadowTest({ loaded: files, tree, readFiles }: AuditContext): (file: MemoryFile) => boolean {
  const own = files.filter(({ scope }) => scope === 'project');
  const isMentioned = own.some(({ loads, text }) => loads === 'launch' && /^(?!#).*(?<!@)\bAGENTS\.md/m.test(text));
  const byFolder = groupBy(own, ({ path, loads }) => (loads === 'launch' ? tree.project : findOwnerFolder(path)));
  return ({ path, raw }) => {
    const beside = byFolder.get(findOwnerFolder(path)) ?? [];
    const folder = findOwnerFolder(path);
    // In a folder without code, or another tool's hidden one, it guides no work there.
    const isGuide =
      folder === tree.project ||
      (!baseName(folder).startsWith('.') &&
        readFiles().files.some((each) => CODE_FILE.test(each) && isInside(each, folder)));
    return (
      isGuide &&
      !isMentioned &&
      isInside(path, tree.project) &&
      sum(beside.map(({ text }) => text.length)) < Math.min(STUB_CHARACTERS, raw.trim().length / 2)
    );
  };
}

function chooseRemedy({ path, obstacle, importedBy }: MemoryFile): Remedy {
  const beside = (name: string): string => join(parentFolder(path), name);
  if (importedBy) return { action: 'edit', ...importedBy };
  if (obstacle === 'wrongCase')
    return {
      action: 'rename',
      path,
      to: beside(
        baseName(path)
          .toLowerCase()
          .replace(/^\w+/, (name) => name.toUpperCase()),
      ),
    };
  if (obstacle === 'wrongExtension') return { action: 'rename', path, to: path.replace(/(?:\.md)?\.\w+$/, '.md') };
  return { action: 'edit', path: obstacle === 'shadowed' ? beside('CLAUDE.md') : path, line: 1 };
}

function describe(files: readonly MemoryFile[]): Problem {
  const first = files[0] as MemoryFile;
  const { path, why = '', obstacle } = first;
  const fix = obstacle && (FIXES[obstacle] ?? OBSTACLE_TRAITS[obstacle].fix);
  const subject = files.length > 1 ? plural(files.length, 'memory file') : baseName(path);
  return {
    ...locateAt(files.map((file) => ({ path: file.path, line: 1 }))),
    lines: null,
    title: `${subject} cannot load${obstacle === 'wrongCase' ? ' on Linux' : ''}`,
    evidence: `${why.charAt(0).toUpperCase()}${why.slice(1)}. ${fix ?? ''}`.trim(),
    remedy: chooseRemedy(first),
  };
}

export const neverLoads: AuditRule = {
  name: 'never-loads',
  group: 'fix',
  find(context) {
    const { files, project } = context.tree;
    const isMissed = createShadowTest(context);
    const mistakes = files
      .filter(({ obstacle, path }) => obstacle && !CHOICES.includes(obstacle) && !isShipped(path, project))
      .filter((file) => file.obstacle !== 'shadowed' || isMissed(file));
    return [...groupBy(mistakes, ({ obstacle }) => obstacle).values()].map(describe);
  },
};
