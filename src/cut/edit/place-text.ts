// Works out one move of text: the passages that leave, their new file, and the pointer that stays.
import { listBlocksIn, textIn } from '../../markdown/blocks.js';
import { lineNumbersIn } from '../../markdown/outline.js';
import { statesRule } from '../../markdown/rule-words.js';
import { MemtollError } from '../../system/errors.js';
import { sum } from '../../system/statistics.js';
import { type EditableProject, requireInBounds, resolveSpelling } from '../editable-project.js';
import type { TextMove } from '../plan/schema.js';
import { chooseRung, makeInert, pointerTo, simplifyTitle, spellOccasion } from '../pointer.js';
import { clipPart, outermost, type Part, type Passage } from '../select.js';
import { checkDestination, type FreePaths, spellDestination, takeDestination } from './destination.js';
import { normalizeGlobs } from './globs.js';
import { listLiveImports } from './imports.js';
import { findKeptLines } from './keep.js';
import { findOtherReader } from './other-readers.js';
import { MAX_DESCRIPTION_CHARACTERS, spellListing, takeSkill } from './skill.js';
import type { OpenFile, Source } from './source.js';

export interface PlacedText {
  passages: Passage[];
  ruleCount: number;
  destination?: string;
  frontMatter?: string;
  /** A skill's line in every prompt. */
  listing?: string;
}

/** Sections of one level with nothing but blank or dividing lines between them. */
function groupNeighbours({ outline, managed, source }: OpenFile, parts: readonly Part[]): Part[][] {
  const groups: Part[][] = [];
  for (const whole of outermost(parts)) {
    const part = clipPart(outline, managed, whole);
    if (!part)
      throw new MemtollError(
        `"${whole.title}" in ${source.path} holds generated text, which is never cut. Choose text outside it.`,
      );
    const last = groups.at(-1)?.at(-1);
    const between = last && listBlocksIn(outline.blocks, { start: last.end, end: part.start });
    if (last?.depth === part.depth && !part.isExact && between?.every(({ type }) => type === 'hr'))
      groups.at(-1)?.push(part);
    else groups.push([part]);
  }
  return groups;
}

/** A longer title is a heading that stays just above the pointer, or else the cut-off start of a sentence. */
const MAX_TITLE_WORDS = 4;

const nameSubject = ({ title }: Part, { isIndex }: Source): string =>
  title.split(' ').length > MAX_TITLE_WORDS && !isIndex ? 'details' : title;

const spellFrontMatter = (lines: readonly string[]): string => `---\n${lines.join('\n')}\n---\n\n`;

function chooseDestination(
  project: EditableProject,
  paths: FreePaths,
  { source }: OpenFile,
  move: TextMove,
  titles: readonly string[],
  text: string,
): Pick<PlacedText, 'destination' | 'frontMatter' | 'listing'> & { globs?: string[] } {
  if (move.to === 'delete') return {};
  if (move.to !== 'doc' && source.linkedFolder)
    throw new MemtollError(
      `${source.path} is a link, and a ${move.to} would not go along with it. Move the text to a document.`,
    );
  if (move.to === 'skill') {
    const occasion = move.when ? spellOccasion(move.when) : 'before any task that involves this';
    const description = (move.description ?? `${titles.join(', ')}. Use ${occasion}.`)
      .replace(/\s+/g, ' ')
      .slice(0, MAX_DESCRIPTION_CHARACTERS);
    const name =
      /^[a-z]/.test(move.name) && !/^(?:true|false|null)$/.test(move.name) ? move.name : JSON.stringify(move.name);
    return {
      destination: takeSkill(project.where, paths, source, move.name, text),
      frontMatter: spellFrontMatter([
        `name: ${name}`,
        `description: ${JSON.stringify(description.replace(/-{3,}/g, '—'))}`,
      ]),
      listing: spellListing(move.name, description),
    };
  }
  const globs = move.to === 'rule' ? normalizeGlobs(move.paths, source, project.folder) : undefined;
  const chosen = move.path && resolveSpelling(project, move.path);
  if (chosen) checkDestination(project.where, chosen, globs !== undefined);
  const { docs, rules } = project.findFolders(source);
  const destination = chosen ? paths.take(chosen) : takeDestination(paths, globs ? rules : docs, titles[0] as string);
  if (globs)
    return {
      destination,
      globs,
      frontMatter: spellFrontMatter(['paths:', ...globs.map((glob) => `  - ${JSON.stringify(glob)}`)]),
    };
  const name = JSON.stringify(titles.join(', '));
  return {
    destination,
    frontMatter: source.isIndex ? spellFrontMatter([`name: ${name}`, `description: ${name}`, 'type: reference']) : '',
  };
}

