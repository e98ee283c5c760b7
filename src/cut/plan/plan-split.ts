// Turns split's operands and flags into a cut.
import { resolve } from 'node:path';
import type { LineRange } from '../../markdown/blocks.js';
import { spellSelector } from '../../markdown/sections.js';
import { loadTree } from '../../memory/load-tree.js';
import { scanTree } from '../../memory/scan-tree.js';
import type { Caller } from '../../project/caller.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { resolvePath } from '../../system/paths.js';
import { groupBy } from '../../system/statistics.js';
import type { Cut } from '../apply.js';
import { type AuditStep, findAgain, readAuditSteps } from '../audit-items.js';
import { cutFile } from '../edit/cut-file.js';
import { createPlaces } from '../edit/destination.js';
import type { Target, TextEdit } from '../edit/edit.js';
import { locateSource, type OpenFile, openFile } from '../edit/source.js';
import { countSaved, listUnloaded } from '../edit/unloaded.js';
import { findLines, findSection, outermost, type Part } from '../select.js';
import { buildCut } from './build-cut.js';
import { openProject } from './project.js';
import type { PlanMove } from './schema.js';

export interface SplitChoices {
  section?: string[];
  lines?: LineRange;
  to?: string;
  paths?: string[];
  skill?: string;
  whole?: boolean;
  when?: string;
}

/** With `warnings` from the loader. */
export type SplitCut = Cut & { warnings: string[] };
type Place = Pick<Caller, 'where' | 'cwd'>;

function chooseTarget({ where, cwd }: Place, { to, paths, skill }: SplitChoices): Target {
  const path = to && resolvePath(to, { cwd, home: where.home });
  if (skill === undefined) return paths ? { to: 'rule', path, globs: paths } : { to: 'doc', path };
  if (to || paths) throw new MemtollError('--skill names the destination. Leave out --to and --paths.');
  return { to: 'skill', name: skill };
}

function cutParts(
  caller: Place,
  requests: { file: OpenFile; parts: Part[] }[],
  choices: SplitChoices,
  model: string,
): SplitCut {
  const { where, cwd } = caller;
  const isOneDestination = choices.to !== undefined || choices.skill !== undefined;
  if (isOneDestination && requests.length > 1)
    throw new MemtollError('--to and --skill take text from one file. Split these items one at a time.');
  const edit = {
    ...chooseTarget(caller, choices),
    when: choices.when,
    keep: choices.whole ? 'nothing' : 'rules',
  } as const;
  const context = { where, cwd, model, places: createPlaces() };
  const files = requests.map(({ file, parts }) => {
    const groups = isOneDestination ? [outermost(parts)] : outermost(parts).map((part) => [part]);
    return cutFile(
      context,
      file,
      groups.map((group): TextEdit => ({ ...edit, parts: group })),
    );
  });
  const tree = loadTree(where, cwd);
  const unloaded = listUnloaded(tree, files, new Set(), where.home);
  return { files, savedTokens: countSaved(files, unloaded, model), warnings: tree.warnings };
}

/** Carries out items as the audit proposed them, though their lines and namesakes may have shifted since. */
function cutAsProposed(
  { where }: Place,
  folder: string,
  steps: readonly AuditStep[],
  { when, whole }: SplitChoices,
  model: string,
): SplitCut {
  const project = openProject(where, scanTree(where, folder), model);
  const moves = steps.map(({ path, texts, planned }): PlanMove => {
    const move = planned?.move ?? { to: 'doc', file: path };
    if (move.to === 'exclude' || move.to === 'pointer' || !project.sources.has(path)) return move;
    const { outline } = project.open(path);
    const ranges = texts.map((text) => findAgain(outline, text, path));
    const sections = outline.sections.filter(({ start }) => ranges.some((range) => range.start === start));
    const [{ start, end }] = ranges as [LineRange];
    return {
      ...move,
      ...(planned
        ? { sections: sections.map((each) => spellSelector(each, outline.sections)) }
        : { lines: [start + 1, end] }),
      ...(when ? { when, pointer: undefined } : {}),
      ...(whole ? { keep: 'nothing' } : {}),
    };
  });
  return { ...buildCut(project, moves), warnings: project.tree.warnings };
}

function cutAuditItems(caller: Place, numbers: readonly number[], choices: SplitChoices, model: string): SplitCut {
  const { where, cwd } = caller;
  const steps = [...new Set(numbers)].flatMap((number) => readAuditSteps(where, resolveLinks(cwd), number));
  const folder = steps.find(({ planned }) => planned)?.planned?.project;
  if (folder && !choices.to && !choices.paths && !choices.skill)
    return cutAsProposed(caller, folder, steps, choices, model);
  if (steps.some(({ texts }) => texts.length === 0))
    throw new MemtollError('That item moves no text, so it takes no --to, --paths or --skill. Leave them out.');
  const requests = [...groupBy(steps, ({ path }) => path)].map(([path, own]) => {
    const file = openFile(locateSource(where, cwd, path));
    const ranges = own.flatMap(({ texts }) => texts.map((text) => findAgain(file.outline, text, path)));
    return { file, parts: ranges.map((range) => findLines(file.outline, range, path)) };
  });
  return cutParts(caller, requests, choices, model);
}

/** Reads the disk but changes nothing. */
export function planSplit(caller: Place, operands: readonly string[], choices: SplitChoices, model: string): SplitCut {
  const { section = [], lines } = choices;
  const isChosen = section.length > 0 || lines !== undefined;
  const numbers = operands.flatMap((operand) => operand.split(',')).map(Number);
  if (!isChosen && numbers.every(Number.isInteger)) return cutAuditItems(caller, numbers, choices, model);
  if (operands.length > 1)
    throw new MemtollError('Name one file, or numbers from "memtoll audit". Put a title that has spaces in quotes.');
  const path = resolve(caller.cwd, operands[0] as string);
  const file = openFile(locateSource(caller.where, caller.cwd, path));
  if (!isChosen)
    throw new MemtollError(
      'Say what to move: --section TITLE, or --lines 20-80. "memtoll scan --sections" lists the titles.',
    );
  const parts = [
    ...section.map((selector) => findSection(file.outline, selector, path)),
    ...(lines ? [findLines(file.outline, lines, path)] : []),
  ];
  return cutParts(caller, [{ file, parts }], choices, model);
}
