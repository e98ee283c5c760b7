// What the user should know before a cut: who else it affects, and what it fails to save.
import { basename, dirname, join } from 'node:path';
import { resolveLinks, tryStat } from '../system/files.js';
import { formatEstimate, plural } from '../system/format-numbers.js';
import { relativeTo } from '../system/paths.js';
import type { FileCut } from './cut.js';
import { findOtherReader } from './edit/other-readers.js';

function warnOfSharing({ file: { source } }: FileCut): string[] {
  const { path, owner, scope } = source;
  const [name, real, reader] = [relativeTo(path, owner), resolveLinks(path), findOtherReader(source)];
  const linkCount = tryStat(path)?.nlink ?? 1;
  return [
    scope === 'user' && `${path} loads in every project, so this changes them all.`,
    real !== join(resolveLinks(dirname(path)), basename(path)) &&
      `${name} is a link to ${relativeTo(real, resolveLinks(owner))}, which is the file that changes.`,
    linkCount > 1 && `${name} has ${plural(linkCount - 1, 'other hard link')}, which will change with it.`,
    reader &&
      `Other agents read ${name}${reader === name ? ' too' : ` through ${reader}`}. They get the same pointers.`,
  ].filter((warning) => typeof warning === 'string');
}

function warnOfSaving({ file: { source }, savedTokens, cutLines }: FileCut): string[] {
  const name = basename(source.path);
  if (cutLines)
    return [
      `${name} still overflows by ${plural(cutLines, 'line')}: hidden lines move up, so little is saved yet. Move more.`,
    ];
  if (source.loads !== 'launch')
    return [
      `${name} does not load at launch here. It is ${formatEstimate(savedTokens)} tokens smaller whenever it is read.`,
    ];
  return [];
}

export const listWarnings = (cuts: readonly FileCut[]): string[] =>
  cuts.flatMap((cut) => [...warnOfSaving(cut), ...warnOfSharing(cut)]);
