// Requests that have no row, such as a compaction's own, are what the client's total holds beyond the recorded ones.

import type { DatedTotal } from '../claude/transcript/sibling-totals.js';
import { parseTariffModel } from '../pricing/look-up.js';
import { canonicalModel } from '../pricing/model-id.js';
import { allTokens, hourShare, noUsage, promptTokens, sumUsage, type Usage, writtenTokens } from '../pricing/usage.js';
import { sum } from '../system/statistics.js';
import type { BilledRequest } from './model.js';
import type { UnrecordedUsage } from './session.js';

/** One run of the client, from its start or the total before, to a total. */
export interface ClientRun {
  total: DatedTotal;
  /** The total that it continued, if any. */
  before?: DatedTotal;
  /** The recorded requests of that time, on all threads. */
  requests: readonly BilledRequest[];
}

export interface MainThread {
  requests: readonly BilledRequest[];
  compactionTimes: readonly number[];
  isLaunchKnown: boolean;
}

type ModelUsage = { model: string; usage: Usage };

const findModel = (tariff: string): string => canonicalModel(parseTariffModel(tariff));

/** Gives `undefined` when the total does not cover the part. */
function subtractUsage(total: Usage, part: Usage, hasWriteSplit: boolean, usualHourShare: number): Usage | undefined {
  const written = writtenTokens(total) - writtenTokens(part);
  const forAnHour = hasWriteSplit ? total.cacheWrite1h - part.cacheWrite1h : Math.round(written * usualHourShare);
  const cacheWrite1h = Math.max(0, Math.min(written, forAnHour));
  const rest = {
    uncached: total.uncached - part.uncached,
    cacheRead: total.cacheRead - part.cacheRead,
    cacheWrite5m: written - cacheWrite1h,
    cacheWrite1h,
    output: total.output - part.output,
  };
  const searches = Math.max(0, (total.searches ?? 0) - (part.searches ?? 0)) || undefined;
  return Object.values(rest).every((tokens) => tokens >= 0) ? { ...rest, searches } : undefined;
}

/** By model, or as one sum where a gateway answers under another name than the client asked for. */
function subtractRecorded({ total, before, requests }: ClientRun): ModelUsage[] | undefined {
  const calls = requests.flatMap((request) => [request, ...(request.advice ?? [])]);
  const recorded = calls.map(({ tariff, usage }) => ({ model: parseTariffModel(tariff), usage }));
  const hasWriteSplit = total.models.every((each) => each.hasWriteSplit);
  const subtract = (isWanted: (each: ModelUsage) => boolean): Usage | undefined =>
    subtractUsage(
      sumUsage(total.models.filter(isWanted)),
      sumUsage([...(before?.models ?? []), ...recorded].filter(isWanted)),
      hasWriteSplit,
      hourShare(sumUsage(recorded.filter(isWanted))),
    );
  const names = new Map([...total.models, ...recorded].map(({ model }) => [canonicalModel(model), model]));
  const byModel = [...names].map(([canonical, model]) => ({
    model,
    usage: subtract((each) => canonicalModel(each.model) === canonical),
  }));
  if (byModel.every((each): each is ModelUsage => each.usage !== undefined)) return byModel;
  const [usage, model] = [subtract(() => true), recorded[0]?.model];
  return usage && model ? [{ model, usage }] : undefined;
}

/**
 * These requests carry the main conversation, so memory is taken to be the share of them that it was of its prompts:
 * of the last one before each compaction, and of the average one for the rest. It lies early, so it is read first.
 */
function inferMemory(usage: Usage, own: readonly BilledRequest[], compactionTimes: readonly number[]): Usage {
  const measure = (requests: readonly BilledRequest[]): { prompt: number; share: number } => {
    const prompt = promptTokens(sumUsage(requests));
    const memory = sum(requests.map((request) => promptTokens(request.memory ?? noUsage())));
    return { prompt, share: prompt > 0 ? Math.min(1, memory / prompt) : 0 };
  };
  const compacted = measure(compactionTimes.flatMap((at) => own.findLast((request) => request.at <= at) ?? []));
  const compactedTokens = Math.min(promptTokens(usage), compacted.prompt);
  let left = Math.round(
    compactedTokens * compacted.share + (promptTokens(usage) - compactedTokens) * measure(own).share,
  );
  const memory = noUsage();
  for (const billing of ['cacheRead', 'cacheWrite5m', 'cacheWrite1h', 'uncached'] as const) {
    memory[billing] = Math.min(left, usage[billing]);
    left -= memory[billing];
  }
  return memory;
}

/** Gives `undefined` when the total does not cover the run's recorded requests. */
export function findUnrecorded(run: ClientRun, main: MainThread): UnrecordedUsage[] | undefined {
  const { at, startedAt } = run.total;
  const compactionTimes = main.compactionTimes.filter((time) => time > (run.before?.at ?? startedAt) && time <= at);
  const earlier = main.requests.filter((request) => request.at <= at && request.memory);
  const inRun = new Set(run.requests.map(({ id }) => id));
  return subtractRecorded(run)
    ?.filter(({ usage }) => allTokens(usage) > 0 || usage.searches)
    .map(({ model, usage }) => {
      // Another model's requests, such as those for a title, carry no conversation.
      const onModel = earlier.filter(({ tariff }) => findModel(tariff) === canonicalModel(model));
      const firstOwn = onModel.findIndex(({ id }) => inRun.has(id));
      const own = onModel.slice(firstOwn < 0 ? -1 : Math.max(0, firstOwn - 1));
      const memory = main.isLaunchKnown ? inferMemory(usage, own, compactionTimes) : null;
      return { at, tariff: own.at(-1)?.tariff ?? model.replace(/\[1m\]$/, ''), usage, memory };
    });
}
