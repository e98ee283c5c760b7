import { asFields, asStrings, type Fields } from '../../../system/json.js';
import { readTool } from '../content.js';
import type { Entry } from '../row.js';

const isDeferred = (tool: Fields): boolean => Boolean(tool.defer_loading ?? asFields(tool.schema).defer_loading);

/** The system prompt. The tools come in a second snapshot, after the first request that carried them. */
export const readPromptSnapshot = ({ systemPrompt, tools }: Fields): Entry => ({
  type: 'systemPrompt',
  parts: asStrings([systemPrompt].flat()),
  tools: Array.isArray(tools)
    ? tools
        .map(asFields)
        .filter((tool) => !isDeferred(tool))
        .map(readTool)
    : undefined,
});
