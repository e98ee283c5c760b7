// Reports how much of the evidence recall returns: npm run measure:recall -- FOLDER [BUDGET]
// FOLDER holds SET/PART/notes/ and SET/PART/questions.jsonl, with rows of { question, evidence: [{ file, line }] }.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { splitLines } from '../src/markdown/blocks.js';
import { DEFAULT_MODEL } from '../src/pricing/model-id.js';
import { DEFAULT_BUDGET_TOKENS, fitExcerpts, listCandidates } from '../src/recall/excerpts.js';
import { splitPassages } from '../src/recall/passages.js';
import { search } from '../src/recall/search.js';
import { listNotePaths, readNotes } from '../src/recall/sources.js';
import { listFolder } from '../src/system/files.js';
import { formatPercent } from '../src/system/format-numbers.js';
import { baseName, relativeTo } from '../src/system/paths.js';
import { sum } from '../src/system/statistics.js';

const rowSchema = z.object({
  question: z.string(),
  evidence: z.array(z.object({ file: z.string(), line: z.number() })),
});

const [folder, budget] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder of question sets: npm run measure:recall -- FOLDER [BUDGET]');
const budgetTokens = Number(budget ?? DEFAULT_BUDGET_TOKENS);
const listFolders = (parent: string): string[] =>
  listFolder(parent).flatMap((entry) => (entry.isDirectory() ? join(parent, entry.name) : []));

/** For each question, the share of its evidence lines that an excerpt holds whole. */
function measurePart(part: string): number[] {
  const root = resolve(part, 'notes');
  const { notes } = readNotes(listNotePaths([root]));
  const passages = notes.flatMap(splitPassages);
  const spellLabel = ({ path, start, heading }: Passage): string =>
    `${relativeTo(path, root)}:${start + 1} ${heading.titles.at(-1) ?? ''}`.trimEnd();
  const rows = splitLines(readFileSync(join(part, 'questions.jsonl'), 'utf8')).map((row) =>
    rowSchema.parse(JSON.parse(row)),
  );
  return rows.map(({ question, evidence }) => {
    const ranked = listCandidates(search(passages, question).passages, budgetTokens);
    const { excerpts } = fitExcerpts(ranked, { question, budgetTokens, model: DEFAULT_MODEL, spellLabel });
    const found = evidence.filter(({ file, line }) => {
      const wanted =
        notes
          .find(({ path }) => path === join(root, file))
          ?.text.split('\n')
          [line - 1]?.trim() ?? '';
      return excerpts.some(
        ({ path, start, end, text }) =>
          path === join(root, file) && start < line && line <= end && text.includes(wanted),
      );
    });
    return found.length / evidence.length;
  });
}

for (const set of listFolders(folder)) {
  const shares = listFolders(set).flatMap(measurePart);
  console.log(baseName(set).padEnd(12), formatPercent(sum(shares) / shares.length, 1), `of ${shares.length} questions`);
}
