import { isMemory } from '../memory/source-kinds.js';
import { parseTariffModel } from '../pricing/look-up.js';
import { allTokens, hourShare, promptTokens, type Usage, writtenTokens } from '../pricing/usage.js';
import { chooseTokenizer, type Tokenizer } from '../tokens/size.js';
import type { BilledRequest, Billing, Ledger, ResidentLoad } from './model.js';
import { estimateSystemEnd, findSystemEnd } from './system-end.js';

/** Every request has a few uncached tokens. Adding this to an attachment's size keeps them from passing for it. */
const ATTACHMENT_WRAPPER_TOKENS = 12;

/** Sizes are estimates, but a write smaller than this share of some loads cannot have held them. */
const LEAST_WRITTEN_SHARE = 0.7;

/** What a request's usage says of where its cache read and its cache write end. */
interface Layout {
  prompt: Usage;
  model: string;
  /** How far a read must reach to cover the system prompt. */
  systemEnd: number;
  /** How much later everything can lie than it did for the last request's model, whose system prompt was another. */
  shift: number;
  /** The new attachments lie after the last breakpoint. */
  isTailUncached: boolean;
  /** Another session or thread had already cached the loads that open the conversation. */
  isOpeningRead: boolean;
  /** New loads of the conversation that a request without a row had already cached. */
  cachedUnseen: readonly ResidentLoad[];
}

const isNewAttachment = (load: ResidentLoad): boolean => load.placement === 'attached' && load.prefixEnd === undefined;
const isNewOpening = (load: ResidentLoad): boolean =>
  (load.placement === 'launch' || load.placement === 'inherited') && load.prefixEnd === undefined;

function chooseBilling(load: ResidentLoad, layout: Layout): Billing {
  const { prompt, model } = layout;
  const wrote = writtenTokens(prompt) > 0;
  if (layout.cachedUnseen.includes(load)) return 'read';
  if (!wrote && prompt.cacheRead === 0) return 'uncached';
  if (layout.isTailUncached && isNewAttachment(load)) return 'uncached';
  if (load.placement === 'tools') return prompt.cacheRead > 0 ? 'read' : 'written';
  const prefixEnd = Math.min(
    (load.prefixEnd ?? Number.POSITIVE_INFINITY) + layout.shift,
    load.prefixEnds?.[model] ?? Number.POSITIVE_INFINITY,
  );
  if (prompt.cacheRead >= prefixEnd) return 'read';
  if (load.placement === 'system') return wrote && prompt.cacheRead < layout.systemEnd ? 'written' : 'read';
  if (layout.isOpeningRead && isNewOpening(load)) return 'read';
  if (wrote) return 'written';
  // Nothing was written, so it lies in whichever of the other two parts reaches further.
  return load.prefixEnd !== undefined && prompt.uncached > prompt.cacheRead ? 'uncached' : 'read';
}

function findLayout(ledger: Ledger, request: BilledRequest, model: string, carried: readonly ResidentLoad[]): Layout {
  const prompt = request.firstCall ?? request.usage;
  const tokenizer: Tokenizer = chooseTokenizer(model);
  const { lastEnd } = ledger;
  // A read that reaches past the last request and its reply shows that a request without a row has cached more.
  let readBeyond = lastEnd?.model === model && !request.followsRewind ? prompt.cacheRead - lastEnd.tokens : 0;
  const cachedUnseen: ResidentLoad[] = [];
  let attachedTokens = 0;
  let openingTokens = 0;
  for (const load of carried) {
    if (isNewAttachment(load)) attachedTokens += load.size[tokenizer] + ATTACHMENT_WRAPPER_TOKENS;
    else if (isNewOpening(load)) openingTokens += load.size[tokenizer];
    else if (load.placement === 'conversation' && load.prefixEnd === undefined) {
      readBeyond -= load.size[tokenizer] * LEAST_WRITTEN_SHARE;
      if (readBeyond > 0) cachedUnseen.push(load);
    }
  }
  ledger.systemEnd ??= { model, tokens: estimateSystemEnd(ledger.opening, prompt, carried, tokenizer) };
  return {
    prompt,
    model,
    cachedUnseen,
    shift: lastEnd && lastEnd.model !== model ? Math.max(0, promptTokens(prompt) - lastEnd.tokens) : 0,
    systemEnd: findSystemEnd(ledger.systemEnd, model),
    isTailUncached: prompt.uncached >= attachedTokens / 2,
    isOpeningRead: writtenTokens(prompt) < openingTokens * LEAST_WRITTEN_SHARE && prompt.cacheRead >= openingTokens,
  };
}

function notePrefix(load: ResidentLoad, billing: Billing, { prompt, model }: Layout): void {
  const cachedTokens = prompt.cacheRead + writtenTokens(prompt);
  const noteEnd = (end: number): void => {
    load.prefixEnd = end;
    load.prefixEnds ??= {};
    load.prefixEnds[model] = Math.min(end, load.prefixEnds[model] ?? end);
  };
  if (billing === 'uncached' && isNewAttachment(load)) {
    // A request without a row may cache it next. A read that reaches well into this tail shows that.
    if (cachedTokens > 0) noteEnd(cachedTokens + prompt.uncached / 2);
    else load.placement = 'conversation';
  } else if (billing === 'written' || (billing === 'read' && !load.prefixEnd)) noteEnd(cachedTokens);
}

/** Bills each load by where it lies in the request's prompt. Returns memory's part of the usage, without extensions. */
export function billRequest(ledger: Ledger, request: BilledRequest, index: number): Usage {
  const carried = ledger.resident.filter((load) => !load.isAbandoned && !load.isLate && load.offset < request.offset);
  for (const load of ledger.resident)
    if (load.isLate && load.offset < request.offset)
      Object.assign(load, { isLate: undefined, placement: 'conversation' });
  const model = parseTariffModel(request.tariff);
  const tokenizer = chooseTokenizer(model);
  const layout = findLayout(ledger, request, model, carried);
  const tokens = { read: 0, written: 0, uncached: 0 };
  ledger.lastEnd = { model, tokens: allTokens(request.usage) };
  for (const load of carried) {
    const billing = chooseBilling(load, layout);
    notePrefix(load, billing, layout);
    load.sentOffset ??= request.offset;
    const run = load.runs.at(-1);
    if (run?.[2] === billing && run[0] + run[1] === index) run[1]++;
    else load.runs.push([index, 1, billing]);
    if (isMemory(load)) tokens[billing] += load.size[tokenizer];
  }
  const cacheWrite1h = tokens.written * hourShare(request.usage);
  const cacheWrite5m = tokens.written - cacheWrite1h;
  return { uncached: tokens.uncached, cacheRead: tokens.read, cacheWrite5m, cacheWrite1h, output: 0 };
}
