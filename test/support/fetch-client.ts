import { clientPath } from './packages.js';

/** Fetched once, before the test files that share it start. */
export default () => void clientPath();
