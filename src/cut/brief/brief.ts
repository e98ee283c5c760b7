// The prompt from which a model writes a plan: the launch files, and what only memtoll knows about them.

import { extname, join } from 'node:path';
import { WORTH_SPLITTING_TOKENS } from '../../figures/summary.js';
import { textIn } from '../../markdown/blocks.js';
import { stripComments } from '../../markdown/comments.js';
import { findExtensions } from '../../memory/extensions/find-extensions.js';
import { loadedText } from '../../memory/loaded-text.js';
import { parseRuleScope } from '../../memory/rule-scope.js';
import type { FileLine, MemoryFile } from '../../memory/tree.js';
import { listAbsent } from '../../project/repository/absent.js';
import type { Mention } from '../../project/repository/mentions.js';
import { formatEstimate, plural } from '../../system/format-numbers.js';
import { isInside, relativeTo } from '../../system/paths.js';
import { plainText } from '../../system/plain-text.js';
import { groupBy } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import type { Mask } from '../diff.js';
import { isInstalled, type OpenFile } from '../edit/source.js';
import { digestFile, type EditableProject, spellPath } from '../editable-project.js';
import { isWrittenForAgents } from '../judge/imported.js';
import { mayExtend } from '../judge/route.js';
import type { Survey } from '../judge/survey.js';
import { countUsed, type JudgedFile } from '../judge/usage.js';
import { quoteBans } from '../losses.js';
import type { Plan } from '../plan/schema.js';
import type { Trim } from '../prepare-trim.js';
import { findRepeats, quoteRepeat } from '../repeats.js';
import { FORMAT, TASK } from './instructions.js';

const LISTED = 40;
const MIN_REPEAT_CHARACTERS = 40;

const countEach = (keys: readonly string[]): string =>
  [...groupBy(keys, String)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, LISTED)
    .map(([key, { length }]) => `${key} (${length})`)
    .join(', ') || 'none';

function describeRepository(project: EditableProject): string {
  const { tree, folder } = project;
  const paths = project
    .readFiles()
    .files.filter((path) => isInside(path, folder))
    .map((path) => relativeTo(path, folder));
  const folders = paths.flatMap((path) =>
    [1, 2, 3].flatMap((depth) => (path.split('/').length > depth ? `${path.split('/', depth).join('/')}/` : [])),
  );
  const documents = paths.filter(
    (path) => /^(?:docs?\/(?:[^/]+\/)?)?[^/]+\.md$/.test(path) && !project.sources.has(join(folder, path)),
  );
  const rules = tree.files.flatMap(({ path, raw }) => {
    const { globs } = parseRuleScope(raw);
    return globs && isInside(path, folder) ? `${spellPath(project, path)} ${JSON.stringify(globs)}` : [];
  });
  const skills = findExtensions(project.where, folder).extensions.filter(
    ({ name, origin }) => name.startsWith('skill:') && origin === 'project',
  );
  const list = (names: readonly string[]): string => names.slice(0, LISTED).join(', ') || 'none';
  return `## The repository

- Folders, with their files: ${countEach(folders)}
- File types: ${countEach(paths.map((path) => extname(path)).filter(Boolean))}
- Documents: ${list(documents)}
- Rules with paths: ${list(rules)}
- Skills: ${list(skills.map(({ listedName }) => listedName))}`;
}

function describeLimits(project: EditableProject, { source, outline }: OpenFile): string {
  const { importedBy, cutLines } = project.filesByPath.get(source.path) ?? {};
  const { docs, rules } = project.findFolders(source);
  const isForPeople = importedBy && !isWrittenForAgents(project, source.path);
  return [
    importedBy && `It is imported by ${spellPath(project, importedBy.path)}.`,
    source.scope === 'user' && 'It loads in every project.',
    cutLines && `Its last ${plural(cutLines, 'line')} never load.`,
    isInstalled(source.path, outline) || isForPeople
      ? `${isForPeople ? 'People or programs read it' : 'A tool installs it'}, so do not cut into it. At most, turn its import into a pointer.`
      : source.isIndex
        ? `It is the index of auto memory. Keep every link, and shorten a long line with a "doc" move to the note that it links to, in ${spellPath(project, docs)}/, with the short line as "pointer".`
        : `Documents go to ${spellPath(project, docs)}/. ${mayExtend(project, source) ? `Rules go to ${spellPath(project, rules)}/.` : 'Rules and skills would not reach all its readers, so make none.'}`,
  ]
    .filter(Boolean)
    .join(' ');
}

