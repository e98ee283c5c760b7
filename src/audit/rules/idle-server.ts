import { join } from 'node:path';
import { findProjectState, readClientState } from '../../claude/client-state.js';
import { readClientSettings, SETTINGS_SCOPES, settingsPath } from '../../claude/settings.js';
import { toServerKey } from '../../claude/tool-names.js';
import { MIN_SESSIONS } from '../../cut/judge/usage.js';
import { readFields } from '../../system/files.js';
import { asFields, asList, asStrings } from '../../system/json.js';
import { findRepository, listAncestors } from '../../system/repository.js';
import type { Problem } from '../finding.js';
import type { AuditContext, AuditRule } from '../rule.js';
import { findUnused } from '../unused/extensions.js';
import { describeIdleness } from '../unused/idle.js';

/** Memory is meant for every session, so fewer show that it is not used. */
const MIN_MEMORY_SESSIONS = 3;

interface Server {
  /** As the settings spell it. */
  name: string;
  isEverywhere: boolean;
  isOff: boolean;
}

/** The servers that the user or the project has set up. Where two have one name, the first wins. */
function listConfiguredServers({ where, tree }: AuditContext): Server[] {
  const state = readClientState(where);
  const folders = [tree.project, findRepository(tree.project)?.mainRoot ?? tree.project];
  const own = folders.map((folder) => findProjectState(state, folder));
  const shared = listAncestors(tree.project).map((folder) => readFields(join(folder, '.mcp.json')));
  const settings = readClientSettings(where, tree.project);
  const off = [...own, ...SETTINGS_SCOPES.map((scope) => settings[scope])].flatMap((fields) => [
    ...asStrings(fields.disabledMcpServers),
    ...asStrings(fields.disabledMcpjsonServers),
    ...asList(fields.deniedMcpServers).map((entry) => asFields(entry).serverName),
  ]);
  return [...own, ...shared, state].flatMap((source) =>
    Object.keys(asFields(source.mcpServers)).map((name) => ({
      name,
      isEverywhere: source === state,
      isOff: off.includes(name),
    })),
  );
}

export const idleServer: AuditRule = {
  name: 'idle-server',
  group: 'fix',
  find(context) {
    const { usages, plugins } = findUnused(context);
    const inUnusedPlugin = new Set(plugins.flatMap(({ parts }) => parts.map(({ name }) => name)));
    const names = usages.listed.filter((name) => name.startsWith('mcp:') && !inUnusedPlugin.has(name));
    const configured = names.length > 0 ? listConfiguredServers(context) : [];
    return names.flatMap((name): Problem[] => {
      const key = name.slice('mcp:'.length);
      const server = configured.find((each) => toServerKey(each.name) === key);
      const isEverywhere = server?.isEverywhere ?? true;
      const idle = usages[isEverywhere ? 'everywhere' : 'project'].findIdle(name);
      if (!idle || server?.isOff || idle.listedIn < (idle.isMemory ? MIN_MEMORY_SESSIONS : MIN_SESSIONS)) return [];
      // Any other server may come from the client itself or from the program that started it.
      if (!server && !idle.isMemory && !key.startsWith('plugin_')) return [];
      const path = settingsPath(isEverywhere ? 'user' : 'local', context.where, context.tree.project);
      return [
        {
          path: name,
          lines: null,
          title: `The ${idle.isMemory ? 'memory ' : ''}server ${server?.name ?? key} is never called`,
          evidence: `${describeIdleness([idle], isEverywhere)} Switching it off deletes neither its setup nor its data.`,
          savedTokens: idle.tokens,
          // The client's menu switches a server off for one project.
          isEverywhere: server?.isEverywhere,
          remedy: server
            ? { action: 'setting', path, setting: { deniedMcpServers: [{ serverName: server.name }] } }
            : { action: 'claude', args: ['/mcp'] },
        },
      ];
    });
  },
};
