import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sumFigures } from '../../src/figures/figures.js';
import { measureFourCosts } from '../../src/figures/four-costs.js';
import { selectSessions } from '../../src/figures/selection.js';
import { noUsage } from '../../src/pricing/usage.js';
import { RULES, testHome } from '../support/sessions.js';

it('gives each cost in its own unit, with the quota as observed', async () => {
  const place = testHome();
  const file_path = place.write(join(place.memory, 'a.md'), RULES);
  const session = place.started('one', 0).hook('SessionStart', 'recall', 'Hello.').prompt('Go.');
  const [tool_use_id] = session.reply({ calls: [{ name: 'Read', input: { file_path } }] });
  session.result(tool_use_id, RULES).use('Write', { file_path, content: RULES }, 'Saved.').reply();
  place.save(session);
  await place.kit(
    'post-tool-use',
    place.statusInput('one', { tool_name: 'Read', tool_input: { file_path }, tool_use_id, duration_ms: 17 }),
  );
  for (const used_percentage of [10, 10, 14])
    await place.line('one', { rate_limits: { five_hour: { used_percentage } } });
  const { costs } = await place.summary('--costs');
  expect(costs).toMatchObject({
    retrieval: { roundTrips: 1, roundTripMs: 3200, toolMs: 17, hookMs: 120 },
    saving: { writes: 1, wallMs: 3200 },
    maintenance: { edits: 1, filesEdited: 1 },
    quota: { first: { fiveHourPercent: 10 }, last: { fiveHourPercent: 14 } },
  });
  expect(costs.saving.outputTokens).toBeGreaterThan(1500);
  expect((await place.json(['session', 'one'])).costs.retrieval).toEqual(costs.retrieval);
});

it.each([
  [4000, 0, 160_000],
  [500, 6, 32_000],
])('exposure of 40 starts of %i tokens and %i recalls of 2,000 is %i', (standing, recalls, total) => {
  const load = (kind, tokens) => ({
    name: kind,
    kind,
    evidence: 'transcript',
    size: [tokens, tokens],
    at: 0,
    reason: 'launch',
    runs: [[kind === 'topic' ? 1 : 0, 1, 'written']],
  });
  const request = (id) => ({
    id,
    at: 1,
    sentAt: 1,
    endedAt: 1,
    tariff: 'opus',
    purpose: 'other',
    usage: { ...noUsage(), output: 1 },
  });
  const records = Array.from({ length: 40 }, (_, at) => ({
    id: `s${at}`,
    quota: [],
    threads: [
      {
        launchKnownFrom: 0,
        requests: [request(`a${at}`), request(`b${at}`)],
        loads: [load('instructions', standing), ...(at < recalls ? [load('topic', 2000)] : [])],
      },
    ],
  }));
  expect(measureFourCosts(selectSessions(records), sumFigures([]), () => undefined).exposure.totalTokens).toBe(total);
});

it("counts a capture folder's sessions wholly as memory, and says that a capture plugin's calls are missing", async () => {
  const place = testHome();
  place.save(place.started('one', 3));
  place.configure({ captureFolders: [place.project] });
  place.write(place.settingsPath, '{"enabledPlugins":{"claude-mem@market":true}}');
  const { totals, pluginCalls } = await place.summary();
  expect([totals.memory.costShare, pluginCalls]).toEqual([
    1,
    [{ name: 'claude-mem', calls: null, costUsd: null, isPartial: true }],
  ]);
});
