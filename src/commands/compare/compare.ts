import type { CacheLosses } from '../../figures/cache-tally.js';
import { sumFigures } from '../../figures/figures.js';
import { isFetch } from '../../figures/four-costs.js';
import type { Saving } from '../../figures/saving.js';
import { arrivalsIn, isLaunchKnown, type Session, tokensAt } from '../../figures/selection.js';
import { tallySession } from '../../figures/tally.js';
import { AUTO_MEMORY_NAME } from '../../memory/launch-set.js';
import type { Kind } from '../../memory/source-kinds.js';
import { type PriceList, parseTariffModel } from '../../pricing/look-up.js';
import { priceSaving } from '../../project/price-saving.js';
import { baseName } from '../../system/paths.js';
import { measureSpread, type Spread, sum } from '../../system/statistics.js';

const MIN_SESSIONS_A_SIDE = 3;
const SLOWER = 1.25;

const MEASURES = [
  'launchTokens',
  'extensionTokens',
  'fetchedTokens',
  'costShare',
  'cacheHitRate',
  'baseTokens',
  'costUsd',
  'firstReplyMs',
  'firstEditMs',
] as const;
export type Measure = (typeof MEASURES)[number];

/** `sessions` counts those in which the measure is known. */
export type Side = { sessions: number; ids: string[]; cacheLosses: CacheLosses } & Record<
  Measure,
  (Spread & { sessions: number }) | null
>;

export interface Comparison {
  before: Side;
  after: Side;
  hasEnoughSessions: boolean;
  launchChangeTokens: number | null;
  /** In the listings of skills, agents and servers at launch. */
  extensionChangeTokens: number | null;
  /** Both changes together, since text that moves into a skill adds its listing. Negative when the prompt grew. */
  saving: Saving | null;
  /** What else was not the same on both sides. */
  differences: { what: string; onlyBefore: string[]; onlyAfter: string[] }[];
  warnings: string[];
}

function measureSession(session: Session, prices: PriceList): Record<Measure, number | null> {
  const { memory, extensions, base, costUsd, cacheHitRate } = sumFigures(tallySession(session, prices));
  const { requests, firstPromptAt } = session.main;
  const first = requests[session.firstIndex];
  const edit = requests.find((request) => request.purpose === 'edit' && session.counts(request));
  const fetches = arrivalsIn(session).filter(({ load }) => isFetch(load));
  const promptedAt = session.firstIndex === 0 ? (firstPromptAt ?? session.startedAt) : session.startedAt;
  return {
    launchTokens: memory.launchTokens,
    extensionTokens: extensions.launchTokens,
    fetchedTokens: isLaunchKnown(session) ? sum(fetches.map(({ load, request }) => tokensAt(load, request))) : null,
    costShare: isLaunchKnown(session) ? memory.costShare : null,
    cacheHitRate,
    baseTokens: base.launchTokens,
    costUsd,
    firstReplyMs: first ? first.at - Math.min(promptedAt, first.sentAt) : null,
    firstEditMs: edit ? edit.at - promptedAt : null,
  };
}

function measureSide(sessions: readonly Session[], prices: PriceList): Side {
  const all = sessions.map((session) => measureSession(session, prices));
  const spreads = MEASURES.map((measure) => {
    const values = all.flatMap((each) => each[measure] ?? []);
    const spread = measureSpread(values);
    return [measure, spread && { ...spread, sessions: values.length }];
  });
  const { cacheLosses } = sumFigures(sessions.flatMap((session) => tallySession(session, prices)));
  return {
    sessions: sessions.length,
    ids: sessions.map(({ record }) => record.id),
    cacheLosses,
    ...Object.fromEntries(spreads),
  };
}

const listNames = (session: Session, ...kinds: Kind[]): string[] =>
  session.main.loads.filter((load) => kinds.includes(load.kind)).map((load) => load.name);

const CIRCUMSTANCES: Record<string, (session: Session) => string[]> = {
  client: ({ record }) => record.clients,
  model: ({ main }) => main.requests.map((request) => parseTariffModel(request.tariff)),
  folder: ({ record }) => [record.project],
  hooks: (session) => listNames(session, 'hook'),
  servers: (session) => listNames(session, 'mcp'),
  files: (session) => listNames(session, 'instructions', 'index'),
  extensions: (session) => listNames(session, 'listing'),
  'auto memory': (session) => (listNames(session, 'framing').includes(AUTO_MEMORY_NAME) ? ['on'] : []),
};

function findHarm(before: Side, after: Side, later: readonly Session[], movedTo: readonly string[]): string[] {
  const refetched = movedTo
    .map((path) => ({
      path,
      sessions: later.filter((session) => listNames(session, 'pointed', 'topic').includes(path)).length,
    }))
    .filter(({ sessions }) => sessions > later.length / 2)
    .map(
      ({ path, sessions }) =>
        `${baseName(path)} was fetched back in ${sessions} of ${later.length} sessions. It may belong in the loaded file.`,
    );
  const isSlower =
    before.firstEditMs && after.firstEditMs && after.firstEditMs.median > before.firstEditMs.median * SLOWER;
  return isSlower
    ? [...refetched, 'The first edit now comes later. Check that Claude is not finding out again what was cut.']
    : refetched;
}

/** `movedTo` are the files that a trim or a split created. `sessions` set the pace at which the saving is priced. */
export function compareSessions(
  earlier: readonly Session[],
  later: readonly Session[],
  prices: PriceList,
  { movedTo = [], sessions }: { movedTo?: readonly string[]; sessions: Session[] },
): Comparison {
  const [before, after] = [measureSide(earlier, prices), measureSide(later, prices)];
  const hasEnoughSessions = Math.min(before.sessions, after.sessions) >= MIN_SESSIONS_A_SIDE;
  const differences = Object.entries(earlier.length > 0 && later.length > 0 ? CIRCUMSTANCES : {})
    .map(([what, listValues]) => {
      const [was, is] = [new Set(earlier.flatMap(listValues)), new Set(later.flatMap(listValues))];
      return {
        what,
        onlyBefore: [...was].filter((value) => !is.has(value)),
        onlyAfter: [...is].filter((value) => !was.has(value)),
      };
    })
    .filter(({ onlyBefore, onlyAfter }) => onlyBefore.length + onlyAfter.length > 0);
  const subtract = (measure: Measure): number | null =>
    before[measure] && after[measure] && after[measure].median - before[measure].median;
  const [launchChangeTokens, extensionChangeTokens] = [subtract('launchTokens'), subtract('extensionTokens')];
  const tooFew = `Too few sessions to tell: ${before.sessions} before and ${after.sessions} after, and each side needs ${MIN_SESSIONS_A_SIDE}. Work some more, then compare again.`;
  return {
    before,
    after,
    hasEnoughSessions,
    launchChangeTokens,
    extensionChangeTokens,
    saving:
      launchChangeTokens === null
        ? null
        : priceSaving({ sessions, allSessions: sessions, prices }, [
            { savedTokens: 0 - launchChangeTokens - (extensionChangeTokens ?? 0) },
          ]),
    differences,
    warnings: hasEnoughSessions ? findHarm(before, after, later, movedTo) : [tooFew],
  };
}
