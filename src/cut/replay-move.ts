// What a move would have saved in the sessions that carried its text.

import type { Session } from '../figures/selection.js';
import { rateFor } from '../figures/source-tally.js';
import type { Billing, Request } from '../ledger/model.js';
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
  const costs = savings.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    sessions: sessions.size,
    requests: sum(
      [...sessions.keys()].flatMap(({ record, counts }) =>
        record.threads.map(({ requests }) => requests.filter(counts).length),
      ),
    ),
    usedIn: countUsed(sessions),
    rung: chooseRung(move.text, model),
    carriedTokens: sum(savings.map(({ carriedTokens }) => carriedTokens)),
    costUsd: costs.length === savings.length ? sum(costs) : null,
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

/** What one session would have saved. A session that used the text fetches it then, in one more request. */
function replaySession(
  session: Session,
  path: string,
  sizes: { saved: number; fetched: number },
  usedAt: number | undefined,
  prices: PriceList,
): SessionSaving {
  const saving: SessionSaving = { carriedTokens: 0, costUsd: 0 };
  const add = (tokens: number, billing: Billing, request: Request): void => {
    const rates = prices(request.tariff);
    saving.carriedTokens += tokens;
    saving.costUsd =
      rates && saving.costUsd !== null ? saving.costUsd + (tokens * rateFor(billing, rates, request)) / MILLION : null;
  };
  for (const { loads, requests } of session.record.threads) {
    for (const [first, length, billing] of loads
      .filter((load) => load.name === path && load.kind !== 'saving')
      .flatMap((load) => load.runs))
      for (const request of requests.slice(first, first + length).filter(session.counts))
        add(sizes.saved, billing, request);
  }
  const [fetching, ...later] = session.main.requests.filter(
    (request) => request.at >= (usedAt ?? Number.POSITIVE_INFINITY) && session.counts(request),
  );
  if (!fetching) return saving;
  add(-sizes.fetched, 'written', fetching);
  for (const request of later) add(-sizes.fetched, 'read', request);
  const extraRequestUsd = (promptTokens(fetching.usage) * (prices(fetching.tariff)?.cacheRead ?? 0)) / MILLION;
  return { ...saving, costUsd: saving.costUsd === null ? null : saving.costUsd - extraRequestUsd };
}
