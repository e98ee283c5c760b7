// Work that needs a library. Hooks and the status line load this bundle only in the rare run that calls for it.
export { readConfig } from '../src/config/read-config.js';
export { stripComments } from '../src/markdown/comments.js';
export { launchOnDisk } from '../src/memory/load-tree.js';
export { hasOtherStartHooks, readComingLaunch } from './coming-launch.js';
