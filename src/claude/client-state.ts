// Claude Code's own `.claude.json`: the user's MCP servers, and what they approved or added in each project.

import { join } from 'node:path';
import { readFields, resolveLinks } from '../system/files.js';
import { asFields, type Fields } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { isInside, withSlashes } from '../system/paths.js';
import { findRepository, listAncestors } from '../system/repository.js';

export const readClientState = (where: Locations): Fields =>
  readFields(join(where.env.CLAUDE_CONFIG_DIR ? where.claude : where.home, '.claude.json'));

export const findProjectState = (state: Fields, folder: string): Fields =>
  asFields(asFields(state.projects)[withSlashes(folder)]);

/**
 * Whether the user has accepted Claude Code's trust dialog for this folder. Trust in a folder covers those below it,
 * but no other repository there. A worktree has the trust of its main checkout.
 */
export function isTrusted(where: Locations, folder: string): boolean {
  const state = readClientState(where);
  const repository = findRepository(resolveLinks(folder));
  const above = listAncestors(resolveLinks(folder)).filter((each) => !repository || isInside(each, repository.root));
  return [...above, ...(repository ? [repository.mainRoot] : [])].some(
    (each) => findProjectState(state, each).hasTrustDialogAccepted === true,
  );
}
