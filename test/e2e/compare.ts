// Lists where memtoll's figures for a recording differ from what went over the wire.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findLimit } from './limits.js';
import { listRecorded, USAGE_FIELDS } from './recording.js';
import { agreesWithSummary, readStatusLine } from './status-figures.js';
import { findUnknownText } from './wire-blocks.js';
import { listLosses, tallyTools } from './wire-cache.js';
import { nameInRepository, noCopies, tallyCopies } from './wire-copies.js';

const SIZE_TOLERANCE = 0.1;
/** The wire is measured by marked lines alone. A copy also has a wrapper and a few unmarked lines. */
const WRAPPER_TOKENS = 350;
/** A copy's first line can start with text that is not its own, such as the head of a tool call. */
const PREFIX_TOKENS = 25;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const formatCopies = ({ read, written, uncached }) => `${read}r/${written}w/${uncached}u`;
const differ = (check, subject, wire, memtoll) => (wire === memtoll ? [] : [{ check, subject, wire, memtoll }]);

export const describeDifference = ({ check, subject, wire, memtoll }) =>
  wire === undefined ? subject : `${check} of ${subject}: ${wire} on the wire, ${memtoll} in memtoll`;

/** memtoll's sources under the names that the marks have. Built-in extensions and wrappers have no marks. */
function tallyLedger({ memory, extensions }, isMarked) {
  const named = [
    ...memory.sources.map((source) => [nameInRepository(source.name).replace(/^(hook:\w+).*/, '$1'), source]),
    // The client lists a worktree's copy of a skill under the worktree's path, and it holds the same mark.
    ...(extensions?.sources ?? []).map((source) => [
      `${source.name.replace(/\.claude\/worktrees\/[^:]+:/, '')}#${source.kind}`,
      source,
    ]),
  ].filter(([name, { kind }]) => isMarked(name) || !['framing', 'listing', 'body'].includes(kind));
  const tallies = new Map();
  for (const [name, source] of named) {
    const tally = tallies.get(name) ?? { copies: noCopies(), carriedTokens: 0 };
    for (const billing of Object.keys(tally.copies)) tally.copies[billing] += source.copies[billing];
    tally.carriedTokens += source.carriedTokens;
    tallies.set(name, tally);
  }
  return tallies;
}

/** Sizes what each source sent with memtoll's own estimator, since the question is which text was counted. */
async function measureCarried(recording, tallies) {
  const folder = mkdtempSync(join(tmpdir(), 'memtoll-sizes-'));
  const sent = [...tallies].filter(([, { lines }]) => lines.length > 0);
  const paths = sent.map((_, at) => join(folder, `${at}.md`));
  for (const [at, [, { lines }]] of sent.entries()) writeFileSync(paths[at], `${lines.join('\n')}\n`);
  const { files } = await recording.json(['count', '--model', recording.requests.at(-1).model, ...paths]);
  rmSync(folder, { recursive: true });
  return new Map(sent.map(([name], at) => [name, files[at].tokens]));
}

async function compareSources(recording, tallies, totals) {
  const ledger = tallyLedger(totals, (name) => tallies.has(name));
  const carried = await measureCarried(recording, tallies);
  return [...new Set([...tallies.keys(), ...ledger.keys()])].flatMap((name) => {
    const [sent, billed] = [tallies, ledger].map((side) => side.get(name)?.copies ?? noCopies());
    const subject = name.replace(/.*\/projects\/.*-work-/, '').replace(`${recording.root}/`, '');
    const [wire, memtoll] = [sent, billed].map(formatCopies);
    if (wire !== memtoll) return [{ check: 'copies', subject, wire, memtoll, name, sent, billed }];
    if (!carried.has(name)) return [];
    const [tokens, { carriedTokens }] = [carried.get(name), ledger.get(name)];
    const copies = sum(Object.values(sent));
    const least = tokens * (1 - SIZE_TOLERANCE) - PREFIX_TOKENS * copies;
    const most = tokens * (1 + SIZE_TOLERANCE) + WRAPPER_TOKENS * copies;
    const isNear = carriedTokens >= least && carriedTokens <= most;
    return isNear ? [] : differ('size', subject, tokens, carriedTokens);
  });
}

function compareBill(recording, { usage, unrecorded, requests }) {
  const formatUsage = (count) => Object.entries(USAGE_FIELDS).map(count).join('/');
  const formatBilled = (billed) => formatUsage(([, field]) => sum(billed.map((request) => request.usage[field])));
  const recorded = listRecorded(recording);
  const [recordedUsage, wholeUsage] = [undefined, unrecorded].map((more) =>
    formatUsage(([field]) => usage[field] + (more?.usage[field] ?? 0)),
  );
  return [
    ...differ('requests', 'all sessions', recorded.length, requests),
    ...differ('usage', 'recorded requests', formatBilled(recorded), recordedUsage),
    ...differ('bill', 'all requests', formatBilled(recording.requests), wholeUsage),
  ];
}

function compareCache(recording, { base, cacheLosses }) {
  const billed = new Map(base.sources.filter(({ kind }) => kind === 'tool').map(({ name, copies }) => [name, copies]));
  const sent = tallyTools(listRecorded(recording));
  const losses = listLosses(recording);
  return [
    ...[...new Set([...sent.keys(), ...billed.keys()])].flatMap((name) =>
      differ('tools', name, ...[sent, billed].map((side) => formatCopies(side.get(name) ?? noCopies()))),
    ),
    ...differ('losses', 'all threads', `${losses.length}/${sum(losses)}`, `${cacheLosses.count}/${cacheLosses.tokens}`),
  ];
}

async function compareStatusLines(recording, { sessions }) {
  const lines = await Promise.all(sessions.map((session) => readStatusLine(recording, session)));
  return sessions.flatMap((session, at) => {
    const { carriedTokens, costShare } = session.memory;
    const subject = `status line "${lines[at]}" against ${carriedTokens} carried and ${costShare} of cost in the summary`;
    return agreesWithSummary(lines[at], session) ? [] : [{ check: 'status', subject }];
  });
}

/**
 * Each difference has a `check`, a `subject`, and the values of `wire` and `memtoll`.
 * Those that the client's records cannot settle are left out, and `limits` names the reasons.
 */
export async function compareWithWire(recording, scenario = {}) {
  const summary = await recording.json(['summary', '--all']);
  const wire = tallyCopies(listRecorded(recording), recording.sources);
  const ids = summary.sessions.map(({ id }) => id);
  const complaints = await Promise.all(scenario.check?.(recording, summary) ?? []);
  const found = [
    ...(await compareSources(recording, wire, summary.totals)),
    ...compareBill(recording, summary.totals),
    ...compareCache(recording, summary.totals),
    ...findUnknownText(recording, listRecorded(recording)),
    ...(await compareStatusLines(recording, summary)),
    ...differ('rows', 'the list of sessions', new Set(ids).size, ids.length),
    ...differ('damage', 'the transcripts', 'none', summary.warnings.find((text) => /damaged/.test(text)) ?? 'none'),
    ...complaints.filter(Boolean).map((subject) => ({ check: 'scenario', subject })),
  ];
  const limits = found.map((difference) => findLimit(difference, recording));
  return {
    summary,
    copies: sum([...wire.values()].flatMap(({ copies }) => Object.values(copies))),
    differences: found.filter((_, at) => !limits[at]),
    limits: [...new Set(limits.filter(Boolean))],
  };
}
