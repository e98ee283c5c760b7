import { basename, posix } from 'node:path';
import { writeDownPlan } from '../../cut/build-cut.js';
import type { Cut, Move } from '../../cut/cut.js';
import { describeDestination, describeSubject, findMoveLines } from '../../cut/describe-move.js';
import type { EditableProject } from '../../cut/editable-project.js';
import { spellPath } from '../../cut/editable-project.js';
import type { Trim } from '../../cut/prepare-trim.js';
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
import { sum } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';

const NOTHING_TO_MOVE =
  'Nothing is safe to move by its shape. "memtoll trim --target 30%" is bolder, and "memtoll trim --brief" lets Claude judge.';

const PREVIEW_ONLY = 'Nothing was changed. --diff shows every edit, and --apply makes them.';
const NEXT_STEPS = '"memtoll trial" tries a task with and without the trim, and "memtoll undo" takes it all back.';

function describeTotal({ beforeTokens, cut: { savedTokens } }: Trim): string {
  const share = formatPercent(Math.abs(savedTokens) / Math.max(1, beforeTokens));
  return `${formatEstimate(beforeTokens)} → ${formatEstimate(beforeTokens - savedTokens)} tokens (${share} ${savedTokens < 0 ? 'more' : 'less'})`;
}

function tabulateMoves(project: Project, moves: readonly Move[]): Panel {
  const isOneFile = new Set(moves.map(({ path }) => path)).size === 1 && moves[0]?.planned.to !== 'exclude';
  const documents = moves.filter(({ planned }) => planned.to === 'doc');
  const folders = new Set(documents.map((move) => posix.dirname(describeDestination(project, move))));
  const [docsFolder] = folders.size === 1 ? folders : [];
  const columns: Column[] = [
    { title: isOneFile ? `From ${spellPath(project, moves[0]?.path ?? '')}` : 'What', shrink: 'end' },
    { title: 'Goes to', shrink: docsFolder ? 'end' : 'start' },
    { title: 'Why', shrink: 'end' },
    ...numeric('Saves'),
  ];
  const rows = moves.map((move) => [
    isOneFile || move.exclusion ? describeSubject(move) : `${basename(move.path)}: ${describeSubject(move)}`,
    docsFolder && documents.includes(move) ? basename(move.destination ?? '') : describeDestination(project, move),
    move.planned.why ?? '',
    move.savedTokens === 0 ? 'not at launch' : formatEstimate(move.savedTokens),
  ]);
  return [{ columns, rows }, docsFolder !== undefined && note(`Documents go to ${docsFolder}/.`)];
}

/** A plan from elsewhere puts its own words into every prompt, so the user reads them first. */
function listNewText({ moves }: Cut): Panel {
  const texts = moves.flatMap(({ planned, pointer }) =>
    [pointer, planned.to === 'skill' && planned.description].filter((text) => typeof text === 'string'),
  );
  return [texts.length > 0 && line('The plan adds this text:'), ...texts.map((text) => ({ text, indent: 2 }))];
}

function mentionUserFiles({ tree, model, reach }: EditableProject): Paragraph | false {
  const tokens = sum(launchFiles(tree).map(({ scope, size }) => (scope === 'user' ? tokensIn(size, model) : 0)));
  return (
    !reach.includesUser &&
    tokens >= WORTH_SPLITTING_TOKENS &&
    note(`Your own files add ${formatEstimate(tokens)} in every project: --user cuts those.`)
  );
}

export function describePreview(
  trim: Trim,
  { apply, out, plan }: { apply?: boolean; out?: string; plan?: string },
): Document {
  const { survey, cut, beforeTokens, warnings } = trim;
  const { project } = survey;
  if (beforeTokens === 0 && cut.moves.length === 0)
    return [[line('No memory file loads at launch here.')], warningsPanel(warnings)];
  if (cut.moves.length === 0)
    return [
      [
        line(
          `Launch files: ${formatEstimate(beforeTokens)} tokens. ${plan ? 'The plan has no moves.' : NOTHING_TO_MOVE}`,
        ),
        mentionUserFiles(project),
      ],
      warningsPanel(warnings),
    ];
  const keptRules = sum(cut.files.map((file) => file.keptRules));
  const saving = { ...priceSaving(project, cut.moves), tokensPerSession: cut.savedTokens };
  return [
    tabulateMoves(project, cut.moves),
    plan ? listNewText(cut) : [],
    [
      heading(`Launch files: ${describeTotal(trim)}, net of pointers`),
      Number(saving.usdPerMonth) > 0 && line(`Saves ${describeSaving(saving)}.`),
      keptRules > 0 &&
        line(`${plural(keptRules, 'rule in the moved text stays', 'rules in the moved text stay')} loaded as a copy.`),
      !plan &&
        survey.uses.size === 0 &&
        note('Judged by shape alone: use is judged once five sessions have carried a file.'),
      mentionUserFiles(project),
    ],
    warningsPanel(warnings),
    [!apply && note(out ? `The plan is in ${out}. ${PREVIEW_ONLY}` : PREVIEW_ONLY)],
  ];
}

export function toJson({ survey: { project }, cut, beforeTokens, warnings }: Trim): object {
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
    afterTokens: beforeTokens - cut.savedTokens,
    usdPerMonth:
      project.sessions.length === 0 && !project.reach.includesUser ? null : priceSaving(project, cut.moves).usdPerMonth,
    model: project.model,
    moves,
    plan: writeDownPlan(project, cut),
    warnings,
  };
}

export const describeDone = (trim: Trim): Document => [
  [heading(`Done: ${describeTotal(trim)} in new sessions.`), line(NEXT_STEPS)],
];
