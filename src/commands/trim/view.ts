import { posix } from 'node:path';
import type { Mask } from '../../cut/diff.js';
import { type ShownMove, showMove } from '../../cut/judge/proposed-move.js';
import { writeDownPlan } from '../../cut/plan/build-cut.js';
import { type Project, spellPath } from '../../cut/plan/project.js';
import type { Trim } from '../../cut/prepare-trim.js';
import { describeSaving, projectSaving } from '../../figures/saving.js';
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
import { formatEstimate, formatPercent, plural } from '../../system/format-numbers.js';
import { maskStrings } from '../../system/secrets.js';
import { sum } from '../../system/statistics.js';

const NOTHING_TO_MOVE =
  'Nothing is safe to move by its shape. "memtoll trim --target 30%" is bolder, and "memtoll trim --brief" lets Claude judge.';

const PREVIEW_ONLY = 'Nothing was changed. --diff shows every edit, and --apply makes them.';
const NEXT_STEPS = '"memtoll trial" tries a task with and without the trim, and "memtoll undo" takes it all back.';

function describeTotal({ beforeTokens, cut: { savedTokens } }: Trim): string {
  const share = formatPercent(Math.abs(savedTokens) / Math.max(1, beforeTokens));
  return `${formatEstimate(beforeTokens)} → ${formatEstimate(beforeTokens - savedTokens)} tokens (${share} ${savedTokens < 0 ? 'more' : 'less'})`;
}

export const listShownMoves = ({ project, cut }: Trim, mask: Mask): ShownMove[] =>
  cut.moves.map((move) => maskStrings(showMove(project, move), mask));

function tabulateMoves(project: Project, moves: readonly ShownMove[]): Panel {
  const isOneFile = new Set(moves.map(({ path }) => path)).size === 1 && moves[0]?.to !== 'exclude';
  const folders = new Set(moves.filter(({ to }) => to === 'doc').map(({ destination }) => posix.dirname(destination)));
  const [docsFolder] = folders.size === 1 ? folders : [];
  const columns: Column[] = [
    { title: isOneFile ? `From ${spellPath(project, moves[0]?.path ?? '')}` : 'What', shrink: 'end' },
    { title: 'Goes to', shrink: docsFolder ? 'end' : 'start' },
    { title: 'Why', shrink: 'end' },
    ...numeric('Saves'),
  ];
  const rows = moves.map(({ path, title, to, destination, why, savedTokens }) => [
    isOneFile || to === 'exclude' ? title : `${posix.basename(spellPath(project, path))}: ${title}`,
    docsFolder && to === 'doc' ? posix.basename(destination) : destination,
    why,
    savedTokens === 0 ? 'not at launch' : formatEstimate(savedTokens),
  ]);
  return [{ columns, rows }, docsFolder !== undefined && note(`Documents go to ${docsFolder}/.`)];
}

export function describePreview(trim: Trim, mask: Mask, { apply, out }: { apply?: boolean; out?: string }): Document {
  const { project, cut, survey, beforeTokens, pace, warnings } = trim;
  if (beforeTokens === 0 && cut.moves.length === 0)
    return [[line('No memory file loads at launch here.')], warningsPanel(warnings)];
  if (cut.moves.length === 0)
    return [
      [
        line(
          `Launch files: ${formatEstimate(beforeTokens)} tokens. ${survey ? NOTHING_TO_MOVE : 'The plan has no moves.'}`,
        ),
      ],
      warningsPanel(warnings),
    ];
  const keptRules = sum(cut.files.map((file) => file.keptRules));
  const saving = projectSaving(cut.savedTokens, pace);
  return [
    tabulateMoves(project, listShownMoves(trim, mask)),
    [
      heading(`Launch files: ${describeTotal(trim)}, net of pointers`),
      pace && cut.savedTokens > 0 && line(`Saves ${describeSaving(saving)}, less what Claude reads back.`),
      keptRules > 0 &&
        line(`${plural(keptRules, 'rule in the moved text stays', 'rules in the moved text stay')} loaded as a copy.`),
      survey?.uses.size === 0 && note('Judged by shape alone: use is judged once five sessions have carried a file.'),
    ],
    warningsPanel(warnings),
    [!apply && note(out ? `The plan is in ${out}. ${PREVIEW_ONLY}` : PREVIEW_ONLY)],
  ];
}

export const describeDone = (trim: Trim): Document => [
  [heading(`Done: ${describeTotal(trim)} in new sessions.`), line(NEXT_STEPS)],
];

export function toJson(trim: Trim, mask: Mask): object {
  const { project, cut, beforeTokens, pace, warnings } = trim;
  return {
    savedTokens: cut.savedTokens,
    beforeTokens,
    afterTokens: beforeTokens - cut.savedTokens,
    usdPerMonth: projectSaving(cut.savedTokens, pace).usdPerMonth,
    model: project.model,
    moves: listShownMoves(trim, mask),
    plan: maskStrings(writeDownPlan(project, cut), mask),
    warnings,
  };
}
