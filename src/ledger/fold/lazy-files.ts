// Nested files and path-scoped rules that only the hook log knows of.
import type { FileUse } from '../../claude/shell-files.js';
import { pathKey } from '../../system/paths.js';
import type { LoadedEvent, Logged } from '../hook-events.js';
import { residentLoads } from '../ledger.js';
import { noteFile } from './loads.js';
import { MAIN_THREAD, type Step } from './state.js';
import { isLaunchRecorded } from './unrecorded-launch.js';

/** The logged lazy files that touching these files brings to this thread, where the transcript may not say. */
export function filesTriggeredBy(step: Step, { reads, writes }: FileUse): Logged<LoadedEvent>[] {
  if (isLaunchRecorded(step)) return [];
  const { lazyFiles, launches } = step.context.hookEvidence();
  // A file loads after the call that brings it, and a call that a fork copied is in another session's log.
  const calledAt = step.thread.ledger.requests.at(-1)?.sentAt ?? 0;
  const events = lazyFiles.filter(({ at }) => at >= calledAt);
  if (events.length === 0 || step.at < (launches[0]?.at ?? 0)) return [];
  const keys = [...reads, ...writes].map(pathKey);
  const agentId = step.thread.id === MAIN_THREAD ? undefined : step.thread.id;
  return events.filter(
    (event) => keys.includes(pathKey(event.trigger ?? '')) && (event.agentId ?? agentId) === agentId,
  );
}

export function noteTriggeredFiles(step: Step, files: FileUse): void {
  const events = filesTriggeredBy(step, files);
  for (const path of new Set(events.map((event) => event.path))) {
    if (residentLoads(step.thread.ledger).some((load) => load.kind === 'scoped' && load.name === path)) continue;
    // A file can load again, edited, after a compaction: each load has the size logged nearest to it.
    const [event] = events
      .filter((each) => each.path === path)
      .sort((a, b) => Math.abs(a.at - step.at) - Math.abs(b.at - step.at));
    if (event)
      noteFile(step, event, {
        kind: 'scoped',
        evidence: 'hook',
        reason: event.reason === 'path_glob_match' ? 'pathMatched' : 'folderUsed',
        placement: 'attached',
      });
  }
}
