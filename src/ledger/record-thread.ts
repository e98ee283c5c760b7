import { BUILT_IN, findAgentOrigin } from '../claude/origins.js';
import { promptTokens } from '../pricing/usage.js';
import { backdateTools, measureBase, scaleBase } from './base.js';
import type { Thread } from './fold/state.js';
import type { ListingPart, Load, Unsized } from './model.js';
import { REASON_TRAITS } from './reasons.js';
import type { ThreadRecord } from './session.js';

/** How long each memory tool took, by the id of its call. */
export type ToolTimes = ReadonlyMap<string | undefined, number | undefined>;

function listLoads({ ledger }: Thread, toolTimes: ToolTimes): Load[] {
  const loads = [...ledger.dropped, ...ledger.resident].map((load): Load => {
    const { name, kind, evidence, size, at, reason, via, origin, runs, parts, mergedCopies, hash, cutLines, output } =
      load;
    const durationMs = load.durationMs ?? (load.toolUseId ? toolTimes.get(load.toolUseId) : undefined);
    return {
      name,
      kind,
      evidence,
      size,
      at,
      reason,
      via,
      origin,
      runs,
      parts,
      mergedCopies,
      hash,
      cutLines,
      output,
      durationMs,
    };
  });
  const findFirstRequest = (load: Load): number => load.runs[0]?.[0] ?? ledger.requests.length;
  return backdateTools(
    loads.sort((a, b) => findFirstRequest(a) - findFirstRequest(b)),
    ledger.requests,
  );
}

/** The main thread's sources that speak in subagents too. */
function listSharedSources({ ledger }: Thread): Unsized[] {
  const shared = [...ledger.dropped, ...ledger.resident].filter(
    ({ kind, reason, via = '' }) =>
      (kind === 'hook' && via.includes('ToolUse')) || (kind === 'mcp' && REASON_TRAITS[reason].isServerOverhead),
  );
  return [
    ...new Map(shared.map(({ name, kind }): [string, Unsized] => [name, { name, kind, cause: 'subagent' }])).values(),
  ];
}

function listUnsized(thread: Thread, main: Thread, loads: readonly Load[]): Unsized[] {
  const { unsized, recordsSystemPrompt } = thread;
  const agentType = thread.agentType ?? thread.mainAgent;
  const isCustomAgent = agentType !== undefined && findAgentOrigin(agentType) !== BUILT_IN;
  const agent: Unsized[] = isCustomAgent ? [{ name: `agent:${agentType}`, kind: 'body', cause: 'body' }] : [];
  const shared = thread === main || recordsSystemPrompt ? [] : listSharedSources(main);
  return [...unsized, ...agent, ...shared].filter(
    ({ name, cause }) => cause !== 'body' || !loads.some((load) => load.kind === 'body' && load.name === name),
  );
}

/** The thread's requests must all have been billed. */
export function recordThread(thread: Thread, main: Thread, toolTimes: ToolTimes): ThreadRecord {
  const { id, agentType, firstPromptAt, compactionTimes } = thread;
  const { requests } = thread.ledger;
  const estimated = listLoads(thread, toolTimes);
  // A fork subagent's prompt opens with its parent's.
  const base = thread.isFork
    ? measureBase(main.ledger, listLoads(main, toolTimes))
    : measureBase(thread.ledger, estimated);
  const loads = estimated.map((load) => scaleBase(load, base?.scale ?? 1));
  const unsized = listUnsized(thread, main, loads);
  const uses = thread.uses.filter(({ request }) => request < requests.length);
  // Without any count of input, memory's part of it is not known.
  const hasInput = requests.length === 0 || requests.some(({ usage }) => promptTokens(usage) > 0);
  return {
    id,
    agentType,
    launchKnownFrom: hasInput ? thread.launchKnownFrom : undefined,
    firstPromptAt,
    askedModel: thread.askedModel,
    unitemised: base?.rest,
    compactionTimes,
    requests,
    loads,
    uses: uses.length > 0 ? uses : undefined,
    unsized: unsized.length > 0 ? unsized : undefined,
  };
}

/** A skill's origin shows only when it is used. It then holds for the skill's listing too. */
export function shareOrigins(threads: readonly ThreadRecord[]): ThreadRecord[] {
  const origins = new Map<string, string>();
  for (const { name, origin, parts = [] } of threads.flatMap(({ loads }) => loads)) {
    if (origin) origins.set(name, origin);
    for (const [listed, , , listedOrigin] of parts) if (listedOrigin) origins.set(listed, listedOrigin);
  }
  const addPartOrigin = (part: ListingPart): ListingPart => {
    if (!origins.has(part[0])) return part;
    const [name, older, newer, origin = origins.get(name)] = part;
    return [name, older, newer, origin];
  };
  const addOrigin = (load: Load): Load => {
    if (load.parts) return { ...load, parts: load.parts.map(addPartOrigin) };
    return load.origin || !origins.has(load.name) ? load : { ...load, origin: origins.get(load.name) };
  };
  return threads.map((thread) => ({ ...thread, loads: thread.loads.map(addOrigin) }));
}
