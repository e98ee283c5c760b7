// The tools and the system prompt, on clients that write them into the transcript.

import { findAgentOrigin, findStyleOrigin } from '../../claude/origins.js';
import type { EntryOfType, Row } from '../../claude/transcript/row.js';
import { INDEX_FILE } from '../../memory/kinds.js';
import { AGENT_MEMORY_NAME, AUTO_MEMORY_NAME } from '../../memory/launch-set.js';
import { cutLinesIn } from '../../memory/loaded-text.js';
import { promptTokens } from '../../pricing/usage.js';
import { resolvePath } from '../../system/paths.js';
import { sumLengths } from '../../system/statistics.js';
import { estimateSize } from '../../tokens/estimate.js';
import { dropLoads, lastRequestIndex, removeLoads } from '../ledger.js';
import type { ResidentLoad } from '../model.js';
import { type NewLoad, noteLoad } from './loads.js';
import { noteIndexFolder } from './recorded-launch.js';
import { listLoadedSchemas } from './server-text.js';
import { MAIN_THREAD, type Step } from './state.js';

const MEMORY_HEADING = /^# (?:Memory|auto memory|Persistent Agent Memory)$/m;
const STYLE_HEADING = /^# Output Style: (.+)\n/;
const AGENT_INDEX_HEADING = `\n## ${INDEX_FILE}\n\n`;
const EMPTY_INDEX = `Your ${INDEX_FILE} is currently empty`;

type HeadLoad = Omit<NewLoad, 'placement' | 'reason'>;

/** These are recorded again and again. Only a change replaces what is resident. */
function replaceLoads(step: Step, loads: readonly HeadLoad[], placement: 'system' | 'tools'): void {
  const isPlaced = (load: ResidentLoad): boolean => load.placement === placement;
  const describe = (all: readonly HeadLoad[]): string => all.map((load) => `${load.name} ${load.size}`).join();
  if (describe(step.thread.ledger.resident.filter(isPlaced)) === describe(loads)) return;
  // Tools are recorded only after the first request that carried them, so they change before that one is billed.
  (placement === 'tools' ? removeLoads : dropLoads)(step.thread.ledger, isPlaced);
  const how =
    placement === 'tools' ? ({ reason: 'toolSchemas', offset: -1 } as const) : ({ reason: 'systemPrompt' } as const);
  for (const load of loads) noteLoad(step, { ...load, ...how, placement });
}

function listMemoryLoads(step: Step, section: string): HeadLoad[] {
  const indexAt = section.indexOf(AGENT_INDEX_HEADING);
  const index = indexAt < 0 ? '' : section.slice(indexAt + AGENT_INDEX_HEADING.length);
  const folder = /`((?:[a-zA-Z]:|~)?[\\/][^`\n]+)[\\/]`/.exec(section.slice(0, 1000))?.[1];
  const hasIndex = folder !== undefined && index !== '' && !index.startsWith(EMPTY_INDEX);
  const framing: HeadLoad = {
    name: step.thread.id === MAIN_THREAD || step.thread.isFork ? AUTO_MEMORY_NAME : AGENT_MEMORY_NAME,
    kind: 'framing',
    size: estimateSize(hasIndex ? section.slice(0, indexAt) : section),
  };
  if (folder) noteIndexFolder(step, folder);
  if (!hasIndex) return [framing];
  const name = resolvePath(INDEX_FILE, { cwd: folder, home: step.context.home });
  return [framing, { name, kind: 'index', size: estimateSize(index), cutLines: cutLinesIn(index) }];
}

function listPartLoads(step: Step, part: string, at: number): HeadLoad[] {
  const style = STYLE_HEADING.exec(part)?.[1];
  if (style)
    return [{ name: `style:${style}`, kind: 'body', size: estimateSize(part), origin: findStyleOrigin(style) }];
  const memoryAt = part.search(MEMORY_HEADING);
  const loads = memoryAt < 0 ? [] : listMemoryLoads(step, part.slice(memoryAt));
  const { agentType, isFork } = step.thread;
  if (at > 0 || !agentType || isFork || memoryAt === 0) return loads;
  // A subagent's system prompt opens with the agent's own text.
  const size = estimateSize(memoryAt < 0 ? part : part.slice(0, memoryAt));
  return [{ name: `agent:${agentType}`, kind: 'body', size, origin: findAgentOrigin(agentType) }, ...loads];
}

export function foldSystemPrompt(step: Step, { parts, tools }: EntryOfType<'systemPrompt'>): void {
  const { thread } = step;
  const { ledger } = thread;
  thread.recordsSystemPrompt = true;
  thread.launchKnownFrom ??= lastRequestIndex(ledger) + 1;
  const loads = parts.map((part, at) => listPartLoads(step, part, at));
  if (!ledger.systemEnd) {
    ledger.opening.system = sumLengths(parts);
    ledger.opening.systemTail = sumLengths(parts.slice(loads.findIndex((each) => each.length > 0)));
    if (tools) ledger.opening.tools = sumLengths(tools.map(({ definition }) => JSON.stringify(definition)));
  }
  replaceLoads(step, loads.flat(), 'system');
  if (tools) replaceLoads(step, listLoadedSchemas(step, tools), 'tools');
}

/** Adds a row that precedes the thread's first request to the length of its opening messages. */
export function measureOpeningRow({ thread: { ledger } }: Step, { entry, rendered }: Row): void {
  if (ledger.systemEnd || ledger.requests.some(({ usage }) => promptTokens(usage) > 0)) return;
  if (rendered !== undefined) ledger.opening.attached += rendered.length;
  else if (entry.type === 'prompt' || entry.type === 'addedText') ledger.opening.typed += entry.text.length;
}
