// How to start Claude Code for one task without a terminal, and how to read what it prints.

import * as z from 'zod/mini';
import { asFields, type Fields, parseJson } from '../system/json.js';
import { spellPathRule } from './path-rules.js';

const READING_TOOLS = ['Read', 'Grep', 'Glob', 'Skill', 'ToolSearch'];
const EDITING_TOOLS = ['Edit', 'Write', 'NotebookEdit'];

export interface HeadlessTask {
  sessionId: string;
  title: string;
  model?: string;
  maxUsd?: number;
  /** Permission rules for more than reading, such as `Edit` or `Bash(npm test)`. */
  allow: readonly string[];
  /** The editing tools may write here, and never in `protectedFolders`. */
  writableFolder: string;
  protectedFolders: readonly string[];
  deny: readonly string[];
  settings: Fields;
}

const spellEditRule = (folder: string): string => spellPathRule('Edit', folder, '/**');

/** Whatever is not allowed is refused without a question. The user's own default mode is never used: it may skip checks. */
export function buildHeadlessCall(task: HeadlessTask): { flags: string[]; settings: Fields } {
  const isServerTool = (rule: string): boolean => rule.startsWith('mcp__');
  const tools = [
    ...READING_TOOLS,
    ...task.allow.filter((rule) => !isServerTool(rule)).map((rule) => rule.replace(/\(.*/s, '')),
  ];
  const permissions = {
    // Reading needs no rule inside the project, and a rule would allow it everywhere.
    allow: task.allow.map((rule) => (EDITING_TOOLS.includes(rule) ? spellEditRule(task.writableFolder) : rule)),
    // A server's tools stay in the prompt, as in real use, but cannot be called.
    ask: task.allow.some(isServerTool) ? [] : ['mcp__*'],
    deny: [...task.deny, ...task.protectedFolders.map(spellEditRule)],
  };
  const flags = [
    ...['-p', '--verbose', '--output-format', 'stream-json', '--permission-mode', 'dontAsk'],
    ...['--tools', [...new Set(tools)].join(), '--session-id', task.sessionId, '--name', task.title],
    ...(task.model ? ['--model', task.model] : []),
    ...(task.maxUsd ? ['--max-budget-usd', String(task.maxUsd)] : []),
  ];
  return { flags, settings: { ...task.settings, permissions } };
}

const startSchema = z.object({
  subtype: z.literal('init'),
  model: z.string(),
  claude_code_version: z.optional(z.string()),
});
const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.optional(z.string()),
  structured_output: z.optional(z.unknown()),
  errors: z.optional(z.array(z.string())),
  total_cost_usd: z.optional(z.number()),
  permission_denials: z.optional(z.array(z.object({ tool_name: z.string() }))),
});

export type HeadlessFailure = 'login' | 'rateLimit' | 'budget' | 'other';

export interface HeadlessOutput {
  client?: string;
  model?: string;
  costUsd?: number;
  refusedTools: string[];
  /** The answer, or what the client said went wrong. */
  text: string;
  /** The answer to `--json-schema`. */
  structured?: unknown;
  failure?: HeadlessFailure;
}

const API_FAILURES: Readonly<Record<string, HeadlessFailure>> = {
  authentication_failed: 'login',
  rate_limit: 'rateLimit',
  billing_error: 'rateLimit',
};

export function parseHeadlessOutput(stdout: string): HeadlessOutput {
  const events = stdout.split('\n').map((line) => asFields(parseJson(line)));
  const [start] = events.flatMap((event) => startSchema.safeParse(event).data ?? []);
  const result = events.flatMap((event) => resultSchema.safeParse(event).data ?? []).at(-1);
  // A retry names its cause too, which explains a run that ran out of time while it waited.
  const lastCall = events.findLast((event) => event.type === 'assistant' || event.subtype === 'api_retry');
  const cause = result?.subtype === 'error_max_budget_usd' ? 'budget' : API_FAILURES[String(lastCall?.error)];
  return {
    client: start?.claude_code_version,
    model: start?.model,
    costUsd: result?.total_cost_usd,
    structured: result?.structured_output,
    refusedTools: result?.permission_denials?.map((denial) => denial.tool_name) ?? [],
    text: result?.result ?? result?.errors?.join(' ') ?? '',
    failure: result?.subtype === 'success' && !result.is_error ? undefined : (cause ?? 'other'),
  };
}
