// Accounts for every block of every request. Text of a kind that is not known here could be memory that nobody counts.
import { parseRow } from '../../src/claude/transcript/parse-row.js';
import { holdsMark } from './wire-copies.js';

/** How each kind of text starts. A source must hold a mark, so that its copies are compared. */
const SOURCES = [
  /^(?:Codebase and user instructions|Auto-memory is shown|Contents of \/)/,
  /^As you answer the user's questions, you can use the following context:\n# claudeMd/,
  /^(?:Base directory for this skill|The following skills were invoked|Notes: )/,
  /^(?:\w+(?::\S+)? hook (?:success|additional context|feedback|blocking error|error)|Stop hook blocking error)/,
  /^The text below is the output of a hook/,
  /^(?:Result of calling the Read tool|Note: \/\S+ (?:was modified|changed))/,
  /^(?:# MCP Server Instructions|marker\d{3}x|- Run check \d+ of set)/,
];
const CLIENTS_OWN = [
  /^(?:As you answer the user's questions|Attribution for git commits|Today's date is|The date has changed)/,
  /^(?:The following (?:deferred tools|skills are available)|Available agent types|New agent types)/,
  /^(?:Called the Read tool|Note: \/\S+ was read before|Tool loaded\.|<total_tokens>|<tools-used-before-summary>)/,
  /^Directory-scoped variants of the "\S+" skill exist/,
  /^(?:The session's working directory has changed|\[SYSTEM NOTIFICATION|<task-notification>)/,
  /^(?:CRITICAL: Respond with TEXT ONLY|\[SUGGESTION MODE|<fork-boilerplate>|<local-command-|<command-)/,
  /^(?:\[Request interrupted|Continue from where you left off|You were stopped before|The user sent their latest message|Skill \S+ (?:is already|was) loaded|\(Re-invocation of)/,
  /^(?:\w+ output style is active|Other agents active in this session|Another Claude session sent a message|<teammate-message|<persisted-output>)/,
  /^(?:This file is already in your context|Task \w+ \(type: |\S+ hook additional context: Error: this write left|.{0,80}` blocks are background context)/,
];
const CONVERSATION = [
  /\(step \d+\)/,
  /^(?:This session is being continued|Summary \d+\.\n|ok\n\nIf you need specific details from before compaction)/,
  /^<bash-(?:input|stdout)>/,
];

/** The texts that memtoll takes for a kind of attachment that it knows, and the prompts that were typed. */
function listRecordedTexts({ transcripts }) {
  const rows = transcripts.flatMap((transcript) => transcript.rows);
  const attached = rows
    .filter((row) => row.rendered && parseRow(JSON.stringify(row)).entry.type !== 'unknown')
    .flatMap((row) => [row.rendered].flat())
    .flatMap((part) => [part.content ?? part].flat())
    .flatMap((block) => splitReminders(block.text ?? block));
  const typed = rows.filter((row) => row.type === 'user' && !row.isMeta && !row.origin?.kind?.includes('task'));
  const texts = [
    ...attached,
    ...typed.map(({ message }) => message.content).filter((text) => typeof text === 'string'),
  ];
  return [...new Set(texts.map((text) => text.trim()))].filter(Boolean).sort((a, b) => b.length - a.length);
}

const splitReminders = (text) => text.split(/(?:<|&lt;)\/?system-reminder(?:>|&gt;)/);

function listUnknownPieces({ role, type, text }, recorded) {
  if (role === 'tools' || role === 'assistant' || type === 'systemPrompt') return [];
  // A tool's result is conversation, up to the first reminder that the client has added to it.
  const pieces = splitReminders(text).slice(type === 'tool_result' ? 1 : 0);
  return pieces
    .map((piece) => piece.trim())
    .filter((piece) => ![...CLIENTS_OWN, ...CONVERSATION].some((kind) => kind.test(piece)))
    .flatMap((piece) => recorded.reduce((rest, known) => rest.flatMap((each) => each.split(known)), [piece]))
    .map((piece) => piece.trim())
    .filter((piece) => piece !== '' && ![...CLIENTS_OWN, ...CONVERSATION].some((kind) => kind.test(piece)))
    .filter((piece) => !(SOURCES.some((kind) => kind.test(piece)) && holdsMark(text)));
}

export function findUnknownText(recording, requests) {
  const recorded = listRecordedTexts(recording);
  const blocks = new Map(
    requests.flatMap((request) => request.blocks).map((block) => [block.role + block.text, block]),
  );
  const unknown = [...blocks.values()].flatMap((block) => listUnknownPieces(block, recorded));
  return [...new Set(unknown.map((piece) => JSON.stringify(piece.slice(0, 100))))].map((start) => ({
    check: 'text',
    subject: `text of an unknown kind: ${start}`,
  }));
}
