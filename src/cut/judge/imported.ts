// Judges a file that is imported: reference gets a pointer, and a document for people is never cut up.
import { basename } from 'node:path';
import { textIn } from '../../markdown/blocks.js';
import { findTitleSection } from '../../markdown/sections.js';
import { isInstructionsFile, isProseFile } from '../../memory/kinds.js';
import { resolveLinks } from '../../system/files.js';
import { memoize } from '../../system/memoize.js';
import { relativeTo } from '../../system/paths.js';
import { tokensIn } from '../../tokens/size.js';
import { findMentions } from '../edit/imports.js';
import { findKeptLines } from '../edit/keep.js';
import { isInstalled, type OpenFile } from '../edit/source.js';
import { type EditableProject, spellPath } from '../editable-project.js';
import type { PlanMove } from '../plan/schema.js';
import { simplifyTitle } from '../pointer.js';
import { isOftenUsed } from './choose.js';
import { SAFE_SCORE, scoreText } from './judge.js';
import { findLanguage, isUnderstood } from './languages.js';
import { measureShape } from './shape.js';
import type { Survey } from './survey.js';
import { findTopic } from './titles.js';
import type { JudgedFile } from './usage.js';
import { wordImportPointer } from './wording.js';

/** A file with more orders than this is guidance, and stays imported. The few that another has are copied. */
const MAX_ORDER_SHARE = 0.03;
/** The orders of a specification or a plan are about the product, and copies of them serve. */
const MAX_ORDER_SHARE_FOR_PEOPLE = 0.1;
const MIN_IMPORT_TOKENS = 150;
const STAND_IN_LINES = 5;
const FOR_AGENTS = /(?:^|[/._-])(?:claude|agents?|ai|rules?|instructions?|memory|prompts?|cursor)(?:[/._-]|$)/i;

export const isWrittenForAgents = ({ root }: EditableProject, path: string): boolean =>
  isInstructionsFile(path) || (path.endsWith('.md') && FOR_AGENTS.test(relativeTo(path, root)));

function nameImport({ file }: JudgedFile): string {
  const title = isProseFile(file.source.path) ? findTitleSection(file.outline.sections)?.title : undefined;
  return title && !/^readme/i.test(basename(file.source.path)) ? simplifyTitle(title) : basename(file.source.path);
}

/** How safe it is to load the file only on demand. `hasCommands` says whether everyday commands load without it. */
function scoreImport(project: EditableProject, judged: JudgedFile, hasCommands: boolean): number {
  const { source, outline, text } = judged.file;
  const never = Number.NEGATIVE_INFINITY;
  if (!isProseFile(source.path)) return basename(source.path) === 'package.json' && !hasCommands ? never : SAFE_SCORE;
  if (!isUnderstood(text)) return never;
  if (isInstalled(source.path, outline)) return SAFE_SCORE;
  const locks = judged.sections.map(({ lock }) => lock);
  const topic = findTopic(`${basename(source.path).replace(/[-_.]/g, ' ')} ${nameImport(judged)}`);
  const isForAgents = isWrittenForAgents(project, source.path);
  if (isInstructionsFile(source.path) || topic === 'conduct' || locks.includes('import')) return never;
  if (isForAgents && locks.includes('rules')) return never;
  if (!hasCommands && judged.sections.some(({ commands, lock }) => lock && commands.length > 0)) return never;
  const whole = { start: 0, end: outline.lines.length };
  const orders = findKeptLines(outline, whole, 'orders').lines.map((start) =>
    textIn(outline.lines, { start, end: start + 1 }),
  );
  if (orders.join('').length > text.length * (isForAgents ? MAX_ORDER_SHARE : MAX_ORDER_SHARE_FOR_PEOPLE)) return never;
  const isNamedAsReference =
    /^(?:readme|changelog)/i.test(basename(source.path)) ||
    (topic !== undefined && topic !== 'routine' && topic !== 'identity');
  return scoreText(measureShape(outline, whole)) + (isNamedAsReference ? 0.75 : 0);
}

export function proposeImportPointers(
  survey: Survey,
  boldness: number,
): Map<JudgedFile, { move: PlanMove; score: number }> {
  const { project, files, uses } = survey;
  const byPath = new Map(files.map((each) => [each.file.source.path, each]));
  const hasCommands = files.some(
    ({ file, sections }) =>
      !project.filesByPath.get(file.source.path)?.importedBy && sections.some(({ lock }) => lock === 'commands'),
  );
  const listMentions = memoize((file: OpenFile) => findMentions(file, project.where.home));
  const findImportersLanguage = memoize((file: OpenFile) => findLanguage(file.text));
  const pointers = new Map<JudgedFile, { move: PlanMove; score: number }>();
  for (const judged of files) {
    const { path } = judged.file.source;
    const { importedBy, size = [0, 0] as const } = project.filesByPath.get(path) ?? {};
    const importer = byPath.get(importedBy?.path ?? '')?.file;
    if (!importer || !importedBy || tokensIn(size, project.model) < MIN_IMPORT_TOKENS) continue;
    const mentions = listMentions(importer).get(resolveLinks(path)) ?? [];
    const isManaged = mentions.some(({ at }) => importer.managed.some(({ start, end }) => start <= at && at < end));
    // A file that is little more than its import is a stand-in for the imported one.
    const isStandIn = importer.outline.lines.length <= STAND_IN_LINES && listMentions(importer).size === 1;
    const score = scoreImport(project, judged, hasCommands);
    if (mentions.length === 0 || isManaged || isStandIn || score < boldness || isOftenUsed(uses, judged.sections))
      continue;
    const pointer = wordImportPointer(nameImport(judged), judged.file, findImportersLanguage(importer));
    const move: PlanMove = {
      to: 'pointer',
      file: spellPath(project, importedBy.path),
      import: spellPath(project, path),
      pointer,
      keep: 'rules',
      why: isInstalled(path, judged.file.outline) ? "a tool's own manual" : 'an import of reference',
    };
    pointers.set(judged, { move, score });
  }
  return pointers;
}
