// Runs the rules, prices what they find, and ranks it.

import { MIN_SESSIONS } from '../cut/judge/usage.js';
import { WORTH_SPLITTING_TOKENS } from '../figures/summary.js';
import { textIn } from '../markdown/blocks.js';
import { launchFiles } from '../memory/tree.js';
import { priceSaving } from '../project/price-saving.js';
import { sum } from '../system/statistics.js';
import { tokensOfText } from '../tokens/estimate.js';
import { tokensIn } from '../tokens/size.js';
import type { Finding } from './finding.js';
import { createIgnoreTest } from './ignore.js';
import type { AuditContext, AuditRule } from './rule.js';

const LARGEST_SECTIONS = 3;
/** Sizing is slow, so the largest are looked for among this many of the longest. */
const SIZED_SECTIONS = 100;

export interface Audit {
  project: string;
  model: string;
  sessions: number;
  launchTokens: number;
  /** Those that save most come first, then what is broken, then the hard rules to keep. */
  findings: Finding[];
  /** How many items the config hides. */
  ignored: number;
  /** What could not be checked, and why. */
  unknown: string[];
  /** Offered only when there are too few sessions to judge use. */
  largestSections: { path: string; title: string; tokens: number }[];
}

function findLargestSections({ loaded: files, model }: AuditContext): Audit['largestSections'] {
  return files
    .filter(({ loads, kind, scope }) => loads === 'launch' && kind === 'instructions' && scope !== 'managed')
    .filter(({ size }) => tokensIn(size, model) >= WORTH_SPLITTING_TOKENS)
    .flatMap(({ path, lines, sections }) =>
      sections.map(({ title, start, ownEnd }) => ({ path, title, text: textIn(lines, { start, end: ownEnd }) })),
    )
    .sort((a, b) => Buffer.byteLength(b.text) - Buffer.byteLength(a.text))
    .slice(0, SIZED_SECTIONS)
    .map(({ path, title, text }) => ({ path, title, tokens: tokensOfText(text, model) }))
    .filter(({ tokens }) => tokens >= WORTH_SPLITTING_TOKENS)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, LARGEST_SECTIONS);
}

function listUnknowns({ sessions: { length } }: AuditContext): string[] {
  if (length >= MIN_SESSIONS) return [];
  return [
    `Which sections are used is unknown, and so is the use of skills and servers: that takes ${MIN_SESSIONS} sessions here in 30 days.`,
    ...(length === 0 ? ['Savings in dollars and faults of hooks need at least one.'] : []),
  ];
}

export function runAudit(context: AuditContext, rules: readonly AuditRule[]): Audit {
  const { tree, model, sessions, config, label } = context;
  const found = rules.flatMap(({ name, group, find }) =>
    find(context).map(
      (problem): Finding => ({
        group,
        rule: name,
        savedUsdPerMonth: priceSaving(context, [problem]).usdPerMonth,
        ...problem,
      }),
    ),
  );
  const isIgnored = createIgnoreTest(config.audit.ignore, label);
  const findings = found.filter((finding) => !isIgnored(finding)).sort((a, b) => b.savedTokens - a.savedTokens);
  return {
    project: tree.project,
    model,
    sessions: sessions.length,
    launchTokens: sum(launchFiles(tree).map((file) => tokensIn(file.size, model))),
    findings,
    ignored: found.length - findings.length,
    unknown: listUnknowns(context),
    largestSections:
      sessions.length < MIN_SESSIONS && rules.some(({ group }) => group === 'move') ? findLargestSections(context) : [],
  };
}
