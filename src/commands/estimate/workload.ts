// Measures the inputs of an estimate from a file and from past sessions.

import { isFetch } from '../../figures/four-costs.js';
import { arrivalsIn, type Session } from '../../figures/selection.js';
import { type Block, type LineRange, textIn } from '../../markdown/blocks.js';
import { lineNumbersIn, parseOutline } from '../../markdown/outline.js';
import { parseTariffModel } from '../../pricing/look-up.js';
import { hourShare, sumUsage, writtenTokens } from '../../pricing/usage.js';
import { groupBy, median } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import type { Workload } from './designs.js';

const MIN_HEADED_ENTRIES = 3;
/** A section longer than this is taken for a list of entries. */
const MAX_ENTRY_CHARACTERS = 1500;
const INDEX_LINE_CHARACTERS = 40;

/** An entry is a section where sections are short, else a list item, table row or paragraph. The index has a line for each. */
export function measureReference(
  text: string,
  model: string,
): Pick<Workload, 'fileTokens' | 'indexTokens' | 'entryTokens'> {
  const { lines, blocks, sections } = parseOutline(text);
  const leaves = sections.filter(({ end, ownEnd }) => end === ownEnd);
  const isHeaded = leaves.length >= MIN_HEADED_ENTRIES && text.length / leaves.length <= MAX_ENTRY_CHARACTERS;
  const byLine = ({ start, end }: LineRange): LineRange[] =>
    lineNumbersIn([{ start, end }]).map((at) => ({ start: at, end: at + 1 }));
  const splitIntoEntries = (block: Block): LineRange[] =>
    block.type === 'table'
      ? byLine(block).slice(2)
      : textIn(lines, block).length > MAX_ENTRY_CHARACTERS
        ? byLine(block)
        : [block];
  const entries = isHeaded
    ? leaves
    : blocks.filter(({ type }) => type !== 'heading' && type !== 'hr').flatMap(splitIntoEntries);
  const index = entries.map(
    ({ start }) =>
      `- ${(lines[start] ?? '')
        .replace(/^[\s#|*+-]+/, '')
        .split(/[:|\r\n]/)[0]
        ?.slice(0, INDEX_LINE_CHARACTERS)
        .trim()}\n`,
  );
  return {
    fileTokens: tokensOfText(text, model),
    indexTokens: tokensOfText(index.join(''), model),
    entryTokens: Math.round(median(entries.map((entry) => tokensOfText(textIn(lines, entry), model))) ?? 0),
  };
}

export function findCommonestModel(sessions: readonly Session[]): string | undefined {
  const requests = sessions.flatMap(({ main, counts }) => main.requests.filter(counts));
  return [...groupBy(requests, (request) => parseTariffModel(request.tariff))].sort(
    (a, b) => b[1].length - a[1].length,
  )[0]?.[0];
}

/** The share consulted shows only for a file that is fetched on demand today. */
export function measureWorkload(sessions: readonly Session[], path: string | undefined): Partial<Workload> {
  if (sessions.length === 0) return {};
  const requests = sessions.flatMap(({ main, counts }) => main.requests.filter(counts));
  const usage = sumUsage(requests);
  const fetching = sessions.filter((session) =>
    arrivalsIn(session).some(({ load }) => load.name === path && isFetch(load)),
  ).length;
  return {
    sessions: sessions.length,
    requests: Math.max(1, Math.round(requests.length / sessions.length)),
    ttl: writtenTokens(usage) === 0 ? undefined : hourShare(usage) > 0.5 ? '1h' : '5m',
    consulted: fetching > 0 ? fetching / sessions.length : undefined,
  };
}
