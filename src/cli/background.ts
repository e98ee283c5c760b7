// What the command line leaves to be done after it has printed: filling history, and judging the projects in its arguments.
import { fileURLToPath } from 'node:url';
import { judgeProject } from '../audit/best-step.js';
import { fillHistory, lowerPriority } from '../history/fill.js';
import { launchOnDisk } from '../memory/load-tree.js';
import { locate } from '../system/locations.js';

const caller = { where: locate(), cwd: process.cwd(), shippedFolder: fileURLToPath(new URL('kit', import.meta.url)) };

lowerPriority();
void fillHistory(
  caller.where,
  launchOnDisk,
  process.argv.slice(2).map((folder) => () => judgeProject(caller, folder)),
);
