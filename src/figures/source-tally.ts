// Prices each copy of a source by the request that carried it, and sums the copies by source.
import type { Billing, Load, Request } from '../ledger/model.js';
import { REASON_TRAITS } from '../ledger/reasons.js';
import type { Evidence, Kind } from '../memory/source-kinds.js';
import { findWriteRate, MILLION } from '../pricing/look-up.js';
import type { Rates } from '../pricing/table.js';
import { hourShare } from '../pricing/usage.js';
import { hashText } from '../system/hash.js';
import { addKnown } from '../system/statistics.js';
import type { Tokenizer } from '../tokens/size.js';

export interface SourceTally {
  name: string;
  kind: Kind;
  evidence: Evidence;
  origin?: string;
  /** Of its latest copy. */
  tokens: number;
  cutLines?: number | null;
  lastAt: number;
  /** That copy was a read or a reminder, which may hold only part of the file. */
  isExcerpt?: boolean;
  copies: Record<Billing, number>;
  carriedTokens: number;
  costUsd: number | null;
  /** Set when it stands for all the entries of a listing. Equal listings have equal names. */
  parts?: SourcePart[];
}

export type SourcePart = [name: string, tokens: number, origin?: string];

export type SourcesByKey = Map<string, SourceTally>;

export interface CountedRequest {
  request: Request;
  /** The running totals of the day on which it was made. */
  day: { sources: SourcesByKey; outputUsd: number };
  rates: Rates | null;
  tokenizer: Tokenizer;
}

/** A thread's requests by index, with a hole for each that the report leaves out. */
export type CountedRequests = readonly (CountedRequest | undefined)[];

export const makeSourceKey = (source: { kind: Kind; name: string }): string => `${source.kind} ${source.name}`;

/** Dollars per million tokens for a copy billed one way by one request. */
export const rateFor = (billing: Billing, rates: Rates, { usage }: Request): number =>
  billing === 'written' ? findWriteRate(usage, rates) : billing === 'read' ? rates.cacheRead : rates.input;

export function findOrAddSource(sources: SourcesByKey, load: Pick<Load, 'name' | 'kind' | 'evidence'>): SourceTally {
  const key = makeSourceKey(load);
  const known = sources.get(key);
  if (known) return known;
  const source: SourceTally = {
    name: load.name,
    kind: load.kind,
    evidence: load.evidence,
    tokens: 0,
    lastAt: 0,
    copies: { read: 0, written: 0, uncached: 0 },
    carriedTokens: 0,
    costUsd: null,
  };
  sources.set(key, source);
  return source;
}

export const isExcerpt = (load: Pick<Load, 'reason'>): boolean => REASON_TRAITS[load.reason].isExcerpt === true;

type CopyAge = Pick<SourceTally, 'lastAt' | 'isExcerpt'>;

/** A source's size is that of its latest whole copy, or of its latest excerpt when it has none. */
export const tellsSizeBetter = (copy: CopyAge, known: CopyAge): boolean =>
  copy.isExcerpt === known.isExcerpt ? copy.lastAt >= known.lastAt : known.isExcerpt !== false;

function openSource(load: Load, { day, tokenizer }: CountedRequest): SourceTally {
  const parts = load.parts?.map(([name, older, newer, origin]): SourcePart => {
    const tokens = tokenizer === 0 ? older : newer;
    return origin ? [name, tokens, origin] : [name, tokens];
  });
  const name = parts ? hashText(String(parts)) : load.name;
  const source = findOrAddSource(day.sources, { ...load, name });
  source.parts = parts;
  if (!load.mergedCopies && tellsSizeBetter({ lastAt: load.at, isExcerpt: isExcerpt(load) }, source)) {
    source.isExcerpt = isExcerpt(load);
    source.lastAt = load.at;
    source.tokens = load.size[tokenizer];
    source.evidence = load.evidence;
    source.cutLines = load.cutLines;
    source.origin = load.origin ?? source.origin;
  }
  return source;
}

/** For each request, where the stretch ends in which a copy costs the same and goes to the same day. */
function findStretchEnds(counted: CountedRequests): number[] {
  const ends = counted.map((_, index) => index + 1);
  for (let index = counted.length - 2; index >= 0; index--) {
    const entry = counted[index];
    const next = counted[index + 1];
    if (!entry || !next || entry.day !== next.day || entry.rates !== next.rates) continue;
    if (entry.tokenizer === next.tokenizer && hourShare(entry.request.usage) === hourShare(next.request.usage))
      ends[index] = ends[index + 1] as number;
  }
  return ends;
}

function addLoad(load: Load, counted: CountedRequests, stretchEnds: readonly number[]): void {
  let source: SourceTally | undefined;
  let previous: CountedRequest | undefined;
  for (const [first, length, billing] of load.runs) {
    for (let index = first, end = first; index < first + length; index = end) {
      end = Math.min(stretchEnds[index] ?? Number.POSITIVE_INFINITY, first + length);
      const entry = counted[index];
      if (!entry) continue;
      if (!source || entry.day !== previous?.day || entry.tokenizer !== previous.tokenizer)
        source = openSource(load, entry);
      previous = entry;
      const tokens = load.size[entry.tokenizer] * (end - index);
      source.copies[billing] += (load.mergedCopies ?? 1) * (end - index);
      source.carriedTokens += tokens;
      if (entry.rates)
        source.costUsd = addKnown(source.costUsd, (tokens * rateFor(billing, entry.rates, entry.request)) / MILLION);
    }
  }
}

/** The output tokens that it took to write a load. */
function addOutput(load: Load, counted: CountedRequests): void {
  const writer = load.output && counted[load.output[0]];
  if (!writer || !load.output) return;
  const source = openSource(load, writer);
  if (!writer.rates) return;
  const usd = (load.output[1] * writer.rates.output) / MILLION;
  source.costUsd = addKnown(source.costUsd, usd);
  writer.day.outputUsd -= usd;
}

/** Adds every copy of these loads to the day of the request that carried it. */
export function addLoads(loads: readonly Load[], counted: CountedRequests): void {
  const stretchEnds = findStretchEnds(counted);
  for (const load of loads) {
    addLoad(load, counted, stretchEnds);
    addOutput(load, counted);
  }
}

export const sumCosts = (parts: readonly { costUsd: number | null }[]): number | null =>
  parts.reduce<number | null>((total, part) => addKnown(total, part.costUsd), null);

/** Sizes are estimates and a gateway can report too little, so the parts could pass the whole. They are scaled to fit. */
export function limitCost(sources: SourceTally[], limitUsd: number): SourceTally[] {
  const totalUsd = sumCosts(sources) ?? 0;
  if (totalUsd <= limitUsd) return sources;
  const scale = Math.max(0, limitUsd) / totalUsd;
  return sources.map((source) => ({ ...source, costUsd: source.costUsd && source.costUsd * scale }));
}
