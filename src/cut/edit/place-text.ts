// Works out one edit: the passages that leave, their new file, and the pointer that stays.
import { listBlocksIn, textIn } from '../../markdown/blocks.js';
import { lineNumbersIn } from '../../markdown/outline.js';
import { statesRule } from '../../markdown/rule-words.js';
import { MemtollError } from '../../system/errors.js';
import { sum } from '../../system/statistics.js';
import { chooseRung, makeInert, pointerTo, simplifyTitle, spellOccasion } from '../pointer.js';
import type { Passage } from '../select.js';
import { clipPart, outermost, type Part } from '../select.js';
import { checkDestination, findDocsFolder, findRulesFolder, spellDestination, takeDestination } from './destination.js';
import type { CutContext, TextEdit } from './edit.js';
import { normalizeGlobs } from './globs.js';
import { listLiveImports } from './imports.js';
import { findKeptLines } from './keep.js';
import { MAX_DESCRIPTION_CHARACTERS, spellListing, takeSkill } from './skill.js';
import type { OpenFile } from './source.js';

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
    if (last?.depth === part.depth && between?.every(({ type }) => type === 'hr')) groups.at(-1)?.push(part);
    else groups.push([part]);
  }
  return groups;
}

const spellFrontMatter = (lines: readonly string[]): string => `---\n${lines.join('\n')}\n---\n\n`;

function chooseDestination(
  { where, places, cwd }: CutContext,
  { source }: OpenFile,
  edit: TextEdit,
  text: string,
): Pick<PlacedText, 'destination' | 'frontMatter' | 'listing'> & { globs?: string[] } {
  if (edit.to === 'delete') return {};
  const titles = edit.parts.map(({ title }) => simplifyTitle(title));
  if (edit.to === 'skill') {
    const occasion = edit.when ? spellOccasion(edit.when) : 'before any task that involves this';
    const description = (edit.description ?? `${titles.join(', ')}. Use ${occasion}.`)
      .replace(/\s+/g, ' ')
      .slice(0, MAX_DESCRIPTION_CHARACTERS);
    const name =
      /^[a-z]/.test(edit.name) && !/^(?:true|false|null)$/.test(edit.name) ? edit.name : JSON.stringify(edit.name);
    return {
      destination: takeSkill(where, places, source, edit.name, text),
      frontMatter: spellFrontMatter([
        `name: ${name}`,
        `description: ${JSON.stringify(description.replace(/-{3,}/g, '—'))}`,
      ]),
      listing: spellListing(edit.name, description),
    };
  }
  const globs = edit.to === 'rule' ? normalizeGlobs(edit.globs, source, cwd) : undefined;
  if (edit.path) checkDestination(where, places, edit.path, globs !== undefined);
  const folder = globs ? findRulesFolder(source) : findDocsFolder(places, source);
  const destination = edit.path ? places.take(edit.path) : takeDestination(places, source, folder, titles[0] as string);
  if (globs)
    return {
      destination,
      globs,
      frontMatter: spellFrontMatter(['paths:', ...globs.map((glob) => `  - ${JSON.stringify(glob)}`)]),
    };
  const name = JSON.stringify(titles.join(', '));
  const frontMatter = source.isIndex
    ? spellFrontMatter([`name: ${name}`, `description: ${name}`, 'type: reference'])
    : '';
  return { destination, frontMatter };
}

/** A pointer in the plan's own words. It must lead to the text. */
export function fillPointer(wording: string, path: string, skill?: string): string {
  const pointer = makeInert(wording.replaceAll('{path}', () => path));
  if (pointer.includes(path) || (skill && pointer.includes(skill))) return pointer;
  throw new MemtollError(`The pointer "${wording}" does not say where the text went. Put \`{path}\` in it.`);
}

export function placeText(context: CutContext, file: OpenFile, edit: TextEdit): PlacedText {
  const { outline, source } = file;
  const { lines } = outline;
  const groups = groupNeighbours(file, edit.parts);
  const wholeText = groups.flatMap((parts) => parts.map((part) => textIn(lines, part))).join('');
  const { globs, ...placed } = chooseDestination(context, file, edit, wholeText);
  const path = placed.destination && spellDestination(source, placed.destination, context.where.home);
  const skill = edit.to === 'skill' ? edit.name : undefined;
  // An import stays like a rule, because the file that it loads may hold rules.
  const hasImport = (text: string): boolean => listLiveImports(text, source.path, context.where.home).length > 0;

  const found = groups.map((parts) => {
    const range = { start: (parts[0] as Part).start, end: (parts.at(-1) as Part).end };
    const kept = findKeptLines(outline, range, edit.keep, hasImport);
    const staying = new Set([
      ...kept.lines,
      ...lineNumbersIn(parts.map(({ start, bodyStart }) => ({ start, end: bodyStart }))),
    ]);
    const leaving = lineNumbersIn([range])
      .flatMap((at) => (staying.has(at) ? [] : (lines[at] ?? '')))
      .join('');
    if (leaving.trim() === '' && edit.to !== 'delete')
      throw new MemtollError(
        `"${parts[0]?.title}" holds nothing but hard rules, imports or blank lines, and those stay. Choose another section, or move it whole (--whole, or "keep": "nothing" in a plan).`,
      );
    const wordPointer = (spelled: string): string =>
      edit.pointer
        ? fillPointer(edit.pointer, spelled, skill)
        : pointerTo({
            title: parts.length > 1 ? 'these topics' : (parts[0] as Part).title,
            path: spelled,
            rung: chooseRung(leaving, context.model),
            when: edit.when,
            globs,
            skill,
            isIndex: source.isIndex,
            holdsRules: edit.keep === 'nothing' && statesRule(leaving),
          });
    const pointer = path && wordPointer(path);
    return { passage: { ...range, parts, kept: kept.lines, destination: placed.destination, pointer }, kept };
  });
  return {
    ...placed,
    passages: found.map(({ passage }) => passage),
    ruleCount: sum(found.map(({ kept }) => kept.ruleCount)),
  };
}
