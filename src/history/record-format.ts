// The history file of one session, as docs/stored-data.md describes it. Fields that the schema does not name are
// carried through, so a new optional field needs no new format. Any other change needs one, and a migration.
import * as z from 'zod/mini';
import { type HookEvent, isFileFacts, isHookEvent } from '../ledger/hook-events.js';
import { packListings } from '../ledger/listings.js';
import { BILLINGS, type Load } from '../ledger/model.js';
import type { FileFacts } from '../memory/loaded-text.js';
import { EVIDENCE, KINDS } from '../memory/source-kinds.js';
import { asFields, parseJson } from '../system/json.js';
import { migrateFormat1 } from './format-1.js';
import { decodeRequest, encodeRequest, isRequestRow, listTariffs, type RequestRow } from './request-rows.js';
import type { StoredSession } from './stored-session.js';

const HISTORY_FORMAT = 3;

// Requests and loads are nearly all of a history, and checking them field by field with zod would double a summary's time.
function isLoad(value: unknown): boolean {
  const { name, kind, reason, evidence, size, runs, parts = [] } = asFields(value);
  return (
    typeof name === 'string' &&
    typeof reason === 'string' &&
    KINDS.includes(kind as Load['kind']) &&
    EVIDENCE.includes(evidence as Load['evidence']) &&
    Array.isArray(size) &&
    Number.isFinite(size[0] + size[1]) &&
    Array.isArray(runs) &&
    runs.every((run) => Array.isArray(run) && BILLINGS.includes(run[2])) &&
    Array.isArray(parts) &&
    parts.every(Array.isArray)
  );
}

const listWhere = <Item>(isItem: (item: unknown) => boolean): z.ZodMiniType<Item[]> =>
  z.custom<Item[]>((list) => Array.isArray(list) && list.every(isItem));
const maybeNumber = z.optional(z.number());
const maybeNames = z.optional(z.array(z.string()));

/** Lazy, since a summary from the cache opens no record. */
const fileSchema = z.lazy(() =>
  z.looseObject({
    format: z.literal([1, 2, HISTORY_FORMAT]),
    stamp: z.string(),
    id: z.string(),
    folder: z.string(),
    project: z.string(),
    repository: z.optional(z.looseObject({ root: z.string(), checkout: z.string() })),
    title: z.optional(z.string()),
    clients: z.array(z.string()),
    createdAt: z.number(),
    isFork: z.boolean(),
    skippedLines: z.number(),
    quota: z.array(z.object({ at: z.number(), fiveHourPercent: maybeNumber, sevenDayPercent: maybeNumber })),
    tariffs: z.array(z.string()),
    threads: z.array(
      z.looseObject({
        id: z.string(),
        launchKnownFrom: maybeNumber,
        unitemised: z.optional(z.tuple([z.number(), z.number()])),
        compactionTimes: z.array(z.number()),
        requests: listWhere<RequestRow>(isRequestRow),
        loads: listWhere<Load>(isLoad),
      }),
    ),
    events: listWhere<HookEvent>(isHookEvent),
    marks: z.optional(z.array(z.object({ name: z.string(), sizeBytes: z.number(), fingerprint: z.string() }))),
    diskLaunch: z.optional(
      z.looseObject({
        evidence: z.literal('disk'),
        files: listWhere<FileFacts>(isFileFacts),
        hasAutoMemory: z.boolean(),
        agentIndexes: listWhere<FileFacts & { agentType: string }>(isFileFacts),
      }),
    ),
    lineOwners: z.optional(z.record(z.string(), z.array(z.tuple([z.string(), z.number(), z.number()])))),
    projectSettings: z.optional(
      z.object({ pointed: maybeNames, memoryServers: maybeNames, captureFolders: maybeNames }),
    ),
  }),
);

export function encodeSession({ stamp, record, ...inputs }: StoredSession): string {
  const tariffs = listTariffs(record.threads.flatMap((thread) => thread.requests));
  const threads = record.threads.map((thread) => ({
    ...thread,
    requests: thread.requests.map((request) => encodeRequest(request, tariffs)),
    loads: packListings(thread.loads),
  }));
  return JSON.stringify({ format: HISTORY_FORMAT, stamp, ...record, tariffs, threads, ...inputs });
}

export function decodeSession(text: string): StoredSession | 'newer' | 'damaged' {
  const value = parseJson(text);
  if (Number(asFields(value).format) > HISTORY_FORMAT) return 'newer';
  const { data } = fileSchema.safeParse(value);
  if (!data) return 'damaged';

  const { format, stamp, events, marks = [], diskLaunch, lineOwners, projectSettings, tariffs, ...facts } = data;
  const threads = facts.threads.map((thread) => ({
    ...thread,
    requests: thread.requests.map((row) => decodeRequest(row, tariffs)),
  }));
  const stored = { stamp, record: { ...facts, threads }, events, marks, diskLaunch, lineOwners, projectSettings };
  return format === 1 ? migrateFormat1(stored) : stored;
}

/** Every format opens this way. It tells memtoll's records from other files in a shared folder. */
export const opensLikeRecord = (text: string): boolean => /^\s*\{\s*"format":\s*\d+,\s*"stamp":/.test(text);
