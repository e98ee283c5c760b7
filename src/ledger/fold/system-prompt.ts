// The tools and the system prompt, on clients that write them into the transcript.

import { findAgentOrigin, findStyleOrigin } from '../../claude/origins.js';
import { parseServerTool } from '../../claude/tool-names.js';
import type { EntryOfType, Row, ToolDefinition } from '../../claude/transcript/row.js';
import { INDEX_FILE } from '../../memory/kinds.js';
import { AGENT_MEMORY_NAME, AUTO_MEMORY_NAME } from '../../memory/launch-set.js';
import { cutLinesIn } from '../../memory/loaded-text.js';
import { promptTokens } from '../../pricing/usage.js';
import { resolvePath } from '../../system/paths.js';
import { sumLengths } from '../../system/statistics.js';
import { estimateSize } from '../../tokens/estimate.js';
import { sumSizes } from '../../tokens/size.js';
import { nameTool, SYSTEM_PROMPT_NAME } from '../base.js';
import { dropLoads, lastRequestIndex, removeLoads } from '../ledger.js';
import { bundleListing } from '../listings.js';
import type { ResidentLoad } from '../model.js';
import { type NewLoad, noteLoad } from './loads.js';
import { followLoggedStart } from './logged-start.js';
import { noteIndexFolder } from './recorded-launch.js';
import { listLoadedSchemas } from './server-text.js';
import { MAIN_THREAD, type Step } from './state.js';

const MEMORY_HEADING = /^# (?:Memory|auto memory|Persistent Agent Memory)$/m;
const STYLE_HEADING = /^# Output Style: (.+)\n/;
const AGENT_INDEX_HEADING = `\n## ${INDEX_FILE}\n\n`;
const TEAMMATE_HEADING = '\n# Agent Teammate Communication\n';
const TEAMMATE_AGENT_HEADING = '\n# Custom Agent Instructions\n';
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
    name: section.startsWith('# Persistent Agent') ? AGENT_MEMORY_NAME : AUTO_MEMORY_NAME,
    kind: 'framing',
    size: estimateSize(hasIndex ? section.slice(0, indexAt) : section),
  };
  if (folder) noteIndexFolder(step, folder);
  if (!hasIndex) return [framing];
  const name = resolvePath(INDEX_FILE, { cwd: folder, home: step.context.home });
  return [framing, { name, kind: 'index', size: estimateSize(index), cutLines: cutLinesIn(index) }];
}

/** A subagent's system prompt opens with the agent's own text. A teammate's is Claude Code's, with that text appended. */
function splitAgentText(agent: string | undefined, part: string): { body: string; rest: string } {
  const [own = '', appended = ''] = part.split(TEAMMATE_AGENT_HEADING);
  if (part.includes(TEAMMATE_HEADING)) return { body: appended, rest: own };
  if (!agent) return { body: '', rest: part };
  const memoryAt = part.search(MEMORY_HEADING);
  return memoryAt < 0 ? { body: part, rest: '' } : { body: part.slice(0, memoryAt), rest: part.slice(memoryAt) };
}

/** The loads in one part of the system prompt, and the text that is left as Claude Code's own. */
function splitPart(step: Step, part: string, at: number): { loads: HeadLoad[]; own: string } {
  const style = STYLE_HEADING.exec(part)?.[1];
  if (style)
    return {
      own: '',
      loads: [{ name: `style:${style}`, kind: 'body', size: estimateSize(part), origin: findStyleOrigin(style) }],
    };
  const { agentType, mainAgent, isFork } = step.thread;
  const agent = isFork ? mainAgent : (agentType ?? mainAgent);
  const { body, rest } = at === 0 ? splitAgentText(agent, part) : { body: '', rest: part };
  const loads: HeadLoad[] = body
    ? [{ name: `agent:${agent}`, kind: 'body', size: estimateSize(body), origin: findAgentOrigin(agent ?? '') }]
    : [];
  const memoryAt = rest.search(MEMORY_HEADING);
  if (memoryAt < 0) return { loads, own: rest };
  // A teammate's system prompt is one part, in which other sections follow that on memory.
  const endAt = rest.includes(TEAMMATE_HEADING) ? rest.indexOf('\n# Environment\n', memoryAt) : -1;
  const memory = rest.slice(memoryAt, endAt < 0 ? undefined : endAt);
  return { loads: [...loads, ...listMemoryLoads(step, memory)], own: rest.replace(memory, '') };
}

function listToolLoads(step: Step, tools: readonly ToolDefinition[]): HeadLoad[] {
  const builtIn = tools
    .filter(({ name }) => !parseServerTool(name))
    .map(({ name, definition }) => ({ name: nameTool(name), size: estimateSize(JSON.stringify(definition)) }));
  return [...(builtIn.length > 0 ? [bundleListing(builtIn, 'tool')] : []), ...listLoadedSchemas(step, tools)];
}

export function foldSystemPrompt(step: Step, { parts, tools }: EntryOfType<'systemPrompt'>): void {
  const { thread } = step;
  const { ledger } = thread;
  if (!thread.recordsSystemPrompt) followLoggedStart(step);
  thread.recordsSystemPrompt = true;
  thread.launchKnownFrom ??= lastRequestIndex(ledger) + 1;
  const split = parts.map((part, at) => splitPart(step, part, at));
  if (!ledger.systemEnd) {
    ledger.opening.system = sumLengths(parts);
    ledger.opening.systemTail = sumLengths(parts.slice(split.findIndex(({ loads }) => loads.length > 0)));
    if (tools) ledger.opening.tools = sumLengths(tools.map(({ definition }) => JSON.stringify(definition)));
  }
  const size = sumSizes(split.map(({ own }) => estimateSize(own)));
  const own: HeadLoad[] = size[0] > 0 ? [{ name: SYSTEM_PROMPT_NAME, kind: 'system', size }] : [];
  replaceLoads(step, [...own, ...split.flatMap(({ loads }) => loads)], 'system');
  if (tools) replaceLoads(step, listToolLoads(step, tools), 'tools');
}

/** Adds a row that precedes the thread's first request to the size of its opening messages. */
export function measureOpeningRow({ thread }: Step, { entry, rendered, parentId }: Row): void {
  const { opening, systemEnd, requests } = thread.ledger;
  if (systemEnd || requests.some(({ usage }) => promptTokens(usage) > 0)) return;
  if (rendered !== undefined) opening.attached += rendered.length;
  else if (entry.type === 'prompt' || entry.type === 'addedText') opening.typed += entry.text.length;
  else if (entry.type === 'files')
    opening.typed += sumLengths(entry.files.map(({ text }) => text)) + entry.wrapperCharacters;
  const isPrompt = entry.type === 'prompt';
  if (isPrompt && parentId && thread.id === MAIN_THREAD && thread.lastRowId === undefined) opening.message = null;
  const said = isPrompt ? [entry] : entry.type === 'results' ? entry.results : [];
  if (!isPrompt) opening.typed += sumLengths(said.map(({ text }) => text));
  opening.message &&= sumSizes([opening.message, ...said.map(({ text }) => estimateSize(text))]);
}
