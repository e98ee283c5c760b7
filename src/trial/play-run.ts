// One run: Claude Code does the task in a copy, and the result is judged and measured.

import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { buildHeadlessCall, type HeadlessOutput, parseHeadlessOutput } from '../claude/headless.js';
import { MISSING_CLIENT, startClaude } from '../claude/start.js';
import type { Caller } from '../project/caller.js';
import { type Bounds, type Ending, runBounded } from '../system/bounded-process.js';
import { formatDuration } from '../system/format-numbers.js';
import { escapeGlob } from '../system/glob.js';
import { isInside, withSlashes } from '../system/paths.js';
import { writePrivate } from '../system/private-files.js';
import type { SideName } from './change.js';
import type { Copy, Original } from './copies.js';
import { measureSession } from './measure.js';
import { redirect, redirectEnvironment } from './real-paths.js';
import { readServerChoices } from './restrictions.js';
import type { RunProblem, TrialRun } from './results.js';
import { isExpected, type Task } from './tasks.js';

const COMMAND_NOT_FOUND = 127;

export interface RunOrder extends Omit<Bounds, 'cwd'> {
  side: SideName;
  task: Task;
  taskNumber: number;
  model?: string;
  allow: readonly string[];
  maxUsd?: number;
}

export type Outcome = { spentUsd: number; refusedTools: string[] } & ({ run: TrialRun } | { problem: RunProblem });

function prepareCall(
  { where, root, tree, change }: Original,
  copy: Copy,
  order: RunOrder,
  sessionId: string,
): string[] {
  const { mcpServers, settings: serverSettings } = readServerChoices(where, tree.project);
  // A skill that the cut made outside the project would otherwise be listed on both sides.
  const newSkills = change.movedTo.filter((path) => basename(path) === 'SKILL.md' && !isInside(path, root));
  const earlierSettings = {
    skillOverrides: Object.fromEntries(newSkills.map((path) => [basename(dirname(path)), 'off'])),
  };
  const { flags, settings } = buildHeadlessCall({
    ...order,
    sessionId,
    title: `trial: ${order.side}, task ${order.taskNumber}`,
    writableFolder: copy.folder,
    protectedFolders: [root, where.claude, tree.autoMemoryFolder ?? where.claude],
    deny: copy.deny,
    settings: {
      ...serverSettings,
      autoMemoryDirectory: copy.memoryFolder,
      claudeMdExcludes: copy.excludes.map((path) => escapeGlob(withSlashes(path))),
      ...(order.side === 'after' ? change.laterSettings : earlierSettings),
    },
  });
  const save = (name: string, value: object): string => {
    writePrivate(join(copy.folder, name), JSON.stringify(value));
    return join(copy.folder, name);
  };
  return [...flags, '--settings', save('settings.json', settings), '--mcp-config', save('mcp.json', { mcpServers })];
}

function findProblem(ending: Ending, output: HeadlessOutput, timeoutMs: number): Omit<RunProblem, 'side'> | undefined {
  const said = (output.text || ending.stderr).trim().split('\n')[0]?.slice(0, 200);
  const quote = said ? ` ("${said}")` : '';
  if (ending.errorCode === 'ENOENT') return { cause: 'missing', message: MISSING_CLIENT };
  if (output.failure === 'login')
    return { cause: 'login', message: `Claude Code could not log in${quote}. Start "claude" and run /login.` };
  if (output.failure === 'rateLimit')
    return { cause: 'rateLimit', message: `A rate or usage limit was reached${quote}. Try again when it resets.` };
  if (output.failure === 'budget') return { cause: 'budget', message: 'The run was stopped at --max-usd.' };
  if (!output.failure) return undefined;
  return ending.hasTimedOut
    ? { cause: 'timeout', message: `The run was stopped after ${formatDuration(timeoutMs)}. --timeout allows more.` }
    : { cause: 'crash', message: `Claude Code ended without an answer${quote}. Check that "claude -p" works here.` };
}

async function judge(
  { expect, check }: Task,
  answer: string,
  bounds: Bounds,
): Promise<boolean | null | Omit<RunProblem, 'side'>> {
  if (expect !== undefined && !isExpected(answer, expect)) return false;
  if (check === undefined) return expect === undefined ? null : true;
  const { exitCode, stderr, hasTimedOut } = await runBounded(check, [], { ...bounds, shell: true });
  if (hasTimedOut) return { cause: 'timeout', message: 'The check did not end in time. --timeout allows more.' };
  return exitCode === COMMAND_NOT_FOUND
    ? { cause: 'check', message: `The check could not start ("${stderr.split('\n').at(-1)}"). Correct the command.` }
    : exitCode === 0;
}

export async function playRun(caller: Caller, original: Original, copy: Copy, order: RunOrder): Promise<Outcome> {
  const { side, task, taskNumber, timeoutMs, signal } = order;
  const { where, root, tree } = original;
  const sessionId = randomUUID();
  const bounds = { cwd: copy.project, timeoutMs, signal, env: redirectEnvironment(where.env, root, copy.root) };
  const flags = prepareCall(original, copy, order, sessionId);
  const startedAt = performance.now();
  const ending = await startClaude(where, tree.project, flags, { ...bounds, input: task.prompt });
  const wallMs = Math.round(performance.now() - startedAt);
  const output = parseHeadlessOutput(ending.stdout);
  const measures = measureSession(caller, sessionId, copy);
  // The client knows nothing of the prices in memtoll's config.
  const costUsd = measures.costUsd ?? output.costUsd ?? null;
  const spent = { spentUsd: costUsd ?? 0, refusedTools: output.refusedTools };

  const check = task.check && redirect(task.check, root, copy.root);
  const verdict = findProblem(ending, output, timeoutMs) ?? (await judge({ ...task, check }, output.text, bounds));
  if (verdict !== null && typeof verdict === 'object') return { ...spent, problem: { ...verdict, side } };
  const { client = null, model = null, text: answer } = output;
  return {
    ...spent,
    run: { side, task: taskNumber, sessionId, isPassed: verdict, client, model, ...measures, costUsd, wallMs, answer },
  };
}
