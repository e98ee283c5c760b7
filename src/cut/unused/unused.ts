// What sessions listed and never used, each with the setting that hides it. Use is judged from the transcripts alone.

import { join } from 'node:path';
import { listEnabledPlugins, type Plugin } from '../../claude/plugins.js';
import { type ClientSettings, readClientSettings, SETTINGS_SCOPES } from '../../claude/settings.js';
import { toServerKey } from '../../claude/tool-names.js';
import { nameTool } from '../../ledger/base.js';
import { splitLines } from '../../markdown/blocks.js';
import { findExtensions } from '../../memory/extensions/find-extensions.js';
import type { Project } from '../../project/project.js';
import { tryStat } from '../../system/files.js';
import { plural } from '../../system/format-numbers.js';
import { asFields, asStrings, type Fields } from '../../system/json.js';
import { sum } from '../../system/statistics.js';
import { MIN_SESSIONS } from '../judge/usage.js';
import { type Idle, measureUsages, type Usages } from './idle.js';
import { listConfiguredServers } from './servers.js';

/** Memory is meant for every session, so fewer show that a memory server is not used. */
const MIN_MEMORY_SESSIONS = 3;
const MIN_TOOL_SESSIONS = 20;

/** The built-in tools that everyday work can do without. Those that work together go together. Any other tool stays. */
const SPARE_TOOLS: [tools: string[], feature: string][] = [
  [['Workflow'], 'scripted runs of many agents'],
  [['ScheduleWakeup'], '/loop at a pace that Claude sets'],
  [['ReportFindings'], 'review findings as a structured list'],
  [['NotebookEdit'], 'editing the cells of Jupyter notebooks'],
  [['CronCreate', 'CronDelete', 'CronList'], 'scheduled prompts, and /loop at a set interval'],
  [['EnterWorktree', 'ExitWorktree'], 'moving a running session into a worktree'],
  [['Monitor'], 'watching the output of a background command'],
];

export interface Unused {
  kind: 'skill' | 'agent' | 'plugin' | 'server' | 'tool';
  /** As reports name it, such as `skill:deploy`. */
  name: string;
  /** As the user knows it. */
  label: string;
  /** What it lists in every prompt. */
  parts: Idle[];
  /** It is the user's own, and no project used it. */
  isEverywhere: boolean;
  /** What the user gives up, as the end of "You lose …". */
  loses: string;
  /** Absent when only the client's /mcp menu can switch it off. */
  setting?: Fields;
}

export const countListedTokens = ({ parts }: Unused): number => sum(parts.map(({ tokens }) => tokens));
export const countListings = ({ parts }: Unused): number => Math.min(...parts.map(({ listedIn }) => listedIn));

const isLongIdle = (idle: Idle | undefined): idle is Idle => idle !== undefined && idle.listedIn >= MIN_SESSIONS;

/** Hooks, language servers, styles and programs do their work without any use that a transcript would show. */
const worksUnseen = ({ folder, manifest, entry }: Plugin): boolean =>
  ['hooks', 'lspServers', 'outputStyles', 'monitors', 'mods'].some((key) => key in manifest || key in entry) ||
  ['hooks', '.lsp.json', 'output-styles', 'monitors', 'bin', 'settings.json'].some((name) =>
    tryStat(join(folder, name)),
  );

