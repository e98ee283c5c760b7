import { basename, posix } from 'node:path';
import { joinNames } from '../../audit/finding.js';
import { writeDownPlan } from '../../cut/build-cut.js';
import type { Cut, Move } from '../../cut/cut.js';
import { findLosses, type SkippedMove } from '../../cut/cut-losses.js';
import { describeDestination, describeSubject, findMoveLines } from '../../cut/describe-move.js';
import { type EditableProject, spellPath } from '../../cut/editable-project.js';
import type { Loss } from '../../cut/losses.js';
import { changesSettings } from '../../cut/plan/schema.js';
import type { Trim } from '../../cut/prepare-trim.js';
import { listHideable } from '../../cut/unused/hide.js';
import { countListedTokens } from '../../cut/unused/unused.js';
import { describeSaving } from '../../figures/saving.js';
import { WORTH_SPLITTING_TOKENS } from '../../figures/summary.js';
import { launchFiles } from '../../memory/tree.js';
import type { Paragraph } from '../../output/document.js';
import {
  type Column,
  type Document,
  heading,
  line,
  note,
  numeric,
  type Panel,
  warningsPanel,
} from '../../output/document.js';
import { priceSaving } from '../../project/price-saving.js';
import type { Project } from '../../project/project.js';
import { formatEstimate, formatPercent, plural } from '../../system/format-numbers.js';
import { asFields, asStrings } from '../../system/json.js';
import { groupBy, sum } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';
import { describeLosses, listNewText } from './losses-view.js';

const ASK_CLAUDE = '"memtoll trim --claude" has your own Claude judge the rest. It can also shorten and delete.';
const NOTHING_UNUSED =
  'Nothing that is listed here has gone unused for long enough: five sessions, or 20 for a built-in tool.';

export interface Preview extends Trim {
  /** Claude's moves that would lose a ban. */
  skipped: SkippedMove[];
}

interface Flags {
  apply?: boolean;
  out?: string;
  plan?: string;
  claude?: boolean;
  unused?: boolean;
}

function mentionUnused(project: EditableProject): Paragraph | false {
  const unused = listHideable(project);
  const names = joinNames(unused.map(({ label }) => label));
  const tokens = formatEstimate(sum(unused.map(countListedTokens)));
  return (
    unused.length > 0 && line(`"memtoll trim --unused" saves ${tokens} more: it hides ${names}, which you never use.`)
  );
}

/** Pointers and hidings need settings, which the table of moves does not show. */
function listSettings(project: Project, { moves, changes }: Cut): Panel {
  const allowed = moves.flatMap(({ planned, settings }) => (planned.to === 'exclude' ? [] : settings));
  return [...groupBy(allowed, ({ path }) => path)].map(([path, own]) => {
    const rules = new Set(own.flatMap(({ setting }) => asStrings(asFields(setting.permissions).allow)));
    const what = rules.size > 0 ? `${[...rules].join(', ')}, so that Claude may read the moved text` : 'the settings';
    return changes.some((change) => change.path === path) && note(`${spellPath(project, path)} gains ${what}.`);
  });
}

export function describePreview(preview: Preview, { apply, out, plan, claude, unused }: Flags): Document {
  const { survey, cut, skipped, beforeTokens, warnings } = preview;
  const { project } = survey;
  const isOwnDraft = !plan && !claude && !unused;
  const others = isOwnDraft
    ? [mentionUserFiles(project), mentionUnused(project), beforeTokens > 0 && line(ASK_CLAUDE)]
    : [];
  if (cut.moves.length === 0) {
    const verdict = isOwnDraft ? 'Nothing is plainly safe to move.' : 'The plan has no moves to make.';
    const sized =
      beforeTokens > 0
        ? `Launch files: ${formatEstimate(beforeTokens)} tokens. ${verdict}`
        : 'No memory file loads at launch here.';
    return [
      [line(unused ? NOTHING_UNUSED : sized)],
      ...describeLosses(project, cut, skipped),
      warningsPanel(warnings),
      others,
    ];
  }
  const keptRules = sum(cut.files.map((file) => file.keptRules));
  const saving = { ...priceSaving(project, cut.moves), tokensPerSession: cut.savedTokens };
  const applyWith = claude
    ? '"memtoll trim --claude --apply" makes them, without asking Claude again'
    : '--apply makes them';
  return [
    tabulateMoves(project, cut.moves),
    plan || claude ? listNewText(cut) : [],
    ...describeLosses(project, cut, skipped),
    [
      heading(describeTotal(preview)),
      Number(saving.usdPerMonth) > 0 && line(`Saves ${describeSaving(saving)}.`),
      keptRules > 0 &&
        line(`${plural(keptRules, 'rule in the moved text stays', 'rules in the moved text stay')} loaded as a copy.`),
      ...listSettings(project, cut),
      isOwnDraft &&
        survey.uses.size === 0 &&
        note('Judged by shape alone: use is judged once five sessions have carried a file.'),
    ],
    warningsPanel(warnings),
    [
      !apply &&
        note(`${out ? `The plan is in ${out}. ` : ''}Nothing was changed. --diff shows every edit, and ${applyWith}.`),
      ...others,
    ],
  ];
}

