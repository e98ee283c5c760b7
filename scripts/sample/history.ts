// Two weeks of made-up sessions that end today.

import type { FileText } from '../../src/claude/transcript/row.js';
import { type PackedSample, SAMPLE_HOME, SAMPLE_PROJECT } from '../../src/project/sample.js';
import { hashText } from '../../src/system/hash.js';
import { HOUR_MS, MINUTE_MS, startOfDay } from '../../src/system/time.js';
import { makeInstructions, makeNote, type SampleNote, SUBJECTS } from './notes.js';
import {
  FILES_ON_DISK,
  INDEX_AS_LOADED,
  MEMORY_FOLDER,
  makeProjectFile,
  type SampleSkill,
  SITE_FILE,
  SITE_PROJECT,
  SKILLS,
  USED_SKILL,
  USER_FILE,
} from './project.js';
import { createRandom, type Random } from './random.js';
import { TranscriptWriter } from './transcript-writer.js';

const DAYS = 14;
const TRACKER_TOOLS = ['list', 'get', 'create', 'update', 'close', 'search'].flatMap((verb) =>
  ['issue', 'comment', 'sprint', 'label', 'board'].map((noun) => `mcp__tracker__${verb}_${noun}`),
);
const TITLES = ['fix handler', 'refund tests', 'tidy exports', 'webhook retries', 'tax rounding'];

const listLaunchFiles = (project: string, daysAgo: number): FileText[] =>
  project === SAMPLE_PROJECT ? [USER_FILE, makeProjectFile(daysAgo), INDEX_AS_LOADED] : [USER_FILE, SITE_FILE];

function listExtensions(writer: TranscriptWriter): void {
  const isInReach = ({ folder }: SampleSkill): boolean =>
    [SAMPLE_HOME, writer.options.cwd].some((home) => folder.startsWith(`${home}/.claude/`));
  writer.skills(SKILLS.filter(isInReach));
  const ownTools = writer.options.cwd === SAMPLE_PROJECT ? TRACKER_TOOLS : [];
  writer.toolNames(['mcp__memory__search_nodes', 'mcp__memory__create_entities', ...ownTools]);
}

function work(writer: TranscriptWriter, random: Random, notes: readonly SampleNote[]): void {
  const note = random.pick(notes);
  const fact = random.pick(note.facts.slice(0, random.pick([6, note.facts.length])));
  const isApi = writer.options.cwd === SAMPLE_PROJECT;
  writer.wait(2 * MINUTE_MS).prompt(isApi ? fact.question : 'Make the header smaller.');
  if (isApi && random.next() < 0.3) writer.use('Read', { file_path: `${MEMORY_FOLDER}/${note.name}` }, note.text);
  for (let step = random.between(2, 6); step > 0; step--) {
    const input = { file_path: `${writer.options.cwd}/src/handler${step}.ts` };
    writer.use(
      step === 1 ? 'Edit' : 'Read',
      input,
      'export const handle = () => next();\n'.repeat(random.between(10, 160)),
      { thinking: 'Look first. '.repeat(120) },
    );
  }
  writer.reply({ text: isApi ? fact.answer : 'Done.' });
  writer.requestInBackground(20);
}

function writeSession(
  random: Random,
  notes: readonly SampleNote[],
  plan: { project: string; daysAgo: number; at: number; turns: number; title: string },
): TranscriptWriter {
  const sessionId = hashText(`${plan.title}${plan.daysAgo}`).padEnd(12, '0');
  const writer = new TranscriptWriter({ sessionId, cwd: plan.project, at: plan.at }).title(plan.title);
  const start = (): void => {
    writer.hook('SessionStart', 'node recall.js', makeInstructions(createRandom(4), 1));
    listExtensions(writer);
    writer.launch(listLaunchFiles(plan.project, plan.daysAgo));
  };
  start();
  for (let turn = 0; turn < plan.turns; turn++) {
    if (turn === 6) writer.wait(40 * MINUTE_MS).expireCache();
    if (turn === 12) {
      writer.requestInBackground(1500).compact();
      start();
    }
    work(writer, random, notes);
  }
  if (plan.turns > 8)
    writer
      .prompt('Note that down.')
      .use('Write', { file_path: `${MEMORY_FOLDER}/today.md`, content: notes[0]?.text.slice(0, 900) }, 'Saved.')
      .reply();
  if (plan.turns > 7) writer.prompt('Ship it.').useSkill(USED_SKILL).reply();
  return writer.exit();
}

/** Files by their path under the sample's home. */
function writeSample(now: number): Map<string, string> {
  const random = createRandom(7);
  const notes = SUBJECTS.map((subject) => makeNote(random, subject));
  const onDisk = [...FILES_ON_DISK, ...notes.map(({ name, text }) => ({ path: `${MEMORY_FOLDER}/${name}`, text }))];
  const files = new Map(onDisk.map(({ path, text }) => [path.slice(SAMPLE_HOME.length + 1), `${text}\n`]));
  for (let daysAgo = 0; daysAgo < DAYS; daysAgo++) {
    const turns = daysAgo === 0 ? [18, 10, 2] : [random.between(3, 9), ...(daysAgo % 2 ? [random.between(2, 6)] : [])];
    for (const [slot, count] of turns.entries()) {
      const project = slot === 2 ? SITE_PROJECT : SAMPLE_PROJECT;
      const title = slot === 2 ? 'quick question' : (TITLES[(daysAgo + slot) % TITLES.length] as string);
      const writer = writeSession(random, notes, {
        project,
        daysAgo,
        title,
        turns: count,
        at: startOfDay(now, -daysAgo) + (9 + slot * 3) * HOUR_MS,
      });
      files.set(`.claude/projects/${project.replaceAll('/', '-')}/${writer.options.sessionId}.jsonl`, writer.take());
    }
  }
  return files;
}

/** Any day will do, since `--demo` moves the sample to today. */
export function packSample(): PackedSample {
  const lastDay = startOfDay(Date.UTC(2026, 0, 20));
  return { lastDay, files: [...writeSample(lastDay)] };
}
