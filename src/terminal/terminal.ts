import { setTimeout as sleep } from 'node:timers/promises';
import type { Document } from '../output/document.js';
import { renderMarkdown } from '../output/markdown.js';
import { renderTerminal, type Screen } from '../output/terminal.js';
import { MemtollError } from '../system/errors.js';
import { plainText } from '../system/plain-text.js';

export interface FormatOptions<Format extends string = 'table' | 'json' | 'markdown'> {
  format: Format;
}

const EXIT_FINDINGS = 1;
export const EXIT_ERROR = 2;
const DEFAULT_COLUMNS = 80;
const PIPE_WAIT_MS = 2000;

/** Makes the command exit with 1: it worked, and found something wrong. */
export function flagFindings(): void {
  process.exitCode = EXIT_FINDINGS;
}

export function screen(): Screen {
  const { env, stdout } = process;
  const isForced = Boolean(env.FORCE_COLOR) && env.FORCE_COLOR !== '0';
  return {
    columns: Math.max(30, Number(env.COLUMNS) || stdout.columns || DEFAULT_COLUMNS),
    hasColor: !env.NO_COLOR && (isForced || (stdout.isTTY && env.TERM !== 'dumb')) === true,
  };
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For what must not mix with machine-readable output. */
export function tell(text: string): void {
  process.stderr.write(`${text.split('\n').map(plainText).join('\n')}\n`);
}

export const show = (document: Document): void => print(renderTerminal(document, screen()));

/** JSON.stringify leaves these controls raw, and a terminal would act on them. */
export const renderJson = (value: object): string =>
  JSON.stringify({ schema: 1, ...value }, null, 2).replace(
    /[\u007f-\u009f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );

export function report(format: string, json: object, document: () => Document): void {
  if (format === 'json') print(renderJson(json));
  else if (format === 'markdown') print(renderMarkdown(document()));
  else show(document());
}

/** One reader serves all questions, so that answers which were piped in together are not lost. */
const readers = new WeakMap<object, AsyncIterator<string>>();

/** The next line of input, typed or piped. `undefined` when there is none, or when a pipe stays silent. */
export async function readAnswer(question: string): Promise<string | undefined> {
  const { createInterface } = await import('node:readline');
  const { stdin, stderr } = process;
  stderr.write(question);
  const answers = readers.get(stdin) ?? createInterface({ input: stdin, terminal: false })[Symbol.asyncIterator]();
  readers.set(stdin, answers);
  // A file has no `ref`. Anything else would keep the program from ending while no question is open.
  stdin.ref?.();
  const silence = stdin.isTTY ? [] : [sleep(PIPE_WAIT_MS, { value: undefined }, { ref: false })];
  const { value } = await Promise.race([answers.next(), ...silence]);
  stdin.unref?.();
  if (!stdin.isTTY) stderr.write('\n');
  return value?.trim();
}

/** No answer at all is an error, so that a script never takes it for success. */
export async function confirm(question: string, options: { yes?: boolean }): Promise<boolean> {
  if (options.yes) return true;
  const answer = await readAnswer(`${question} [y/N] `);
  if (answer === undefined)
    throw new MemtollError('There was no answer, so nothing was changed. Pass --yes to go ahead without being asked.');
  const isYes = /^y(?:es)?$/i.test(answer);
  if (!isYes) tell('Nothing was changed.');
  return isYes;
}
