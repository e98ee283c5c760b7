import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tokensOfText } from '../../src/tokens/estimate.js';
import { testHome } from '../support/sessions.js';

const fact = (name) => `The ${name}topic sits on ${name}alpha with ${name}beta and ${name}gamma.`;
const answer = (name) => `${name}alpha, ${name}beta, ${name}gamma.`;

/** Each note has one planted answer in its top and one in each of two dated sections. */
function planted(count, prefix = '') {
  const place = testHome();
  const pathOf = (at) => join(place.memory, `note${at}.md`);
  for (let at = 0; at < count; at++)
    place.write(
      pathOf(at),
      `# Note\n\n${fact(`top${at}`)}\n\n## 2026-02-01\n\n${fact(`new${at}`)}\n\n## 2026-01-01\n\n${fact(`old${at}`)}\n`,
    );
  const session = place.writer();
  const replay = (...args) => {
    place.save(session);
    return place.json(['replay', ...args]);
  };
  return {
    ...place,
    pathOf,
    session,
    replay,
    ask: (question, name) =>
      session
        .prompt(question)
        .use('Read', { file_path: pathOf(0) }, `1\t${prefix}${fact(name)}`)
        .reply({ text: answer(name) }),
  };
}

it('scores each policy on planted answers', async () => {
  const { ask, replay, pathOf } = planted(10);
  for (let at = 0; at < 10; at++) {
    ask(`Where is the top${at}topic?`, `top${at}`);
    ask(`Where is the old${at}topic?`, `old${at}`);
    ask('Where is that thing?', at < 2 ? 'old0' : `new${at}`);
  }
  const result = await replay();
  expect(result).toMatchObject({
    pairs: 30,
    top: { hits: 10, pairs: 10 },
    history: { hits: 10, pairs: 20 },
    routing: { oneNote: { hits: 20 } },
    candidates: [{ path: pathOf(0), line: 11, times: 3 }],
  });
  expect(result.policies.map(({ hits }) => hits)).toEqual([20, 20, 20, 20, 20, 20, 20, 20, 30]);
  expect(result.policies[0].interval.map((end) => end.toFixed(3))).toEqual(['0.488', '0.808']);
  expect(result.policies.at(-1).tokensPerQuestion).toBe(result.noteTokens);
});

it('makes no pair of an echo, a turn that writes memory, or a line that Claude did not read in that turn', async () => {
  const { ask, session, replay, pathOf } = planted(3);
  ask(`Is it ${answer('top0')}?`, 'top0');
  ask('Really?', 'top0');
  session
    .prompt('Save it.')
    .use('Edit', { file_path: pathOf(1), new_string: 'x' }, 'ok')
    .reply({ text: answer('top1') });
  session
    .prompt('Look.')
    .use('Read', { file_path: pathOf(2) }, fact('top2'))
    .reply();
  session.prompt('Where?').reply({ text: answer('top2') });
  session.prompt('And?').reply({ text: answer('old1') });
  expect(await replay()).toMatchObject({ pairs: 0, droppedPairs: 0, hasEnoughPairs: false, policies: [] });
});

it('counts a rewritten line as dropped, and what the agent really spent', async () => {
  const place = planted(1);
  const { session, pathOf } = place;
  const shown = `1\t${fact('gone')}\n2\t${fact('top0')}`;
  session
    .prompt('Where?')
    .use('Bash', { command: 'ls' }, 'x')
    .use('Read', { file_path: pathOf(0) }, shown)
    .reply({ text: answer('top0') });
  place.ask('And the other?', 'gone');
  const tokens = tokensOfText(shown, 'claude-opus-4-8');
  expect(await place.replay(place.memory)).toMatchObject({
    pairs: 1,
    droppedPairs: 1,
    actual: { calls: 2, noteReads: 1, readTokens: tokens, carriedTokens: tokens * 3 },
  });
  expect((await place.memtoll(['replay'])).stdout).toContain('Too few pairs');
});

it('runs on the labelled sample', async () => {
  expect((await testHome().memtoll(['replay', '--demo'])).stdout).toMatch(
    /right note given .*█.*what Claude did.*bundled sample/s,
  );
});

it('never prints a secret from a line that it quotes', async () => {
  const token = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  const { write, pathOf, ask, replay } = planted(1, `${token} `);
  write(pathOf(0), `# Note\n\nNow.\n\n## 2026-01-01\n\n${token} ${fact('old0')}\n`);
  for (const question of ['Where?', 'Where again?']) ask(question, 'old0');
  expect((await replay()).candidates).toMatchObject([{ text: `[secret] ${fact('old0')}` }]);
});
