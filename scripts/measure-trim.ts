// Reports what trim cuts from sample projects with no history: npm run measure:trim -- FOLDER [NAME...]
// FOLDER holds one project per subfolder. A project's paths.txt lists files to create empty. An optional labels.json gives
// each section of a project's main file as `stay`, `move` or `either`. NAME picks projects by part of their name.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { findKeptLines } from '../src/cut/edit/keep.js';
import { prepareTrim } from '../src/cut/prepare-trim.js';
import { lineNumbersIn, parseOutline } from '../src/markdown/outline.js';
import { launchFiles } from '../src/memory/tree.js';
import { DEFAULT_MODEL } from '../src/pricing/model-id.js';
import type { Project } from '../src/project/project.js';
import { formatPercent } from '../src/system/format-numbers.js';
import { locate } from '../src/system/locations.js';
import { isInside } from '../src/system/paths.js';
import { median, sum } from '../src/system/statistics.js';
import { tokensOfText } from '../src/tokens/estimate.js';
import { tokensIn } from '../src/tokens/size.js';

const spanSchema = z.object({ title: z.string(), lines: z.tuple([z.number(), z.number()]), label: z.string() });
const labelsSchema = z.object({
  projects: z.array(z.object({ repo: z.string(), file: z.string(), spans: z.array(spanSchema) })),
});
type Labels = z.infer<typeof labelsSchema>['projects'][number];

function unpack(from: string, to: string): void {
  cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  const list = join(from, 'paths.txt');
  const paths = existsSync(list) ? readFileSync(list, 'utf8').split('\n').filter(Boolean) : [];
  for (const path of paths.map((each) => join(to, each)).filter((each) => isInside(each, to) && !existsSync(each))) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
  }
}

/** The tokens that leave each labelled span. Lines that also stay as a copy do not leave. */
function measureSpans(
  project: Project,
  cut: Cut,
  { file, spans }: Labels,
): { title: string; label: string; tokens: number }[] {
  const path = realpathSync(join(project.tree.project, file));
  const outline = parseOutline(readFileSync(path, 'utf8'));
  const leaving = new Set(
    cut.moves.flatMap(({ planned: move, parts, ...built }) => {
      if (move.to === 'pointer')
        return join(project.tree.project, move.import) === path ? [...outline.lines.keys()] : [];
      if (move.to === 'exclude' || realpathSync(built.path) !== path) return [];
      const kept = new Set(parts.flatMap((part) => findKeptLines(outline, part, move.keep ?? 'rules').lines));
      return lineNumbersIn(parts).filter((at) => !kept.has(at));
    }),
  );
  return spans.map(({ title, label, lines: [first, last] }) => {
    const text = outline.lines.filter((_, at) => at >= first - 1 && at < last && leaving.has(at)).join('');
    return { title, label, tokens: tokensOfText(text.trim(), DEFAULT_MODEL) };
  });
}

const [folder, ...wanted] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that holds the projects: npm run measure:trim -- FOLDER');
const labelsPath = join(folder, 'labels.json');
const labels = existsSync(labelsPath) ? labelsSchema.parse(JSON.parse(readFileSync(labelsPath, 'utf8'))).projects : [];
const names = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && (wanted.length === 0 || wanted.some((part) => entry.name.includes(part))))
  .map(({ name }) => name);

const root = realpathSync(mkdtempSync(join(tmpdir(), 'memtoll-trim-')));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
const where = locate({
  HOME: join(root, 'home'),
  USERPROFILE: join(root, 'home'),
  MEMTOLL_MANAGED_DIR: join(root, 'managed'),
});

const results = names.map((name) => {
  unpack(join(folder, name), join(root, name));
  const { survey, cut } = prepareTrim({ where, cwd: root, shippedFolder: resolve('dist/kit') }, name, {});
  const { project } = survey;
  const before = sum(launchFiles(project.tree).map(({ size }) => tokensIn(size, DEFAULT_MODEL)));
  const own = labels.find(({ repo }) => repo.replace('/', '+') === name);
  const spans = own ? measureSpans(project, cut, own) : [];
  const wrong = spans.filter(({ label, tokens }) => label === 'stay' && tokens > 0);
  const share = cut.savedTokens / Math.max(1, before);
  const cells = [
    name.padEnd(44),
    String(before).padStart(6),
    formatPercent(share).padStart(4),
    `${cut.moves.length} moves`.padStart(9),
  ];
  console.log(cells.join(' '), wrong.map(({ title, tokens }) => ` stay: ${title} (${tokens})`).join(''));
  return { share, moved: sum(spans.map(({ tokens }) => tokens)), wrong: sum(wrong.map(({ tokens }) => tokens)) };
});

const moved = sum(results.map((result) => result.moved));
console.log(
  `\nMedian net cut of ${results.length} projects: ${formatPercent(median(results.map(({ share }) => share)), 1)}`,
);
if (moved > 0)
  console.log(
    `Moved tokens labelled stay: ${formatPercent(sum(results.map(({ wrong }) => wrong)) / moved, 1)} of ${moved}`,
  );
