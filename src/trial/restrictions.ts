// What an ordinary session may not do in the project must hold in its copy, which lies at another path.

import { join } from 'node:path';
import { findProjectState, readClientState } from '../claude/client-state.js';
import { parsePathRule, toRulePath } from '../claude/path-rules.js';
import { readClientSettings, SETTINGS_SCOPES } from '../claude/settings.js';
import { readFields } from '../system/files.js';
import { indexGlobs } from '../system/glob-list.js';
import { asFields, asStrings, type Fields } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { findRepository, listAncestors } from '../system/repository.js';

/** A file or folder in the real project that a tool must be kept from. */
export interface Barred {
  tool: string;
  path: string;
}

/** A question cannot be answered in a trial, so a rule that asks counts as one that denies. */
const listLimits = ({ permissions }: Fields): string[] => [
  ...asStrings(asFields(permissions).deny),
  ...asStrings(asFields(permissions).ask),
];

/** Gives the tools that the user's rules keep from a path, or from the file that it leads to. */
export function createBarTest(where: Locations, project: string): (path: string) => string[] {
  const settings = readClientSettings(where, project);
  const roots = {
    managed: [where.managed, project],
    user: [where.claude],
    project: [project],
    local: [project, findRepository(project)?.mainRoot ?? project],
  };
  const rules = SETTINGS_SCOPES.flatMap((scope) =>
    roots[scope].flatMap((settingsRoot) =>
      listLimits(settings[scope]).flatMap(
        (rule) => parsePathRule(rule, { home: where.home, cwd: project, settingsRoot }) ?? [],
      ),
    ),
  );
  const findMatches = indexGlobs(rules.map(({ glob }) => glob));
  return (path) => [...new Set(findMatches(toRulePath(path).toLowerCase()).flatMap((at) => rules[at]?.tool ?? []))];
}

/** Claude Code keeps these choices under the project's real path, where a copy would not find them. */
export function readServerChoices(where: Locations, project: string): { mcpServers: Fields; settings: Fields } {
  const { root = project, mainRoot = project } = findRepository(project) ?? {};
  const state = readClientState(where);
  const own = [mainRoot, root, project].map((folder) => findProjectState(state, folder));
  const sources = [...own, ...Object.values(readClientSettings(where, project))];
  const list = (key: string): string[] => sources.flatMap((source) => asStrings(source[key]));
  const shared = listAncestors(project).flatMap((folder) =>
    Object.keys(asFields(readFields(join(folder, '.mcp.json')).mcpServers)),
  );
  const areAllApproved = sources.some((source) => source.enableAllProjectMcpServers === true);
  const unapproved = areAllApproved ? [] : shared.filter((name) => !list('enabledMcpjsonServers').includes(name));
  const disabled = list('disabledMcpServers');
  const added = own.flatMap(({ mcpServers }) => Object.entries(asFields(mcpServers)));
  return {
    mcpServers: Object.fromEntries(added.filter(([name]) => !disabled.includes(name))),
    settings: {
      deniedMcpServers: disabled.map((serverName) => ({ serverName })),
      disabledMcpjsonServers: [...list('disabledMcpjsonServers'), ...unapproved],
    },
  };
}
