// Which file reads which kind of record. To read a new one, add its file to `records` and a line here.
import { asFields, asString, type Fields } from '../../system/json.js';
import { extractText } from './content.js';
import { readAgentListing } from './records/agent-listing.js';
import { readAssistant, readProgress } from './records/assistant.js';
import { readAsyncHook } from './records/async-hook.js';
import { readAttachedFile } from './records/attached-file.js';
import { readContext } from './records/context.js';
import { readCostState } from './records/cost-state.js';
import { readEditedFile } from './records/edited-file.js';
import { readHookContext } from './records/hook-context.js';
import { readHookRefusal } from './records/hook-refusal.js';
import { readHookSuccess } from './records/hook-success.js';
import { readInstructions } from './records/instructions.js';
import { readInvokedSkills } from './records/invoked-skills.js';
import { readNestedMemory } from './records/nested-memory.js';
import { readStyleBody, readStyleReminder } from './records/output-style.js';
import { readPromptSnapshot } from './records/prompt-snapshot.js';
import { readRecalledMemories } from './records/recalled-memories.js';
import { readServerInstructions, readToolNames, readToolSchemas } from './records/server-text.js';
import { readSkillListing } from './records/skill-listing.js';
import { readSystem } from './records/system.js';
import { readUser, readWakeUp } from './records/user.js';
import type { Entry } from './row.js';

type RecordReader = (fields: Fields, rendered?: string) => Entry;

const ATTACHMENT_READERS = new Map<unknown, RecordReader>([
  ['agent_listing_delta', readAgentListing],
  ['async_hook_response', readAsyncHook],
  ['context_sections', readContext],
  ['deferred_tools_delta', readToolNames],
  ['deferred_tools_record', readToolSchemas],
  ['edited_text_file', readEditedFile],
  ['environment', ({ snapshot }) => ({ type: 'environment', folder: asString(asFields(snapshot).workingDirectory) })],
  ['file', readAttachedFile],
  ['hook_additional_context', readHookContext],
  ['hook_blocking_error', readHookRefusal],
  ['hook_stopped_continuation', readHookRefusal],
  ['hook_success', readHookSuccess],
  ['instructions', readInstructions],
  ['invoked_skills', readInvokedSkills],
  ['mcp_instructions_delta', readServerInstructions],
  ['model', ({ identity }) => ({ type: 'askedModel', model: asString(asFields(identity).modelId) ?? '' })],
  ['nested_memory', readNestedMemory],
  ['output_style', readStyleReminder],
  ['output_style_instructions', readStyleBody],
  ['prompt_snapshot', readPromptSnapshot],
  ['queued_command', ({ prompt }) => readWakeUp(extractText(prompt), false) ?? { type: 'link' }],
  ['relevant_memories', readRecalledMemories],
  ['session_context', readContext],
  ['skill_listing', readSkillListing],
]);

/** Known to hold neither memory nor an extension. */
const PLAIN_ATTACHMENTS = new Set(
  `already_read_file auto_mode auto_mode_exit budget_usd command_permissions compact_file_reference
  critical_system_reminder date date_change diagnostics directory hook_cancelled hook_error_during_execution
  hook_non_blocking_error hook_permission_decision hook_system_message opened_file_in_ide plan_file_reference plan_mode
  plan_mode_exit plan_mode_reentry remote_session_change selected_lines_in_ide silent_turn_reminder
  task_reminder task_status todo_reminder token_usage total_tokens_reminder`.split(/\s+/),
);

function readAttachment(record: Fields, rendered?: string): Entry {
  const attachment = asFields(record.attachment);
  const kind = asString(attachment.type) ?? '';
  const reader = ATTACHMENT_READERS.get(kind);
  if (reader) return reader(attachment, rendered);
  if (PLAIN_ATTACHMENTS.has(kind)) return { type: 'link' };
  const text = rendered ?? extractText(attachment.content ?? attachment.text);
  return { type: 'unknown', kind, text, isRendered: rendered !== undefined };
}

const RECORD_READERS = new Map<unknown, RecordReader>([
  ['agent-setting', ({ agentSetting }) => ({ type: 'mainAgent', name: asString(agentSetting) ?? '' })],
  ['ai-title', ({ aiTitle }) => ({ type: 'title', title: asString(aiTitle) ?? '', isCustom: false })],
  ['assistant', readAssistant],
  ['attachment', readAttachment],
  ['cost-state', readCostState],
  ['custom-title', ({ customTitle }) => ({ type: 'title', title: asString(customTitle) ?? '', isCustom: true })],
  ['fork-context-ref', ({ parentLastUuid }) => ({ type: 'forkStart', parentRowId: asString(parentLastUuid) ?? '' })],
  ['progress', readProgress],
  ['queue-operation', ({ content }) => ({ type: 'aside', isQueuedPrompt: !asString(content)?.startsWith('<task-') })],
  ['system', readSystem],
  ['user', readUser],
]);

export const readEntry = (record: Fields, rendered?: string): Entry =>
  RECORD_READERS.get(record.type)?.(record, rendered) ?? { type: 'aside' };
