// What a worker thread runs: it saves the record of each session that no other thread has taken.
import { workerData } from 'node:worker_threads';
import { createArchive, openSession } from '../history/archive.js';
import { claim, markDone } from '../history/claims.js';
import type { WorkerTask } from '../history/workers.js';
import { launchOnDisk } from '../memory/load-tree.js';

const { where, sessions, claims }: WorkerTask = workerData;
// The main thread meets any problem again, and tells of it.
const archive = createArchive(where, launchOnDisk, () => undefined);
for (const [at, holdings] of sessions.entries()) {
  if (!claim(claims, at)) continue;
  try {
    for (const holding of holdings) openSession(archive, holding);
  } finally {
    markDone(claims, at);
  }
}
