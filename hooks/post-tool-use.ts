import { filesInToolCall } from '../src/claude/tool-files.js';
import type { SourceRules } from '../src/config/config.js';
import { readEventLog } from '../src/history/hook-log.js';
import type { ToolEvent } from '../src/ledger/hook-events.js';
import { isInMemoryFolder, isInstructionsFile, isProseFile, matchesPointedGlob } from '../src/memory/kinds.js';
import { findMemoryTool, nameServerSource } from '../src/memory/servers.js';
import { asAmount, asFields, asString } from '../src/system/json.js';
import { eventLogPath } from '../src/system/locations.js';
import { parentFolder, pathKey } from '../src/system/paths.js';
import { readCachedConfig } from './cached-config.js';
import { loadDeferred } from './load-deferred.js';
import { type HookCall, runHook } from './run-hook.js';

type Touch = Pick<ToolEvent, 'action' | 'name'>;

function isMemoryFile(call: HookCall, { action, name }: Touch, rules: SourceRules): boolean {
  if (isInMemoryFolder(name, []) || matchesPointedGlob(name, rules) || (action === 'write' && isInstructionsFile(name)))
    return true;
  if (!isProseFile(name)) return false;
  return readEventLog(eventLogPath(call.where, call.sessionId)).events.some((event) => {
    const file = event.type === 'start' ? event.index : event.type === 'loaded' ? event : undefined;
    if (!file) return false;
    if (event.type === 'start' && isInMemoryFolder(name, [parentFolder(file.path)])) return true;
    return action === 'read' ? file.names.includes(pathKey(name)) : file.path === name;
  });
}

function findTouchedMemory(call: HookCall): Touch | undefined {
  const { input, where, project } = call;
  const { rules } = readCachedConfig(where, project, loadDeferred).config;
  const toolName = asString(input.tool_name) ?? '';
  const tool = findMemoryTool(toolName, rules);
  if (tool) return { action: tool.writes ? 'write' : 'read', name: nameServerSource(tool.server) };
  const files = filesInToolCall(toolName, asFields(input.tool_input), {
    cwd: asString(input.cwd) ?? project,
    home: where.home,
  });
  const touches = [
    ...(files?.writes ?? []).map((name): Touch => ({ action: 'write', name })),
    ...(files?.reads ?? []).map((name): Touch => ({ action: 'read', name })),
  ];
  return touches.find((touch) => isMemoryFile(call, touch, rules));
}

runHook('PostToolUse', (call) => {
  const touch = findTouchedMemory(call);
  if (touch)
    call.log({
      type: 'tool',
      ...touch,
      toolUseId: asString(call.input.tool_use_id),
      durationMs: asAmount(call.input.duration_ms),
    });
});