export const describeDone = (trim: Trim, { user }: { user?: boolean }): Document => [
  [
    heading(`Done. ${describeTotal(trim)}`),
    line(
      `It holds from the next session. "memtoll" will say whether it worked, and "memtoll undo${user ? ' --user' : ''}" takes it all back.`,
    ),
  ],
];

const countHidden = ({ moves }: Cut): number =>
  sum(moves.map(({ planned, savedTokens }) => (planned.to === 'hide' ? savedTokens : 0)));

function describeTotal({ beforeTokens, cut }: Trim): string {
  const [hidden, saved] = [countHidden(cut), cut.savedTokens - countHidden(cut)];
  const listings = `${formatEstimate(hidden)} tokens less in every prompt`;
  if (cut.moves.every(({ planned }) => planned.to === 'hide')) return `Listings: ${listings}`;
  const share = formatPercent(Math.abs(saved) / Math.max(1, beforeTokens));
  return `Launch files: ${formatEstimate(beforeTokens)} → ${formatEstimate(beforeTokens - saved)} tokens (${share} ${saved < 0 ? 'more' : 'less'}), net of pointers${hidden > 0 ? `. Listings: ${listings}` : ''}`;
}

function tabulateMoves(project: Project, moves: readonly Move[]): Panel {
  const isOneFile =
    new Set(moves.map(({ path }) => path)).size === 1 && !moves.some(({ planned }) => changesSettings(planned));
  const documents = moves.filter(({ planned, isAppended }) => planned.to === 'doc' && !isAppended);
  const folders = new Set(documents.map((move) => posix.dirname(describeDestination(project, move))));
  const [docsFolder] = folders.size === 1 ? folders : [];
  const columns: Column[] = [
    { title: isOneFile ? `From ${spellPath(project, moves[0]?.path ?? '')}` : 'What', shrink: 'end' },
    { title: 'Goes to', shrink: docsFolder ? 'end' : 'start' },
    { title: 'Why', shrink: moves[0]?.planned.to === 'hide' ? 'wrap' : 'end' },
    ...numeric('Saves'),
  ];
  const rows = moves.map((move) => [
    isOneFile || changesSettings(move.planned)
      ? describeSubject(move)
      : `${basename(move.path)}: ${describeSubject(move)}`,
    docsFolder && documents.includes(move) ? basename(move.destination ?? '') : describeDestination(project, move),
    move.planned.why ?? '',
    move.savedTokens === 0 && move.planned.to !== 'rewrite' ? 'not at launch' : formatEstimate(move.savedTokens),
  ]);
  return [{ columns, rows }, docsFolder !== undefined && note(`Documents go to ${docsFolder}/.`)];
}

function mentionUserFiles({ tree, model, reach }: EditableProject): Paragraph | false {
  const tokens = sum(launchFiles(tree).map(({ scope, size }) => (scope === 'user' ? tokensIn(size, model) : 0)));
  return (
    !reach.includesUser &&
    tokens >= WORTH_SPLITTING_TOKENS &&
    note(`Your own files add ${formatEstimate(tokens)} in every project: --user cuts those.`)
  );
}

export function toJson({ survey: { project }, cut, skipped, beforeTokens, warnings }: Preview): object {
  const spellLoss = ({ path, ...loss }: Loss): object => ({ file: spellPath(project, path), ...loss });
  const moves = cut.moves.map((move) => ({
    path: move.path,
    lines: findMoveLines(project, move),
    title: describeSubject(move),
    to: move.planned.to,
    destination: move.destination && spellPath(project, move.destination),
    why: move.planned.why ?? '',
    savedTokens: move.savedTokens,
    pointer: move.pointer,
    excludes: move.exclusion,
  }));
  return {
    savedTokens: cut.savedTokens,
    beforeTokens,
    afterTokens: beforeTokens - cut.savedTokens + countHidden(cut),
    usdPerMonth:
      project.sessions.length === 0 && !project.reach.includesUser ? null : priceSaving(project, cut.moves).usdPerMonth,
    model: project.model,
    moves,
    losses: [...findLosses(project, cut).values()].flat().map(spellLoss),
    skipped: skipped
      .filter(({ move }) => !cut.moves.some(({ planned }) => planned === move.planned))
      .map(({ move, losses }) => ({ move: move.planned, losses: losses.map(spellLoss) })),
    plan: writeDownPlan(project, cut),
    warnings,
  };
}
