import { factsOf, loadedText, MAX_MEMORY_BYTES } from '../src/memory/loaded-text.js';
import { readText } from '../src/platform/files.js';
import { stringOf } from '../src/text/json.js';
import { runHook, stripCommentsLazily } from './run-hook.js';

runHook(({ input, where, project, log }) => {
  const path = stringOf(input.file_path);
  const raw = path && readText(path, MAX_MEMORY_BYTES);
  if (!path || raw === undefined) return;
  log({
    type: 'loaded',
    reason: stringOf(input.load_reason) ?? 'session_start',
    trigger: stringOf(input.trigger_file_path),
    parent: stringOf(input.parent_file_path),
    agentId: stringOf(input.agent_id),
    ...factsOf(path, { text: loadedText(raw, stripCommentsLazily) }, { cwd: project, home: where.home }),
  });
});