/** Memory that sends Claude to a skill or an agent would stop working if that were hidden. */
function listNamedInMemory({ tree }: Project): Set<string> {
  const lines = tree.files.flatMap(({ raw, loads, kind }) =>
    loads === 'never' || kind === 'topic' ? [] : splitLines(raw),
  );
  return new Set(lines.flatMap((line) => (/skill|agent|`\/\w/i.test(line) && line.match(/[\w-]+(?::[\w-]+)*/g)) || []));
}

function findExtensionsUnused(project: Project, usages: Usages, settings: ClientSettings): Unused[] {
  const { where, folder } = project;
  const { extensions } = findExtensions(where, folder);
  const named = listNamedInMemory(project);
  const seen = [...new Set([...usages.listed, ...usages.everywhere.used])];
  const plugins = listEnabledPlugins(where, folder, settings).flatMap((plugin): Unused[] => {
    const prefixes = [`skill:${plugin.name}:`, `agent:${plugin.name}:`, `mcp:${toServerKey(`plugin:${plugin.name}:`)}`];
    const onDisk = extensions.filter(({ pluginId }) => pluginId === plugin.id).map(({ name }) => name);
    const names = seen.filter(
      (name) =>
        onDisk.includes(name) || name === `skill:${plugin.name}` || prefixes.some((prefix) => name.startsWith(prefix)),
    );
    const parts = names.map(usages.everywhere.findIdle).filter(isLongIdle);
    const isNeeded = names.some((name) => usages.everywhere.used.has(name) || named.has(name.replace(/^\w+:/, '')));
    const scope = SETTINGS_SCOPES.find((each) => plugin.id in asFields(settings[each].enabledPlugins));
    if (parts.length === 0 || isNeeded || worksUnseen(plugin) || scope === 'managed') return [];
    const setting = { enabledPlugins: { [plugin.id]: false } };
    const loses = `its ${plural(parts.length, 'skill, agent or server', 'skills, agents and servers')}`;
    return [
      {
        kind: 'plugin',
        name: `plugin:${plugin.name}`,
        label: plugin.name,
        parts,
        isEverywhere: scope === 'user',
        loses,
        setting,
      },
    ];
  });
  const inPlugins = new Set(plugins.flatMap(({ parts }) => parts.map(({ name }) => name)));
  const singles = extensions.flatMap(({ name, listedName: label, origin, hiddenBy }): Unused[] => {
    const isEverywhere = origin !== 'project';
    const idle = usages[isEverywhere ? 'everywhere' : 'project'].findIdle(name);
    if (!isLongIdle(idle) || hiddenBy || origin === 'managed' || inPlugins.has(name) || named.has(label)) return [];
    const common = { name, label, parts: [idle], isEverywhere };
    if (name.startsWith('agent:'))
      return [
        { kind: 'agent', ...common, loses: 'starting it', setting: { permissions: { deny: [`Agent(${label})`] } } },
      ];
    // No setting hides one skill of a plugin.
    if (origin.startsWith('plugin:')) return [];
    const setting = { skillOverrides: { [label]: 'user-invocable-only' } };
    return [{ kind: 'skill', ...common, loses: `Claude choosing it; /${label} still runs it`, setting }];
  });
  return [...plugins, ...singles];
}

function findServersUnused(project: Project, usages: Usages, names: readonly string[]): Unused[] {
  const configured = names.length > 0 ? listConfiguredServers(project) : [];
  return names.flatMap((name): Unused[] => {
    const key = name.slice('mcp:'.length);
    const server = configured.find((each) => toServerKey(each.name) === key);
    const isEverywhere = server?.isEverywhere ?? true;
    const idle = usages[isEverywhere ? 'everywhere' : 'project'].findIdle(name);
    if (!idle || server?.isOff || idle.listedIn < (idle.isMemory ? MIN_MEMORY_SESSIONS : MIN_SESSIONS)) return [];
    // Any other server may come from the client itself or from the program that started it.
    if (!server && !idle.isMemory && !key.startsWith('plugin_')) return [];
    const setting = server && { deniedMcpServers: [{ serverName: server.name }] };
    const loses = 'its tools; its setup and data stay';
    return [{ kind: 'server', name, label: server?.name ?? key, parts: [idle], isEverywhere, loses, setting }];
  });
}

function findToolsUnused({ everywhere }: Usages, settings: ClientSettings): Unused[] {
  const denied = SETTINGS_SCOPES.flatMap((scope) => asStrings(asFields(settings[scope].permissions).deny));
  return SPARE_TOOLS.flatMap(([tools, loses]): Unused[] => {
    const parts = tools.flatMap((tool) => (denied.includes(tool) ? [] : (everywhere.findIdle(nameTool(tool)) ?? [])));
    const isUsed = tools.some((tool) => everywhere.used.has(nameTool(tool)));
    if (isUsed || !parts[0] || parts.some(({ listedIn }) => listedIn < MIN_TOOL_SESSIONS)) return [];
    const setting = { permissions: { deny: tools } };
    return [{ kind: 'tool', name: parts[0].name, label: tools.join(', '), parts, isEverywhere: true, loses, setting }];
  });
}

const known = new WeakMap<Project['sessions'], Unused[]>();

/** The largest first. */
export function listUnused(project: Project): Unused[] {
  const earlier = known.get(project.sessions);
  if (earlier) return earlier;
  const usages = measureUsages(project);
  const settings = readClientSettings(project.where, project.folder);
  const extensions = usages.listed.length > 0 ? findExtensionsUnused(project, usages, settings) : [];
  const taken = new Set(extensions.flatMap(({ parts }) => parts.map(({ name }) => name)));
  const servers = usages.listed.filter((name) => name.startsWith('mcp:') && !taken.has(name));
  const all = [...extensions, ...findServersUnused(project, usages, servers), ...findToolsUnused(usages, settings)];
  known.set(
    project.sessions,
    all.sort((a, b) => countListedTokens(b) - countListedTokens(a)),
  );
  return all;
}
