import { cachedConfig } from '../src/config/cached-config.js';
import type { ToolEvent } from '../src/events/event.js';
import { readEventLog } from '../src/events/log.js';
import { loadDeferred } from '../src/kit/bundles.js';
import {
  isInMemoryFolder,
  isInstructionsFile,
  isProseFile,
  matchesPointedGlob,
  type SourceRules,
} from '../src/memory/kinds.js';
import { memoryToolOf, sourceOfServer } from '../src/memory/servers.js';
import { filesInToolCall } from '../src/memory/tool-files.js';
import { eventLogPath } from '../src/platform/locations.js';
import { amountOf, fieldsOf, stringOf } from '../src/text/json.js';
import { folderOf, pathKey } from '../src/text/paths.js';
import { type HookCall, runHook } from './run-hook.js';

type Touch = Pick<ToolEvent, 'action' | 'name'>;

function isMemoryFile(call: HookCall, { action, name }: Touch, rules: SourceRules): boolean {
  if (isInMemoryFolder(name, []) || matchesPointedGlob(name, rules) || (action === 'write' && isInstructionsFile(name)))
    return true;
  if (!isProseFile(name)) return false;
  return readEventLog(eventLogPath(call.where, call.sessionId)).events.some((event) => {
    const file = event.type === 'start' ? event.index : event.type === 'loaded' ? event : undefined;
    if (!file) return false;
    if (event.type === 'start' && isInMemoryFolder(name, [folderOf(file.path)])) return true;
    return action === 'read' ? file.names.includes(pathKey(name)) : file.path === name;
  });
}

function memoryTouchedBy(call: HookCall): Touch | undefined {
  const { input, where, project } = call;
  const { rules } = cachedConfig(where, project, loadDeferred).config;
  const toolName = stringOf(input.tool_name) ?? '';
  const tool = memoryToolOf(toolName, rules);
  if (tool) return { action: tool.writes ? 'write' : 'read', name: sourceOfServer(tool.server) };
  const files = filesInToolCall(toolName, fieldsOf(input.tool_input), {
    cwd: stringOf(input.cwd) ?? project,
    home: where.home,
  });
  const touches = [
    ...(files?.writes ?? []).map((name): Touch => ({ action: 'write', name })),
    ...(files?.reads ?? []).map((name): Touch => ({ action: 'read', name })),
  ];
  return touches.find((touch) => isMemoryFile(call, touch, rules));
}

runHook((call) => {
  const touch = memoryTouchedBy(call);
  if (touch)
    call.log({
      type: 'tool',
      ...touch,
      toolUseId: stringOf(call.input.tool_use_id),
      durationMs: amountOf(call.input.duration_ms),
    });
});
