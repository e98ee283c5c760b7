// When one Read is all that came between two requests, the growth of the prompt is the API's own count of that text.
import { parseTariffModel } from '../../pricing/look-up.js';
import { largestUsage, promptTokens } from '../../pricing/usage.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { chooseTokenizer } from '../../tokens/size.js';
import { READ_TOOL } from '../tool-names.js';
import type { Transcript } from './open-transcript.js';
import type { Entry, Reply, Row } from './row.js';

export interface LoneRead {
  model: string;
  estimatedTokens: number;
  /** By the API's usage, without the tokens that frame a tool's result. */
  countedTokens: number;
}

/** Under the older and the newer tokenizer. */
const RESULT_FRAME_TOKENS = [12, 5] as const;
/** In a shorter text, a few stray tokens would pass for an error. */
const MIN_CHARACTERS = 1000;
/** A tool call takes more. Some clients record only the count from the start of a reply. */
const MIN_OUTPUT_TOKENS = 40;
const WITHOUT_TEXT: readonly Entry['type'][] = [
  'aside',
  'subagentReply',
  'mainAgent',
  'title',
  'clientTotal',
  'lateNote',
  'systemPrompt',
];

interface Exchange {
  reply: Reply;
  /** The other rows since the reply began. */
  inputs: Row[];
}

function measureTurn({ reply, inputs }: Exchange, next: Reply): LoneRead | undefined {
  const [{ entry } = { entry: undefined }, ...others] = inputs;
  const [result] = entry?.type === 'results' && entry.results.length === 1 ? entry.results : [];
  const isLoneRead = reply.calls.length === 1 && reply.calls[0]?.name === READ_TOOL && others.length === 0;
  if (!isLoneRead || !result?.hasContent || result.text.length < MIN_CHARACTERS) return undefined;
  const isComparable = !reply.firstCall && reply.tariff === next.tariff && reply.usage.output >= MIN_OUTPUT_TOKENS;
  const model = parseTariffModel(reply.tariff);
  const growth = promptTokens(next.firstCall ?? next.usage) - promptTokens(reply.usage) - reply.usage.output;
  const countedTokens = growth - RESULT_FRAME_TOKENS[chooseTokenizer(model)];
  if (!isComparable || countedTokens <= 0) return undefined;
  return { model, estimatedTokens: tokensOfText(result.text, model), countedTokens };
}

/** The turns whose only new input was one Read. Single turns can be far off, so judge a model by its median. */
export function listLoneReads(transcript: Transcript): LoneRead[] {
  const reads: LoneRead[] = [];
  let turn: Exchange | undefined;
  transcript.readRows(0, {
    onRow(row) {
      const { entry } = row;
      if (entry.type !== 'reply') {
        if (!WITHOUT_TEXT.includes(entry.type)) turn?.inputs.push(row);
      } else if (turn?.reply.id === entry.id) {
        const { usage, calls } = turn.reply;
        turn.reply = { ...entry, usage: largestUsage(usage, entry.usage), calls: [...calls, ...entry.calls] };
      } else {
        const read = turn && measureTurn(turn, entry);
        if (read) reads.push(read);
        turn = { reply: entry, inputs: [] };
      }
    },
  });
  return reads;
}
