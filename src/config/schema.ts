import * as z from 'zod/mini';
import { memoize } from '../system/memoize.js';
import { SEGMENT_NAMES } from './config.js';

const optional = <Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> =>
  z.optional(schema).check(z.describe(description));

const tokens = (): z.ZodMiniType<number> => z.int().check(z.gte(0));
const rate = (): z.ZodMiniType<number> => z.number().check(z.gte(0));
const MAX_NAME_CHARACTERS = 4096;
const name = (): z.ZodMiniString<string> =>
  z
    .string()
    .check(
      z.maxLength(MAX_NAME_CHARACTERS),
      z.regex(/^(?!\s*$)\P{Cc}+$/u, 'expected one line of text that is not empty'),
    );
const glob = (): z.ZodMiniString<string> =>
  name().check(z.regex(/^(?!!?[~.]?[\\/]*$)/, 'expected a glob that names files, such as "docs/**"'));
const names = (): z.ZodMiniType<string[]> => z.array(name());

/** Built on first use, since most people have no config file and building it is slow. */
export const getConfigSchema = memoize(() =>
  z.strictObject({
    $schema: z.optional(z.string()),
    budgetTokens: optional(tokens(), 'The status line warns when resident memory is larger.'),
    segments: optional(z.array(z.enum(SEGMENT_NAMES)), 'Status line segments, in order. "mem" is always shown.'),
    stepWarningTokens: optional(tokens(), 'The status line warns when one step adds this much memory. 0 turns it off.'),
    previousStatusLineTimeoutMs: optional(
      z.int().check(z.gte(100)),
      'How long the status line that was there before memtoll may run.',
    ),
    pointed: optional(z.array(glob()), 'Globs of files that count as memory when read. Relative to the project.'),
    memoryServers: optional(names(), 'Names of further MCP servers that hold memory.'),
    captureFolders: optional(names(), 'Sessions in these folders count wholly as memory.'),
    from: optional(names(), 'Other Claude Code config folders, or copied history folders, whose sessions count too.'),
    prices: optional(
      z.record(
        z.string(),
        z.strictObject({
          input: rate(),
          output: rate(),
          cacheRead: z.optional(rate()),
          cacheWrite5m: z.optional(rate()),
          cacheWrite1h: z.optional(rate()),
        }),
      ),
      'US dollars per million tokens, by model id.',
    ),
    priceMultiplier: optional(z.number().check(z.gt(0)), 'Scales every price: 0.8 for a 20% discount.'),
    check: optional(
      z.strictObject({
        budgetTokens: optional(tokens(), 'The most that the repository may load at launch.'),
        base: optional(name(), 'The git ref to compare with, when --base is not given.'),
        maxGrowthTokens: optional(tokens(), 'The most that launch memory may grow against --base.'),
        fileBudgetTokens: optional(z.record(glob(), tokens()), 'A limit for each file that matches a path or glob.'),
        model: optional(name(), 'The model whose tokenizer counts.'),
      }),
      'Limits for `memtoll check`.',
    ),
    audit: optional(
      z.strictObject({
        ignore: optional(
          z.array(
            z
              .strictObject({
                rule: optional(name(), "A rule's name."),
                path: optional(glob(), 'A glob from the project, or a name such as "skill:deploy".'),
                text: optional(name(), "A part of the item's title."),
              })
              .check(z.refine((entry) => Object.keys(entry).length > 0, 'expected "rule", "path" or "text"')),
          ),
          'Items to leave out. An entry hides the items that match all of its fields.',
        ),
      }),
      'Settings for `memtoll audit`.',
    ),
  }),
);

export type ConfigFile = z.infer<ReturnType<typeof getConfigSchema>>;
