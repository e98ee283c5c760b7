// A command's mixed output is told apart by comparing it with files, and those change. So the first answer is kept.
import type { FoldContext } from '../ledger/fold/state.js';

type OwnedLines = [path: string, first: number, count: number];
/** Keyed by the piece of output. */
export type LineOwners = Record<string, OwnedLines[]>;

function packOwners(owners: readonly (string | undefined)[]): OwnedLines[] {
  const runs: OwnedLines[] = [];
  for (const [at, path] of owners.entries()) {
    const last = runs.at(-1);
    if (path === undefined) continue;
    if (last?.[0] === path && last[1] + last[2] === at) last[2]++;
    else runs.push([path, at, 1]);
  }
  return runs;
}

/** Gives each line the owner that `known` has for it, and adds the new answers to `known`. */
export const settleOwnersWith =
  (known: LineOwners): FoldContext['settleOwners'] =>
  (key, found) => {
    const owners = [...found];
    for (const [path, first, count] of known[key] ?? []) owners.fill(path, first, first + count);
    if (owners.some(Boolean)) known[key] = packOwners(owners);
    return owners;
  };
