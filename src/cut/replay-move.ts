// What a move would have saved in the sessions that carried its text.

import type { Session } from '../figures/selection.js';
import { rateFor } from '../figures/source-tally.js';
import type { Billing, Load, Request } from '../ledger/model.js';
import type { ThreadRecord } from '../ledger/session.js';
import { overlaps, textIn } from '../markdown/blocks.js';
import { MILLION, type PriceList } from '../pricing/look-up.js';
import { promptTokens } from '../pricing/usage.js';
import type { Project } from '../project/project.js';
import { sum } from '../system/statistics.js';
import { tokensOfText } from '../tokens/estimate.js';
import type { Cut, Replayed } from './cut.js';
import { resolveSpelling } from './editable-project.js';
import type { Judged } from './judge/judged.js';
import type { Survey } from './judge/survey.js';
import { combineUse, countUsed, type SectionUse } from './judge/usage.js';
import { chooseRung } from './pointer.js';

/** What a Read call and the frame of its result add to the text. */
const TOOL_CALL_TOKENS = 80;

/** `sessions` are those that carried the text, each with the time of its first use there. */
function replayMove(
  sessions: SectionUse['sessions'],
  move: { path: string; savedTokens: number; text: string },
  { prices, model }: Pick<Project, 'prices' | 'model'>,
): Replayed {
  const sizes = { saved: move.savedTokens, fetched: tokensOfText(move.text, model) + TOOL_CALL_TOKENS };
  const savings = [...sessions].map(([session, usedAt]) => replaySession(session, move.path, sizes, usedAt, prices));
  return {
    sessions: sessions.size,
    requests: sum(
      [...sessions.keys()].flatMap(({ record, counts }) =>
        record.threads.map(({ requests }) => requests.filter(counts).length),
      ),
    ),
    usedIn: countUsed(sessions),
    rung: chooseRung(move.text, model),
    ...addUp(savings),
  };
}

/** Adds to each move whose text can be fetched again what it would have saved, where history can tell. */
export function replayCut({ project, files, uses }: Survey, cut: Cut): Cut {
  const byPath = new Map(files.map((judged) => [judged.file.source.path, judged]));
  const moves = cut.moves.map((move) => {
    const { planned, parts, savedTokens } = move;
    const path = planned.to === 'pointer' ? resolveSpelling(project, planned.import) : move.path;
    const judged = byPath.get(path);
    if (!judged || !(move.destination || planned.to === 'pointer')) return move;
    const { outline, text: whole } = judged.file;
    const isMoved = ({ section }: Judged): boolean =>
      parts.length === 0 || parts.some((part) => overlaps(part, { ...section, end: section.ownEnd }));
    const sessions = combineUse(uses, judged.sections.filter(isMoved));
    const text = parts.map((part) => textIn(outline.lines, part)).join('') || whole;
    return sessions ? { ...move, replayed: replayMove(sessions, { path, savedTokens, text }, project) } : move;
  });
  return { ...cut, moves };
}

type SessionSaving = Pick<Replayed, 'carriedTokens' | 'costUsd'>;

/** What so many tokens cost in each request that carried a load. */
export function priceCopies(
  { runs }: Load,
  tokens: number,
  { requests }: ThreadRecord,
  session: Session,
  prices: PriceList,
): SessionSaving {
  return addUp(
    runs.flatMap(([first, length, billing]) =>
      requests
        .slice(first, first + length)
        .filter(session.counts)
        .map((request) => priceTokens(tokens, billing, request, prices)),
    ),
  );
}

function priceTokens(tokens: number, billing: Billing, request: Request, prices: PriceList): SessionSaving {
  const rates = prices(request.tariff);
  return { carriedTokens: tokens, costUsd: rates ? (tokens * rateFor(billing, rates, request)) / MILLION : null };
}

const addUp = (parts: readonly SessionSaving[]): SessionSaving => ({
  carriedTokens: sum(parts.map(({ carriedTokens }) => carriedTokens)),
  costUsd: parts.some(({ costUsd }) => costUsd === null) ? null : sum(parts.map(({ costUsd }) => costUsd ?? 0)),
});

/** What one session would have saved. A session that used the text fetches it then, in one more request. */
function replaySession(
  session: Session,
  path: string,
  sizes: { saved: number; fetched: number },
  usedAt: number | undefined,
  prices: PriceList,
): SessionSaving {
  const saved = session.record.threads.flatMap((thread) =>
    thread.loads
      .filter((load) => load.name === path && load.kind !== 'saving')
      .map((load) => priceCopies(load, sizes.saved, thread, session, prices)),
  );
  const later = session.main.requests.filter(
    (request) => request.at >= (usedAt ?? Number.POSITIVE_INFINITY) && session.counts(request),
  );
  const fetched = later.map((request, at) =>
    priceTokens(-sizes.fetched, at === 0 ? 'written' : 'read', request, prices),
  );
  const extraRequest = later
    .slice(0, 1)
    .map((request) => ({ ...priceTokens(-promptTokens(request.usage), 'read', request, prices), carriedTokens: 0 }));
  return addUp([...saved, ...fetched, ...extraRequest]);
}
