import { concerns, readJournal } from '../../cut/journal.js';
import type { Session } from '../../figures/selection.js';
import { createLabels } from '../../output/labels.js';
import type { Caller } from '../../project/caller.js';
import { selectSessionsHere } from '../../project/choose-project.js';
import { RECENT_DAYS } from '../../project/project.js';
import { findSession, openWorkspace } from '../../project/workspace.js';
import { MemtollError } from '../../system/errors.js';
import { resolveLinks } from '../../system/files.js';
import { DAY_MS } from '../../system/time.js';
import { parseDate } from '../../terminal/dates.js';
import { type FormatOptions, report } from '../../terminal/terminal.js';
import { compareSessions } from './compare.js';
import { findLastLargeChange } from './large-change.js';
import { type Around, compareDocument, nothingToCompare } from './view.js';

interface CompareOptions extends FormatOptions {
  at?: string;
  before?: string[];
  after?: string[];
  project?: string;
}

interface Sides {
  around: Around;
  earlier: Session[];
  later: Session[];
  movedTo?: string[];
}

function chooseSidesById(sessions: readonly Session[], { before, after }: CompareOptions): Sides {
  if (!before || !after)
    throw new MemtollError('Give both sets of sessions, as in --before 4e7b a3e9 --after 75cd 90f1.');
  const find = (ids: readonly string[]): Session[] => [
    ...new Set(
      ids
        .flatMap((id) => id.split(','))
        .filter(Boolean)
        .map((id) => findSession(sessions, id)),
    ),
  ];
  const [earlier, later] = [find(before), find(after)];
  const shared = earlier.find((session) => later.includes(session));
  if (shared) throw new MemtollError(`Session ${shared.record.id} is on both sides. Keep it on one.`);
  return { around: { reason: 'sessions', at: null }, earlier, later };
}

function divideAround(sessions: readonly Session[], at: number, reason: Around['reason']): Sides {
  const near = sessions.filter(({ startedAt }) => Math.abs(startedAt - at) <= RECENT_DAYS * DAY_MS);
  return {
    around: { reason, at: new Date(at).toISOString() },
    earlier: near.filter(({ startedAt }) => startedAt < at),
    later: near.filter(({ startedAt }) => startedAt >= at),
  };
}

async function chooseSidesByTime(caller: Caller, all: readonly Session[], options: CompareOptions): Promise<Sides> {
  const cwd = resolveLinks(caller.cwd);
  const here = selectSessionsHere(caller, all);
  const sessions = options.project === undefined && here.length > 0 ? here : all;
  if (options.at !== undefined) return divideAround(sessions, (await parseDate(options.at, '--at')).since, 'date');

  const folders = new Set(sessions.map(({ record }) => record.project));
  const split = readJournal(caller.where).entries.findLast((entry) =>
    [...(options.project ? [] : [cwd]), ...folders].some((folder) => concerns(entry, folder)),
  );
  if (split)
    return {
      ...divideAround(
        sessions.filter(({ record }) => concerns(split, record.project)),
        split.at,
        'split',
      ),
      movedTo: split.created.map(({ path }) => path),
    };
  const changed = findLastLargeChange(sessions);
  if (changed)
    return divideAround(
      sessions.filter(({ record }) => record.project === changed.record.project),
      changed.startedAt,
      'change',
    );
  return { around: { reason: 'none', at: null }, earlier: [], later: [] };
}

export async function run(caller: Caller, options: CompareOptions): Promise<void> {
  const workspace = openWorkspace(caller, { project: options.project });
  const { around, earlier, later, movedTo } =
    options.before || options.after
      ? chooseSidesById(workspace.sessions, options)
      : await chooseSidesByTime(caller, workspace.sessions, options);
  const projects = [...new Set([...earlier, ...later].map(({ record }) => record.project))];
  const inProjects = workspace.sessions.filter(({ record }) => projects.includes(record.project));
  const result = compareSessions(earlier, later, workspace.prices, {
    movedTo,
    sessions: inProjects,
  });
  const comparison = { ...result, warnings: [...result.warnings, ...workspace.warnings] };
  const labels = createLabels(projects, caller.where.home);
  report(options.format, { around, ...comparison }, () =>
    around.reason === 'none' ? nothingToCompare([...workspace.warnings]) : compareDocument(comparison, around, labels),
  );
}
