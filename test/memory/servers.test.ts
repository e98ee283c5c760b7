import { expect, it } from 'vitest';
import { createToolMatcher, findMemoryTool } from '../../src/memory/servers.js';

const RULES = { pointedGlobs: [], memoryServers: ['team notes'] };
const matcher = new RegExp(createToolMatcher(RULES.memoryServers));

it.each([
  'memory__search_nodes',
  'graph__read_graph',
  'plugin_claude-mem_mcp-search__search',
  'episodic-memory__search',
  'Engram__mem_search',
  'allpepper-memory-bank__memory_bank_read',
  'byterover-mcp__byterover-retrieve-knowledge',
  'hindsight__recall',
  'claude-flow__memory_search',
  'serena__read_memory',
  'team_notes__find',
])("takes mcp__%s for memory, and so does the hook's matcher", (name) => {
  expect([findMemoryTool(`mcp__${name}`, RULES) !== undefined, matcher.test(`mcp__${name}`)]).toEqual([true, true]);
});

it.each([
  'n8n-mcp__search_nodes',
  'serena__find_symbol',
  'claude-flow__swarm_init',
  'memory-profiler__run',
  'github__list_members',
])('does not take mcp__%s for memory', (name) => expect(findMemoryTool(`mcp__${name}`, RULES)).toBeUndefined());

it('lets no other tool through the matcher than Grep, which cannot be filtered', () => {
  const names = ['Read', 'Grep', 'WebFetch', 'mcp__github__get_pr'];
  expect(names.filter((name) => matcher.test(name))).toEqual(['Grep']);
});
