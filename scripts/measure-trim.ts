// Reports what trim cuts from projects with no history: npm run measure:trim -- FOLDER [PLANS]
// FOLDER holds one project per subfolder. PLANS may hold a model's answer to each one's brief, as NAME.json.
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { checkAnswer } from '../src/cut/brief/ask-claude.js';
import { buildCut } from '../src/cut/build-cut.js';
import { skipLosing } from '../src/cut/cut-losses.js';
import { prepareTrim, startTrim, withCut } from '../src/cut/prepare-trim.js';
import { openProject } from '../src/project/project.js';
import { listFolder } from '../src/system/files.js';
import { formatPercent } from '../src/system/format-numbers.js';
import { locate } from '../src/system/locations.js';
import { median } from '../src/system/statistics.js';

const [folder, plans] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that holds the projects: npm run measure:trim -- FOLDER [PLANS]');

const home = realpathSync(mkdtempSync(join(tmpdir(), 'memtoll-trim-')));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
const where = locate({ HOME: home, USERPROFILE: home, MEMTOLL_MANAGED_DIR: join(home, 'managed') });

/** As `trim --claude` does, it leaves out the moves that are refused or would lose a ban. */
function followAnswer(opened: Project, path: string): { trim: Trim; leftOut: number } {
  const trim = startTrim(opened, {}, true);
  const { project } = trim.survey;
  const { moves, problems } = checkAnswer(trim, JSON.parse(readFileSync(path, 'utf8')), String);
  const { cut, skipped } = skipLosing(project, buildCut(project, moves), ({ kind }) => kind === 'ban');
  return { trim: withCut(trim, cut), leftOut: problems.length + skipped.length };
}

const names = listFolder(folder).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
const shares = names.map((name) => {
  const opened = openProject({ where, cwd: resolve(folder), shippedFolder: resolve('dist/kit') }, name);
  const { trim, leftOut } = plans
    ? followAnswer(opened, join(plans, `${name}.json`))
    : { trim: prepareTrim(opened, {}), leftOut: 0 };
  const share = trim.cut.savedTokens / Math.max(1, trim.beforeTokens);
  const moves = `${trim.cut.moves.length} moves${leftOut > 0 ? `, ${leftOut} left out` : ''}`;
  console.log(name.padEnd(44), String(trim.beforeTokens).padStart(6), formatPercent(share).padStart(4), moves);
  return share;
});
console.log(`\nMedian net cut of ${shares.length} projects: ${formatPercent(median(shares), 1)}`);
