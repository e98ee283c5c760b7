// Turns split's operands and flags into the moves of a plan.

import { resolve } from 'node:path';
import type { LineRange } from '../../markdown/blocks.js';
import { isInstructionsFile } from '../../memory/kinds.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import { findOwnerFolder } from '../../memory/tree.js';
import type { Caller } from '../../project/caller.js';
import { openProject, type Project } from '../../project/project.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { isInside, resolvePath } from '../../system/paths.js';
import { readNamedFile } from '../../system/read-input.js';
import { findRepository } from '../../system/repository.js';
import { findAgain, readAuditItems } from '../audit-items.js';
import { createFreePaths } from '../edit/destination.js';
import { normalizeGlobs } from '../edit/globs.js';
import type { Source } from '../edit/source.js';
import { type EditableProject, makeEditable, resolveSpelling } from '../editable-project.js';
import { spellGlobs } from '../pointer.js';
import { findSection, outermost } from '../select.js';
import { isTextMove, type PlanMove, type TextMove } from './schema.js';

export interface SplitChoices {
  section?: string[];
  lines?: LineRange;
  to?: string;
  paths?: string[];
  skill?: string;
  whole?: boolean;
  when?: string;
  model?: string;
}

export interface SplitPlan {
  project: EditableProject;
  moves: PlanMove[];
}

/** Lays the flags over a move. What they leave open stays as it is. */
function applyChoices(caller: Caller, project: EditableProject, move: PlanMove, choices: SplitChoices): PlanMove {
  const { to, paths, skill, when, whole } = choices;
  if (skill !== undefined && (to || paths))
    throw new MemtollError('--skill names the destination. Leave out --to and --paths.');
  if (!isTextMove(move)) {
    if (to || paths || skill)
      throw new MemtollError('That item moves no text, so it takes no --to, --paths or --skill. Leave them out.');
    return move;
  }
  const wording = { ...(when && { when, pointer: undefined }), ...(whole && { keep: 'nothing' as const }) };
  const text = { file: move.file, sections: move.sections, lines: move.lines, ...wording };
  const path = to && resolvePath(to, { cwd: caller.cwd, home: caller.where.home });
  if (path && createFreePaths().isTaken(path))
    throw new MemtollError(`${path} exists, and memtoll never overwrites. Name a new file.`);
  if (skill !== undefined) return { to: 'skill', ...text, name: skill };
  if (!paths) return path ? { to: 'doc', ...text, path } : { ...move, ...wording };
  const globs = normalizeGlobs(
    paths,
    project.sources.get(resolveSpelling(project, move.file)) as Source,
    resolveLinks(caller.cwd),
  );
  return { to: 'rule', ...text, path, paths: globs, when: when ?? `before working on ${spellGlobs(globs)}` };
}

function planAuditItems(caller: Caller, numbers: readonly number[], choices: SplitChoices): SplitPlan {
  const { folder, items } = readAuditItems(caller.where, caller.cwd, numbers);
  const project = makeEditable(openProject(caller, folder, choices), { includesUser: true });
  return { project, moves: items.map((item) => applyChoices(caller, project, findAgain(project, item), choices)) };
}

/** A file of another project is cut as part of that project. */
function openProjectOf(caller: Caller, path: string, choices: SplitChoices): Project {
  const here = openProject(caller, '.', choices);
  const loadsHere = here.tree.files.some((file) => resolveLinks(file.path) === resolveLinks(path));
  const owner = findOwnerFolder(path);
  const isOwn = isInside(path, here.root) && findRepository(owner)?.root === findRepository(here.root)?.root;
  return loadsHere || (isOwn && !isInstructionsFile(path)) ? here : openProject(caller, owner, choices);
}

export function planSplit(caller: Caller, operands: readonly string[], choices: SplitChoices): SplitPlan {
  const { section = [], lines } = choices;
  const isChosen = section.length > 0 || lines !== undefined;
  const numbers = operands.flatMap((operand) => operand.split(',')).map(Number);
  if (!isChosen && numbers.every(Number.isInteger)) return planAuditItems(caller, numbers, choices);
  if (operands.length > 1)
    throw new MemtollError('Name one file, or numbers from "memtoll audit". Put a title that has spaces in quotes.');
  const file = resolve(caller.cwd, operands[0] as string);
  readNamedFile(file, MAX_MEMORY_BYTES);
  if (!isChosen)
    throw new MemtollError(
      'Say what to move: --section TITLE, or --lines 20-80. "memtoll scan --sections" lists the titles.',
    );
  const project = makeEditable(openProjectOf(caller, file, choices), { namedFile: file });
  const { outline } = project.open(file);
  // Each section gets a file of its own, unless the flags name one. A subsection goes along with its parent.
  const named = section.map((selector) => ({ ...findSection(outline, selector, file), selector }));
  const whole: TextMove = { to: 'doc', file, sections: section, lines: lines && [lines.start + 1, lines.end] };
  const moves: TextMove[] =
    choices.to || choices.skill || lines
      ? [whole]
      : outermost(named).map(({ selector }) => ({ ...whole, sections: [selector] }));
  return { project, moves: moves.map((move) => applyChoices(caller, project, move, choices)) };
}
