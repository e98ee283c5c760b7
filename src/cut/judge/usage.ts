// Which sessions carried each section, and when they used it: quoted it, ran its commands or touched its files.
import { join } from 'node:path';
import { listSessionFiles } from '../../claude/transcript/session-files.js';
import { type Conversation, readConversation, type Turn } from '../../claude/transcript/turns.js';
import type { Session } from '../../figures/selection.js';
import { listBlocksIn, textIn } from '../../markdown/blocks.js';
import { lineNumbersIn } from '../../markdown/outline.js';
import { extractWords } from '../../markdown/words.js';
import type { Project } from '../../project/project.js';
import { createUseIndex, listCallFiles, writesMemory } from '../../project/signs-of-use.js';
import { asString, asStrings } from '../../system/json.js';
import { listAncestors } from '../../system/repository.js';
import { groupBy } from '../../system/statistics.js';
import type { OpenFile } from '../edit/source.js';
import type { Judged } from './judged.js';
import { isBroadFolder, listPaths, makeSignature, splitCommands } from './mentions.js';

/** With fewer, one sign of use could not be less than one in four. */
export const MIN_SESSIONS = 5;
/** For each file. More would take longer without changing a verdict. */
const SAMPLE_SESSIONS = 60;

export interface JudgedFile {
  file: OpenFile;
  sections: Judged[];
}

export interface SectionUse {
  /** Whether any use of it could be seen at all. */
  isTraceable: boolean;
  /** The sessions that were sent it, each with the time of its first use there. */
  sessions: Map<Session, number | undefined>;
}

/** The launch files that each session carried. A user-level file is judged on every project's sessions. */
function sampleSessions(files: readonly JudgedFile[], project: Project): Map<Session, JudgedFile[]> {
  const byPath = new Map(files.map((each) => [each.file.source.path, each]));
  const carryings = project.allSessions
    .filter(({ record }) => project.files.get(record.id)?.main)
    .flatMap((session) => {
      const carried = session.main.loads.filter(({ kind, runs }) => kind !== 'saving' && runs.length > 0);
      return [...new Set(carried.flatMap(({ name }) => byPath.get(name) ?? []))].map((file) => ({ session, file }));
    });
  const sampled = [...groupBy(carryings, ({ file }) => file).values()]
    .filter((group) => group.length >= MIN_SESSIONS)
    .flatMap((group) => group.slice(-SAMPLE_SESSIONS));
  return new Map(
    [...groupBy(sampled, ({ session }) => session)].map(([session, group]) => [session, group.map(({ file }) => file)]),
  );
}

const readOwnText = ({ outline }: OpenFile, { section }: Judged): string =>
  textIn(outline.lines, { start: section.start, end: section.ownEnd });

/** Finds the sections that a turn used. */
function indexSections(
  files: readonly JudgedFile[],
  home: string,
): { traceable: Set<Judged>; findUsed(turns: readonly Turn[], at: number): Judged[] } {
  const all = files.flatMap(({ file, sections }) => sections.map((judged) => ({ file, judged })));
  const lines = all.flatMap(({ file: { outline }, judged }) =>
    lineNumbersIn(listBlocksIn(outline.blocks, { start: judged.section.bodyStart, end: judged.section.ownEnd })).map(
      (at) => ({
        group: judged,
        words: extractWords(outline.lines[at] ?? ''),
      }),
    ),
  );
  const words = createUseIndex(lines);
  // A command that a section which always stays also gives is no sign that another was needed.
  const everyday = new Set(all.flatMap(({ judged }) => (judged.lock ? judged.commands.map(makeSignature) : [])));
  const mentions = all.flatMap(({ file, judged }) => {
    const commands = judged.commands.map(makeSignature).filter((signature) => !everyday.has(signature));
    const paths = listPaths(readOwnText(file, judged)).filter((path) => !isBroadFolder(path));
    return [...commands, ...paths.map((path) => join(file.source.owner, path))].map((key) => ({ key, judged }));
  });
  const byKey = groupBy(mentions, ({ key }) => key);
  return {
    traceable: new Set([
      ...lines.filter(words.canJudge).map(({ group }) => group),
      ...mentions.map(({ judged }) => judged),
    ]),
    findUsed(turns, at) {
      const { reply, calls } = turns[at] as Turn;
      const keys = calls.flatMap((call) => {
        const { reads = [], writes = [] } = listCallFiles(call, home) ?? {};
        return [
          ...splitCommands(asString(call.input.command) ?? '').map(makeSignature),
          ...[...reads, ...writes].flatMap(listAncestors),
        ];
      });
      const said = [reply, ...calls.flatMap((call) => asStrings(Object.values(call.input)))].join('\n');
      return [
        ...words.signsIn(said, turns, at).map(({ line }) => line.group),
        ...[...new Set(keys)].flatMap((key) => byKey.get(key) ?? []).map(({ judged }) => judged),
      ];
    },
  };
}

