// The MCP servers that the user or the project has set up.

import { join } from 'node:path';
import { findProjectState, readClientState } from '../../claude/client-state.js';
import { readClientSettings, SETTINGS_SCOPES } from '../../claude/settings.js';
import type { Project } from '../../project/project.js';
import { readFields } from '../../system/files.js';
import { asFields, asList, asStrings } from '../../system/json.js';
import { findRepository, listAncestors } from '../../system/repository.js';

interface Server {
  /** As the settings spell it. */
  name: string;
  isEverywhere: boolean;
  isOff: boolean;
}

/** Where two have one name, the first wins. */
export function listConfiguredServers({ where, folder }: Project): Server[] {
  const state = readClientState(where);
  const own = [folder, findRepository(folder)?.mainRoot ?? folder].map((each) => findProjectState(state, each));
  const shared = listAncestors(folder).map((each) => readFields(join(each, '.mcp.json')));
  const settings = readClientSettings(where, folder);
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
