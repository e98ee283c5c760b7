// Matches what sessions left unused with the skills, agents and plugins that are on disk today.

import { join } from 'node:path';
import { listEnabledPlugins, type Plugin } from '../../claude/plugins.js';
import { readClientSettings, settingsPath } from '../../claude/settings.js';
import { toServerKey } from '../../claude/tool-names.js';
import { MIN_SESSIONS } from '../../cut/judge/usage.js';
import { type Extension, findExtensions } from '../../memory/extensions/find-extensions.js';
import { tryStat } from '../../system/files.js';
import { plural } from '../../system/format-numbers.js';
import { memoize } from '../../system/memoize.js';
import { groupBy, sum } from '../../system/statistics.js';
import { joinNames, type Problem } from '../finding.js';
import type { AuditContext } from '../rule.js';
import { describeIdleness, type Idle, measureUsages, type Usages } from './idle.js';

export type IdleExtension = Idle & Pick<Extension, 'listedName' | 'origin'>;

export interface Unused {
  usages: Usages;
  /** Skills and agents, without those of the plugins below. */
  extensions: IdleExtension[];
  /** Plugins of which nothing is used, with all that each lists. */
  plugins: { plugin: Plugin; parts: Idle[] }[];
  warnings: string[];
}

/** Hooks, language servers, styles and programs do their work without any use that a transcript would show. */
const worksUnseen = ({ folder, manifest, entry }: Plugin): boolean =>
  ['hooks', 'lspServers', 'outputStyles', 'monitors', 'mods'].some((key) => key in manifest || key in entry) ||
  ['hooks', '.lsp.json', 'output-styles', 'monitors', 'bin', 'settings.json'].some((name) =>
    tryStat(join(folder, name)),
  );

const isLongIdle = (idle: Idle | undefined): idle is Idle => idle !== undefined && idle.listedIn >= MIN_SESSIONS;

/** Memory that sends Claude to a skill or an agent would stop working if that were hidden. */
function createNamedTest({ loaded: files }: AuditContext): (listedName: string) => boolean {
  const lines = files.flatMap(({ lines: all }) => all.filter((text) => /skill|agent|`\/\w/i.test(text)));
  const words = new Set(lines.join('').match(/[\w-]+(?::[\w-]+)*/g));
  return (listedName) => words.has(listedName);
}

export const findUnused = memoize((context: AuditContext): Unused => {
  const { where, tree } = context;
  const usages = measureUsages(context);
  if (usages.listed.length === 0) return { usages, extensions: [], plugins: [], warnings: [] };
  const { extensions, warnings } = findExtensions(where, tree.project);
  const isNamed = createNamedTest(context);

  const plugins = listEnabledPlugins(where, tree.project, readClientSettings(where, tree.project)).flatMap((plugin) => {
    const own = extensions.filter(({ pluginId }) => pluginId === plugin.id);
    const servers = usages.listed.filter((name) => name.startsWith(`mcp:${toServerKey(`plugin:${plugin.name}:`)}`));
    const names = [...own.map(({ name }) => name), ...servers];
    const parts = names.map(usages.everywhere.findIdle).filter(isLongIdle);
    const isNeeded = names.some(usages.everywhere.isUsed) || own.some(({ listedName }) => isNamed(listedName));
    return parts.length === 0 || isNeeded || worksUnseen(plugin) ? [] : [{ plugin, parts }];
  });
  const idle = extensions.flatMap(({ name, listedName, origin, hiddenBy, pluginId }) => {
    const found = usages[origin === 'project' ? 'project' : 'everywhere'].findIdle(name);
    const isSettled = hiddenBy || origin === 'managed' || plugins.some(({ plugin }) => plugin.id === pluginId);
    return isLongIdle(found) && !isSettled && !isNamed(listedName) ? [{ ...found, listedName, origin }] : [];
  });
  return { usages, extensions: idle, plugins, warnings };
});

export interface Hiding {
  noun: 'skill' | 'agent';
  /** What the user keeps or loses by it. */
  effect: string;
  makeSetting(listedNames: string[]): object;
}

/** One item for the project's own and one for the rest, since one edit of one settings file hides each lot. */
export function adviseHiding(idle: readonly IdleExtension[], hiding: Hiding, { where, tree }: AuditContext): Problem[] {
  const largestFirst = idle.toSorted((a, b) => b.tokens - a.tokens);
  return [...groupBy(largestFirst, ({ origin }) => origin !== 'project')].map(([isEverywhere, lot]) => {
    const names = lot.map(({ listedName }) => listedName);
    return {
      path: lot[0]?.name ?? '',
      lines: null,
      title: `${plural(lot.length, `${hiding.noun} is`, `${hiding.noun}s are`)} never used: ${joinNames(names)}`,
      evidence: `${describeIdleness(lot, isEverywhere)} ${hiding.effect}`,
      savedTokens: sum(lot.map(({ tokens }) => tokens)),
      isEverywhere,
      // Teammates may use the project's own, so they are hidden in the settings that only this user has.
      remedy: {
        action: 'setting',
        path: settingsPath(isEverywhere ? 'user' : 'local', where, tree.project),
        setting: hiding.makeSetting(names),
      },
    };
  });
}
