// Finds what is listed to Claude in every session and never used.

import type { Session } from '../../figures/selection.js';
import type { Load } from '../../ledger/model.js';
import { REASON_TRAITS } from '../../ledger/reasons.js';
import type { Project } from '../../project/project.js';
import { isInside } from '../../system/paths.js';
import { findRepository } from '../../system/repository.js';
import { groupBy, sum } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';

export interface Idle {
  /** `skill:…`, `agent:…`, `mcp:…` or `tool:…`. */
  name: string;
  /** What it added to the latest session's prompt. */
  tokens: number;
  listedIn: number;
  isMemory: boolean;
}

/** How a set of sessions used what was listed to them. */
export interface ExtensionUse {
  used: ReadonlySet<string>;
  /** `undefined` if it was used, or if the latest session here no longer listed it. */
  findIdle(name: string): Idle | undefined;
}

/** What belongs to the project is judged on its sessions. Anything else may be needed by another project. */
export interface Usages {
  project: ExtensionUse;
  everywhere: ExtensionUse;
  /** The names that the latest session here listed. */
  listed: string[];
}

const isListing = ({ kind, reason }: Load): boolean =>
  kind === 'listing' || kind === 'tool' || (kind === 'mcp' && REASON_TRAITS[reason].isServerOverhead === true);

/** A skill's text or a server's reply shows a use too, also in records that count no uses. */
const showsUse = (load: Load): boolean => (load.kind === 'body' || load.kind === 'mcp') && !isListing(load);

const listListings = ({ main }: Session): Load[] => main.loads.filter((load) => isListing(load) && !load.mergedCopies);

function measureUsage(sessions: readonly Session[], latest: ReadonlyMap<string, Load[]>, model: string): ExtensionUse {
  const threads = sessions.flatMap(({ record }) => record.threads);
  const used = new Set(
    threads.flatMap(({ uses = [], loads }) => [...uses, ...loads.filter(showsUse)].map(({ name }) => name)),
  );
  const listings = groupBy(
    sessions.flatMap((session) => [...new Set(listListings(session).map(({ name }) => name))]),
    (name) => name,
  );
  return {
    used,
    findIdle(name) {
      const loads = latest.get(name);
      if (!loads || used.has(name)) return undefined;
      // Each part is listed again after a compaction, and counts once.
      const parts = new Map(loads.map(({ kind, reason, size }) => [`${kind} ${reason}`, tokensIn(size, model)]));
      return {
        name,
        tokens: sum([...parts.values()]),
        listedIn: listings.get(name)?.length ?? 0,
        isMemory: loads.some(({ kind }) => kind === 'mcp'),
      };
    },
  };
}

export function measureUsages({ sessions, allSessions, tree, model }: Project): Usages {
  const newest = sessions.findLast((session) => session.main.requests.length > 0);
  const latest = groupBy(newest ? listListings(newest) : [], ({ name }) => name);
  const root = findRepository(tree.project)?.root ?? tree.project;
  const inRepository = allSessions.filter(({ record }) => isInside(record.project, root));
  return {
    project: measureUsage(inRepository, latest, model),
    everywhere: measureUsage(allSessions, latest, model),
    listed: [...latest.keys()],
  };
}
