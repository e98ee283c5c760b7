import { stringOf } from '../src/text/json.js';
import { factsOnDisk } from './file-facts.js';
import { runHook } from './run-hook.js';

runHook((call) => {
  const { input } = call;
  const facts = factsOnDisk(call, stringOf(input.file_path) ?? '', false);
  if (!facts) return;
  call.log({
    type: 'loaded',
    reason: stringOf(input.load_reason) ?? 'session_start',
    trigger: stringOf(input.trigger_file_path),
    parent: stringOf(input.parent_file_path),
    agentId: stringOf(input.agent_id),
    ...facts,
  });
});
