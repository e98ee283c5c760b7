// Memory plugins call models on their own, which leaves no transcript. Some leave a log.

import { join } from 'node:path';
import { listEnabledPluginIds } from '../claude/plugins.js';
import { readClientSettings } from '../claude/settings.js';
import { isObserverFolder } from '../config/config.js';
import { readConfig } from '../config/read-config.js';
import type { SessionTotals } from '../figures/session-totals.js';
import type { PluginCalls } from '../figures/summary.js';
import { WEEK_MS } from '../figures/week-change.js';
import { costUsd, createPriceList, type PriceList } from '../pricing/look-up.js';
import { noUsage } from '../pricing/usage.js';
import { listFolder, readFields, readText, tryStat } from '../system/files.js';
import { asString, asStrings } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { makePathSlug, resolvePath } from '../system/paths.js';
import { addKnown } from '../system/statistics.js';
import { DAY_MS, type Period } from '../system/time.js';
import type { Caller } from './caller.js';

interface LogSearch {
  where: Locations;
  period: Period;
  projects: readonly string[];
  prices: PriceList;
  /** The days on which claude-mem's calls are among the sessions, and so are counted already. */
  observedDays: ReadonlySet<string>;
}

/** The lines of the daily logs in some folders that `pattern` matches. Its first group is the time of day. */
function readDailyLogs(
  folders: readonly string[],
  pattern: RegExp,
  { since, until }: Period,
): { day: string; match: RegExpMatchArray }[] {
  return [...new Set(folders)].flatMap((folder) =>
    listFolder(folder).flatMap(({ name }) => {
      const fileDay = /-(\d{4}-\d\d-\d\d)\.log$/.exec(name)?.[1];
      const start = Date.parse(`${fileDay}T00:00`);
      // A log goes on past the day in its name for as long as its writer runs.
      if (
        !(start - DAY_MS < until && (start + DAY_MS > since || Number(tryStat(join(folder, name))?.mtimeMs) >= since))
      )
        return [];
      return [...(readText(join(folder, name)) ?? '').matchAll(pattern)].flatMap((match) => {
        const day = match.groups?.day ?? fileDay ?? '';
        const at = Date.parse(`${day}T${match.groups?.time}`);
        return at >= since && at < until ? { day, match } : [];
      });
    }),
  );
}

const REMEMBER_CALL =
  /^\uFEFF?(?<time>\d\d:\d\d:\d\d) \[[^\]\n]*\] tokens: [^(\n]*(?:\(\$(?<usd>\d+(?:\.\d+)?(?:e-\d+)?)\))?/gm;

function readRemember({ where: { home }, period, projects }: LogSearch): PluginCalls | undefined {
  const folders = projects.flatMap((project) => {
    const moved = [project, home].map((each) => readFields(join(each, '.remember', 'config.json')).data_dir);
    return ['.remember', ...asStrings(moved)].map((folder) =>
      join(resolvePath(folder.replace('{slug}', makePathSlug(project)), { cwd: project, home }), 'logs'),
    );
  });
  const costs = readDailyLogs(folders, REMEMBER_CALL, period).map(({ match }) =>
    match.groups?.usd ? Number(match.groups.usd) : null,
  );
  // It packs each log into an archive after a week, and those are not read.
  const hasArchive =
    period.since < Date.now() - WEEK_MS &&
    folders.flatMap(listFolder).some(({ name }) => {
      const month = Date.parse(`${/^logs-(\d{4}-\d\d).*\.tar\.gz$/.exec(name)?.[1]}-01T00:00`);
      return month < period.until && month + 31 * DAY_MS > period.since;
    });
  if (costs.length === 0 && !hasArchive) return undefined;
  return {
    name: 'remember',
    calls: costs.length || null,
    costUsd: costs.reduce(addKnown, null),
    isPartial: hasArchive || costs.includes(null),
  };
}

const CLAUDE_MEM_LINE =
  /^\uFEFF?\[(?<day>[\d-]{10})[ T](?<time>[\d:]{8})[^\n]{0,120}?(?:← Response received|Token usage captured (?<usage>\{.*\}))/gm;

/** Only its debug log counts tokens, and not those of the output. So any cost is a floor. */
function readClaudeMem({ where, period, prices, observedDays }: LogSearch): PluginCalls | undefined {
  const usual = join(where.home, '.claude-mem');
  const folder =
    where.env.CLAUDE_MEM_DATA_DIR || asString(readFields(join(usual, 'settings.json')).CLAUDE_MEM_DATA_DIR) || usual;
  const lines = readDailyLogs([join(folder, 'logs')], CLAUDE_MEM_LINE, period).filter(
    ({ day }) => !observedDays.has(day),
  );
  if (lines.length === 0) return undefined;
  const rates = prices(asString(readFields(join(folder, 'settings.json')).CLAUDE_MEM_MODEL) ?? 'unknown');
  // A reply of several blocks logs its usage for each.
  const usages = lines
    .flatMap(({ match }) => match.groups?.usage ?? [])
    .filter((text, at, all) => text !== all[at - 1]);
  const costs = usages.map((text) => {
    const count = (key: string): number => Number(new RegExp(`\\b${key}=(\\d+)`).exec(text)?.[1] ?? 0);
    const usage = {
      ...noUsage(),
      uncached: count('inputTokens'),
      cacheWrite5m: count('cacheCreation'),
      cacheRead: count('cacheRead'),
    };
    return rates && costUsd(usage, rates);
  });
  const replies = lines.filter(({ match }) => !match.groups?.usage).length;
  return {
    name: 'claude-mem',
    calls: Math.max(replies, usages.length),
    costUsd: costs.reduce(addKnown, null),
    isPartial: true,
  };
}

const CALLING_PLUGINS: Record<string, (search: LogSearch) => PluginCalls | undefined> = {
  remember: readRemember,
  'claude-mem': readClaudeMem,
  'episodic-memory': () => undefined,
  memsearch: () => undefined,
};

/** `isOneProject` leaves out the logs that mix all projects. A plugin that is on and logged nothing is unknown. */
export function findPluginCalls(
  caller: Caller,
  sessions: readonly SessionTotals[],
  period: Period,
  isOneProject: boolean,
): PluginCalls[] {
  const { where } = caller;
  const projects = [...new Set([...sessions.map(({ project }) => project), ...(isOneProject ? [] : [caller.cwd])])];
  const observed = sessions.filter(({ project }) => isObserverFolder(project)).flatMap(({ tallies }) => tallies);
  const search = {
    where,
    period,
    projects,
    prices: createPriceList(readConfig(where)),
    observedDays: new Set(observed.map(({ day }) => day)),
  };
  const enabled = listEnabledPluginIds(readClientSettings(where, caller.cwd));
  return Object.entries(CALLING_PLUGINS).flatMap(([name, read]) => {
    const isCounted = name === 'claude-mem' && observed.length > 0;
    const isOn = sessions.length > 0 && !isCounted && enabled.some((id) => id.startsWith(`${name}@`));
    const found = isOneProject && name === 'claude-mem' ? undefined : read(search);
    return found ?? (isOn ? { name, calls: null, costUsd: null, isPartial: true } : []);
  });
}
