import { resolve } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod/mini';
import { errorText, MemtollError } from '../system/errors.js';
import { readNamedText } from '../system/read-input.js';

export interface Task {
  prompt: string;
  expect?: string;
  check?: string;
}

export type TaskOptions = Partial<Task> & { tasks?: string };

const text = z.string().check(z.trim(), z.minLength(1));
const taskSchema = z.strictObject({ prompt: text, expect: z.optional(text), check: z.optional(text) });
const TASK_FORM = 'Write a list in which each task has a "prompt", and may have an "expect" and a "check".';

function readTaskFile(path: string): Task[] {
  const content = readNamedText(path);
  let list: unknown;
  try {
    // The failsafe schema keeps `expect: 8080` and `check: true` as text.
    const value = parse(content, { schema: 'failsafe', logLevel: 'error' });
    list = value?.tasks ?? value;
  } catch (error) {
    throw new MemtollError(`${path} is not YAML or JSON: ${errorText(error).split(':\n')[0]}. ${TASK_FORM}`);
  }
  if (!Array.isArray(list) || list.length === 0) throw new MemtollError(`${path} holds no list of tasks. ${TASK_FORM}`);
  return list.map((entry, at) => {
    const { data, error } = taskSchema.safeParse(typeof entry === 'string' ? { prompt: entry } : entry);
    if (data) return data;
    const [issue] = error.issues;
    const fault = issue?.code === 'unrecognized_keys' ? `an unknown key "${issue.keys[0]}"` : undefined;
    throw new MemtollError(
      `${path}: task ${at + 1} has ${fault ?? `no text for "${String(issue?.path[0] ?? 'prompt')}"`}. ${TASK_FORM}`,
    );
  });
}

function compilePattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'im');
  } catch (error) {
    throw new MemtollError(`${errorText(error)}. Put a backslash before each of ( ) [ ] + * ? that is meant as text.`);
  }
}

export const isExpected = (answer: string, pattern: string): boolean =>
  answer.includes(pattern) || compilePattern(pattern).test(answer);

/** Checks every task before any quota is spent. `--expect` and `--check` serve the tasks that have none. */
export function readTasks(cwd: string, { prompt, expect, check, tasks }: TaskOptions): Task[] {
  if (tasks === undefined && !prompt?.trim())
    throw new MemtollError('Say what Claude should do: --prompt "…" for one task, or --tasks FILE for several.');
  if (expect?.trim() === '' || check?.trim() === '')
    throw new MemtollError('An empty --expect or --check would pass every run. Give it a value, or leave it out.');
  const listed = tasks === undefined ? [{ prompt: prompt as string }] : readTaskFile(resolve(cwd, tasks));
  const all = listed.map((task): Task => ({ expect, check, ...task }));
  for (const task of all) if (task.expect) compilePattern(task.expect);
  return all;
}
