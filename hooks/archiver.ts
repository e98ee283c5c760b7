// Started in the background when a session ends, so that history is kept even if no summary is ever run.

import { setPriority } from 'node:os';
import { walkHistory } from '../src/history/history.js';
import { launchOnDisk } from '../src/memory/load-tree.js';
import { locate } from '../src/system/locations.js';

const BACKFILL_BYTES = 128 * 1024 * 1024;
/** The client writes its last rows while the SessionEnd hook runs. */
const SETTLE_MS = 250;
const LOW_PRIORITY = 10;

setTimeout(() => {
  const where = locate();
  try {
    setPriority(LOW_PRIORITY);
  } catch {
    // Already lower than that.
  }
  walkHistory(
    where,
    {
      wants: (id) => id === process.argv[2],
      backfillBytes: BACKFILL_BYTES,
      launchOnDisk,
    },
    (open) => open(),
  );
}, SETTLE_MS);
