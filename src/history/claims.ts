// Which thread reads which session. The threads share one list with a state for each.
const FREE = 0;
const TAKEN = 1;
const DONE = 2;

export type Claims = Int32Array;

export const createClaims = (count: number): Claims =>
  new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));

/** True for the one thread that asks first. */
export const claim = (claims: Claims, at: number): boolean => Atomics.compareExchange(claims, at, FREE, TAKEN) === FREE;

export function markDone(claims: Claims, at: number): void {
  Atomics.store(claims, at, DONE);
  Atomics.notify(claims, at);
}

/** False when the time ran out first. */
export const waitUntilDone = (claims: Claims, at: number, timeoutMs: number): boolean =>
  Atomics.wait(claims, at, TAKEN, timeoutMs) !== 'timed-out';
