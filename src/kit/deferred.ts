// Work that needs a library. Hooks and the status line load this bundle only in the rare run that calls for it.
export { readConfig } from '../config/read-config.js';
export { launchOnDisk } from '../loader/load-tree.js';
export { stripComments } from '../markdown/comments.js';
