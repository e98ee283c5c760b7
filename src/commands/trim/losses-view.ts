// What a plan loses, and what it puts into every prompt in its own words.

import { buildCut } from '../../cut/build-cut.js';
import type { Cut, FileChange, Move } from '../../cut/cut.js';
import { findLosses, type SkippedMove } from '../../cut/cut-losses.js';
import { describeDestination, describeSubject } from '../../cut/describe-move.js';
import { type EditableProject, spellPath } from '../../cut/editable-project.js';
import type { Loss } from '../../cut/losses.js';
import { type Document, heading, line, type Panel, type Paragraph } from '../../output/document.js';
import type { Project } from '../../project/project.js';
import { formatEstimate, plural } from '../../system/format-numbers.js';

const spellPlace = (project: Project, { path, line: at }: Loss): string => `${spellPath(project, path)}:${at}`;

const quoteLosses = (project: Project, losses: readonly Loss[]): Paragraph[] =>
  losses.map((loss) => ({ text: `${spellPlace(project, loss)} ${loss.text}`, indent: 2 }));

export function describeLosses(project: EditableProject, cut: Cut, skipped: readonly SkippedMove[]): Document {
  const byMove = [...findLosses(project, cut).values()];
  const listOfKind = (kind: Loss['kind']): Loss[] => byMove.flat().filter((loss) => loss.kind === kind);
  const facts = byMove.flatMap((losses) => {
    const own = losses.filter(({ kind }) => kind === 'fact');
    return own[0] ? { ...own[0], text: own.map(({ text }) => text).join(', ') } : [];
  });
  const section = (title: string, losses: readonly Loss[]): Panel =>
    losses.length > 0 ? [heading(title), ...quoteLosses(project, losses)] : [];
  return [
    section('Bans that no longer load', listOfKind('ban')),
    section('Rules that no longer load at launch', listOfKind('rule')),
    section('Commands, paths, numbers and links that are nowhere afterwards', facts),
    section(
      `${plural(skipped.length, 'move is', 'moves are')} skipped, to keep these bans. On a terminal, --apply offers each`,
      skipped.flatMap(({ losses }) => losses),
    ),
  ];
}

/** A plan from elsewhere puts its own words into every prompt, so the user reads them first. */
export function listNewText({ moves }: Cut): Panel {
  const texts = moves.flatMap(({ planned, pointer }) =>
    [pointer, planned.to === 'skill' && planned.description].filter((text) => typeof text === 'string'),
  );
  return [texts.length > 0 && line('The plan adds this text:'), ...texts.map((text) => ({ text, indent: 2 }))];
}

/** The changes that the rewrites alone make. */
export const listRewrites = (project: EditableProject, { moves }: Cut): FileChange[] =>
  buildCut(
    project,
    moves.flatMap(({ planned }) => (planned.to === 'rewrite' ? planned : [])),
  ).changes;

export const describeQuestion = (project: Project, move: Move, bans: readonly Loss[]): string =>
  [
    `${describeSubject(move)} → ${describeDestination(project, move)} (${formatEstimate(move.savedTokens)} tokens)`,
    ...(move.planned.to === 'hide' ? [`  ${move.planned.why}`] : []),
    ...bans.map((ban) => `  ! This ban would no longer load: ${spellPlace(project, ban)} ${ban.text}`),
  ].join('\n');
