// A loopback stand-in for the Messages API: scripted replies, and a prefix cache that bills as the real one does.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const CHARACTERS_PER_TOKEN = 3;
const newId = (prefix) => prefix + randomBytes(12).toString('hex');
const countTokens = (text) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

function flattenText(block) {
  if (typeof block === 'string') return block;
  if (Array.isArray(block)) return block.map(flattenText).join('');
  if (block.type === 'text') return block.text;
  if (block.type === 'tool_result') return flattenText(block.content ?? '');
  return JSON.stringify({ ...block, cache_control: undefined });
}

/** The prompt as the cache sees it: tools, then system, then messages, each block with its prefix's hash. */
function listPromptBlocks(body) {
  const parts = [
    ...(body.tools ?? []).filter((tool) => !tool.defer_loading).map((block) => ['tools', block]),
    ...[body.system ?? []].flat().map((block) => ['system', { ...block, isHead: true }]),
    ...body.messages.flatMap(({ role, content }) => [content].flat().map((block) => [role, block])),
  ].filter(([, block]) => !flattenText(block).startsWith('x-anthropic-billing-header'));
  // The API puts a deferred tool's definition where the result of a tool search refers to it.
  const expandReferences = (text) =>
    text.replace(/\{"type":"tool_reference","tool_name":"([^"]+)"\}/g, (reference, name) =>
      JSON.stringify(body.tools?.find((tool) => tool.name === name && tool.defer_loading) ?? reference),
    );
  let hash = body.model;
  return parts.map(([role, block]) => {
    const text = expandReferences(flattenText(block));
    hash = createHash('sha1')
      .update(hash + role + text)
      .digest('hex');
    return {
      role,
      type: block.isHead ? 'systemPrompt' : block.type,
      text,
      hash,
      ttl: block.cache_control && (block.cache_control.ttl ?? '5m'),
      tokens: countTokens(text),
      billed: '',
    };
  });
}

/** Marks each block read, written or uncached, stores the new breakpoints and returns the usage. */
function bill(blocks, cache) {
  const lastBreakpoint = blocks.findLastIndex((block) => block.ttl);
  const lastHit = blocks.findLastIndex((block, at) => at <= lastBreakpoint && cache.has(block.hash));
  const sums = { read: 0, written: 0, uncached: 0 };
  for (const [at, block] of blocks.entries()) {
    block.billed = at <= lastHit ? 'read' : at <= lastBreakpoint ? 'written' : 'uncached';
    sums[block.billed] += block.tokens;
    if (block.ttl) cache.add(block.hash);
  }
  const hourTokens = blocks[lastBreakpoint]?.ttl === '1h' ? sums.written : 0;
  return {
    input_tokens: sums.uncached + 3,
    cache_read_input_tokens: sums.read,
    cache_creation_input_tokens: sums.written,
    cache_creation: { ephemeral_5m_input_tokens: sums.written - hourTokens, ephemeral_1h_input_tokens: hourTokens },
  };
}

/** Sends a reply as events. One that is cut short stops after its text and leaves the connection open. */
function stream(response, message, isCutShort) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.setHeader('content-type', 'text/event-stream');
  send('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...message.usage, output_tokens: 1 } },
  });
  for (const [index, block] of message.content.entries()) {
    const isText = block.type === 'text';
    send('content_block_start', {
      index,
      content_block: isText ? { type: 'text', text: '' } : { ...block, input: {} },
    });
    const delta = isText
      ? { type: 'text_delta', text: block.text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
    send('content_block_delta', { index, delta });
    if (isCutShort) return;
    send('content_block_stop', { index });
  }
  send('message_delta', {
    delta: { stop_reason: message.stop_reason, stop_sequence: null },
    usage: { output_tokens: message.usage.output_tokens },
  });
  send('message_stop', {});
  response.end();
}

function buildMessage(model, reply, inputUsage) {
  const content = reply.map((block) => (block.type === 'tool_use' ? { ...block, id: newId('toolu_') } : block));
  return {
    id: newId('msg_'),
    type: 'message',
    role: 'assistant',
    model,
    content,
    stop_reason: content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { ...inputUsage, output_tokens: countTokens(flattenText(content)) },
  };
}

/** A reply that turns the request down unbilled, so that the client sends it again. */
export const overloaded = () => ({ status: 529, error: 'overloaded_error' });

/** A reply that is billed and starts, but never ends. `whenStalled` runs then, and can interrupt the client. */
export const stalled = (whenStalled) => ({ whenStalled });

/**
 * Push replies onto `replies`: lists of content blocks, `overloaded()` or `stalled()`. With none queued it says "ok".
 * Replace `chooseReply` to answer by what the prompt holds. `requests` has every billed prompt.
 */
export async function startApi() {
  const cache = new Set();
  const api = {
    replies: [],
    requests: [],
    usageOverride: {},
    chooseReply: (_blocks) => api.replies.shift(),
    expireCache: () => cache.clear(),
  };
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || !request.url.startsWith('/v1/messages')) return response.writeHead(404).end('{}');
    // A client that exits can leave a request half sent.
    const body = await json(request).catch(() => undefined);
    if (!body) return response.destroy();
    const blocks = listPromptBlocks(body);
    const answer = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (request.url.includes('count_tokens'))
      return answer({ input_tokens: blocks.reduce((sum, block) => sum + block.tokens, 0) });

    const reply = body.tools?.length ? api.chooseReply(blocks) : undefined;
    if (reply?.error)
      return answer({ type: 'error', error: { type: reply.error, message: reply.error } }, reply.status);
    const content = Array.isArray(reply) ? reply : [{ type: 'text', text: 'ok' }];
    const message = buildMessage(body.model, content, bill(blocks, cache));
    const isCutShort = Boolean(reply?.whenStalled);
    Object.assign(message.usage, api.usageOverride, isCutShort && { output_tokens: 1 });
    api.requests.push({
      id: message.id,
      at: Date.now(),
      model: body.model,
      usage: message.usage,
      blocks: blocks.map(({ role, type, text, billed }) => ({ role, type, billed, text })),
    });
    response.setHeader('request-id', newId('req_'));
    if (!body.stream) return answer(message);
    stream(response, message, isCutShort);
    reply?.whenStalled?.();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(api, {
    url: `http://127.0.0.1:${server.address().port}`,
    stop: () => server.close().closeAllConnections(),
  });
}
