// What MCP servers add to a prompt. It is memory if the server holds memory, and an extension if not.
import { findServerOrigin } from '../../claude/origins.js';
import { parseServerTool, toServerKey } from '../../claude/tool-names.js';
import type { EntryOfType, NamedText, ToolDefinition } from '../../claude/transcript/row.js';
import { findMemoryTool, isMemoryServer, nameServerSource } from '../../memory/servers.js';
import { estimateSize } from '../../tokens/estimate.js';
import { type Size, sumSizes } from '../../tokens/size.js';
import { bundleListing } from '../listings.js';
import type { Reason } from '../reasons.js';
import { type NewLoad, noteLoad, noteUnsized } from './loads.js';
import { getRules, type Step } from './state.js';

type ServerLoad = Pick<NewLoad, 'name' | 'kind' | 'size' | 'origin'>;

const describeServer = (server: string, isMemory: boolean, kind: 'listing' | 'body'): Omit<ServerLoad, 'size'> =>
  isMemory
    ? { name: nameServerSource(server), kind: 'mcp' }
    : { name: nameServerSource(server), kind, origin: findServerOrigin(server) };

/** One load for each server among these tools. A server that is only partly about memory has two. */
function groupByServer<Tool extends { name: string }>(
  step: Step,
  tools: readonly Tool[],
  kind: 'listing' | 'body',
  measure: (tools: Tool[]) => Size,
): ServerLoad[] {
  const { memoryServers } = step.thread;
  const rules = getRules(step);
  const own: { tool: Tool; server: string; isMemoryTool: boolean }[] = [];
  for (const tool of tools) {
    const server = parseServerTool(tool.name)?.server;
    if (!server) continue;
    const memoryTool = findMemoryTool(tool.name, rules);
    if (memoryTool?.isWholeServer && !memoryServers.includes(server)) memoryServers.push(server);
    own.push({ tool, server, isMemoryTool: memoryTool !== undefined });
  }
  const groups = new Map<string, { load: Omit<ServerLoad, 'size'>; tools: Tool[] }>();
  for (const { tool, server, isMemoryTool } of own) {
    const isMemory = isMemoryTool || memoryServers.includes(server);
    const key = `${isMemory} ${server}`;
    if (!groups.has(key)) groups.set(key, { load: describeServer(server, isMemory, kind), tools: [] });
    groups.get(key)?.tools.push(tool);
  }
  return [...groups.values()].map((group) => ({ ...group.load, size: measure(group.tools) }));
}

function noteAnnounced(step: Step, loads: readonly ServerLoad[], reason: Reason): void {
  const listed = loads.filter(({ kind }) => kind === 'listing');
  for (const load of [
    ...loads.filter(({ kind }) => kind === 'mcp'),
    ...(listed.length > 0 ? [bundleListing(listed)] : []),
  ])
    noteLoad(step, { ...load, reason, placement: 'attached' });
}

export function foldToolNames(step: Step, { lists }: EntryOfType<'toolNames'>): void {
  const measure = (tools: NamedText[]): Size => estimateSize(tools.map(({ text }) => `${text}\n`).join(''));
  for (const tools of lists) noteAnnounced(step, groupByServer(step, tools, 'listing', measure), 'toolNames');
}

export function foldServerInstructions(step: Step, { items }: EntryOfType<'serverInstructions'>): void {
  const loads = items.map(({ name, text }) => {
    const server = toServerKey(name);
    const isMemory = step.thread.memoryServers.includes(server) || isMemoryServer(server, getRules(step));
    return { ...describeServer(server, isMemory, 'listing'), size: estimateSize(text) };
  });
  noteAnnounced(step, loads, 'serverInstructions');
}

const measureSchemas = (tools: readonly ToolDefinition[]): Size =>
  sumSizes(tools.map(({ definition }) => estimateSize(JSON.stringify(definition))));

/** Schemas that are not deferred: they are sent whether or not the server is used. */
export const listLoadedSchemas = (step: Step, tools: readonly ToolDefinition[]): ServerLoad[] =>
  groupByServer(step, tools, 'listing', measureSchemas);

function noteSchemas(step: Step, names: readonly string[]): void {
  const tools = names.map((name) => ({ name, size: step.thread.schemaSizes[name] as Size }));
  for (const load of groupByServer(step, tools, 'body', (group) => sumSizes(group.map(({ size }) => size))))
    noteLoad(step, { ...load, reason: 'toolSchemas', placement: step.offset < 0 ? 'inherited' : 'conversation' });
}

/** A look-up puts schemas into the prompt. The first time, their text comes in a later row, if at all. */
export function foldLookUp(step: Step, names: readonly string[]): void {
  const { thread, offset, rowId } = step;
  const tools = names.filter(parseServerTool);
  const awaited = tools.filter((name) => !thread.schemaSizes[name]);
  if (awaited.length > 0 && thread.recordsSystemPrompt) thread.awaitedSchemas.push({ names: awaited, offset, rowId });
  noteMissingSchemas(step, awaited);
  noteSchemas(
    step,
    tools.filter((name) => thread.schemaSizes[name]),
  );
}

export function foldToolSchemas(step: Step, { tools }: EntryOfType<'toolSchemas'>): void {
  const { thread } = step;
  const fresh = tools.filter(({ name }) => parseServerTool(name) && !thread.schemaSizes[name]);
  for (const tool of fresh) thread.schemaSizes[tool.name] = measureSchemas([tool]);
  const isSized = (name: string): boolean => name in thread.schemaSizes;
  const awaited = thread.awaitedSchemas.flatMap(({ names }) => names);
  for (const { names, offset, rowId } of thread.awaitedSchemas)
    noteSchemas({ ...step, offset, rowId }, names.filter(isSized));
  thread.awaitedSchemas = thread.awaitedSchemas
    .map((lookUp) => ({ ...lookUp, names: lookUp.names.filter((name) => !isSized(name)) }))
    .filter(({ names }) => names.length > 0);
  // After a compaction the client records them again, but sends none until it is looked up again.
  const unasked = fresh.map(({ name }) => name).filter((name) => !awaited.includes(name));
  if (thread.compactionOffset < 0) noteSchemas(step, unasked);
}

/** Older clients record no schemas. That a tool was looked up or called shows that its schema was sent. */
export function noteMissingSchemas(step: Step, names: readonly string[]): void {
  const { schemaSizes, recordsSystemPrompt } = step.thread;
  const missing = recordsSystemPrompt ? [] : names.filter((name) => !schemaSizes[name]).map((name) => ({ name }));
  for (const { name, kind } of groupByServer(step, missing, 'body', () => [0, 0]))
    noteUnsized(step, { name, kind, cause: 'schemas' });
}
