import { about, formatPercent, formatTokensShort, formatUsd, plural } from '../../src/system/format-numbers.js';
import { baseName } from '../../src/system/paths.js';
import { plainText } from '../../src/system/plain-text.js';
import { formatClock } from '../../src/system/time.js';
import { type Piece, type ResidentSource, type Segment, type Status, sumTokens } from '../status.js';

const catchingUp: Segment = ({ progress }) =>
  progress === undefined ? undefined : { text: `catching up (${formatPercent(progress)} read)`, short: 'catching up' };

function cold({ cache }: Status, isReported: boolean): Piece | undefined {
  if (!cache?.isCold || cache.isReported !== isReported) return undefined;
  const price = cache.rewriteUsd === null ? '' : ` (${about(formatUsd(cache.rewriteUsd))})`;
  return { text: `cold: next message rewrites ${formatTokensShort(cache.rewriteTokens)}${price}`, short: 'cold' };
}

const lostCache: Segment = ({ cache }) => {
  if (!cache?.loss) return undefined;
  const { tokens, costUsd, cause } = cache.loss;
  const short = `cache lost: ${formatTokensShort(tokens)}`;
  const price = costUsd === null ? '' : `, ${about(formatUsd(costUsd))}`;
  return { short, text: `${short}${price}${cause === 'unknown' ? '' : ` (${cause})`}` };
};

/** Below this, a rewrite is not worth planning a pause around. */
const DEAR_REWRITE_USD = 0.5;

const warmUntil: Segment = ({ cache }) =>
  cache?.warmUntil && !cache.isCold && Number(cache.rewriteUsd) >= DEAR_REWRITE_USD
    ? { text: `warm until ${formatClock(cache.warmUntil)}` }
    : undefined;

function describeLargest(sources: readonly ResidentSource[]): string {
  const { name, tokens } = sources.reduce((largest, each) => (each.tokens > largest.tokens ? each : largest));
  return `(${plainText(baseName(name))} ${formatTokensShort(tokens)})`;
}

const largeStep: Segment = ({ recentSteps, config: { stepWarningTokens } }) => {
  const step = stepWarningTokens > 0 && recentSteps?.findLast((each) => sumTokens(each) >= stepWarningTokens);
  if (!step) return undefined;
  const short = `+${formatTokensShort(sumTokens(step))}`;
  return { short, text: `${short} in one step ${describeLargest(step)}` };
};

const overBudget: Segment = ({ resident = [], config }) => {
  const excess = sumTokens(resident) - (config.budgetTokens ?? Number.POSITIVE_INFINITY);
  if (excess <= 0) return undefined;
  const short = `${formatTokensShort(excess)} over`;
  return { short, text: `${short} budget ${describeLargest(resident)}` };
};

const indexCut: Segment = ({ resident }) => {
  const cutLines = resident?.find((source) => source.kind === 'index' && source.cutLines !== undefined)?.cutLines;
  if (cutLines === undefined) return undefined;
  return {
    text: `MEMORY.md: ${cutLines === null ? 'its end is' : plural(cutLines, 'line')} not loaded`,
    short: 'index cut',
  };
};

const configError: Segment = ({ hasConfigError }) =>
  hasConfigError ? { text: 'bad config: run memtoll doctor', short: 'bad config' } : undefined;

const skipped: Segment = ({ skippedLines }) =>
  skippedLines ? { text: `${plural(skippedLines, 'damaged line')} skipped` } : undefined;

/** One at a time, the most pressing first. A cache that only seems cold, from the time passed, comes last. */
export const warning: Segment = (status) => {
  const piece =
    catchingUp(status) ??
    cold(status, true) ??
    lostCache(status) ??
    largeStep(status) ??
    overBudget(status) ??
    indexCut(status) ??
    configError(status) ??
    skipped(status) ??
    cold(status, false);
  return piece
    ? { text: `! ${piece.text}`, short: piece.short && `! ${piece.short}`, isWarning: true }
    : warmUntil(status);
};