interface Remark extends FileLine {
  text: string;
}

function describeFile(
  { project, uses }: Survey,
  { file, sections }: JudgedFile,
  remarks: readonly Remark[],
  mask: Mask,
): string {
  const { outline, source, managed } = file;
  const countTokens = (text: string): number => tokensOfText(loadedText(text, stripComments), project.model);
  const rows = outline.lines.flatMap((line, at) =>
    line.trim() === '' ? [] : `${at + 1} ~${tokensOfText(line, project.model)}| ${line.trimEnd()}`,
  );
  const notes = [
    ...sections.flatMap((judged) => {
      const { start, end, title } = judged.section;
      const use = uses.get(judged);
      const used = use?.isTraceable ? `, used in ${countUsed(use.sessions)} of ${use.sessions.size} sessions` : '';
      const tokens = countTokens(textIn(outline.lines, judged.section));
      const stays = judged.lock === 'commands' ? ', should stay: everyday commands' : '';
      return used || stays || tokens >= WORTH_SPLITTING_TOKENS
        ? `${start + 1}-${end}: ${JSON.stringify(title)}, ~${tokens} tokens${used}${stays}`
        : [];
    }),
    ...quoteBans(outline).map(({ line, text }) => `${line}: ban: ${text}`),
    ...managed.map(({ start, end }) => `${start + 1}-${end}: generated, so no move may touch it`),
    ...outline.lines.flatMap((line, at) =>
      mask(line) === line ? [] : `${at + 1}: holds a secret, so no rewrite may touch it`,
    ),
    ...remarks.filter(({ path }) => path === source.path).map(({ line, text }) => `${line}: ${text}`),
  ];
  return [
    `## File ${spellPath(project, source.path)}`,
    `~${countTokens(file.text)} tokens. ${describeLimits(project, file)}`,
    rows.join('\n'),
    ...(notes.length > 0 ? [`Notes by line:\n${notes.map((note) => `- ${note}`).join('\n')}`] : []),
  ].join('\n\n');
}

function listRemarks({ project, files }: Survey): Remark[] {
  const parsed = files.map(({ file }) => ({
    ...(project.filesByPath.get(file.source.path) as MemoryFile),
    ...file.outline,
  }));
  const repeats = findRepeats(parsed).filter((repeat) => quoteRepeat(repeat).length >= MIN_REPEAT_CHARACTERS);
  const own = parsed.filter(({ scope }) => scope !== 'user');
  const absent =
    own.length > 0
      ? listAbsent(project, project.readFiles(), own).filter(({ kind, isInCode }) => kind === 'script' || !isInCode)
      : [];
  return [
    ...repeats.map(({ file, start, original }) => ({
      path: file.path,
      line: start + 1,
      text: `repeats ${spellPath(project, original.file.path)}:${original.block.start + 1}`,
    })),
    ...[...groupBy(absent, ({ path, line }) => `${path}:${line}`).values()].map((group) => ({
      ...(group[0] as Mention),
      text: `the repository has no ${group.map(({ spelling }) => spelling).join(', ')}`,
    })),
  ];
}

/** With every secret masked, and nothing that a terminal would act on. */
export function writeBrief({ survey, beforeTokens, targetTokens }: Trim, mask: Mask): string {
  const { project, files } = survey;
  const remarks = listRemarks(survey);
  const brief = [
    TASK,
    targetTokens !== undefined &&
      `Aim for ${formatEstimate(targetTokens)} tokens, down from ${formatEstimate(beforeTokens)}.`,
    FORMAT,
    !project.reach.includesUser && describeRepository(project),
    "Each line below starts with its number and its tokens. Blank lines are left out. What the repository lacks may be an example, a library's, or named as forbidden.",
    ...files.map((file) => describeFile(survey, file, remarks, mask)),
  ];
  return mask(brief.filter(Boolean).join('\n\n')).split('\n').map(plainText).join('\n');
}

/** The digest of every file that the brief shows. */
export const listDigests = ({ project, files }: Survey): Plan['files'] =>
  Object.fromEntries(files.map(({ file }) => [spellPath(project, file.source.path), digestFile(file)]));
