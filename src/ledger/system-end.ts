// A cache read can stop at a breakpoint inside the system prompt, short of the memory there.
// Usage does not say where the system prompt ends, so that is worked out from a thread's first request.

import { hasShortPrompt } from '../memory/launch-set.js';
import { promptTokens, type Usage } from '../pricing/usage.js';
import { sum } from '../system/statistics.js';
import { chooseTokenizer, sizeOfProse, type Tokenizer } from '../tokens/size.js';
import { isBeforeMessages, type Ledger, type Opening, type ResidentLoad } from './model.js';

/** The last block of the system prompt, on clients that do not record it. */
const USUAL_TAIL_CHARACTERS = 7000;
/** How much later the system prompt ends for a model that gets the long one. Measured on the wire. */
const LONG_PROMPT_CHARACTERS = 24_000;

/** Carries the estimate over a switch of model. Under another tokenizer, any cache read is taken to cover the system prompt. */
export function findSystemEnd(known: NonNullable<Ledger['systemEnd']>, model: string): number {
  const tokenizer = chooseTokenizer(model);
  if (chooseTokenizer(known.model) !== tokenizer) return 1;
  const direction = known.model === model ? 0 : Number(hasShortPrompt(known.model)) - Number(hasShortPrompt(model));
  return Math.max(1, known.tokens + direction * sizeOfProse(LONG_PROMPT_CHARACTERS)[tokenizer]);
}

/** The tokens that a cache read must reach to have covered the system prompt: halfway between its last two breakpoints. */
export function estimateSystemEnd(
  { tools, system, systemTail, attached, typed }: Opening,
  prompt: Usage,
  carried: readonly ResidentLoad[],
  tokenizer: Tokenizer,
): number {
  const whole = promptTokens(prompt);
  if (tools > 0) return (whole * (tools + system - systemTail / 2)) / (tools + system + attached + typed);
  const countTokens = (characters: number): number => sizeOfProse(characters)[tokenizer];
  const loads = carried.filter((load) => !isBeforeMessages(load));
  const loadTokens = sum(loads.map((load) => load.size[tokenizer]));
  return (
    whole - Math.max(loadTokens, countTokens(attached)) - countTokens(typed + (systemTail || USUAL_TAIL_CHARACTERS) / 2)
  );
}
