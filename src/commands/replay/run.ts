import { basename, resolve } from 'node:path';
import { readClientSettings } from '../../claude/settings.js';
import type { FileText } from '../../claude/transcript/row.js';
import { readConversation } from '../../claude/transcript/turns.js';
import { readConfig } from '../../config/read-config.js';
import { autoMemoryFolder } from '../../memory/auto-memory.js';
import { INDEX_FILE } from '../../memory/kinds.js';
import { warningsPanel } from '../../output/document.js';
import type { Caller } from '../../project/caller.js';
import { hideScratchFolder, SAMPLE_NOTICE, withSample } from '../../project/sample.js';
import { latestModel, openWorkspace } from '../../project/workspace.js';
import { parseNote } from '../../recall/notes.js';
import { readsNotes } from '../../recall/pairs.js';
import { type Replay, replayQuestions } from '../../recall/replay.js';
import { listNotePaths, readNotes } from '../../recall/sources.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import { findRepository } from '../../system/repository.js';
import { createMask, findSecrets, maskStrings } from '../../system/secrets.js';
import { type FormatOptions, report } from '../../terminal/terminal.js';
import { modelWarnings } from '../../tokens/model-warnings.js';
import { replayDocument } from './view.js';

interface ReplayOptions extends FormatOptions {
  project?: string;
  model?: string;
  demo?: boolean;
}

/** The candidates are all that is quoted from the notes. */
async function maskCandidates(result: Replay, notes: readonly FileText[]): Promise<Replay> {
  const quoted = notes.filter(({ path }) => result.candidates.some((each) => each.path === path));
  return maskStrings(result, createMask(await findSecrets(quoted.map(({ path, text }) => ({ path, raw: text })))));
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
  const paths = listNotePaths(tryStat(folder) ? [folder] : []).filter((path) => basename(path) !== INDEX_FILE);
  const { notes, warnings: skipped } = readNotes(paths);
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
  const result = await maskCandidates(
    replayQuestions(
      notes.map((note) => parseNote(note, model)),
      conversations,
      search,
    ),
    notes,
  );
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
