// The tables of memory's sources and of extensions.
import { type ExtensionFigures, groupExtensions } from '../figures/extensions.js';
import type { Figures, SourceFigures } from '../figures/figures.js';
import type { Kind } from '../memory/source-kinds.js';
import {
  formatChange,
  formatCount,
  formatEstimate,
  formatPercent,
  formatUsd,
  plural,
} from '../system/format-numbers.js';
import { addKnown, groupBy } from '../system/statistics.js';
import { note, type Panel, type Table, tabulate, warningsPanel } from './document.js';
import { divideByWhole, type FigureColumn } from './figures-view.js';
import type { Labels } from './labels.js';

/** The JSON's own word is shown for a kind that is not here. */
const KIND_LABELS: Partial<Record<Kind, string>> = {
  instructions: 'always loaded',
  index: 'always loaded',
  scoped: 'loads by path',
  topic: 'memory note',
  pointed: 'linked doc',
  hook: 'hook text',
  mcp: 'memory server',
  saving: 'memory writes',
  framing: 'built in',
};

type Costed = Pick<SourceFigures, 'costUsd' | 'carriedTokens'>;

/** Without a price, carried tokens are the only measure of weight. */
export const listCostColumns = (whole: Figures): FigureColumn<Costed>[] =>
  whole.costUsd === null
    ? [{ title: 'Carried', isNumeric: true, format: ({ carriedTokens }) => formatEstimate(carriedTokens) }]
    : [
        { title: 'Cost', isNumeric: true, format: ({ costUsd }) => formatUsd(costUsd) },
        { title: 'Share', isNumeric: true, format: ({ costUsd }) => formatPercent(divideByWhole(costUsd, whole), 1) },
      ];

export const labelSource = ({ name, kind }: Pick<SourceFigures, 'name' | 'kind'>, labels: Labels): string =>
  labels.source(name) + (kind === 'saving' && !name.startsWith('capture:') ? ' (writes)' : '');

/** Without a `limit` it has every source, and its kind. */
export const tabulateSources = (figures: Figures, labels: Labels, limit?: number): Table =>
  tabulate<SourceFigures>(figures.memory.sources.slice(0, limit), [
    { title: 'Source', shrink: 'start', format: (source) => labelSource(source, labels) },
    { title: 'Kind', dropOrder: 2, format: ({ kind }) => (limit ? '' : (KIND_LABELS[kind] ?? kind)) },
    { title: 'Size', isNumeric: true, format: ({ tokens }) => formatEstimate(tokens) },
    ...listCostColumns(figures),
    {
      title: 'Growth',
      isNumeric: true,
      dropOrder: 1,
      meaning: 'change in size over the last 7 days',
      format: ({ weekChangeTokens }) => (weekChangeTokens ? formatChange(weekChangeTokens) : ''),
    },
    { title: '', format: ({ evidence }) => (evidence === 'disk' ? 'from disk' : '') },
  ]);

/** Names the sources that the client cut short. */
export const describeCuts = ({ memory }: Figures, labels: Labels): string[] =>
  memory.sources.flatMap(({ name, kind, cutLines }) => {
    if (cutLines === undefined) return [];
    const isCounted = kind === 'index' && cutLines !== null;
    return `${labels.source(name)}: ${isCounted ? plural(cutLines, 'line never loads', 'lines never load') : 'Claude Code cut it short'}`;
  });

function labelExtension({ name, members, origin }: ExtensionFigures, labels: Labels): string {
  if (name === null) return 'built-in skills and agents';
  if (!name.endsWith(':*')) return labels.source(name);
  const types = [...groupBy(members, (member) => member.replace(/:.*/s, '').replace('mcp', 'server'))];
  const counts = types.map(([type, { length }]) => plural(length, type)).join(', ');
  return `${origin?.startsWith('plugin:') ? `plugin ${name.slice(0, -2)}` : name} (${counts})`;
}

/** With a `limit`, each plugin has one row. */
export function tabulateExtensions(figures: Figures, labels: Labels, limit?: number): Table {
  const formatSize = (tokens: number | null): string => (tokens === null ? '' : formatEstimate(tokens));
  return tabulate<ExtensionFigures>(groupExtensions(figures.extensions.sources, limit !== undefined).slice(0, limit), [
    { title: 'Extension', shrink: 'end', format: (extension) => labelExtension(extension, labels) },
    {
      title: 'From',
      shrink: 'end',
      format: ({ name, origin = '' }) => (name && !name.endsWith(':*') ? origin.replace(':', ' ') : ''),
    },
    {
      title: 'Listed',
      isNumeric: true,
      meaning: 'tokens in every request',
      format: ({ listingTokens }) => formatSize(listingTokens),
    },
    {
      title: 'On use',
      isNumeric: true,
      meaning: 'tokens that a use adds',
      format: ({ name, bodyTokens }) => (name && !name.endsWith(':*') ? formatSize(bodyTokens) : ''),
    },
    { title: 'Uses', isNumeric: true, format: ({ uses }) => formatCount(uses) },
    ...listCostColumns(figures),
  ]);
}

function noteRest(rest: readonly (Costed & { uses?: number })[], what: string, hint: string): Panel {
  const costUsd = rest.map((each) => each.costUsd).reduce(addKnown, null);
  const unused = rest.filter(({ uses }) => uses === 0).length;
  const facts = [costUsd !== null && formatUsd(costUsd), unused > 0 && `${formatCount(unused)} unused`].filter(Boolean);
  const detail = facts.length > 0 ? ` (${facts.join(', ')})` : '';
  return [rest.length > 0 && note(`and ${plural(rest.length, what)}${detail}: ${hint} lists all`)];
}

/** The costliest sources and extensions. `hint` is the flag that lists the rest. */
export const listCostliest = (
  figures: Figures,
  labels: Labels,
  { sources, extensions, hint }: { sources: number; extensions: number; hint: string },
): Panel[] => [
  [
    tabulateSources(figures, labels, sources),
    ...noteRest(figures.memory.sources.slice(sources), 'smaller source', hint),
    ...warningsPanel(describeCuts(figures, labels).slice(0, Math.ceil(sources / 4))),
  ],
  [
    tabulateExtensions(figures, labels, extensions),
    ...noteRest(groupExtensions(figures.extensions.sources, true).slice(extensions), 'smaller extension', hint),
  ],
];
