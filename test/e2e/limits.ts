// What a client's records cannot tell. A difference that one of these explains is counted under its name, and is no
// failure. docs/accuracy.md lists them.

import { listRecorded, USAGE_FIELDS } from './recording.js';
import { tallyCopies } from './wire-copies.js';

const TOTAL_FIELDS = ['inputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens', 'outputTokens'];

const listRows = ({ transcripts }, matches) => transcripts.flatMap(({ rows }) => rows.filter(matches));
const listTotals = (recording) => listRows(recording, ({ type }) => type === 'cost-state');

/** The client's own total. A fork goes on from its parent's, and keeps the parent's `startTime`. */
function sumClientTotal(recording) {
  const rising = listTotals(recording).toSorted((a, b) => a.totalCostUSD - b.totalCostUSD);
  const latest = new Map(rising.map(({ startTime, modelUsage }) => [startTime, Object.values(modelUsage)]));
  const usages = [...latest.values()].flat();
  return TOTAL_FIELDS.map((field) => usages.reduce((total, usage) => total + usage[field], 0));
}

const subtract = (counts, others) => counts.map((count, at) => count - others[at]);

/** Whether some of `usages` add up to `wanted` in every class. */
function isSumOfSome(wanted, [first, ...rest]) {
  if (wanted.every((count) => count === 0)) return true;
  if (!first || wanted.some((count) => count < 0)) return false;
  return isSumOfSome(subtract(wanted, first), rest) || isSumOfSome(wanted, rest);
}

/** memtoll has all of the client's total, and lacks only whole requests that have no row. */
function lacksAbandonedRequests(difference, recording) {
  const [wire, memtoll] = [difference.wire, difference.memtoll].map((usage) => usage.split('/').map(Number));
  const recorded = listRecorded(recording);
  const rowless = recording.requests.filter((request) => !recorded.includes(request));
  const usages = rowless.map(({ usage }) => Object.values(USAGE_FIELDS).map((field) => usage[field]));
  return (
    subtract(memtoll, sumClientTotal(recording)).every((count) => count >= 0) &&
    isSumOfSome(subtract(wire, memtoll), usages)
  );
}

const recordsSystemPrompt = (recording) =>
  listRows(recording, ({ attachment }) => attachment?.type === 'prompt_snapshot').length > 0;

/** Whether memtoll has all of the main thread's copies but the schemas, and in all no more than were sent. */
function hasWhatIsRecorded({ name, sent, billed }, recording) {
  const transcripts = recording.transcripts.filter(({ path }) => !path.includes('/subagents/'));
  const requests = listRecorded({ ...recording, transcripts }).map(({ blocks }) => ({
    blocks: blocks.filter(({ text }) => !text.includes('"input_schema"')),
  }));
  const least = tallyCopies(requests, recording.sources).get(name)?.copies ?? sent;
  return Object.keys(sent).every((billing) => billed[billing] >= least[billing] && billed[billing] <= sent[billing]);
}

/** A static system prompt moves the auto-memory instructions to the first prompt, and a fork subagent gets none. */
const hasStaticPrompt = (_, { conversation }) => conversation?.setup.includes('staticSystemPrompt');

/** The hook log names it, and memtoll is always installed on a client that records no system prompt. */
const lacksAgentName = ({ name = '' }, { conversation, transcripts }) =>
  recordsSystemPrompt({ transcripts }) &&
  /^agent:.*#body$|\/agent-memory\/|^framing:/.test(name) &&
  conversation?.setup.includes('runsAsAgent') &&
  !conversation.setup.includes('installed') &&
  transcripts.some(({ path, rows }) => !path.includes('/subagents/') && !rows.some((row) => row.agentSetting));

const onOlderClient = (names, explains) => (difference, recording) =>
  difference.check === 'copies' &&
  names.test(difference.name) &&
  !recordsSystemPrompt(recording) &&
  explains(difference, recording);

const LIMITS = {
  'the client keeps no total, so requests without a row are unknown': ({ check }, recording) =>
    check === 'bill' && listTotals(recording).length === 0,
  'the client left a request that it abandoned out of its own total': (difference, recording) =>
    difference.check === 'bill' && lacksAbandonedRequests(difference, recording),
  'a session without a recorded request is in no report': (difference, recording) => {
    const transcripts = recording.transcripts.filter(({ rows }) => rows.some(({ type }) => type === 'assistant'));
    return difference.check === 'bill' && lacksAbandonedRequests(difference, { ...recording, transcripts });
  },
  'no row holds the tool definitions, so they are not itemised': ({ check, name, wire, memtoll }, recording) => {
    const [sent, billed] = [wire, memtoll].map((copies) => String(copies).match(/\d+/g) ?? []);
    // They are recorded after the first request, or later if that one is interrupted.
    const lacksTools = ({ rows }) => {
      const toolsAt = rows.findIndex(({ attachment }) => attachment?.tools);
      const replies = (toolsAt < 0 ? rows : rows.slice(0, toolsAt)).filter(({ type }) => type === 'assistant');
      return new Set(replies.map(({ message }) => message.id)).size > (toolsAt < 0 ? 0 : 1);
    };
    return (
      (check === 'tools' || /^mcp:.*#listing$/.test(name)) &&
      recording.transcripts.some(lacksTools) &&
      sent.every((count, at) => Number(billed[at]) <= count)
    );
  },
  'no row names the agent that a cleared session runs as': lacksAgentName,
  "no row holds an agent's prompt or an output style": onOlderClient(/^(agent|style):.*#body$/, ({ billed }) =>
    Object.values(billed).every((count) => count === 0),
  ),
  "no row holds a server's schemas, nor its text in a subagent": onOlderClient(/^mcp:/, hasWhatIsRecorded),
  "a subagent's transcript omits hook text and listings": onOlderClient(/^hook:|#listing$/, hasWhatIsRecorded),
  'no row tells of a static system prompt': onOlderClient(/^framing:auto-memory/, hasStaticPrompt),
};

export const findLimit = (difference, recording) =>
  Object.keys(LIMITS).find((name) => LIMITS[name](difference, recording));