/** Where a transcript records the launch files, a section counts as sent if most of its lines were. */
function listSent({ file, sections }: JudgedFile, sent: Conversation['launchFiles'] | undefined): Judged[] {
  if (!sent) return sections;
  const sentLines = new Set(sent.flatMap(({ text }) => text.split('\n').map((line) => line.trim())));
  return sections.filter((judged) => {
    const lines = readOwnText(file, judged)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    return lines.filter((line) => sentLines.has(line)).length * 2 > lines.length;
  });
}

/** Reads one session at a time. Sections that too few sessions carried are left out. */
export function measureUse(project: Project, files: readonly JudgedFile[]): Map<Judged, SectionUse> {
  const { where, tree } = project;
  const sample = sampleSessions(files, project);
  const index = indexSections([...new Set([...sample.values()].flat())], where.home);
  const paths = {
    home: where.home,
    rules: project.config.rules,
    paths: [
      ...tree.files.filter(({ importedBy }) => importedBy).map(({ path }) => path),
      ...(tree.autoMemoryFolder ? [tree.autoMemoryFolder] : []),
    ],
  };
  const uses = new Map<Judged, SectionUse>();
  for (const [session, carried] of sample) {
    const transcripts = project.files.get(session.record.id);
    const conversations = transcripts ? listSessionFiles(transcripts).map((file) => readConversation(file)) : [];
    const usedAt = new Map<Judged, number>();
    for (const { turns } of conversations) {
      for (const [at, turn] of turns.entries()) {
        if (writesMemory(turn, paths)) continue;
        for (const judged of index.findUsed(turns, at))
          usedAt.set(judged, Math.min(turn.at, usedAt.get(judged) ?? turn.at));
      }
    }
    const sent = groupBy(conversations[0]?.launchFiles ?? [], ({ path }) => path);
    for (const judged of carried.flatMap((each) => listSent(each, sent.get(each.file.source.path)))) {
      const use = uses.get(judged) ?? { isTraceable: index.traceable.has(judged), sessions: new Map() };
      uses.set(judged, use);
      use.sessions.set(session, usedAt.get(judged));
    }
  }
  return new Map([...uses].filter(([, { sessions }]) => sessions.size >= MIN_SESSIONS));
}

/** The use of several sections as one text. `undefined` when history cannot judge it. */
export function combineUse(
  uses: ReadonlyMap<Judged, SectionUse>,
  sections: readonly Judged[],
): SectionUse['sessions'] | undefined {
  const known = sections.flatMap((judged) => uses.get(judged) ?? []);
  if (!known.some(({ isTraceable }) => isTraceable)) return undefined;
  const combined: SectionUse['sessions'] = new Map();
  for (const [session, at] of known.flatMap(({ sessions }) => [...sessions]))
    combined.set(session, at === undefined ? combined.get(session) : Math.min(at, combined.get(session) ?? at));
  return combined;
}

export const countUsed = (sessions: SectionUse['sessions']): number =>
  [...sessions.values()].filter((at) => at !== undefined).length;
