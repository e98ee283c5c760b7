// Claude Code's own part of a prompt is what a thread's first request leaves after the known loads and the user's message.

import { isBase } from '../memory/source-kinds.js';
import { parseTariffModel } from '../pricing/look-up.js';
import { promptTokens, writtenTokens } from '../pricing/usage.js';
import { sum } from '../system/statistics.js';
import { chooseTokenizer, type Size, scaleSize, sizeOfProse, sumSizes } from '../tokens/size.js';
import type { Ledger, ListingPart, Load, Request, Run } from './model.js';

export const SYSTEM_PROMPT_NAME = 'system prompt';

export const nameTool = (tool: string): string => `tool:${tool}`;

export interface BaseSize {
  /** Fits the estimates of the recorded definitions into that size. It is never above 1. */
  scale: number;
  /** What no recorded definition accounts for. */
  rest: Size;
}

export function measureBase({ requests, opening }: Ledger, loads: readonly Load[]): BaseSize | undefined {
  const index = requests.findIndex(({ usage }) => promptTokens(usage) > 0);
  const first = requests[index];
  if (!first || !opening.message) return undefined;
  const tokenizer = chooseTokenizer(parseTariffModel(first.tariff));
  const carried = loads.filter(({ runs }) => runs[0]?.[0] === index);
  const count = (some: readonly Load[]): number => sum(some.map(({ size }) => size[tokenizer]));
  const others = count(carried.filter((load) => !isBase(load))) + opening.message[tokenizer];
  const whole = Math.max(0, promptTokens(first.firstCall ?? first.usage) - others);
  const named = count(carried.filter(isBase));
  const prose = sizeOfProse(1_000_000);
  return {
    scale: named > whole ? whole / named : 1,
    rest: scaleSize(prose, Math.max(0, whole - named) / prose[tokenizer]),
  };
}

export function scaleBase(load: Load, scale: number): Load {
  if (scale === 1 || !isBase(load)) return load;
  const shrink = (tokens: number): number => Math.floor(tokens * scale);
  const parts = load.parts?.map(([name, older, newer]): ListingPart => [name, shrink(older), shrink(newer)]);
  const sizes = parts?.map(([, older, newer]): Size => [older, newer]) ?? [
    [shrink(load.size[0]), shrink(load.size[1])],
  ];
  return { ...load, parts, size: sumSizes(sizes) };
}

/** The client records its tools when a reply has ended. If the first was interrupted, earlier requests had them too. */
export function backdateTools(loads: readonly Load[], requests: readonly Request[]): Load[] {
  const tools = loads.find(({ kind, runs }) => kind === 'tool' && runs.length > 0);
  const earlier = requests.slice(0, tools?.runs[0]?.[0] ?? 0).flatMap(({ usage }, index): Run[] => {
    const billing = usage.cacheRead > 0 ? 'read' : writtenTokens(usage) > 0 ? 'written' : 'uncached';
    return promptTokens(usage) > 0 ? [[index, 1, billing]] : [];
  });
  return loads.map((load) => (load === tools ? { ...load, runs: [...earlier, ...load.runs] } : load));
}
