import { amountOf, type Fields, fieldsOf, listOf, parseJson, stringOf, stringsOf } from '../text/json.js';
import { textOf } from './content.js';
import type { Entry, FileText, NamedText } from './row.js';

/** Plain output of a hook on any other event is recorded but never sent. */
const EVENTS_THAT_SPEAK = new Set(['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion']);

const fileOf = (path: unknown, text: unknown): FileText => ({ path: stringOf(path) ?? '', text: stringOf(text) ?? '' });
const eventOf = (attachment: Fields): string =>
  stringOf(attachment.hookEvent) ?? stringOf(attachment.hookName)?.split(':')[0] ?? 'unknown';

const pairUp = (names: unknown, texts: unknown): NamedText[] =>
  stringsOf(names).map((name, at) => ({ name, text: stringOf(listOf(texts)[at]) ?? name }));

/** Only a server's tool can be memory, so the built-in ones are not serialised. */
const serverSchemas = (tools: readonly Fields[]): NamedText[] =>
  tools.flatMap(({ name, description, input_schema, schema }) =>
    typeof name === 'string' && name.startsWith('mcp__')
      ? [{ name, text: JSON.stringify(schema ?? { name, description, input_schema }) }]
      : [],
  );

const isDeferred = (tool: Fields): boolean => Boolean(tool.defer_loading ?? fieldsOf(tool.schema).defer_loading);

export const ATTACHMENT_READERS = new Map<string, (attachment: Fields, record: Fields) => Entry>(
  Object.entries({
    instructions: (attachment: Fields, record: Fields): Entry => ({
      type: 'launch',
      files: listOf(attachment.files)
        .map(fieldsOf)
        .map((file) => ({ ...fileOf(file.path, file.content), isIndex: file.type === 'AutoMem' })),
      isChange: attachment.changed === true,
      rendered: textOf(record.rendered),
    }),
    nested_memory: ({ path, content }: Fields): Entry => ({
      type: 'lazy',
      file: fileOf(path ?? fieldsOf(content).path, stringOf(content) ?? fieldsOf(content).content),
      isRule: listOf(fieldsOf(content).globs).length > 0,
    }),
    file: ({ filename, content }: Fields): Entry => ({
      type: 'attached',
      file: fileOf(filename, fieldsOf(fieldsOf(content).file).content),
    }),
    relevant_memories: ({ memories }: Fields): Entry => ({
      type: 'recalled',
      files: listOf(memories)
        .map(fieldsOf)
        .map((file) => fileOf(file.path, file.content)),
    }),
    hook_success: (attachment: Fields): Entry => {
      const stdout = stringOf(attachment.stdout) ?? '';
      const output = stdout.includes('additionalContext')
        ? fieldsOf(fieldsOf(parseJson(stdout)).hookSpecificOutput)
        : {};
      return {
        type: 'hookRan',
        event: eventOf(attachment),
        command: stringOf(attachment.command) ?? '',
        text: EVENTS_THAT_SPEAK.has(eventOf(attachment)) ? textOf(attachment.content) : '',
        context: stringOf(output.additionalContext),
        durationMs: amountOf(attachment.durationMs),
      };
    },
    hook_additional_context: (attachment: Fields): Entry => ({
      type: 'hookContext',
      event: eventOf(attachment),
      texts: stringsOf([attachment.content].flat()),
    }),
    deferred_tools_delta: ({ addedNames, addedLines }: Fields): Entry => ({
      type: 'toolNames',
      items: pairUp(addedNames, addedLines),
    }),
    mcp_instructions_delta: ({ addedNames, addedBlocks }: Fields): Entry => ({
      type: 'serverInstructions',
      items: pairUp(addedNames, addedBlocks),
    }),
    deferred_tools_record: ({ entries }: Fields): Entry => ({
      type: 'toolSchemas',
      items: serverSchemas(listOf(entries).map(fieldsOf)),
    }),
    prompt_snapshot: ({ systemPrompt, tools }: Fields): Entry => ({
      type: 'systemPrompt',
      parts: stringsOf([systemPrompt].flat()),
      tools: Array.isArray(tools) ? serverSchemas(tools.map(fieldsOf).filter((tool) => !isDeferred(tool))) : undefined,
    }),
  }),
);
