import { expect, it } from 'vitest';
import { renderSummaryCsv } from '../../../src/commands/summary/csv-view.js';
import { createRedactor } from '../../../src/commands/summary/redact.js';
import { summaryDocument } from '../../../src/commands/summary/view.js';
import { measureCoverage } from '../../../src/figures/coverage.js';
import { renderTerminal } from '../../../src/output/terminal.js';
import { DAY_MS } from '../../../src/system/time.js';
import { makeLoad, makeRecord, makeUsage, summarizeRecords, totalRecords } from '../../figures/records.js';
import { NOON } from '../../support/sessions.js';

const show = (records, by?) =>
  renderTerminal(
    summaryDocument(
      summarizeRecords(records),
      {
        period: 'All time',
        isToday: false,
        coverage: measureCoverage(totalRecords(records)),
        home: '/home',
        by,
        caveats: [],
        explains: true,
      },
      8,
    ),
    {
      columns: 80,
      hasColor: false,
    },
  );

const withExtensions = makeRecord('a', {
  main: {
    loads: [
      makeLoad('skill:acme:ship', 'listing', 20_000, { origin: 'plugin:acme' }),
      makeLoad('skill:acme:ship', 'body', 40_000),
      makeLoad('agent:Explore', 'listing', 3000, { origin: 'built-in' }),
      makeLoad('skill:init', 'listing', 1000, { origin: 'built-in' }),
    ],
    uses: [{ name: 'skill:acme:ship', request: 0 }],
  },
});

it('gives each extension one row, and the built-in ones one together', () => {
  const text = show([withExtensions], 'source');
  expect(text).toMatch(/skill acme:ship +plugin acme +~20.0k +~40.0k +1 +\$0.08 +6.0%/);
  expect(text).toMatch(/built-in skills and agents +~4.0k +0 /);
  expect(renderSummaryCsv(summarizeRecords([withExtensions]), 'source')).toContain(',extension,plugin:acme,1');
  expect(JSON.stringify(createRedactor().summary(summarizeRecords([withExtensions])))).not.toMatch(/acme|ship/);
});

it('calls the share a floor where launch memory is unknown, and gives it for the other sessions', () => {
  const text = show([makeRecord('a'), makeRecord('b', { main: { launchKnownFrom: undefined, loads: [] } })]);
  expect(text).toContain('Memory was at least 5% of the cost');
  expect(text).toContain('~10% in the 1 session where all of it is known');
});

it('says what an older client left unsized', () => {
  const unsized = [{ name: 'mcp:db', kind: 'listing', cause: 'schemas' }];
  const text = show([makeRecord('a', { main: { ...withExtensions.threads[0], unsized } })]);
  expect(text).toMatch(
    /Extensions +≥\$0.09 +≥6%.*In 1 session, an older client did not record MCP servers' tool schemas/s,
  );
});

it("says that an older client's subagents and unrecorded requests are not fully known", () => {
  const [subagent] = makeRecord('b', { main: { id: 'agent', loads: [] } }).threads;
  const addSubagent = (record) => [{ ...record, threads: [...record.threads, subagent] }];
  expect(show(addSubagent(makeRecord('a', { main: { loads: [] } })))).toMatch(
    /inside\s+subagents.*are unknown: Claude Code gave no\s+total/s,
  );
  expect(show(addSubagent(makeRecord('a')))).not.toContain('subagents');
});

it('puts unrecorded requests under the headline', () => {
  const unrecorded = [
    { at: NOON, tariff: 'm', usage: makeUsage({ uncached: 5e5 }), memory: makeUsage({ uncached: 1e5 }) },
  ];
  expect(show([makeRecord('a', { unrecorded })]).split('\n')[2]).toMatch(/added \$0.50 \(memory ~\$0.10, inferred/);
});

it('dates sessions over several days, and drops columns before it cuts a title short', () => {
  const text = show([makeRecord('a', { title: 'mend the export' }), makeRecord('b', { at: NOON + DAY_MS })], 'session');
  expect(text).toMatch(/10 Jun.* +app +mend the export.*\n.*11 Jun/);
  expect(text).not.toMatch(/carried/i);
});
