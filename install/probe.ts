// Runs the installed commands as the client would, but logging into a scratch folder.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { readEventLog } from '../src/history/hook-log.js';
import { eventLogPath, type Locations, locate } from '../src/system/locations.js';
import { writePrivate } from '../src/system/private-files.js';
import { toProbeCommand } from './commands.js';

const RUN_LIMIT_MS = 10_000;
const PROBE_SESSION = 'doctor';

function explainFailure(stderr: string): string {
  if (/memtoll-kit/.test(stderr) && /cannot open|No such file|Cannot find module/.test(stderr))
    return 'its script is not where the command looks';
  if (/node.*not (?:found|recognized)|node: No such file/.test(stderr))
    return 'Node was not found. Install Node 20 or later';
  return /Error.*/.exec(stderr)?.[0] ?? 'it gave no result';
}

/** Gives the cause when the command neither logs an event nor prints memtoll's line. */
export async function probeCommand(where: Locations, project: string, command: string): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'memtoll-doctor-'));
  const scratch = locate({ ...where.env, MEMTOLL_HOME: folder, CLAUDE_PLUGIN_ROOT: undefined });
  const file_path = join(folder, 'CLAUDE.md');
  const input = { session_id: PROBE_SESSION, cwd: project, file_path, tool_name: 'Write', tool_input: { file_path } };
  try {
    writePrivate(file_path, 'A probe.');
    const shell = process.platform === 'win32' ? 'powershell' : '/bin/sh';
    const { stdout, stderr } = await execa(shell, ['-c', toProbeCommand(command)], {
      input: JSON.stringify(input),
      // The user's earlier status line runs too, and should not meet a project that they may not trust.
      cwd: folder,
      env: scratch.env,
      reject: false,
      timeout: RUN_LIMIT_MS,
    });
    const hasLogged = readEventLog(eventLogPath(scratch, PROBE_SESSION)).events.length > 0;
    return hasLogged || /mem [~?]/.test(stdout) ? undefined : explainFailure(stderr);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
