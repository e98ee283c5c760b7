import { basename, resolve } from 'node:path';
import type { Note } from '../../analysis/replay/notes.js';
import { parseNote } from '../../analysis/replay/notes.js';
import { readsNotes } from '../../analysis/replay/pairs.js';
import { replayOf } from '../../analysis/replay/replay.js';
import { keyOf } from '../../ledger/session.js';
import { findFiles } from '../../loader/scan-tree.js';
import { autoMemoryFolder } from '../../memory/auto-memory.js';
import { readClientSettings } from '../../memory/client-settings.js';
import { INDEX_FILE } from '../../memory/kinds.js';
import { MAX_MEMORY_BYTES } from '../../memory/loaded-text.js';
import { findRepository } from '../../memory/repository.js';
import { realPathOf, statOf } from '../../platform/files.js';
import { errorText, MemtollError } from '../../text/errors.js';
import { readConversation } from '../../transcript/turns.js';
import { warningsOf } from '../../views/document.js';
import { replayDocument } from '../../views/replay.js';
import { latestModel, openWorkspace } from '../history.js';
import { modelWarnings } from '../model-warnings.js';
import { readNamedText } from '../read-input.js';
import { SAMPLE_NOTICE, withSample } from '../sample.js';
import type { Cli, FormatOptions } from '../terminal.js';
import { report } from '../terminal.js';

interface ReplayOptions extends FormatOptions {
  project?: string;
  model?: string;
  demo?: boolean;
}

function readNotes(folder: string, model: string, warnings: string[]): Note[] {
  return findFiles(['**/*.{md,mdx,txt}'], folder)
    .filter((path) => basename(path) !== INDEX_FILE)
    .sort()
    .flatMap((path) => {
      try {
        return [parseNote({ path, text: readNamedText(path, MAX_MEMORY_BYTES) }, model)];
      } catch (error) {
        warnings.push(`Skipped: ${errorText(error)}`);
        return [];
      }
    });
}

function replay(cli: Cli, options: ReplayOptions, named: string | undefined): void {
  const { where, cwd } = cli;
  if (named !== undefined && !statOf(resolve(cwd, named))?.isDirectory())
    throw new MemtollError(`${resolve(cwd, named)} is not a folder. Name the folder that holds your notes.`);
  // A folder of notes can serve every project; the auto-memory folder serves one.
  const workspace = openWorkspace(cli, {
    project: options.project ?? (named === undefined ? (findRepository(cwd)?.mainRoot ?? cwd) : undefined),
  });
  const project = (options.project && workspace.sessions.at(-1)?.record.project) || realPathOf(cwd);
  const folder =
    named === undefined
      ? autoMemoryFolder(where, project, readClientSettings(where, project))
      : realPathOf(resolve(cwd, named));
  const model = options.model ?? latestModel(workspace.sessions);
  const warnings = [...(options.demo ? [SAMPLE_NOTICE] : []), ...workspace.warnings, ...modelWarnings(model)];
  const notes = readNotes(folder, model, warnings);
  const search = { folder, model, home: where.home, rules: workspace.config.rules, paths: [folder] };
  const conversations = (notes.length > 0 ? workspace.sessions : []).flatMap(({ record }) => {
    const file = workspace.files.get(keyOf(record))?.main;
    return file ? [readConversation(file, (call) => readsNotes(call, search))] : [];
  });
  const result = replayOf(notes, conversations, search);
  report(options.format, { warnings, folder, model, ...result }, () => [
    ...replayDocument(result, folder),
    warningsOf(warnings),
  ]);
}

export async function run(cli: Cli, options: ReplayOptions, folder: string | undefined): Promise<void> {
  if (options.demo) await withSample(cli, (sample) => replay(sample, options, undefined));
  else replay(cli, options, folder);
}
