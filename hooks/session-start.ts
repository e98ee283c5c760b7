import { readAutoMemory } from '../src/memory/auto-memory.js';
import { readClientSettings } from '../src/memory/client-settings.js';
import { stringOf } from '../src/text/json.js';
import { runHook, stripCommentsLazily } from './run-hook.js';

runHook(({ input, where, project, log }) => {
  // A subagent's compaction does not reload the main thread's memory.
  if (input.agent_id) return;
  const source = stringOf(input.source) ?? 'startup';
  log({
    type: 'start',
    source,
    ...readAutoMemory(where, project, readClientSettings(where, project), stripCommentsLazily),
  });
});
