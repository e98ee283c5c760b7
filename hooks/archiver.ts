// Started in the background when a session ends, so that history is kept even if no summary is ever run.
import { fillHistory, lowerPriority, takeLock } from '../src/history/fill.js';
import { walkHistory } from '../src/history/history.js';
import { launchOnDisk } from '../src/memory/load-tree.js';
import { locate } from '../src/system/locations.js';

/** The client writes its last rows while the SessionEnd hook runs. */
const SETTLE_MS = 250;

setTimeout(() => {
  const where = locate();
  lowerPriority();
  const { hasBacklog } = walkHistory(where, { wants: (id) => id === process.argv[2], launchOnDisk }, (open) => open());
  if (hasBacklog && takeLock(where)) void fillHistory(where, launchOnDisk);
}, SETTLE_MS);
