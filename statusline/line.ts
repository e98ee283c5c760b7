import type { LoadDeferred } from '../hooks/load-deferred.js';
import { DEFAULT_CONFIG } from '../src/config/config.js';
import type { Fields } from '../src/system/json.js';
import type { Locations } from '../src/system/locations.js';
import { readStatus } from './read-status.js';
import { renderStatus } from './render.js';
import type { Status } from './status.js';

/** Never throws: whatever goes wrong, the line says that memory is unknown. */
export function buildStatusLine(
  input: Fields,
  where: Locations,
  loadDeferred: LoadDeferred,
): { line: string; status: Status } {
  try {
    const status = readStatus(input, where, loadDeferred);
    return { status, line: renderStatus(status, where.env) };
  } catch {
    const status = { config: DEFAULT_CONFIG, hasConfigError: false };
    return { status, line: renderStatus(status, where.env) };
  }
}
