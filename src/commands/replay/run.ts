import { basename, resolve } from 'node:path';
import { readClientSettings } from '../../claude/settings.js';
import { readConversation } from '../../claude/transcript/turns.js';
import { readConfig } from '../../config/read-config.js';
import { autoMemoryFolder } from '../../memory/auto-memory.js';
import { INDEX_FILE } from '../../memory/kinds.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import { findFiles } from '../../memory/scan-tree.js';
import { warningsPanel } from '../../output/document.js';
import type { Caller } from '../../project/caller.js';
import { hideScratchFolder, SAMPLE_NOTICE, withSample } from '../../project/sample.js';
import { latestModel, openWorkspace } from '../../project/workspace.js';
import type { Note } from '../../recall/notes.js';
import { parseNote } from '../../recall/notes.js';
import { readsNotes } from '../../recall/pairs.js';
import { type Replay, replayQuestions } from '../../recall/replay.js';
import { errorText, inFile, MemtollError } from '../../system/errors.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { readNamedText } from '../../system/read-input.js';
import { findRepository } from '../../system/repository.js';
import { createMask, findSecrets, maskStrings } from '../../system/secrets.js';
import type { FormatOptions } from '../../terminal/terminal.js';
import { report } from '../../terminal/terminal.js';
import { modelWarnings } from '../../tokens/model-warnings.js';
import { replayDocument } from './view.js';

interface ReplayOptions extends FormatOptions {
  project?: string;
  model?: string;
  demo?: boolean;
}

/** The notes that can be read, and a warning for each that cannot. */
function readNotes(folder: string, model: string): { notes: Note[]; skipped: string[] } {
  const notes: Note[] = [];
  const skipped: string[] = [];
  for (const path of findFiles(['**/*.{md,mdx,txt}'], folder).sort()) {
    if (basename(path) === INDEX_FILE) continue;
    try {
      const text = readNamedText(path, MAX_MEMORY_BYTES);
      notes.push(inFile(path, () => parseNote({ path, text }, model)));
    } catch (error) {
      skipped.push(`Skipped: ${errorText(error)}`);
    }
  }
  return { notes, skipped };
}

/** The candidates are all that is quoted from the notes. */
async function maskCandidates(result: Replay, notes: readonly Note[]): Promise<Replay> {
  const quoted = new Set(result.candidates.map(({ path }) => path));
  return maskStrings(result, createMask(await findSecrets(notes.filter(({ path }) => quoted.has(path)))));
}

async function replay(caller: Caller, options: ReplayOptions, named: string | undefined): Promise<void> {
  const { where, cwd } = caller;
  if (named !== undefined && !tryStat(resolve(cwd, named))?.isDirectory())
    throw new MemtollError(`${resolve(cwd, named)} is not a folder. Name the folder that holds your notes.`);
  // A folder of notes can serve every project; the auto-memory folder serves one.
  const workspace = openWorkspace(caller, {
    project: options.project ?? (named === undefined ? (findRepository(cwd)?.mainRoot ?? cwd) : undefined),
  });
  const project = (options.project && workspace.sessions.at(-1)?.record.project) || resolveLinks(cwd);
  const folder =
    named === undefined
      ? autoMemoryFolder(where, project, readClientSettings(where, project))
      : resolveLinks(resolve(cwd, named));
  const model = options.model ?? latestModel(workspace.sessions);
  const { notes, skipped } = readNotes(folder, model);
  const warnings = [
    ...(options.demo ? [SAMPLE_NOTICE] : []),
    ...workspace.warnings,
    ...modelWarnings(model),
    ...skipped,
  ];
  const search = { folder, model, home: where.home, rules: readConfig(where, project).rules, paths: [folder] };
  const conversations = (notes.length > 0 ? workspace.sessions : []).flatMap(({ record }) => {
    const file = workspace.files.get(record.id)?.main;
    return file ? [readConversation(file, (call) => readsNotes(call, search))] : [];
  });
  const result = await maskCandidates(replayQuestions(notes, conversations, search), notes);
  const json = { warnings, folder, model, ...result };
  report(options.format, options.demo ? hideScratchFolder(json, caller) : json, () => [
    ...replayDocument(result, folder),
    warningsPanel(warnings),
  ]);
}

export async function run(caller: Caller, options: ReplayOptions, folder: string | undefined): Promise<void> {
  if (options.demo) await withSample(caller, (sample) => replay(sample, options, undefined));
  else await replay(caller, options, folder);
}
