import { makeTariff } from '../../../pricing/look-up.js';
import { addUsage, noUsage, promptTokens, type Usage } from '../../../pricing/usage.js';
import { asAmount, asFields, asList, asString, type Fields } from '../../../system/json.js';
import { extractText, listBlocks } from '../content.js';
import type { Entry, Reply, ToolCall } from '../row.js';

/** A transcript that went through another tool may hold its numbers as text. */
const readCount = (value: unknown): number | undefined =>
  asAmount(typeof value === 'string' && value !== '' ? Number(value) : value);

function parseUsage(raw: Fields): Usage {
  const split = asFields(raw.cache_creation);
  const hour = readCount(split.ephemeral_1h_input_tokens) ?? 0;
  const written =
    readCount(raw.cache_creation_input_tokens) ?? hour + (readCount(split.ephemeral_5m_input_tokens) ?? 0);
  return {
    uncached: readCount(raw.input_tokens) ?? 0,
    cacheRead: readCount(raw.cache_read_input_tokens) ?? 0,
    cacheWrite5m: Math.max(0, written - hour),
    cacheWrite1h: Math.min(hour, written),
    output: readCount(raw.output_tokens) ?? 0,
  };
}

const isAdvice = (step: unknown): boolean => asFields(step).type === 'advisor_message';

/**
 * With several model calls in one request, the top level is a sum or the last call, and says nothing of the prompt's
 * size. An advisor's call, and an attempt that a model declined before another answered, have their own model's price.
 */
function readCalls(raw: Fields, model: string): Pick<Reply, 'usage' | 'firstCall' | 'advice'> {
  const listed = asList(raw.iterations);
  if (listed.length < 2 && !listed.some(isAdvice)) return { usage: parseUsage(raw) };
  const steps = listed.map(asFields);
  const isDeclined = (at: number): boolean => !isAdvice(steps[at]) && steps[at + 1]?.type === 'fallback_message';
  const isOwn = (step: Fields, at: number): boolean => !isAdvice(step) && !isDeclined(at);
  const own = steps.filter(isOwn).map(parseUsage);
  const advice = steps.flatMap((step, at) => {
    const usage = parseUsage(step);
    // An attempt that was declined before any output is not billed.
    if (isOwn(step, at) || (isDeclined(at) && usage.output === 0)) return [];
    const modes = { isFast: false, isUsOnly: raw.inference_geo === 'us', promptTokens: promptTokens(usage) };
    return { usage, tariff: makeTariff(asString(step.model) ?? model, modes) };
  });
  return {
    usage: own.length > 0 ? own.reduce(addUsage, noUsage()) : parseUsage(raw),
    firstCall: own.length > 1 ? own[0] : undefined,
    advice: advice.length > 0 ? advice : undefined,
  };
}

export function readAssistant(record: Fields): Entry {
  const message = asFields(record.message);
  const model = asString(message.model) ?? 'unknown';
  const id = asString(message.id) ?? asString(record.requestId) ?? asString(record.uuid);
  if (model === '<synthetic>') return { type: record.isApiErrorMessage ? 'link' : 'syntheticReply' };
  if (id === undefined) return { type: 'link' };
  const raw = asFields(message.usage);
  const { usage, firstCall, advice } = readCalls(raw, model);
  usage.searches = readCount(asFields(raw.server_tool_use).web_search_requests) || undefined;
  const tariff = makeTariff(model, {
    isFast: raw.speed === 'fast',
    isUsOnly: raw.inference_geo === 'us',
    promptTokens: promptTokens(firstCall ?? usage),
  });
  const calls: ToolCall[] = [];
  for (const block of listBlocks(message.content, 'tool_use'))
    calls.push({ id: asString(block.id) ?? '', name: asString(block.name) ?? '', input: asFields(block.input) });
  return {
    type: 'reply',
    id,
    requestId: asString(record.requestId),
    askedModel: asString(record.requestedModel),
    tariff,
    usage,
    firstCall,
    advice,
    missReason: asString(asFields(asFields(message.diagnostics).cache_miss_reason).type),
    text: extractText(message.content),
    calls,
    isAborted: record.isAbortedMidStream === true,
  };
}

/** Early 2.1 clients repeat each reply of a subagent in its parent's transcript. */
export function readProgress({ data, parentToolUseID }: Fields): Entry {
  const { message, agentId } = asFields(data);
  const reply = asFields(asFields(message).message).usage ? readAssistant(asFields(message)) : undefined;
  if (reply?.type !== 'reply') return { type: 'aside' };
  return { type: 'subagentReply', agentId: asString(agentId) ?? asString(parentToolUseID) ?? 'subagent', reply };
}
