// Made-up files for the benchmarks that read no transcript rows worth speaking of.
import { join } from 'node:path';
import { makeFact, makeInstructions, makeNote, SUBJECTS } from '../../scripts/sample/notes.js';
import { createRandom } from '../../scripts/sample/random.js';
import { TranscriptWriter } from '../../scripts/sample/transcript-writer.js';

/** About 4,500 tokens a note, and one question for each. Gives the questions. */
export function writeNotes(place, count) {
  const random = createRandom(1);
  const writer = new TranscriptWriter({ sessionId: 'questions', cwd: place.project, at: Date.now() });
  const questions = [];
  for (let at = 0; at < count; at++) {
    const parts = [0, 1, 2].map(() => makeNote(random, `${random.pick(SUBJECTS)}${at}`));
    const text = parts.map((part) => part.text).join('\n');
    const file_path = place.write(join(place.memory, `note${at}.md`), text);
    const fact = random.pick(random.pick(parts).facts);
    writer.prompt(fact.question).use('Read', { file_path }, text).reply({ text: fact.answer });
    writer.compact();
    questions.push(fact.question);
  }
  place.write(join(place.transcripts, 'questions.jsonl'), writer.take());
  return questions;
}

/** 100,000 files of its own, and 20,000 more in node_modules. */
export function writeRepository(place) {
  place.write('CLAUDE.md', makeInstructions(createRandom(1), 5));
  for (let at = 0; at < 120_000; at++) {
    const folder = `${at < 100_000 ? 'packages' : 'node_modules'}/p${Math.floor(at / 1000)}`;
    place.write(
      at % 1000 === 0 ? `${folder}/CLAUDE.md` : `${folder}/src/d${at % 100}/f${at}.ts`,
      at % 1000 === 0 ? 'Notes.' : '',
    );
  }
}

/** Half are rules that load at launch, and half are topic files. */
export function writeMemoryFiles(place, count) {
  const random = createRandom(1);
  place.git('init', '-q');
  place.write('CLAUDE.md', makeInstructions(random, 5));
  place.write(join(place.memory, 'MEMORY.md'), '- [First](note1.md)\n');
  for (let at = 0; at < count; at++) {
    const facts = Array.from({ length: 20 }, () => makeFact(random, random.pick(SUBJECTS)).line);
    place.write(join(at % 2 ? place.memory : '.claude/rules', `note${at}.md`), `# Note ${at}\n\n${facts.join('\n')}\n`);
  }
}

/** Twenty people's exports, in which every tenth session was sent twice and every tenth has an older revision too. */
export function writeExports(place, rows, sessions) {
  const random = createRandom(1);
  const files = Array.from({ length: 20 }, () => []);
  for (let at = 0; at < sessions; at++) {
    const [sessionId, repository] = [`session-${at}`, `team/project-${random.between(1, 40)}`];
    for (const revision of [
      [2, 2],
      [1, 2],
    ][at % 10] ?? [2])
      for (const row of rows)
        files[at % files.length].push(JSON.stringify({ ...row, sessionId, repository, revision }));
  }
  for (const [at, lines] of files.entries()) place.write(`person-${at}.jsonl`, `${lines.join('\n')}\n`);
  return files.reduce((count, lines) => count + lines.length, 0);
}
