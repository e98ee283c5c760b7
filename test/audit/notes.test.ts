// Auto memory's health, as scan, audit and trim see it.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { repeat } from '../cut/support.js';
import { testHome } from '../support/sessions.js';
import { abridge, listFindings, work } from './support.js';

function withNotes(
  notes,
  index = Object.keys(notes)
    .map((name) => `- [${name}](${name})\n`)
    .join(''),
) {
  const place = testHome();
  place.write('CLAUDE.md', '# App\n');
  for (const [name, text] of Object.entries({ ...notes, 'MEMORY.md': index }))
    place.write(join(place.memory, name), text);
  return place;
}

const LOG = repeat(900, (at) => `- worked on ticket ${3000 + at}, changed handler ${at} and ran the suite`);
const FACTS = repeat(4, (at) => `The till number ${at} closes its books at three.`);

it('reports notes that are empty, too large or repeats, and spares one whose fact is its description', async () => {
  const place = withNotes({
    'empty.md': '---\nname: empty\n---\n\n',
    'brief.md': '---\ndescription: Tills close at three\n---\n',
    'log.md': LOG,
    'tills.md': `${FACTS}And more.\n`,
    'again.md': FACTS.replaceAll('The', '- the'),
  });
  expect(abridge(await listFindings(place))).toEqual([
    'empty-note empty.md',
    'large-note log.md',
    'repeated-note again.md',
  ]);
});

it.each([
  [179, 'x', []],
  [180, 'x', ['The index is at 180 of 200 lines']],
  [100, 'x'.repeat(229), ['The index is at 22,999 of 25,000 characters']],
])('judges an index of %i lines', async (count, line, titles) => {
  const place = withNotes(
    {},
    repeat(count, () => line),
  );
  expect((await listFindings(place, '--rule', 'index-full')).map(({ title }) => title)).toEqual(titles);
});

it('lists the dearest note first, and never advises loading a large one', async () => {
  const place = withNotes({ 'large.md': LOG + LOG, 'read.md': LOG });
  expect((await place.json(['scan'])).notes).toMatchObject([{ ageDays: 0, sessions: null, costUsd: null }, {}]);
  work(place, 5, (session) => session.prompt('Why?').use('Read', { file_path: join(place.memory, 'read.md') }, LOG));
  const [first, second] = (await place.json(['scan'])).notes;
  expect([first.sessions, first.costUsd > 0, second.sessions, second.costUsd]).toEqual([5, true, 0, 0]);
  expect((await place.memtoll(['scan'])).stdout).toMatch(/read\.md .* 0 days +5 sessions +\$.*\nlarge\.md/);
  expect(await listFindings(place, '--rule', 'always-fetched')).toEqual([]);
});

it('shortens a long index line into its note, and leaves one that holds a rule', async () => {
  const rest = 'and then the queue was moved to the second region for the spring sale. '.repeat(3);
  const long = `- [Tills](my%20tills.md) — how the tills close their books; ${rest}`.trim();
  const ruled = `- [Keys](keys.md) — where the keys of the shop are kept; ${rest}Never print one.`;
  const place = withNotes({ 'my tills.md': 'Old.\n', 'keys.md': 'Old.\n' }, `# Index\n\n${long}\n${ruled}\n`);
  await place.memtoll(['trim', '--apply', '--yes']);
  expect(place.read(join(place.memory, 'MEMORY.md'))).toBe(
    `# Index\n\n- [Tills](my%20tills.md) — how the tills close their books\n${ruled}\n`,
  );
  expect(place.read(join(place.memory, 'my tills.md'))).toBe(`Old.\n\n${long}\n`);
});
