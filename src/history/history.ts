// The way to every session, whether its transcript still exists or only its record.
import type { SessionFiles } from '../claude/transcript/session-files.js';
import { readConfig } from '../config/read-config.js';
import { unpackRecord } from '../ledger/listings.js';
import type { SessionRecord } from '../ledger/session.js';
import { openCache } from '../system/cache.js';
import type { Locations } from '../system/locations.js';
import { groupBy } from '../system/statistics.js';
import { describeMissingAccounts, listAccounts } from './accounts.js';
import { type Archive, createArchive } from './archive.js';
import { listHoldings } from './catalog.js';
import { chooseNeighbours, countBytes, mayReach, sortByAge } from './choose-sessions.js';
import { orWarn } from './projects.js';
import { createEntry, describeUnreadable, openEntry, type SessionEntry, type Span } from './session-entry.js';
import { tidy } from './tidy.js';
import { countWorkers, startWorkers } from './workers.js';

export interface HistoryQuery {
  /** Sessions that ended before this may be left out. */
  since?: number;
  /** The sessions around this time in each folder that the period touches are wanted too, if archived already. */
  baselineAt?: number;
  /** Narrows the sessions by id. */
  wants?(id: string): boolean;
  launchOnDisk: Archive['launchOnDisk'];
  /** The script of a worker thread. Without it, even a large history is read on this thread alone. */
  workerScript?: string;
  onProgress?(done: number, total: number): void;
}

export interface History {
  records: SessionRecord[];
  /** Every session, with its transcripts if they still exist. */
  files: ReadonlyMap<string, SessionFiles | undefined>;
  warnings: ReadonlySet<string>;
  /** Some transcripts that the query did not need are not archived yet. */
  hasBacklog: boolean;
}

/** Gives a session's record. A listing in it is one load, which `unpackRecord` splits by source. */
export type OpenRecord = () => SessionRecord | undefined;

const findTranscripts = ({ holdings }: SessionEntry): SessionFiles | undefined =>
  holdings.find(({ transcripts }) => transcripts.length > 0)?.transcripts.at(-1);

/** Visits every session that the query could concern. Opening one brings its history up to date. */
export function walkHistory(
  where: Locations,
  query: HistoryQuery,
  onVisit: (open: OpenRecord, entry: SessionEntry) => void,
): Omit<History, 'records'> {
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(message);
  const archive = createArchive(where, query.launchOnDisk, warn);
  const accounts = listAccounts(where, orWarn(() => readConfig(where).from, warn) ?? []);
  const holdings = accounts.flatMap((account) => listHoldings(account, warn));
  const isListComplete = warnings.size === 0;

  const cache = openCache<[string, Span][]>(where, `spans ${accounts.map((account) => account.recordFolder)}`);
  const cached = new Map(cache.read());
  const entries = sortByAge(
    [...groupBy(holdings, ({ id }) => id)].map(([id, held]) => createEntry(archive, id, held, cached.get(id))),
  );
  const { since = Number.NEGATIVE_INFINITY } = query;
  const isWanted = (entry: SessionEntry): boolean => query.wants?.(entry.id) !== false && mayReach(entry, since);
  const unvisited = new Set(entries);
  const visit = (entry: SessionEntry): void => {
    unvisited.delete(entry);
    const open: OpenRecord = () => {
      const record = openEntry(archive, entry);
      const warning = record && describeUnreadable(record, entry.holdings);
      if (warning && isWanted(entry)) warn(warning);
      return record;
    };
    onVisit(open, entry);
  };

  const wanted = entries.filter(isWanted);
  const unread = wanted.filter(({ span }) => !span);
  const count = countWorkers(unread);
  const workers = query.workerScript && count > 0 ? startWorkers(query.workerScript, count, where, unread) : undefined;
  try {
    for (const [done, entry] of wanted.entries()) {
      query.onProgress?.(done, wanted.length);
      workers?.takeOver(entry);
      visit(entry);
    }
  } finally {
    workers?.stop();
    query.onProgress?.(wanted.length, wanted.length);
  }
  chooseNeighbours(wanted.filter(isWanted), [...unvisited], query.baselineAt).forEach(visit);
  const hasBacklog = [...unvisited].some((entry) => !entry.span && countBytes(entry) > 0);

  if (entries.some(({ id, span }) => span?.version !== cached.get(id)?.version))
    cache.write(entries.flatMap(({ id, span }) => (span?.version ? [[id, span]] : [])));
  // A log whose session lies in an unreadable folder would be taken for an orphan.
  const own = holdings.filter(({ account }) => account.namedFolder === undefined);
  if (isListComplete) tidy(archive, where, own);
  const sessions = entries.filter((entry) => entry.span || findTranscripts(entry));
  const withSessions = sessions.flatMap((entry) => entry.holdings.map(({ account }) => account));
  describeMissingAccounts(accounts, withSessions).forEach(warn);
  return { files: new Map(sessions.map((entry) => [entry.id, findTranscripts(entry)])), warnings, hasBacklog };
}

export function loadHistory(where: Locations, query: HistoryQuery): History {
  const records: (SessionRecord | undefined)[] = [];
  const history = walkHistory(where, query, (open) => records.push(open()));
  return { ...history, records: records.filter((record) => record !== undefined).map(unpackRecord) };
}
