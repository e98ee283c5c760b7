// Has the user's own Claude Code write a plan: one request, in an empty folder, with no tools, memory or hooks.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { type HeadlessOutput, parseHeadlessOutput } from '../../claude/headless.js';
import { MISSING_CLIENT, startClaude } from '../../claude/start.js';
import { MILLION } from '../../pricing/look-up.js';
import type { Ending } from '../../system/bounded-process.js';
import { MemtollError } from '../../system/errors.js';
import type { Locations } from '../../system/locations.js';
import { sum } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { tokensIn } from '../../tokens/size.js';
import { buildWhatIsAllowed } from '../build-cut.js';
import type { Move } from '../cut.js';
import type { Mask } from '../diff.js';
import { findSecretRewrite } from '../edit/reword.js';
import { type EditableProject, resolveSpelling } from '../editable-project.js';
import { parseOrList } from '../plan/read-plan.js';
import { answerSchema, type PlanMove } from '../plan/schema.js';
import type { Trim } from '../prepare-trim.js';

const TIMEOUT_MS = 15 * 60_000;
const SYSTEM_PROMPT = 'You plan changes to memory files. Answer only through the structured output.';
/** What the request adds to the brief, and the least that an answer takes. */
const OVERHEAD_TOKENS = 2500;

/** A plan and the thinking before it are taken to be as long as the files. */
export function estimateCost(
  { survey: { project }, beforeTokens }: Trim,
  brief: string,
): { tokens: number; costUsd: number | null } {
  const tokens = tokensOfText(brief, project.model) + OVERHEAD_TOKENS;
  const rates = project.prices(project.model);
  return {
    tokens,
    costUsd: rates ? (tokens * rates.input + (beforeTokens + OVERHEAD_TOKENS) * rates.output) / MILLION : null,
  };
}

function explainFailure({ errorCode, hasTimedOut, stderr }: Ending, { failure, text }: HeadlessOutput): string {
  if (errorCode === 'ENOENT') return MISSING_CLIENT;
  const said = (text || stderr).trim().split('\n', 1)[0]?.slice(0, 300) || 'nothing';
  if (failure === 'login')
    return `Claude Code is not logged in. Run "claude" and /login, then try again. It said: ${said}`;
  if (failure === 'rateLimit')
    return `Your Claude account has reached a limit. Try again later. Claude Code said: ${said}`;
  if (hasTimedOut) return 'Claude Code did not answer in 15 minutes. Check that "claude -p hello" works.';
  return `Claude Code gave no plan. Check that "claude -p hello" works, and update it if it is old. It said: ${said}`;
}

async function request(
  where: Locations,
  prompt: string,
  model: string | undefined,
  signal: AbortSignal,
): Promise<HeadlessOutput> {
  const { $schema: _, ...schema } = z.toJSONSchema(answerSchema, { target: 'draft-7' });
  const args = [
    ...['-p', '--safe-mode', '--tools', '', '--no-session-persistence', '--system-prompt', SYSTEM_PROMPT],
    ...['--verbose', '--output-format', 'stream-json', '--json-schema', JSON.stringify(schema)],
    ...(model ? ['--model', model] : []),
  ];
  const cwd = mkdtempSync(join(tmpdir(), 'memtoll-plan-'));
  try {
    const ending = await startClaude(where, null, args, {
      cwd,
      signal,
      timeoutMs: TIMEOUT_MS,
      input: prompt,
      env: { CLAUDE_CODE_MAX_RETRIES: '2' },
    });
    const output = parseHeadlessOutput(ending.stdout);
    if (output.failure || output.structured === undefined)
      throw new MemtollError(`${explainFailure(ending, output)}\nNothing was changed.`);
    return output;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

export interface Answer {
  /** Those that pass every check. */
  moves: PlanMove[];
  problems: string[];
  costUsd?: number;
}

/** The copies of its bans would leave two texts to keep in step, for little or no gain. */
function isMostlyCopied({ model }: EditableProject, { planned, destination, unloaded, savedTokens }: Move): boolean {
  const importedTokens = sum(unloaded.map(({ size }) => tokensIn(size, model)));
  return planned.to === 'pointer' ? savedTokens < importedTokens / 2 : destination !== undefined && savedTokens < 0;
}

/** Checks a model's moves as any plan's. It may change only the files that the brief showed. */
export function checkAnswer({ survey }: Trim, value: unknown, mask: Mask): Answer {
  const { project } = survey;
  const answer = parseOrList(answerSchema, value);
  if (Array.isArray(answer)) return { moves: [], problems: answer };
  const shown = new Set(survey.files.map(({ file }) => file.source.path));
  const findFault = (move: PlanMove): string | undefined =>
    move.to === 'exclude' || shown.has(resolveSpelling(project, move.file))
      ? findSecretRewrite(project, move, mask)
      : `${move.file} is not one of the files above.`;
  const faults = answer.moves.flatMap((move) => ({ move, reason: findFault(move) }));
  const { cut, refusals } = buildWhatIsAllowed(
    project,
    faults.flatMap(({ move, reason }) => (reason ? [] : move)),
  );
  return {
    moves: cut.moves.filter((move) => !isMostlyCopied(project, move)).map(({ planned }) => planned),
    problems: [...faults, ...refusals].flatMap(({ move, reason }) =>
      reason ? mask(`moves[${(answer.moves as PlanMove[]).indexOf(move)}]: ${reason}`) : [],
    ),
  };
}

/** An invalid plan goes back once, with its faults. */
export async function askClaude(
  trim: Trim,
  brief: string,
  mask: Mask,
  model: string | undefined,
  signal: AbortSignal,
): Promise<Answer> {
  const { where } = trim.survey.project;
  const first = await request(where, brief, model, signal);
  const answer = { ...checkAnswer(trim, first.structured, mask), costUsd: first.costUsd };
  if (answer.problems.length === 0) return answer;
  const faults = `## Your last plan was refused\n\n${JSON.stringify(first.structured)}\n\n${answer.problems.join('\n')}\n\nGive the whole plan again, mended.`;
  const second = await request(where, `${brief}\n\n${faults}`, model, signal);
  const mended = checkAnswer(trim, second.structured, mask);
  if (mended.moves.length === 0 && mended.problems.length > 0)
    throw new MemtollError(
      `Claude's plan was refused twice, so nothing was changed. Try again, or try another --model.\n  ${mended.problems.join('\n  ')}`,
    );
  return { ...mended, costUsd: first.costUsd && second.costUsd && first.costUsd + second.costUsd };
}
