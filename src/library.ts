// The public library: what `import … from 'memtoll'` gives.

import { openSessionTranscripts } from './claude/transcript/open-transcript.js';
import { findSessionFiles } from './claude/transcript/session-files.js';
import { isCaptureFolder } from './config/config.js';
import { readConfig } from './config/read-config.js';
import { selectSessions } from './figures/selection.js';
import { totalSession } from './figures/session-totals.js';
import { type Summary, summarize } from './figures/summary.js';
import { sightingsIn } from './figures/week-change.js';
import { readEventLog } from './history/hook-log.js';
import { unpackRecord } from './ledger/listings.js';
import { recordSession } from './ledger/record-session.js';
import type { SessionRecord } from './ledger/session.js';
import { launchOnDisk } from './memory/load-tree.js';
import { scanTree } from './memory/scan-tree.js';
import type { MemoryTree } from './memory/tree.js';
import { createPriceList, type PriceSettings } from './pricing/look-up.js';
import { DEFAULT_MODEL } from './pricing/model-id.js';
import { MemtollError } from './system/errors.js';
import { type Environment, eventLogPath, locate } from './system/locations.js';
import { memoize } from './system/memoize.js';
import { ALL_TIME, type Period } from './system/time.js';
import { measureText } from './tokens/estimate.js';
import { readExactCounts } from './tokens/exact-counts.js';
import { tokensIn } from './tokens/size.js';

export type { Figures, SourceFigures } from './figures/figures.js';
export type { Load, Request } from './ledger/model.js';
export type { Evidence, Kind } from './memory/source-kinds.js';
export type { MemoryFile } from './memory/tree.js';
export type { MemoryTree, SessionRecord, Summary };
export { MemtollError, tokensIn };

/** Estimates a text's tokens, offline. A text that `memtoll scan --exact` has counted gets its true count. */
export const countTokens = (text: string, model: string = DEFAULT_MODEL): number =>
  tokensIn(measureText(text, readExactCounts(locate())), model);

/** What Claude Code would load if it were started in `folder`. `env` supplies HOME and CLAUDE_CONFIG_DIR. */
export const scanMemory = (folder: string, env: Environment = process.env): MemoryTree => scanTree(locate(env), folder);

/** One session's ledger: its requests, and how each billed each copy of memory. Nothing is written. */
export function readSession(transcriptPath: string, env: Environment = process.env): SessionRecord {
  const where = locate(env);
  const files = findSessionFiles(transcriptPath);
  if (!files.main) throw new MemtollError(`${transcriptPath} is not a file. Name a session's .jsonl transcript.`);
  const configFor = memoize((project: string) => readConfig(where, project));
  const record = recordSession(openSessionTranscripts(files), readEventLog(eventLogPath(where, files.id)).events, {
    home: where.home,
    exact: readExactCounts(where),
    rulesFor: (project) => configFor(project).rules,
    launchOnDisk: memoize((project: string) => launchOnDisk(where, project)),
  });
  return {
    ...unpackRecord(record),
    isCapture: isCaptureFolder(configFor(record.project), record.project) || undefined,
  };
}

/** The figures of `memtoll summary --json` for these sessions. A request that two of them hold counts once. */
export function summarizeSessions(
  records: readonly SessionRecord[],
  options: { period?: Period; prices?: PriceSettings } = {},
): Summary {
  const { period = ALL_TIME } = options;
  const prices = createPriceList(options.prices);
  return summarize({
    sessions: selectSessions(records, { period }).map((session) => totalSession(session, prices)),
    sightings: records.flatMap(sightingsIn),
    until: Math.min(period.until, Date.now()),
  });
}
