import { execa } from 'execa';
import * as z from 'zod/mini';
import type { MemoryFile } from '../memory/tree.js';
import { errorCode } from '../text/errors.js';
import { parseJson } from '../text/json.js';

const TIMEOUT_MS = 60_000;
const REQUEST = { type: 'control_request', request_id: '1', request: { subtype: 'get_context_usage' } };
/** No hook, no MCP server and no transcript: the project's own code does not run. */
const FLAGS = [
  ...'-p --verbose --input-format stream-json --output-format stream-json --no-session-persistence --strict-mcp-config'.split(
    ' ',
  ),
  ...['--settings', '{"disableAllHooks":true}'],
];

const answerSchema = z.object({
  type: z.literal('control_response'),
  response: z.object({
    response: z.object({ memoryFiles: z.array(z.object({ path: z.string(), tokens: z.number() })) }),
  }),
});

export type ExactCounts = { tokensByPath: Map<string, number> } | { problem: string };

/** Without the API the client answers with characters ÷ 4, or nothing, and does not say so. */
function isGuessed(tokensByPath: ReadonlyMap<string, number>, files: readonly MemoryFile[]): boolean {
  const counted = files.filter((file) => file.kind !== 'index' && tokensByPath.has(file.path));
  const isQuarter = (file: MemoryFile): boolean =>
    Math.abs((tokensByPath.get(file.path) ?? 0) - file.text.length / 4) <= 1.5;
  return (counted.length > 0 && counted.every(isQuarter)) || [...tokensByPath.values()].includes(0);
}

/** Asks the user's own Claude Code, which calls the token-count endpoint and no model. */
export async function askClient(
  project: string,
  files: readonly MemoryFile[],
  model: string | undefined,
): Promise<ExactCounts> {
  const client = execa('claude', [...FLAGS, ...(model ? ['--model', model] : [])], {
    cwd: project,
    reject: false,
    timeout: TIMEOUT_MS,
    forceKillAfterDelay: 1000,
  });
  client.stdin.on('error', () => undefined).write(`${JSON.stringify(REQUEST)}\n`);
  let answer: z.infer<typeof answerSchema> | undefined;
  for await (const line of client.iterable()) {
    if (!line.includes('control_response')) continue;
    answer = answerSchema.safeParse(parseJson(line)).data;
    client.kill();
  }
  const result = await client;
  if (errorCode(result) === 'ENOENT')
    return { problem: '"claude" is not on the PATH. Install Claude Code, or add it to the PATH' };
  if (!answer) {
    const cause = result.timedOut
      ? 'did not answer within a minute'
      : `gave no counts${result.stderr ? ` (${result.stderr.trim().split('\n')[0]})` : ''}`;
    return { problem: `claude ${cause}. Check that it is current, logged in and online` };
  }
  const tokensByPath = new Map(answer.response.response.memoryFiles.map(({ path, tokens }) => [path, tokens]));
  return isGuessed(tokensByPath, files)
    ? { problem: 'claude could not reach the token-count API and only guessed. Check that it is logged in and online' }
    : { tokensByPath };
}
