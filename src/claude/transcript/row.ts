import type { Tariff } from '../../pricing/look-up.js';
import type { Usage } from '../../pricing/usage.js';
import type { Fields } from '../../system/json.js';

export interface ToolCall {
  id: string;
  name: string;
  input: Fields;
}

export interface ToolResult {
  toolUseId: string;
  text: string;
  /** False for an error, and for the note that a file is unchanged since it was last read. */
  hasContent: boolean;
  /** A shell command that failed, and may still have printed something. */
  hasFailed?: boolean;
  /** The tools whose schemas it brought into the prompt. */
  lookedUpTools?: string[];
  /** Set when the text is a hook's reason for refusing the call. */
  hook?: { event: string; command?: string };
}

export interface FileText {
  path: string;
  text: string;
}

export interface NamedText {
  name: string;
  text: string;
  /** Where an extension comes from, if the record says. */
  origin?: string;
}

export interface ToolDefinition {
  name: string;
  definition: unknown;
}

export interface Reply {
  type: 'reply';
  /** The message id. A gateway may give every reply the same one. */
  id: string;
  requestId?: string;
  /** The model as the client asked for it, with `[1m]` or a Bedrock region. */
  askedModel?: string;
  /** The API's own reason for not finding the prompt in its cache. */
  missReason?: string;
  tariff: Tariff;
  usage: Usage;
  firstCall?: Usage;
  advice?: { tariff: Tariff; usage: Usage }[];
  text: string;
  calls: ToolCall[];
  /** The user interrupted it. */
  isAborted?: boolean;
}

/** The client's running totals, which include requests that have no row. */
export interface ClientTotal {
  /** When counting began. It survives a resume and a fork. */
  startedAt: number;
  /** How long the client has run, over all of those starts. */
  durationMs: number;
  /** Without the split, all writes are given as 5-minute ones. */
  models: { model: string; usage: Usage; hasWriteSplit: boolean }[];
}

/** How a file came to be attached to a message. */
export type FileRoute = 'nested' | 'rule' | 'attached' | 'recalled' | 'changed' | 'newFolder';
export type ExtensionFamily = 'skill' | 'agent' | 'style';

/** The length of the client's own wording around an entry's texts. */
type Wrapped = { wrapperCharacters: number };

/** What a row means, whichever client wrote it. */
export type Entry =
  | Reply
  | { type: 'prompt'; text: string; isTyped: boolean; isSummary?: boolean }
  | { type: 'results'; results: ToolResult[] }
  /** A call that the user made, with `!`. */
  | { type: 'userCall'; call: ToolCall }
  | { type: 'slashCommand'; name: string }
  /** Text that the client added as if the user had. It may be the body of a skill. */
  | {
      type: 'addedText';
      text: string;
      toolUseId?: string;
      /** What commands printed into the text, on clients that mark it. */
      printed?: string[];
      skill?: { name: string; origin?: string; isPreloaded: boolean };
    }
  | { type: 'launch'; files: (FileText & { isIndex: boolean })[]; isChange: boolean; rendered: string }
  | ({ type: 'files'; route: FileRoute; files: FileText[]; newFolder?: string } & Wrapped)
  /** The client's own warning that MEMORY.md has grown too long. */
  | ({ type: 'indexWarning'; text: string } & Wrapped)
  /** A hook ran, and a later row that does not name it may hold this context. */
  | { type: 'hookRan'; event: string; command: string; context: string; durationMs?: number }
  | ({
      type: 'hookText';
      event: string;
      command?: string;
      texts: string[];
      durationMs?: number;
      /** A message of its own or a tool's result, not an attachment. */
      isMessage?: boolean;
      /** The next request goes out without it. */
      isLate?: boolean;
    } & Wrapped)
  | ({ type: 'listing' | 'bodies'; family: ExtensionFamily; items: NamedText[]; isWholeList?: boolean } & Wrapped)
  | { type: 'toolNames'; lists: NamedText[][] }
  | { type: 'serverInstructions'; items: NamedText[] }
  | { type: 'toolSchemas'; tools: ToolDefinition[] }
  | { type: 'systemPrompt'; parts: string[]; tools?: ToolDefinition[] }
  | { type: 'compaction'; preservedRows: string[]; preservedRange?: [head: string, tail: string] }
  | { type: 'clearedResults'; toolUseIds: string[] }
  /** Opens a fork subagent, which carries its parent's prompt up to this row. */
  | { type: 'forkStart'; parentRowId: string }
  /** A subagent's reply, as its parent's transcript repeats it. */
  | { type: 'subagentReply'; agentId: string; reply: Reply }
  /** The session runs as this agent. */
  | { type: 'mainAgent'; name: string }
  | { type: 'askedModel'; model: string }
  /** The working folder, as Claude was told it. */
  | { type: 'environment'; folder?: string }
  /** Context for the first message. A client that records it also records launch memory, if any loads. */
  | ({ type: 'context'; memoryGuide?: string } & Wrapped)
  | { type: 'title'; title: string; isCustom: boolean }
  | { type: 'clientTotal'; total: ClientTotal }
  /** An attachment of a kind that memtoll has never heard of. */
  | { type: 'unknown'; kind: string; text: string; isRendered: boolean }
  /** A reply that the client wrote itself, and sends on as the model's. */
  | { type: 'syntheticReply' }
  /** Written late, so the parent that it names says nothing of the conversation's shape. */
  | { type: 'lateNote' }
  /** A link in the conversation that holds no memory. `isCommand` marks one that the client ran itself, such as /cd. */
  | { type: 'link'; isCommand?: boolean }
  /** Not part of the conversation. `isQueuedPrompt` marks the note that the user has sent a prompt. */
  | { type: 'aside'; isQueuedPrompt?: boolean };

export type EntryOfType<Type extends Entry['type']> = Entry & { type: Type };

export interface Row {
  entry: Entry;
  id?: string;
  /** `null` starts a conversation. */
  parentId?: string | null;
  at?: number;
  isSidechain?: boolean;
  /** The row says that another session wrote it first. Older clients never say. */
  isCopy?: boolean;
  agentId?: string;
  sessionId?: string;
  cwd?: string;
  client?: string;
  /** An attachment as the model saw it, on clients that record that. */
  rendered?: string;
}
