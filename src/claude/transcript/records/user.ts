import { asAmount, asFields, asString, asStrings, type Fields } from '../../../system/json.js';
import { sumLengths } from '../../../system/statistics.js';
import { findSkillFolderOrigin } from '../../origins.js';
import { SHELL_TOOLS } from '../../tool-names.js';
import { extractText, listBlocks } from '../content.js';
import type { Entry, ToolResult } from '../row.js';

/** Ties the output of a `!` command to the command. */
const USER_CALL_ID = 'user';
const UNTYPED_STARTS = ['<command-', '<local-command-', '<task-notification', '[Request interrupted'];
const HOOK_REFUSAL = /^(\w+):\S+ hook error: (?:\[(.*?)\]: )?/s;
const HOOK_FEEDBACK = /^(\w+) hook feedback:\n(?:\[(.*?)\]: )?/s;
const NEW_FOLDER = /^<system-reminder>\nThe session's working directory has changed to (.*?) \(via \/cd\)/;
/** The client's notice around a wake-up, which no row holds. */
const WAKE_UP_WRAPPER = 540;
const COMMAND_NAME = /<command-name>\/?([^<\n]+)<\/command-name>/;
const SKILL_REPEAT = /^(?:Skill \S+ (?:is already|was) loaded|\(Re-invocation of )/;
const SKILL_FOLDER = /^Base directory for this skill: (.*)/m;
/** A skill's folder is named within this many characters of its start. */
const SKILL_HEAD_CHARACTERS = 1000;

function readRefusal(text: string): ToolResult['hook'] {
  const [, event, command] = HOOK_REFUSAL.exec(text) ?? [];
  return event ? { event, command } : undefined;
}

const listToolNames = (parts: readonly unknown[]): string[] => asStrings(parts.map((part) => asFields(part).tool_name));

/**
 * What a tool says in place of no output, and what Read answers for a file that it has shown already.
 * A subagent's row has only this text to tell that by.
 */
const NO_CONTENT =
  /^(?:(?:Wasted call . file|File) unchanged since (?:your )?last [Rr]ead\.|No (?:matches|files) found$|\(\w+ completed with no output\)$)/;

function readResult(block: Fields, isStub: boolean): ToolResult {
  const { content } = block;
  const text = extractText(content);
  const isError = block.is_error === true;
  return {
    toolUseId: asString(block.tool_use_id) ?? '',
    text,
    hasContent: !isError && !isStub && !NO_CONTENT.test(text),
    hasFailed: isError && text.startsWith('Exit code '),
    lookedUpTools: Array.isArray(content) ? listToolNames(content) : undefined,
    hook: isError ? readRefusal(text) : undefined,
  };
}

/** The text by which an `asyncRewake` hook wakes the model. The client calls it a Stop hook whatever its event. */
export function readWakeUp(text: string, isMessage: boolean): Entry | undefined {
  const event = text.startsWith('<task-notification>') && /hook blocking error from command "(\w+)/.exec(text)?.[1];
  return event ? { type: 'hookText', event, texts: [text], isMessage, wrapperCharacters: WAKE_UP_WRAPPER } : undefined;
}

/** After /cd, the new folder's launch files follow the notice in one message. */
function readNewFolder(text: string, newFolder: string): Entry {
  const [, ...pieces] = text.split(/\n\nContents of (.+?) \([^()\n]*instructions[^()\n]*\):\n\n/);
  const files = pieces.flatMap((path, at) => (at % 2 === 0 ? { path, text: pieces[at + 1] ?? '' } : []));
  const headCharacters = text.indexOf('</system-reminder>');
  const wrapperCharacters = text.length - headCharacters - sumLengths(files.map((file) => file.text));
  return { type: 'files', route: 'newFolder', files, wrapperCharacters, newFolder };
}

function readAddedText(record: Fields, text: string): Entry {
  const newFolder = NEW_FOLDER.exec(text)?.[1];
  if (newFolder) return readNewFolder(text, newFolder);
  const [, event, command] = HOOK_FEEDBACK.exec(text) ?? [];
  if (event)
    return {
      type: 'hookText',
      event: event === 'Stop' && record.isSidechain === true ? 'SubagentStop' : event,
      command,
      texts: [text],
      isMessage: true,
      wrapperCharacters: asString(record.hookTextLead)?.length ?? 0,
    };
  if (SKILL_REPEAT.test(text)) return { type: 'prompt', text, isTyped: false };
  const head = text.slice(0, SKILL_HEAD_CHARACTERS);
  const folder = SKILL_FOLDER.exec(head)?.[1];
  const preloaded = head.includes('<skill-format>true') ? COMMAND_NAME.exec(head)?.[1] : undefined;
  const name = preloaded ?? folder?.split(/[\\/]/).at(-1);
  const origin = folder && findSkillFolderOrigin(folder, asString(record.cwd) ?? '');
  const skill = name ? { name, origin, isPreloaded: preloaded !== undefined } : undefined;
  const printed = Array.isArray(record.commandAuthors)
    ? record.commandAuthors.map(asFields).map(({ from, to }) => text.slice(asAmount(from), asAmount(to)))
    : undefined;
  return { type: 'addedText', text, toolUseId: asString(record.sourceToolUseID), printed, skill };
}

/** The rows of a `!` command and of a slash command. */
function readTagged(text: string): Entry | undefined {
  if (!text.startsWith('<')) return undefined;
  const command = /^<bash-input>(.*)<\/bash-input>$/s.exec(text)?.[1];
  if (command)
    return { type: 'userCall', call: { id: USER_CALL_ID, name: SHELL_TOOLS[0] as string, input: { command } } };
  const output = /^<bash-stdout>(.*)<\/bash-stdout>/s.exec(text)?.[1];
  if (output) return { type: 'results', results: [{ toolUseId: USER_CALL_ID, text: output, hasContent: true }] };
  const name = text.startsWith('<command-') ? COMMAND_NAME.exec(text)?.[1] : undefined;
  return name ? { type: 'slashCommand', name } : undefined;
}

export function readUser(record: Fields): Entry {
  const { content } = asFields(record.message);
  const isStub = asFields(record.toolUseResult).type === 'file_unchanged';
  const results: ToolResult[] = [];
  for (const block of listBlocks(content, 'tool_result')) results.push(readResult(block, isStub));
  if (results.length > 0) return { type: 'results', results };
  const text = extractText(content);
  if (record.isMeta) return readAddedText(record, text);
  if (record.isCompactSummary) return { type: 'prompt', text, isTyped: false, isSummary: true };
  const isTyped = !UNTYPED_STARTS.some((start) => text.startsWith(start));
  return readTagged(text) ?? readWakeUp(text, true) ?? { type: 'prompt', text, isTyped };
}
