import type { SegmentName } from '../src/config/config.js';
import type { Environment } from '../src/system/locations.js';
import { cache } from './segments/cache.js';
import { carried } from './segments/carried.js';
import { extensions } from './segments/extensions.js';
import { mem } from './segments/mem.js';
import { share } from './segments/share.js';
import { warning } from './segments/warning.js';
import type { Segment, Status } from './status.js';

const SEGMENTS: Record<SegmentName, Segment> = { mem, cache, warning, share, carried, extensions };
const KEPT_LONGEST: readonly SegmentName[] = ['mem', 'cache', 'warning'];
const SEPARATOR = ' · ';
/** The client indents the line and cuts what reaches the edge. */
const MARGIN_COLUMNS = 4;

/** Counts every character past Latin, Greek and Cyrillic as wide. That can only overstate, and string-width is too slow to load. */
const measureWidth = (text: string): number => text.length + text.split('').filter((unit) => unit >= '\u1100').length;

/** Importing picocolors opens process.stdout, which costs a tenth of the whole run. */
const yellow = (text: string): string => `\x1b[33m${text}\x1b[39m`;

export function renderStatus(status: Status, env: Environment): string {
  const names = new Set<SegmentName>(
    status.config.segments.includes('mem') ? status.config.segments : ['mem', ...status.config.segments],
  );
  if (status.progress !== undefined) names.add('warning');
  const pieces = [...names].flatMap((name) => {
    const piece = SEGMENTS[name](status);
    return piece ? [{ name, ...piece }] : [];
  });
  const room = (Number(env.COLUMNS) || Number.POSITIVE_INFINITY) - MARGIN_COLUMNS;
  const rank = (name: SegmentName): number =>
    KEPT_LONGEST.includes(name) ? KEPT_LONGEST.indexOf(name) : KEPT_LONGEST.length;
  const isTooWide = (): boolean => measureWidth(pieces.map((piece) => piece.text).join(SEPARATOR)) > room;
  for (const piece of pieces.toSorted((a, b) => rank(a.name) - rank(b.name)).reverse()) {
    if (isTooWide() && piece.short) piece.text = piece.short;
    if (isTooWide() && piece.name !== 'mem') pieces.splice(pieces.indexOf(piece), 1);
  }
  // The client captures the output, so it is never a terminal, yet it shows colours.
  const hasColor = !env.NO_COLOR && env.TERM !== 'dumb';
  return pieces.map(({ text, isWarning }) => (isWarning && hasColor ? yellow(text) : text)).join(SEPARATOR);
}
