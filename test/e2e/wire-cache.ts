// Finds on the wire each built-in tool's copies, and the caches that were lost.
import { statSync } from 'node:fs';
import { noCopies } from './wire-copies.js';

export function tallyTools(requests) {
  const tools = new Map();
  for (const { role, text, billed } of requests.flatMap(({ blocks }) => blocks)) {
    const name = role === 'tools' && `tool:${JSON.parse(text).name}`;
    if (!name || name.startsWith('tool:mcp__')) continue;
    tools.set(name, tools.get(name) ?? noCopies());
    tools.get(name)[billed]++;
  }
  return tools;
}

const listReplies = ({ blocks }) => blocks.filter(({ role }) => role === 'assistant').map(({ text }) => text);

const listPrompts = ({ blocks }) =>
  blocks.flatMap(({ role, text }) => (role === 'user' && text.match(/\(step \d+\)(?=\n?$)/)) || []);

/** On a resume an older client can drop replies, or bring back a rewound turn. The prompts then show that it goes on. */
function continues(request, previous, rows) {
  const [from, to] = [previous, request].map(({ id }) => rows.findIndex(({ message }) => message?.id === id));
  const between = rows.slice(from, to);
  if (between.some(({ subtype }) => subtype === 'compact_boundary')) return false;
  const [replies, earlier] = [request, previous].map(listReplies);
  if (replies.length > earlier.length && earlier.every((text, at) => replies[at] === text)) return true;
  const kept = [rows[from].parentUuid, ...between.map(({ uuid }) => uuid)];
  const isRewind = ({ type, parentUuid }) => type === 'user' && !kept.includes(parentUuid);
  const [prompts, earlierPrompts] = [request, previous].map(listPrompts);
  return (
    !between.some(isRewind) &&
    earlierPrompts.length > 0 &&
    prompts.length > earlierPrompts.length &&
    earlierPrompts.every((text) => prompts.includes(text))
  );
}
const countTokens = (blocks) => blocks.reduce((total, { text }) => total + Math.ceil(text.length / 3), 0);

/** The tokens of each loss: what the request before had cached, and this one, which carries its reply, did not read. */
export function listLosses({ transcripts, requests }) {
  const byId = new Map(requests.map((request) => [request.id, request]));
  const seen = new Set();
  // A fork's file repeats its parent's requests, and ends later.
  const inOrder = transcripts.map(({ rows }) =>
    [...new Set(rows.map((row) => byId.get(row.message?.id)))].filter(Boolean),
  );
  return inOrder
    .map((all, at) => ({
      all,
      rows: transcripts[at].rows,
      bornAt: statSync(transcripts[at].path).birthtimeMs,
    }))
    .sort((a, b) => a.bornAt - b.bornAt || a.all.at(-1)?.at - b.all.at(-1)?.at)
    .flatMap(({ all, rows }) => {
      const own = all.filter(({ id }) => !seen.has(id));
      for (const { id } of own) seen.add(id);
      return own.slice(1).flatMap((request, at) => {
        const pick = (of, ...billings) => countTokens(of.blocks.filter(({ billed }) => billings.includes(billed)));
        const tokens = Math.min(pick(request, 'written'), pick(own[at], 'read', 'written') - pick(request, 'read'));
        return tokens > 1000 && continues(request, own[at], rows) ? tokens : [];
      });
    });
}
