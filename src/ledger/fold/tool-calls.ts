import { isGlob } from '../../claude/shell-files.js';
import { filesInToolCall, isEditingTool } from '../../claude/tool-files.js';
import { parseServerTool } from '../../claude/tool-names.js';
import type { ToolCall } from '../../claude/transcript/row.js';
import { matchesPointedGlob } from '../../memory/kinds.js';
import { findMemoryTool, nameServerSource } from '../../memory/servers.js';
import { estimateSize } from '../../tokens/estimate.js';
import { type Size, scaleSize } from '../../tokens/size.js';
import { nameTool } from '../base.js';
import { lastRequestIndex } from '../ledger.js';
import type { BilledRequest, Purpose } from '../model.js';
import { foldExtensionCall, noteUse } from './extensions.js';
import { filesTriggeredBy } from './lazy-files.js';
import { noteLoad } from './loads.js';
import { classifyInstructions, classifyRead, isTopic } from './reads.js';
import { followSavedOutputs, readsUntracedOutput } from './saved-outputs.js';
import { noteMissingSchemas } from './server-text.js';
import { getRules, type Step } from './state.js';

const measureCall = (call: ToolCall): Size => estimateSize(`${call.name} ${JSON.stringify(call.input)}`);

function noteSaving(step: Step, call: ToolCall, names: readonly string[]): void {
  const size = scaleSize(measureCall(call), 1 / names.length);
  // A `!` command was typed, not generated.
  const isGenerated = step.thread.callIds.includes(call.id);
  for (const name of names) {
    noteLoad(step, {
      name,
      kind: 'saving',
      size,
      reason: 'written',
      via: call.name,
      placement: 'conversation',
      toolUseId: call.id,
      output: isGenerated ? [lastRequestIndex(step.thread.ledger), 0] : undefined,
    });
  }
}

function foldServerCall(step: Step, call: ToolCall, server: string): Purpose {
  noteMissingSchemas(step, [call.name]);
  const tool = findMemoryTool(call.name, getRules(step), step.thread.memoryServers);
  const name = nameServerSource(server);
  if (!tool) {
    noteUse(step, name);
    return 'other';
  }
  step.thread.pendingCalls.push({ id: call.id, tool: call.name, server, isForMemory: true });
  if (tool.writes) noteSaving(step, call, [name]);
  else noteLoad(step, { name, kind: 'mcp', size: measureCall(call), reason: 'call', placement: 'conversation' });
  return tool.writes ? 'save' : 'fetch';
}

const isMemoryTarget = (step: Step, path: string): boolean =>
  isTopic(step, path) || classifyInstructions(step, path) !== undefined || matchesPointedGlob(path, getRules(step));

export function foldFileCall(step: Step, call: ToolCall): Purpose {
  const named = filesInToolCall(call.name, call.input, { cwd: step.cwd, home: step.context.home });
  if (!named) return 'other';
  const files = followSavedOutputs(step, named);
  const saved = files.writes.filter((path) => isMemoryTarget(step, path));
  if (saved.length > 0) noteSaving(step, call, [...new Set(saved)]);

  const memoryReads = files.reads.filter((path) => classifyRead(step, path)).length;
  const isForMemory = memoryReads > 0 || saved.length > 0;
  // Only its output says which files a search or a glob reached, or what a saved output holds.
  const mayReachMemory =
    files.searches ||
    readsUntracedOutput(step, files) ||
    files.output.some((part) => part.type === 'files' && part.paths.some(isGlob));
  if (isForMemory || mayReachMemory || filesTriggeredBy(step, files).length > 0)
    step.thread.pendingCalls.push({ id: call.id, tool: call.name, files, isForMemory });
  if (saved.length > 0) return 'save';
  if (isEditingTool(call.name)) return 'edit';
  const printsOnlyMemory = memoryReads === files.reads.length && files.output.every(({ type }) => type !== 'other');
  return memoryReads > 0 && printsOnlyMemory ? 'fetch' : 'other';
}

function combinePurposes(earlier: Purpose, later: Purpose): Purpose {
  const both = [earlier, later];
  return (['edit', 'other', 'save'] as const).find((purpose) => both.includes(purpose)) ?? 'fetch';
}

export function foldToolCalls(step: Step, request: BilledRequest, calls: readonly ToolCall[]): void {
  const { callIds } = step.thread;
  for (const call of calls) {
    if (callIds.includes(call.id)) continue;
    callIds.push(call.id);
    foldExtensionCall(step, call);
    const server = parseServerTool(call.name)?.server;
    if (!server) noteUse(step, nameTool(call.name));
    const purpose = server ? foldServerCall(step, call, server) : foldFileCall(step, call);
    request.purpose = callIds.length === 1 ? purpose : combinePurposes(request.purpose, purpose);
  }
}
