import { parseTariffModel } from '../pricing/look-up.js';
import { promptTokens } from '../pricing/usage.js';
import { tokensIn } from '../tokens/size.js';
import { billRequest } from './bill.js';
import { MERGE_ABOVE, mergeOldLoads } from './merge.js';
import { type BilledRequest, isBeforeMessages, type Ledger, type ResidentLoad } from './model.js';

export const createLedger = (): Ledger => ({
  requests: [],
  settledRequests: 0,
  resident: [],
  dropped: [],
  jumps: [],
  mergeAbove: MERGE_ABOVE,
  reshapes: 0,
  opening: { tools: 0, system: 0, systemTail: 0, attached: 0, typed: 0, message: [0, 0] },
  systemEnd: undefined,
  lastEnd: undefined,
});

export const lastRequestIndex = (ledger: Ledger): number => ledger.settledRequests + ledger.requests.length - 1;

export const residentLoads = (ledger: Ledger): ResidentLoad[] => ledger.resident.filter((load) => !load.isAbandoned);

/** A reply spans several rows, so its request is billed only when something else happens. */
export function billOpenRequest(ledger: Ledger): void {
  const request = ledger.requests.at(-1);
  if (!request || request.memory) return;
  const index = lastRequestIndex(ledger);
  // A fork's copy of a preserved row was never sent, and some gateways report no input.
  if (promptTokens(request.usage) === 0) return;
  const memory = billRequest(ledger, request, index);
  for (const load of ledger.resident) {
    if (load.output?.[0] !== index) continue;
    load.output[1] = Math.min(
      tokensIn(load.size, parseTariffModel(request.tariff)),
      request.usage.output - memory.output,
    );
    memory.output += load.output[1];
  }
  request.memory = memory;
  mergeOldLoads(ledger);
}

export function addRequest(ledger: Ledger, request: BilledRequest): void {
  billOpenRequest(ledger);
  ledger.requests.push(request);
}

export function addLoad(ledger: Ledger, load: ResidentLoad): void {
  ledger.resident.push(load);
}

/** Takes loads out of the prompt, also of a request that is not billed yet, and returns them. Their past cost stays. */
export function removeLoads(ledger: Ledger, leaves: (load: ResidentLoad) => boolean): ResidentLoad[] {
  const leaving = ledger.resident.filter(leaves);
  if (leaving.length === 0) return [];
  ledger.resident = ledger.resident.filter((load) => !leaves(load));
  ledger.reshapes++;
  for (const load of leaving) ledger.dropped.push(load);
  return leaving;
}

/** Takes loads out of the prompt from the next request on. */
export function dropLoads(ledger: Ledger, leaves: (load: ResidentLoad) => boolean): void {
  if (!ledger.resident.some(leaves)) return;
  billOpenRequest(ledger);
  removeLoads(ledger, leaves);
}

/** Everything leaves the prompt but the system prompt and the preserved rows, which move to a new prefix. */
export function compact(ledger: Ledger, isPreserved: (load: ResidentLoad) => boolean): void {
  billOpenRequest(ledger);
  dropLoads(ledger, (load) => !isBeforeMessages(load) && (load.isAbandoned === true || !isPreserved(load)));
  for (const load of ledger.resident) {
    if (load.placement === 'attached' && load.sentOffset !== undefined) load.placement = 'conversation';
    load.prefixEnd = undefined;
    load.prefixEnds = undefined;
  }
  ledger.jumps = [];
  ledger.mergeAbove = MERGE_ABOVE;
}

function markAbandoned(ledger: Ledger): void {
  ledger.reshapes++;
  const skipped: [number, number][] = [];
  let cursor = Number.POSITIVE_INFINITY;
  for (const [from, to] of ledger.jumps.toReversed()) {
    if (from > cursor) continue;
    skipped.push([to, from]);
    cursor = to;
  }
  for (const load of ledger.resident) {
    // A load that has no row in this file, such as the system prompt, belongs to every branch.
    const followsRows = !isBeforeMessages(load) && load.offset >= 0;
    load.isAbandoned = followsRows && skipped.some(([after, before]) => load.offset > after && load.offset < before);
  }
}

/** The row at `offset` continues from an earlier row. What lies between leaves the prompt, until a jump returns to it. */
export function jump(ledger: Ledger, offset: number, parentOffset: number): void {
  billOpenRequest(ledger);
  ledger.jumps.push([offset, parentOffset]);
  // An attachment that no reply is left to follow moves behind the new prompt, where no cache holds it.
  for (const load of ledger.resident)
    if (load.placement === 'attached' && load.offset <= parentOffset && (load.sentOffset ?? -1) > parentOffset)
      Object.assign(load, { prefixEnd: undefined, prefixEnds: undefined, sentOffset: undefined });
  markAbandoned(ledger);
}

export function undoJump(ledger: Ledger, offset: number): void {
  ledger.jumps = ledger.jumps.filter(([from]) => from !== offset);
  markAbandoned(ledger);
}
