import { resolve } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { en } from 'zod/locales';
import type * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import { errorText, MemtollError } from '../../system/errors.js';
import { asFields, type Fields } from '../../system/json.js';
import { readNamedText } from '../../system/read-input.js';
import { PLAN_FORMAT, type Plan, planSchema } from './schema.js';

const LISTED_PROBLEMS = 10;

/** A model often wraps its answer in a code fence. */
function parseFields(text: string, name: string): Fields {
  try {
    return asFields(JSON.parse(text.trim().replace(/^```(?:json)?|```$/g, '')));
  } catch (error) {
    throw new MemtollError(
      `${name} is not valid JSON: ${errorText(error)}. Mend that; comments and trailing commas are not allowed.`,
    );
  }
}

/** One line for each fault, in words that a person or a model can act on. */
export function parseOrList<Value>(schema: z.ZodMiniType<Value>, value: unknown): Value | string[] {
  const { data, error } = schema.safeParse(value, {
    error: (issue) => {
      if (issue.code === 'invalid_union')
        return 'must be one of doc, skill, rule, delete, rewrite, pointer and exclude';
      return issue.code === 'invalid_type' && issue.input === undefined ? 'is missing' : en().localeError(issue);
    },
  });
  const problems = error?.issues.slice(0, LISTED_PROBLEMS);
  return problems?.map((issue) => `${toDotPath(issue.path) || 'the plan'}: ${issue.message}`) ?? (data as Value);
}

/** `-` stands for stdin. The whole output of `trim --json` is taken too, since it holds a plan. */
export async function readPlan(cwd: string, path: string): Promise<Plan> {
  const name = path === '-' ? 'The input' : path;
  const value = parseFields(path === '-' ? await readAll(process.stdin) : readNamedText(resolve(cwd, path)), name);
  if (typeof value.format === 'number' && value.format > PLAN_FORMAT)
    throw new MemtollError(`${name} is a plan of format ${value.format}, from a newer memtoll. Upgrade to apply it.`);
  const plan = parseOrList(planSchema, value.plan ?? value);
  if (!Array.isArray(plan)) return plan;
  throw new MemtollError(
    `${name} is not a valid plan:\n  ${plan.join('\n  ')}\n"memtoll trim --brief" describes the format.`,
  );
}
