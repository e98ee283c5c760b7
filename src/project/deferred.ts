import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { LoadDeferred } from '../../hooks/load-deferred.js';
import { DEFERRED_BUNDLE } from '../../install/bundles.js';
import type { Caller } from './caller.js';

/** The loader and its libraries, on demand from synchronous code. Most summaries never need them. */
export const requireDeferred = (caller: Caller): ReturnType<LoadDeferred> =>
  createRequire(import.meta.url)(join(caller.shippedFolder, DEFERRED_BUNDLE));
