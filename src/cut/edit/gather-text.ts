// Puts moved text into its destinations. Several moves can share one, and it may exist already.

import { findManagedBlocks } from '../../markdown/managed-blocks.js';
import { parseOutline } from '../../markdown/outline.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import { parseRuleScope } from '../../memory/rule-scope.js';
import { launchFiles } from '../../memory/tree.js';
import { inFile, MemtollError } from '../../system/errors.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { readNamedFile } from '../../system/read-input.js';
import { groupBy } from '../../system/statistics.js';
import { type FileChange, type FileCut, inMove, type MovedText } from '../cut.js';
import type { EditableProject } from '../editable-project.js';
import { createFreePaths, loadsByName } from './destination.js';
import { markStrayBytes, restoreStrayBytes } from './stray-bytes.js';

function requireOpenToText(project: EditableProject, path: string, before: Buffer, { frontMatter }: MovedText): void {
  const text = before.toString();
  const real = resolveLinks(path);
  const outline = inFile(path, () => parseOutline(text));
  const refuse = (reason: string): never => {
    throw new MemtollError(`${path} exists and ${reason}. Name another file.`);
  };
  if (text.includes('\0')) refuse('is not UTF-8 text');
  if (loadsByName(real) || launchFiles(project.tree).some((file) => resolveLinks(file.path) === real))
    refuse('loads by itself, so nothing would be saved');
  if (findManagedBlocks(outline).some(({ start, end }) => start === 0 && end === outline.lines.length))
    refuse('is generated, so added text would be lost');
  const { globs = [] } = parseRuleScope(text);
  if (parseRuleScope(frontMatter).globs?.some((glob) => !globs.includes(glob)))
    refuse(`has other paths: ${JSON.stringify(globs)}`);
}

export function gatherText(project: EditableProject, files: readonly FileCut[]): FileChange[] {
  const all = files.flatMap(({ file, moved }) => moved.map((each) => ({ ...each, file })));
  return [...groupBy(all, ({ destination }) => destination.toLowerCase()).values()].map((own) => {
    const [{ destination: path, frontMatter, file, move }] = own as [(typeof all)[number]];
    const before = inMove(move, () => (tryStat(path) ? readNamedFile(path, MAX_MEMORY_BYTES) : undefined));
    for (const each of own)
      inMove(each.move, () => {
        if (each.destination !== path || (!before && createFreePaths().isTaken(path)))
          throw new MemtollError(`${each.destination} differs from another file only in case. Spell them alike.`);
        if (each.move.planned.to === 'rule' && each.frontMatter !== frontMatter)
          throw new MemtollError(`Two moves to ${path} give different "paths". Give the same, or name two files.`);
        if (files.some((cut) => resolveLinks(cut.file.source.path) === resolveLinks(path)))
          throw new MemtollError(`${path} is cut by this plan, so it cannot also gain text. Name another file.`);
        if (before) requireOpenToText(project, path, before, each);
        each.move.isAppended = before !== undefined;
      });
    const lineEnd = /\r?\n/.exec(before?.toString() || file.text)?.[0] ?? '\n';
    // The client finds a skill's front matter only at the very start of its file.
    const mark = file.text.startsWith('\uFEFF') && move.planned.to !== 'skill' ? '\uFEFF' : '';
    const opening = before ? markStrayBytes(before) : mark + frontMatter.replaceAll('\n', lineEnd);
    const gap = /^\uFEFF?$|\n\r?\n$/.test(opening) ? '' : lineEnd.repeat(opening.endsWith('\n') ? 1 : 2);
    const texts = own.map(({ text }) => (before ? text.replace(/\r?\n/g, lineEnd) : text));
    // A new file is as private as the file that its text came from.
    return {
      path,
      before,
      after: restoreStrayBytes(opening + gap + texts.join(lineEnd)),
      mode: tryStat(file.source.path)?.mode,
    };
  });
}
