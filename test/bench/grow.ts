// Repeats real transcripts under fresh ids until they are as large as a benchmark needs.
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { groupBy } from '../../src/system/statistics.js';
import { DAY_MS, HOUR_MS } from '../../src/system/time.js';

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

const MEGABYTE = 1e6;
const ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<=\b(?:msg|req|toolu)_)\w{12,}/g;

function refreshIds(text, round) {
  const ending = createHash('sha1').update(String(round)).digest('hex').slice(0, 8);
  return text.replace(ID, (id) => id.slice(0, -ending.length) + ending);
}

const shiftTimes = (text, ms) =>
  text.replace(/(?<="timestamp":")\d{4}-[^"]+/g, (time) => new Date(Date.parse(time) + ms).toISOString());

const findLastTime = (text) => Date.parse(text.match(/(?<="timestamp":")\d{4}-[^"]+/g)?.at(-1));

/**
 * Spreads the sessions evenly over the last 30 days. Gives the megabytes written.
 * `folder` is a Claude Code config folder, or holds several. It is only read.
 */
export function growHistory(place, folder, megabytes) {
  const names = globSync('**/projects/**/*.{jsonl,meta.json}', { cwd: folder, dot: true }).sort();
  if (names.length === 0) throw new Error(`${folder} holds no transcripts. Name a Claude Code config folder.`);
  const sessions = [...groupBy(names, (name) => name.replace(/\.jsonl$|\/subagents\/.*/, '')).values()];
  let bytes = 0;
  for (let at = 0; bytes < megabytes * MEGABYTE; at++) {
    const [files, round] = [sessions[at % sessions.length], Math.floor(at / sessions.length)];
    const texts = files.map((name) => readFileSync(join(folder, name), 'utf8'));
    const endedAt = Date.now() - ((at * GOLDEN_RATIO) % 1) * 30 * DAY_MS;
    const lastTime = Math.max(...texts.map((text) => findLastTime(text) || 0)) || endedAt;
    for (const [index, name] of files.entries()) {
      const path = join(place.claude, refreshIds(name.replace(/^(?:.*?\/)?projects\//, 'projects/'), round));
      place.write(path, shiftTimes(refreshIds(texts[index], round), endedAt - lastTime));
      utimesSync(path, new Date(endedAt), new Date(endedAt));
      bytes += statSync(path).size;
    }
  }
  return Math.round(bytes / MEGABYTE);
}

/** Gives turn after turn: those that followed the transcript's compaction, again and again. */
function* repeatTurns(transcript) {
  const rows = readFileSync(transcript, 'utf8').trim().split('\n');
  const turns = [];
  for (const row of rows.slice(rows.findIndex((each) => JSON.parse(each).subtype === 'compact_boundary'))) {
    const { type, message } = JSON.parse(row);
    if (turns.length === 0 || (type === 'user' && String(message.content).startsWith('Look into part'))) turns.push('');
    if (type !== 'cost-state') turns[turns.length - 1] += `${row}\n`;
  }
  for (let round = 0; ; round++) for (const turn of turns) yield shiftTimes(refreshIds(turn, round), round * HOUR_MS);
}

export function growSession(place, transcript, cwd, megabytes) {
  const turns = repeatTurns(transcript);
  const path = place.write(join(place.transcripts, 'long.jsonl'), '');
  const append = () => appendFileSync(path, turns.next().value);
  let prompts = 0;
  /** The hook's text is then one that the status line has not sized before. */
  const appendNew = () => appendFileSync(path, turns.next().value.replaceAll('run the tests', `run test ${prompts++}`));
  while (statSync(path).size < megabytes * MEGABYTE) append();
  const model = { id: 'claude-opus-5-6', display_name: 'Opus' };
  const workspace = { current_dir: cwd, project_dir: cwd };
  return { append, appendNew, input: { session_id: 'long', transcript_path: path, cwd, model, workspace } };
}
