import { CommanderError } from '@commander-js/extra-typings';
import { errorCode, errorText, MemtollError } from '../system/errors.js';
import { locate } from '../system/locations.js';
import { mendTornFiles } from '../system/write-in-place.js';
import { createProgressLine } from '../terminal/progress-line.js';
import { EXIT_ERROR, tell } from '../terminal/terminal.js';
import { createProgram } from './program.js';

const PROGRAM_FLAGS = ['-h', '--help', '-V', '--version'];

function describe(error: unknown): string {
  if (error instanceof MemtollError) return error.message;
  if (errorCode(error)?.startsWith('E'))
    return `${errorText(error)}. Check that the path exists and is writable, and that the disk has room.`;
  return `unexpected failure. Please report it with this trace:\n${error instanceof Error ? error.stack : error}`;
}

export async function run(process: NodeJS.Process, shippedFolder: string): Promise<void> {
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', (error) => {
      // A reader that has seen enough, such as `head`, is no failure.
      if (errorCode(error) === 'EPIPE') process.exit();
      if (stream === process.stdout) tell(`memtoll: ${describe(error)}`);
      process.exit(EXIT_ERROR);
    });
  const args = process.argv.slice(2);
  // A bare word is never taken for the summary's, so a mistyped command gets a suggestion.
  const isSummary = args[0] === undefined || (args[0].startsWith('-') && !PROGRAM_FLAGS.includes(args[0]));
  try {
    const where = locate(process.env);
    for (const path of mendTornFiles(where))
      tell(`A run that was killed left ${path} half written. It is now as it was before.`);
    const later: string[][] = [];
    const leaveForLater = (...projects: string[]): void => void later.push(projects);
    const caller = { where, cwd: process.cwd(), shippedFolder, onProgress: createProgressLine(), leaveForLater };
    await createProgram(caller).parseAsync(isSummary ? ['summary', ...args] : args, { from: 'user' });
    if (later.length > 0) (await import('./start-background.js')).startBackground(caller, later.flat());
  } catch (error) {
    if (!(error instanceof CommanderError)) tell(`memtoll: ${describe(error)}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_ERROR;
  }
}
