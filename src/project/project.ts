// The one way for a command to open a project, so that all of them give the same answer about it.

import { resolve } from 'node:path';
import { findChosenModel } from '../claude/model-choice.js';
import { readClientSettings } from '../claude/settings.js';
import { readConfig } from '../config/read-config.js';
import { type Session, selectSessions } from '../figures/selection.js';
import { requireFolder, scanTree } from '../memory/scan-tree.js';
import type { MemoryTree } from '../memory/tree.js';
import { createPriceList } from '../pricing/look-up.js';
import { resolveLinks } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { memoize } from '../system/memoize.js';
import { isInside } from '../system/paths.js';
import { findRepository } from '../system/repository.js';
import { DAY_MS, type Period } from '../system/time.js';
import { modelWarnings } from '../tokens/model-warnings.js';
import type { Caller } from './caller.js';
import { chooseProject } from './choose-project.js';
import { latestModel, openHistory, type Workspace } from './workspace.js';

export const RECENT_DAYS = 30;

export interface Project extends Workspace {
  where: Locations;
  /** The folder that Claude Code is started in. */
  folder: string;
  /** Its repository, or else the folder itself. */
  root: string;
  /** It is read on first use. */
  readonly tree: MemoryTree;
  /** The sessions of every project in the same period. `sessions` has those started in this folder or below it. */
  allSessions: Session[];
  /** The one that was asked for, or else the one that the settings choose, or else the one last used here. */
  model: string;
}

export const recentPeriod = (): Period => ({
  since: Date.now() - RECENT_DAYS * DAY_MS,
  until: Number.POSITIVE_INFINITY,
});

/** A home folder that is under git does not make one project of all that lies in it. */
export function findProjectRoot(folder: string, home: string): string {
  const root = findRepository(folder)?.root;
  return root === undefined || isInside(resolveLinks(home), root) ? folder : root;
}

/** A worktree has the history of its repository, with the paths of its own files. */
export function openProject(caller: Caller, typed: string, options: { model?: string; period?: Period } = {}): Project {
  const { where } = caller;
  const { period = recentPeriod() } = options;
  const folder = resolveLinks(resolve(caller.cwd, typed));
  requireFolder(folder);
  const config = readConfig(where, folder);
  const { includes, localize } = chooseProject(caller, folder);
  const history = openHistory(caller, { period });
  const records = history.records.map(localize);
  const allSessions = selectSessions(records, { period });
  const sessions = allSessions.filter(({ record }) => includes(record));
  const readTree = memoize<void, MemoryTree>(() => scanTree(where, folder));
  return {
    ...history,
    records,
    where,
    folder,
    root: findProjectRoot(folder, where.home),
    config,
    prices: createPriceList(config),
    sessions,
    allSessions,
    model: options.model ?? findChosenModel(where, readClientSettings(where, folder)) ?? latestModel(sessions),
    get tree() {
      return readTree();
    },
  };
}

/** All that could not be read or had to be assumed. */
export const listProjectWarnings = ({ tree, warnings, model }: Project): string[] => [
  ...tree.warnings,
  ...warnings,
  ...modelWarnings(model),
];
