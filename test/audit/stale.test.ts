import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testHome } from '../support/sessions.js';
import { abridge, listFindings } from './support.js';

function repository() {
  const place = testHome();
  place.git('init', '-q');
  return {
    ...place,
    delete: (path) => rmSync(join(place.project, path), { recursive: true }),
    commit(date) {
      place.git('add', '-A');
      place.env.GIT_COMMITTER_DATE = `${date}T12:00:00Z`;
      place.git('commit', '-qm', 'change');
    },
  };
}

it('says exactly what git knows of each missing path, with one item for each cause', async () => {
  const place = repository();
  const names = [
    'auth.ts',
    'src/moved.ts',
    'src/fresh.ts',
    'src/api/a.ts',
    'src/api/b.json',
    'src/kept.ts',
    'src/sw.ts',
  ];
  for (const name of names) place.write(name, `${name}\n`.repeat(9));
  place.write('.gitignore', 'src/keys.ts\nsrc/cache/\n');
  const lines = [
    ...names.slice(0, -1),
    'src/typo.ts',
    'src/keys.ts',
    'src/cache/',
    'src/state.json',
    'origin/main',
    'src/api',
  ].map((name) => `- See \`${name}\`.\n`);
  place.write('CLAUDE.md', `${lines.join('')}- Mipangilio ipo ndani \`src/sw.ts\` (msimbo mkuu ñ).\n`);
  place.write('src/CLAUDE.md', 'Start at `auth.ts`.\n');
  place.commit('2025-01-01');
  place.write('auth.ts', 'edited');
  place.commit('2025-02-02');
  for (const path of ['auth.ts', 'src/api', 'src/sw.ts']) place.delete(path);
  place.git('mv', 'src/moved.ts', 'src/here.ts');
  place.commit('2025-03-03');
  place.delete('src/fresh.ts');

  const findings = await listFindings(place);
  expect(findings.map(({ title, evidence }) => `${title}. ${evidence.replace(/ \(\w+\)/, '')}`)).toEqual([
    'auth.ts does not exist. Git shows it deleted on 2025-03-03, after the line was written.',
    'src/moved.ts does not exist. Git shows it moved to src/here.ts on 2025-03-03, after the line was written.',
    'src/fresh.ts does not exist. It was there when the line was written, and has been deleted or moved since.',
    'src/api/ does not exist. Memory names src/api/a.ts, src/api/b.json and src/api. Git shows it deleted on 2025-03-03, after the line was written.',
    'src/sw.ts does not exist. Git shows it deleted on 2025-03-03, after the line was written.',
  ]);
  expect(findings[0].alsoAt).toEqual([{ path: join(place.project, 'src/CLAUDE.md'), line: 1 }]);
});

it('spares a line that was written after the path went, unless --rule asks for what git cannot prove', async () => {
  const place = repository();
  for (const name of ['main', 'old']) place.write(`src/${name}.py`, '');
  place.commit('2025-01-01');
  place.delete('src/old.py');
  place.commit('2025-02-01');
  place.write('CLAUDE.md', '- `src/old.py` は削除しました。\n- A command X lives in `src/X.py`.\n');
  expect(await listFindings(place)).toEqual([]);
  place.commit('2025-03-01');
  expect(await listFindings(place)).toEqual([]);
  expect(await listFindings(place, '--rule', 'missing-path')).toMatchObject([
    { title: 'src/old.py does not exist', evidence: expect.stringContaining('Git does not show') },
    { title: 'src/X.py does not exist' },
  ]);
});

it('dates a file outside git by its own time', async () => {
  const place = repository();
  place.write('.gitignore', 'CLAUDE.local.md\n');
  place.write('src/old.py', '');
  place.commit('2025-01-01');
  place.delete('src/old.py');
  place.commit('2025-03-01');
  const path = place.write('CLAUDE.local.md', 'Start in `src/old.py`.\n');
  const findAsOf = (day) => {
    utimesSync(path, new Date(day), new Date(day));
    return listFindings(place);
  };
  expect(await findAsOf('2025-02-01')).toMatchObject([{ title: 'src/old.py does not exist' }]);
  expect(await findAsOf('2025-04-01')).toEqual([]);
});

it('finds the names and scripts that the code has lost, and no name of a library', async () => {
  const place = repository();
  place.write('jobs.rb', 'class SendInvoiceJob; def retry_later; end; def still_here; end; end\n');
  place.write('package.json', '\uFEFF{"scripts":{"test":"x","deploy":"y"}}');
  place.write(
    'CLAUDE.md',
    '- `SendInvoiceJob` has `retry_later()` and `still_here`, not `ActiveJob`.\n- `npm run deploy`, `npm run test`, `npm run yours`\n',
  );
  place.commit('2025-01-01');
  place.write('jobs.rb', 'def still_here; end\n');
  place.write('README.md', 'SendInvoiceJob is named in a document too.\n');
  place.write('package.json', '{"scripts":{"test":"x"}}');
  place.commit('2025-02-01');
  expect((await listFindings(place)).map(({ title }) => title)).toEqual([
    'No code has SendInvoiceJob and retry_later',
    'There is no script "deploy"',
  ]);
});

it('finds a subject that changed long after, only on request', async () => {
  const place = repository();
  place.write('CLAUDE.md', 'See `src/calm.ts`.\n\nSee `src/db.ts`.\n');
  for (const name of ['src/db.ts', 'src/calm.ts']) place.write(name, 'line\n'.repeat(30));
  place.commit('2025-01-01');
  place.write('src/db.ts', 'other\n'.repeat(30));
  place.write('src/calm.ts', 'line\n'.repeat(31));
  place.commit('2025-09-01');
  expect(await listFindings(place)).toEqual([]);
  expect(abridge(await listFindings(place, '--rule', 'subject-changed'))).toEqual(['subject-changed CLAUDE.md:3']);
});
