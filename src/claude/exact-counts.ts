import * as z from 'zod/mini';
import { MemtollError } from '../system/errors.js';
import { parseJson } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { MISSING_CLIENT, startClaude } from './start.js';

const TIMEOUT_MS = 60_000;
const REQUEST = { type: 'control_request', request_id: '1', request: { subtype: 'get_context_usage' } };
/** No hook, no MCP server and no transcript. */
const FLAGS = [
  ...'-p --verbose --input-format stream-json --output-format stream-json --no-session-persistence --strict-mcp-config'.split(
    ' ',
  ),
  ...['--settings', '{"disableAllHooks":true}', '--debug-to-stderr'],
];

const answerSchema = z.object({
  type: z.literal('control_response'),
  response: z.object({
    response: z.object({
      model: z.optional(z.string()),
      memoryFiles: z.array(z.object({ path: z.string(), tokens: z.number() })),
    }),
  }),
});

export type ClientCounts = { tokensByPath: Map<string, number>; model?: string };

/** Without the API the client answers with its own estimate, or with 0, and says so only in its debug log. */
const COUNT_FAILED = /countTokens API call failed|estimating locally/;

/** Asks the user's own Claude Code, which calls the token-count endpoint and no model. */
export async function askClient(where: Locations, project: string, model: string | undefined): Promise<ClientCounts> {
  const bounds = {
    cwd: project,
    timeoutMs: TIMEOUT_MS,
    input: `${JSON.stringify(REQUEST)}\n`,
    keepsInputOpenUntil: 'control_response',
  };
  const result = await startClaude(where, project, [...FLAGS, ...(model ? ['--model', model] : [])], bounds);
  if (result.errorCode === 'ENOENT') throw new MemtollError(MISSING_CLIENT);
  const [answer] = result.stdout.split('\n').flatMap((line) => answerSchema.safeParse(parseJson(line)).data ?? []);
  if (!answer) {
    const complaint = result.stderr.split('\n').find((line) => /^\D/.test(line));
    const cause = result.hasTimedOut
      ? 'did not answer within a minute'
      : `gave no counts${complaint ? ` (${complaint})` : ''}`;
    throw new MemtollError(`claude ${cause}. Check that it is current, logged in and online.`);
  }
  const tokensByPath = new Map(answer.response.response.memoryFiles.map(({ path, tokens }) => [path, tokens]));
  if (COUNT_FAILED.test(result.stderr) || [...tokensByPath.values()].includes(0))
    throw new MemtollError(
      'claude could not reach the token-count API and only guessed. Check that it is logged in and online.',
    );
  return { tokensByPath, model: answer.response.response.model ?? model };
}
