import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DAY_MS, startOfDay } from '../../../src/system/time.js';
import { tokensOfText } from '../../../src/tokens/estimate.js';
import { NOON, RULES, sourceNamed, testHome } from '../../support/sessions.js';

function twoPeriods(countAfter = 3) {
  const place = testHome();
  for (let day = 0; day < 3 + countAfter; day++) {
    const isAfter = day >= 3;
    const session = place.writer(`s${day}`, { at: NOON + day * DAY_MS, client: isAfter ? '2.1.358' : '2.1.280' });
    session.launch([{ ...place.claudeMd, text: isAfter ? 'See docs/a.md.' : RULES }]).prompt('Go.');
    if (day === 4) session.use('Read', { file_path: join(place.project, 'docs/a.md') }, RULES);
    session
      .wait(day * 1000)
      .use('Edit', { file_path: join(place.project, 'a.ts') }, 'ok')
      .reply();
    place.save(session);
  }
  return place;
}

it('finds the last large change, and gives medians, ranges and what else differed', async () => {
  const place = twoPeriods();
  const result = await place.json(['compare']);
  const [large, small] = [RULES, 'See docs/a.md.'].map((text) => tokensOfText(text, 'claude-opus-4-8'));
  expect(result).toMatchObject({
    around: { reason: 'change' },
    hasEnoughSessions: true,
    launchChangeTokens: small - large,
    before: { sessions: 3, firstEditMs: { median: 4000, min: 3000, max: 5000 } },
    after: { sessions: 3, fetchedTokens: { median: 0, max: large } },
    differences: [{ what: 'client', onlyBefore: ['2.1.280'], onlyAfter: ['2.1.358'] }],
    warnings: [expect.stringContaining('first edit now comes later')],
  });
  for (const args of [
    ['--at', '13 June 2026'],
    ['--before', 's0,s1', 's2', '--after', 's3', 's4', 's5'],
  ])
    expect((await place.json(['compare', ...args])).after).toEqual(result.after);
});

it('says so when there are too few sessions', async () => {
  expect((await twoPeriods(1).memtoll(['compare'])).stdout).toContain('Too few sessions to tell: 3 before and 1 after');
  expect((await testHome().memtoll(['compare'])).stdout).toContain('Too few sessions');
});

it("gives the summary each source's change over seven days", async () => {
  const place = testHome();
  for (const [daysAgo, text] of [
    [20, 'Oldest.'],
    [8, 'Older text.'],
    [3, 'Between.'],
    [0, RULES],
  ]) {
    const session = place
      .writer(`s${daysAgo}`, { at: startOfDay(Date.now(), -daysAgo) })
      .launch([{ ...place.claudeMd, text }])
      .prompt('Go.');
    session.reply();
    place.save(session);
  }
  const change = tokensOfText(RULES, 'opus') - tokensOfText('Older text.', 'opus');
  for (const args of [['--all'], []]) {
    const { totals } = await place.json(['summary', ...args]);
    expect(sourceNamed(totals, 'CLAUDE.md').weekChangeTokens).toBe(change);
  }
});
