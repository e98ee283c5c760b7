import { resolve } from 'node:path';
import type { FileText } from '../../claude/transcript/row.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import { DEFAULT_MODEL } from '../../pricing/model-id.js';
import type { Caller } from '../../project/caller.js';
import { DEFAULT_BUDGET_TOKENS, fitExcerpts, labelPassage, listCandidates } from '../../recall/excerpts.js';
import { type Passage, splitPassages } from '../../recall/passages.js';
import { search } from '../../recall/search.js';
import type { SaidPassage } from '../../recall/sources.js';
import { listDefaultNotes, listNotePaths, readNotes, readSessionsSaid } from '../../recall/sources.js';
import { inFile, MemtollError } from '../../system/errors.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { formatEstimate, plural } from '../../system/format-numbers.js';
import { fromFolder } from '../../system/paths.js';
import { plainText } from '../../system/plain-text.js';
import { readNamedText } from '../../system/read-input.js';
import { createMask, findSecrets } from '../../system/secrets.js';
import { type FormatOptions, flagFindings, print, renderJson, tell } from '../../terminal/terminal.js';
import { measureSections } from '../../tokens/section-sizes.js';

interface RecallOptions extends FormatOptions<'table' | 'json'> {
  budget?: number;
  sessions?: boolean;
  map?: string;
  model?: string;
}

type Found = Passage & Partial<Pick<SaidPassage, 'said'>>;

/** Tabs are kept, since an excerpt is verbatim. */
const makePrintable = (text: string): string => text.replace(/[^\t\n]+/g, plainText);

async function printMap(
  { cwd }: Caller,
  typed: string,
  { format, model = DEFAULT_MODEL }: RecallOptions,
): Promise<void> {
  const path = resolve(cwd, typed);
  if (tryStat(path)?.isDirectory()) throw new MemtollError(`${path} is a folder. --map takes one note.`);
  const text = readNamedText(listNotePaths([path])[0] as string, MAX_MEMORY_BYTES);
  const mask = createMask(await findSecrets([{ path, raw: text }]));
  const sections = inFile(path, () => measureSections(text, model)).map((each) => ({
    ...each,
    title: mask(each.title),
  }));
  const rows = sections.map(
    ({ lines, tokens, depth, title }) => `${lines.join('-')} ${formatEstimate(tokens)} ${'#'.repeat(depth)} ${title}`,
  );
  print(format === 'json' ? renderJson({ path, sections }) : makePrintable(rows.join('\n') || 'The note is empty.'));
}

/** A key can span many passages, so the whole of a text that holds one is searched. */
async function maskPassages(passages: readonly Found[], notes: readonly FileText[]): Promise<Found[]> {
  const wholes = passages.map(({ path, said }) => said?.text ?? notes.find((note) => note.path === path)?.text ?? '');
  const texts = [
    ...passages.flatMap(({ text, heading }) => [text, ...heading.titles]),
    ...[...new Set(wholes)].filter((text) => text.includes('PRIVATE KEY')),
  ];
  const mask = createMask(await findSecrets([{ path: 'excerpts.md', raw: texts.join('\n') }]));
  for (const heading of new Set(passages.map((passage) => passage.heading))) heading.titles = heading.titles.map(mask);
  return passages.map((passage) => ({ ...passage, text: mask(passage.text) }));
}

export async function run(
  caller: Caller,
  options: RecallOptions,
  question: string | undefined,
  paths: string[],
): Promise<void> {
  const { where } = caller;
  const { budget: budgetTokens = DEFAULT_BUDGET_TOKENS, model = DEFAULT_MODEL } = options;
  if (options.map !== undefined) return printMap(caller, options.map, options);
  if (!question?.trim()) throw new MemtollError('Ask a question, as in: memtoll recall "when are refunds retried?"');
  if (options.sessions && paths.length > 0)
    throw new MemtollError('--sessions searches transcripts, and takes no paths. Put the question in quotes.');
  const cwd = resolveLinks(caller.cwd);
  const named = paths.map((path) => resolve(cwd, path));
  const { notes, warnings } = readNotes(
    options.sessions ? [] : named.length > 0 ? listNotePaths(named) : listDefaultNotes(where, cwd),
  );
  const said = options.sessions ? readSessionsSaid(caller) : undefined;
  const passages: Found[] = said?.passages ?? notes.flatMap(splitPassages);
  const ranked = listCandidates(search(passages, question).passages, budgetTokens);
  const spellLabel = (found: Found): string =>
    found.said
      ? `${found.said.date} ${found.said.speaker}, claude --resume ${found.said.session}`
      : labelPassage(found, fromFolder(found.path, cwd, where.home));
  const { excerpts, tokens } = fitExcerpts(await maskPassages(ranked, notes), {
    question,
    budgetTokens,
    model,
    spellLabel,
  });
  for (const warning of [...warnings, ...(said?.warnings ?? [])]) tell(`! ${warning}`);
  if (options.format === 'json') {
    const toJson = ({ path, start, end, heading, text, said: own }: Found): object =>
      own
        ? {
            path,
            lines: [own.line, own.line],
            heading: `${own.date} ${own.speaker}`,
            text,
            session: own.session,
            date: own.date,
          }
        : { path, lines: [start + 1, end], heading: heading.titles.at(-1) ?? '', text };
    print(renderJson({ tokens, excerpts: excerpts.map(toJson) }));
  } else if (excerpts.length > 0)
    print(excerpts.map((each) => `${plainText(spellLabel(each))}\n${makePrintable(each.text)}`).join('\n\n'));
  if (excerpts.length > 0) return;
  flagFindings();
  const place = options.sessions ? "this project's past sessions" : plural(notes.length, 'note');
  const advice =
    options.sessions || named.length > 0 ? 'Try other words.' : 'Try other words, name a folder, or add --sessions.';
  (options.format === 'json' ? tell : print)(
    ranked.length > 0 ? `No match fits in ${budgetTokens} tokens. Raise --budget.` : `No match in ${place}. ${advice}`,
  );
}
