import * as z from 'zod/mini';
import { SEGMENT_NAMES } from './config.js';

const optional = <Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> =>
  z.optional(schema).check(z.describe(description));

const tokens = (): z.ZodMiniType<number> => z.int().check(z.gte(0));
const rate = z.number().check(z.gte(0));
const names = (): z.ZodMiniType<string[]> => z.array(z.string().check(z.minLength(1)));

export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  budgetTokens: optional(tokens(), 'The status line warns when resident memory is larger.'),
  segments: optional(z.array(z.enum(SEGMENT_NAMES)), 'Status line segments, in order. "mem" is always shown.'),
  previousStatusLineTimeoutMs: optional(
    z.int().check(z.gte(100)),
    'How long the status line that was there before memtoll may run.',
  ),
  pointed: optional(names(), 'Globs of files that count as memory when read. Relative to the project.'),
  memoryServers: optional(names(), 'Names of further MCP servers that hold memory.'),
  captureFolders: optional(names(), 'Sessions in these folders count wholly as memory.'),
  prices: optional(
    z.record(
      z.string(),
      z.strictObject({
        input: rate,
        output: rate,
        cacheRead: z.optional(rate),
        cacheWrite5m: z.optional(rate),
        cacheWrite1h: z.optional(rate),
      }),
    ),
    'US dollars per million tokens, by model id.',
  ),
  priceMultiplier: optional(z.number().check(z.gt(0)), 'Scales every price: 0.8 for a 20% discount.'),
  check: optional(
    z.strictObject({
      budgetTokens: optional(tokens(), 'The most that the repository may load at launch.'),
      base: optional(z.string(), 'The git ref to compare with, when --base is not given.'),
      maxGrowthTokens: optional(tokens(), 'The most that launch memory may grow against --base.'),
      fileBudgetTokens: optional(z.record(z.string(), tokens()), 'A limit for each file that matches a path or glob.'),
      model: optional(z.string(), 'The model whose tokenizer counts.'),
    }),
    'Limits for `memtoll check`.',
  ),
});

export type ConfigFile = z.infer<typeof configSchema>;