export function placeText(
  project: EditableProject,
  paths: FreePaths,
  file: OpenFile,
  move: TextMove,
  all: readonly Part[],
): PlacedText {
  const { outline, source } = file;
  const { lines } = outline;
  const { where, model } = project;
  const groups = groupNeighbours(file, all);
  const wholeText = groups.flatMap((parts) => parts.map((part) => textIn(lines, part))).join('');
  const titles = all.map(({ title }) => simplifyTitle(title));
  const { globs, ...placed } = chooseDestination(project, paths, file, move, titles, wholeText);
  if (placed.destination) requireInBounds(project, source, placed.destination);
  const keep = move.keep ?? (move.to === 'delete' ? 'nothing' : 'rules');
  // An import stays like a rule, because the file that it loads may hold rules.
  const hasImport = (text: string): boolean => listLiveImports(text, source.path, where.home).length > 0;

  const wordPointer = (parts: readonly Part[], leaving: string): string | undefined => {
    if (move.to === 'delete' || !placed.destination) return undefined;
    if (leaving.trim() === '')
      throw new MemtollError(
        `"${parts[0]?.title}" holds nothing but hard rules, imports or blank lines, and those stay. Choose another section, or move it whole (--whole, or "keep": "nothing" in a plan).`,
      );
    const path = spellDestination(source, placed.destination, where.home);
    const skill = move.to === 'skill' ? move.name : undefined;
    // Other agents load no skill, so they are told where its text lies.
    const hasOtherReader = move.to !== 'doc' && findOtherReader(source) !== undefined;
    // A rule with paths loads by itself, so it needs no pointer.
    if (move.to === 'rule' && !move.pointer && !move.when && !hasOtherReader) return undefined;
    if (move.pointer) return fillPointer(move.pointer, path, hasOtherReader ? undefined : skill);
    return pointerTo({
      title:
        parts.length > 1
          ? 'these topics'
          : move.when || parts[0]?.depth
            ? nameSubject(parts[0] as Part, source)
            : (parts[0] as Part).title,
      path,
      rung: chooseRung(leaving, model),
      when: move.when,
      globs,
      skill: hasOtherReader ? undefined : skill,
      isIndex: source.isIndex,
      holdsRules: keep === 'nothing' && statesRule(leaving),
    });
  };

  const found = groups.map((parts) => {
    const range = { start: (parts[0] as Part).start, end: (parts.at(-1) as Part).end };
    const kept = findKeptLines(outline, range, keep, hasImport);
    const staying = new Set([
      ...kept.lines,
      ...lineNumbersIn(parts.map(({ start, bodyStart }) => ({ start, end: bodyStart }))),
    ]);
    const leaving = lineNumbersIn([range]).flatMap((at) => (staying.has(at) ? [] : (lines[at] ?? '')));
    const pointer = wordPointer(parts, leaving.join(''));
    const moment = move.to === 'delete' || move.pointer ? undefined : move.when;
    return { passage: { ...range, parts, kept: kept.lines, destination: placed.destination, pointer, moment }, kept };
  });
  return {
    ...placed,
    passages: found.map(({ passage }) => passage),
    ruleCount: sum(found.map(({ kept }) => kept.ruleCount)),
  };
}

/** A pointer in the plan's own words. It must lead to the text. */
export function fillPointer(wording: string, path: string, skill?: string): string {
  const pointer = makeInert(wording.replaceAll('{path}', () => path));
  if (pointer.includes(path) || pointer.includes(encodeURI(path)) || (skill && pointer.includes(skill))) return pointer;
  throw new MemtollError(`The pointer "${wording}" does not say where the text went. Put \`{path}\` in it.`);
}
