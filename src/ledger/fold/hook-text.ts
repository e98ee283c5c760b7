import type { EntryOfType } from '../../claude/transcript/row.js';
import { hookName } from '../../memory/hook-name.js';
import { keyText } from '../../system/hash.js';
import { addWrapper, measureFile, noteFile } from './loads.js';
import { isPreview, noteSavedOutput } from './saved-outputs.js';
import type { PendingHook, Step } from './state.js';

/** The client replaces longer output with a preview. */
const HOOK_TEXT_LIMIT = 10_000;

export function foldHookRun(step: Step, { event, command, context, durationMs }: EntryOfType<'hookRan'>): void {
  step.thread.pendingHooks.push({
    event,
    name: hookName(event, command),
    durationMs,
    hash: keyText(context.trim()),
    isLong: context.length > HOOK_TEXT_LIMIT,
  });
}

/** The hook that an earlier row showed to have printed this text. */
function takePendingHook({ thread }: Step, event: string, text: string): PendingHook | undefined {
  const at = thread.pendingHooks.findIndex(
    (hook) => hook.event === event && (hook.hash === keyText(text.trim()) || (hook.isLong && isPreview(text))),
  );
  return at < 0 ? undefined : thread.pendingHooks.splice(at, 1)[0];
}

export function foldHookText(step: Step, entry: EntryOfType<'hookText'>): void {
  const { event, command, texts } = entry;
  for (const text of texts.filter((each) => each.trim() !== '')) {
    const pending = command === undefined ? takePendingHook(step, event, text) : undefined;
    const facts = measureFile(step, '', text);
    const file = {
      ...facts,
      path: pending?.name ?? hookName(event, command ?? ''),
      size: addWrapper(facts.size, entry.wrapperCharacters / texts.length),
      cutLines: isPreview(text) ? null : undefined,
    };
    noteSavedOutput(step, text, { name: file.path, kind: 'hook' });
    noteFile(step, file, {
      kind: 'hook',
      reason: 'hook',
      via: event,
      placement: entry.isMessage ? 'conversation' : 'attached',
      durationMs: pending?.durationMs ?? entry.durationMs,
      isLate: entry.isLate,
    });
  }
}
