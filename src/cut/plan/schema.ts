// The plan that trim writes and applies. Its JSON Schema is published, with these descriptions.
import * as z from 'zod/mini';
import { KEEP_CHOICES } from '../edit/keep.js';
import { MAX_DESCRIPTION_CHARACTERS, SKILL_NAME } from '../edit/skill.js';

export const PLAN_FORMAT = 1;
const MAX_WORDING_CHARACTERS = 600;

const explain = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));
const allow = <Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> =>
  z.optional(explain(schema, description));

const words = z.string().check(z.trim(), z.minLength(1));
const sentence = words.check(z.maxLength(MAX_WORDING_CHARACTERS));
const wordsList = z.array(words).check(z.minLength(1));
const lineNumber = z.int().check(z.minimum(1));

const lines = explain(z.tuple([lineNumber, lineNumber]), 'The first and last line.');

const common = {
  file: explain(words, 'A memory file, from the project folder or from ~/.'),
  why: allow(z.string(), 'The reason, shown in the preview.'),
};
const wording = {
  when: allow(sentence, 'When to read the text, such as "before a release".'),
  pointer: allow(sentence, 'The whole pointer, in place of the usual one. {path} stands for the destination.'),
};
const text = {
  ...common,
  sections: allow(wordsList, 'Titles. Each takes its subsections along. "Title#2" picks among namesakes.'),
  lines: z.optional(lines),
  keep: allow(
    z.enum(KEEP_CHOICES),
    'What also stays, as a copy: all that may be a rule (the default), only direct orders, only bans, or nothing (the default for delete).',
  ),
};
const path = allow(
  words.check(z.regex(/\.md$/, 'must end in .md')),
  'A new file, or an existing one to add to. By default it is a new one, named after the title.',
);
const skill = {
  name: z.string().check(z.regex(SKILL_NAME, 'must be up to 64 lower-case letters, digits and hyphens')),
  description: allow(
    words.check(z.maxLength(MAX_DESCRIPTION_CHARACTERS)),
    'What it is and when to use it. It loads in every session.',
  ),
};
const paths = explain(wordsList, 'Globs, such as "src/api/**".');
const imported = explain(words, 'The imported file, spelled like "file".');

/** The moves that a model may write. */
const judgedMoves = [
  explain(
    z.strictObject({ to: z.literal('doc'), ...text, path, ...wording }),
    'Moves reference to a document, behind a pointer.',
  ),
  explain(
    z.strictObject({ to: z.literal('skill'), ...text, ...skill, ...wording }),
    'Moves a procedure to a new skill.',
  ),
  explain(
    z.strictObject({ to: z.literal('rule'), ...text, paths, path, ...wording }),
    'Moves detail about one part of the tree to a rule that loads with those files.',
  ),
  explain(z.strictObject({ to: z.literal('delete'), ...text }), 'Deletes the text. Undo brings it back.'),
  explain(
    z.strictObject({ to: z.literal('rewrite'), ...common, lines, text: z.string() }),
    'Puts other words in the place of these lines.',
  ),
  explain(
    z.strictObject({ to: z.literal('pointer'), ...common, import: imported, keep: text.keep, ...wording }),
    'Turns an @import into a pointer to the same file. By default its bans are copied beside the pointer.',
  ),
  explain(
    z.strictObject({ to: z.literal('exclude'), ...common }),
    'Adds a memory file, or a folder of them, to claudeMdExcludes.',
  ),
] as const;

export const moveSchema = z.discriminatedUnion('to', [
  ...judgedMoves,
  explain(
    z.strictObject({ to: z.literal('hide'), ...common, name: words }),
    'Hides something that "memtoll trim --unused" lists, such as "skill:deploy". Here "file" is the settings file.',
  ),
]);

/** What `trim --claude` asks the model for. */
export const answerSchema = z.strictObject({ moves: z.array(z.discriminatedUnion('to', judgedMoves)) });

export const planSchema = z.strictObject({
  $schema: z.optional(z.string()),
  format: z.literal(PLAN_FORMAT),
  files: explain(
    z.record(z.string(), z.string()),
    'The digest of each file that a move changes, as "memtoll trim --brief" prints it.',
  ),
  moves: z.array(moveSchema),
});

export type Plan = z.infer<typeof planSchema>;
export type PlanMove = Plan['moves'][number];
export type TextMove = Extract<PlanMove, { to: 'doc' | 'skill' | 'rule' | 'delete' }>;
export type RewriteMove = Extract<PlanMove, { to: 'rewrite' }>;

export type ImportMove = Extract<PlanMove, { to: 'pointer' }>;

export const isTextMove = (move: PlanMove): move is TextMove => ['doc', 'skill', 'rule', 'delete'].includes(move.to);
export const changesSettings = (move: PlanMove): boolean => move.to === 'exclude' || move.to === 'hide';

export const createPlanJsonSchema = (): object => ({ title: 'memtoll trim plan', ...z.toJSONSchema(planSchema) });
