// Requests are most of a history, so a record holds each as a row of values without field names.
import { PURPOSES, type Request } from '../ledger/model.js';
import type { Tariff } from '../pricing/look-up.js';
import type { Usage } from '../pricing/usage.js';

type UsageRow = [uncached: number, cacheRead: number, cacheWrite5m: number, cacheWrite1h: number, output: number];
export type RequestRow = [
  id: string,
  at: number,
  waitMs: number,
  tailMs: number,
  tariff: number,
  purpose: number,
  ...UsageRow,
  advice?: [tariff: number, ...UsageRow][],
  rare?: RareFields,
];

/** The fields that only few requests have. */
type RareFields = Pick<Request, 'firstCall' | 'missReason' | 'followsRewind'> & Pick<Usage, 'searches'>;
const REQUIRED_COLUMNS = 11;

export const isRequestRow = (row: unknown): boolean =>
  Array.isArray(row) &&
  row.length >= REQUIRED_COLUMNS &&
  row.every((value, column) =>
    column < REQUIRED_COLUMNS
      ? typeof value === (column === 0 ? 'string' : 'number')
      : Array.isArray(value) === (column === REQUIRED_COLUMNS),
  );

const encodeUsage = ({ uncached, cacheRead, cacheWrite5m, cacheWrite1h, output }: Usage): UsageRow => [
  uncached,
  cacheRead,
  cacheWrite5m,
  cacheWrite1h,
  output,
];

export const listTariffs = (requests: readonly Request[]): Tariff[] => [
  ...new Set([...requests, ...requests.flatMap(({ advice }) => advice ?? [])].map(({ tariff }) => tariff)),
];

export function encodeRequest(request: Request, tariffs: readonly Tariff[]): RequestRow {
  const { id, at, sentAt, endedAt, tariff, purpose, usage, advice, firstCall, missReason, followsRewind } = request;
  const tariffIndex = tariffs.indexOf(tariff);
  const purposeIndex = PURPOSES.indexOf(purpose);
  const row: RequestRow = [id, at, at - sentAt, endedAt - at, tariffIndex, purposeIndex, ...encodeUsage(usage)];
  if (advice) row[REQUIRED_COLUMNS] = advice.map((call) => [tariffs.indexOf(call.tariff), ...encodeUsage(call.usage)]);
  const rare: RareFields = { firstCall, missReason, followsRewind, searches: usage.searches };
  if (Object.values(rare).some(Boolean)) {
    row[REQUIRED_COLUMNS] ??= [];
    row[12] = rare;
  }
  return row;
}

export function decodeRequest(row: RequestRow, tariffs: readonly Tariff[]): Request {
  const [
    id,
    at,
    waitMs,
    tailMs,
    tariff,
    purpose,
    uncached,
    cacheRead,
    cacheWrite5m,
    cacheWrite1h,
    output,
    advice,
    rare,
  ] = row;
  return {
    id,
    at,
    sentAt: at - waitMs,
    endedAt: at + tailMs,
    tariff: tariffs[tariff] ?? 'unknown',
    purpose: PURPOSES[purpose] ?? 'other',
    usage: { uncached, cacheRead, cacheWrite5m, cacheWrite1h, output, searches: rare?.searches },
    firstCall: rare?.firstCall,
    missReason: rare?.missReason,
    followsRewind: rare?.followsRewind,
    advice: (advice?.length ? advice : undefined)?.map(
      ([tariff, uncached, cacheRead, cacheWrite5m, cacheWrite1h, output]) => ({
        tariff: tariffs[tariff] ?? 'unknown',
        usage: { uncached, cacheRead, cacheWrite5m, cacheWrite1h, output },
      }),
    ),
  };
}
