// The one list of MCP servers that hold memory.
import { parseServerTool, SEARCH_TOOL, SERVER_TOOL_PREFIX, toServerKey } from '../claude/tool-names.js';
import type { SourceRules } from '../config/config.js';
import { memoize } from '../system/memoize.js';

/** A server holds memory when one of these stands as whole words in its name. */
const MEMORY_PRODUCTS = [
  'agentmemory',
  'basic-memory',
  'byterover',
  'claude-mem',
  'cognee',
  'engram',
  'episodic-memory',
  'graphiti',
  'hindsight',
  'letta',
  'mem0',
  'memory-bank',
  'memory-keeper',
  'mempalace',
  'openmemory',
  'supermemory',
];
/** Servers about something else, of which only the tools with "memory" in their name count. */
const PARTLY_MEMORY = /serena|claude.flow/i;
/** server-memory is recognised by its tools, whatever the user called it. Others have a `search_nodes` too. */
const KNOWLEDGE_GRAPH_TOOLS = '(create|delete)_(entities|relations)|(add|delete)_observations|read_graph|open_nodes';

const PRODUCT_NAME = new RegExp(`(?:^|-)(?:${MEMORY_PRODUCTS.join('|')})(?:-|$)`);
/** "memory" with only filler around it. A `memory-profiler` is no memory server. */
const PLAIN_NAME = /(?:^|^plugin-.+-)(?:mcp-|server-)*memory(?:-mcp|-server|-service)*$/;
const KNOWLEDGE_GRAPH_TOOL = new RegExp(`^(?:${KNOWLEDGE_GRAPH_TOOLS})$`);
const WRITING_TOOL =
  /(?:^|[_-])(?:add|create|write|save|store|update|edit|delete|remove|insert|remember|retain|forget|clear|move|rename|cognify)(?:[_-]|$)/;

export const nameServerSource = (server: string): string => `mcp:${server}`;

const isNamedLikeMemory = memoize((server: string): boolean => {
  const name = server.toLowerCase().replaceAll('_', '-');
  return PRODUCT_NAME.test(name) || PLAIN_NAME.test(name);
});

export const isMemoryServer = (server: string, rules: SourceRules): boolean =>
  isNamedLikeMemory(server) || rules.memoryServers.some((own) => toServerKey(own) === server);

export interface MemoryTool {
  server: string;
  writes: boolean;
  /** False for a server such as Serena, whose other tools and instructions are about code. */
  isWholeServer: boolean;
}

/** `seenServers` are those that their other tools have already shown to hold memory. */
export function findMemoryTool(
  toolName: string,
  rules: SourceRules,
  seenServers: readonly string[] = [],
): MemoryTool | undefined {
  const { server, tool } = parseServerTool(toolName) ?? {};
  if (!server || !tool) return undefined;
  const isWholeServer =
    seenServers.includes(server) || isMemoryServer(server, rules) || KNOWLEDGE_GRAPH_TOOL.test(tool);
  if (!isWholeServer && !(PARTLY_MEMORY.test(server) && tool.includes('memor'))) return undefined;
  return { server, writes: WRITING_TOOL.test(tool), isWholeServer };
}

/** The client's matchers take no flags, so each letter is given in both cases. */
const matchAnyCase = (word: string): string => word.replace(/[a-z]/g, (letter) => `[${letter.toUpperCase()}${letter}]`);

/** The PostToolUse hook's matcher. It lets through every tool that can touch memory, and the hook decides. */
export function createToolMatcher(memoryServers: readonly string[]): string {
  const words = ['mem', ...MEMORY_PRODUCTS.filter((name) => !name.includes('mem'))].map(matchAnyCase);
  const servers = [
    `.*(${words.join('|')}).*`,
    `.*__(${KNOWLEDGE_GRAPH_TOOLS}|search_nodes)`,
    ...memoryServers.map((name) => `${toServerKey(name)}__.*`),
  ];
  return `^(${SEARCH_TOOL}|${SERVER_TOOL_PREFIX}(${servers.join('|')}))$`;
}
