// Claude Code's own `.claude.json`: the user's MCP servers, and what they approved or added in each project.

import { join } from 'node:path';
import { readFields } from '../system/files.js';
import { asFields, type Fields } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { withSlashes } from '../system/paths.js';

export const readClientState = (where: Locations): Fields =>
  readFields(join(where.env.CLAUDE_CONFIG_DIR ? where.claude : where.home, '.claude.json'));

export const findProjectState = (state: Fields, folder: string): Fields =>
  asFields(asFields(state.projects)[withSlashes(folder)]);
