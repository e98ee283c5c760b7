import type { FileUse } from '../../claude/shell-files.js';
import { SHELL_TOOLS } from '../../claude/tool-names.js';
import type { EntryOfType, ToolResult } from '../../claude/transcript/row.js';
import { nameServerSource } from '../../memory/servers.js';
import { estimateSize } from '../../tokens/estimate.js';
import { foldHookText } from './hook-text.js';
import { noteTriggeredFiles } from './lazy-files.js';
import { noteLoad, noteUnsized } from './loads.js';
import { shareOutput } from './output-shares.js';
import { takePrintedFiles } from './printed-files.js';
import { classifyRead, noteRead } from './reads.js';
import { noteSavedOutput, readsUntracedOutput } from './saved-outputs.js';
import { foldLookUp } from './server-text.js';
import type { PendingCall, Step } from './state.js';

/** A pipe or a later command hides the exit code of one that could not read its file. */
const READ_ERROR =
  /^[\w.-]+: .*(?:No such file or directory|Permission denied|Is a directory)(?: \(os error \d+\))?\r?(?:\n|$)/gm;

/** Returns whether the output held memory. */
function foldOutput(step: Step, call: PendingCall, files: FileUse, { text, hasFailed }: ToolResult): boolean {
  // A failed command's output also holds its error, and may lack a file altogether.
  const output: FileUse['output'] = hasFailed ? [{ type: 'other' }, ...files.output] : files.output;
  const printed = SHELL_TOOLS.includes(call.tool) && !hasFailed ? text.replace(READ_ERROR, '') : text;
  // Every `!` command has the same call id, so the row tells them apart.
  const { lines, unknown } = shareOutput(step, `${call.id} ${step.rowId}`, printed, output);
  for (const name of hasFailed || printed !== text ? [] : unknown)
    noteUnsized(step, { name, kind: classifyRead(step, name) ?? 'pointed', cause: 'mixedOutput' });
  const how = { reason: files.searches ? 'searched' : 'read', via: call.tool, toolUseId: call.id } as const;
  return [...lines].filter(([path, own]) => noteRead(step, { path, text: own.join('\n') }, how)).length > 0;
}

function foldResult(step: Step, call: PendingCall, result: ToolResult): void {
  const { text, hasContent, hasFailed } = result;
  if (call.server && hasContent && text !== '') {
    const [name, size] = [nameServerSource(call.server), estimateSize(text)];
    noteSavedOutput(step, text, { name, kind: 'mcp' });
    noteLoad(step, { name, kind: 'mcp', size, reason: 'result', placement: 'conversation', toolUseId: call.id });
  }
  if (call.files) noteSavedOutput(step, text, call.files);
  const heldMemory = call.files && (hasContent || hasFailed) && foldOutput(step, call, call.files, result);
  if (call.files && hasContent && !heldMemory && readsUntracedOutput(step, call.files))
    takePrintedFiles(step, { text }, { via: call.tool, placement: 'conversation', toolUseId: call.id });
  // Only clients that record lazy files load them for a shell command.
  if (call.files && hasContent && !SHELL_TOOLS.includes(call.tool)) noteTriggeredFiles(step, call.files);
  const request = step.thread.ledger.requests.at(-1);
  if (request && step.thread.callIds.includes(call.id) && (call.isForMemory || heldMemory))
    request.endedAt = Math.max(request.endedAt, step.at);
}

export function foldToolResults(step: Step, { results }: EntryOfType<'results'>): void {
  const { pendingCalls } = step.thread;
  for (const result of results) {
    const { hook, lookedUpTools, text } = result;
    if (hook) foldHookText(step, { type: 'hookText', ...hook, texts: [text], isMessage: true, wrapperCharacters: 0 });
    if (lookedUpTools?.length) foldLookUp(step, lookedUpTools);
    const at = pendingCalls.findIndex((call) => call.id === result.toolUseId);
    const call = at < 0 ? undefined : pendingCalls.splice(at, 1)[0];
    if (call) foldResult(step, call, result);
  }
}
