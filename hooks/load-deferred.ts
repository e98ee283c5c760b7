import { DEFERRED_BUNDLE } from '../install/bundles.js';
import type * as Deferred from './deferred.js';

export type LoadDeferred = () => typeof Deferred;

/** Only for code that runs as one of the bundles, which lie side by side. */
export const loadDeferred: LoadDeferred = () => module.require(`./${DEFERRED_BUNDLE}`);
