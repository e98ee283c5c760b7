// Every way in which a source can enter a prompt.

export interface ReasonTraits {
  /** How it reads on screen. `{via}` stands for the load's tool or hook event. */
  label: string;
  /** A server's text that is sent whether or not the server is used. */
  isServerOverhead?: true;
  /** The client attached the file by itself, so no tool call fetched it. */
  isAttached?: true;
  /** Some lines of a file, or all of them numbered. Its size is not the size of the file as it loads. */
  isExcerpt?: true;
}

const TRAITS = {
  launch: { label: 'launch' },
  afterCompaction: { label: 'after compaction' },
  changedBeforeResume: { label: 'changed before a resume' },
  replacedOnResume: { label: 'replaced in place' },
  newFolder: { label: 'after /cd' },
  printed: { label: 'printed by {via}', isAttached: true, isExcerpt: true },
  systemPrompt: { label: 'system prompt' },
  folderUsed: { label: 'a file in its folder was used' },
  pathMatched: { label: 'a file matched its paths' },
  attached: { label: 'attached', isAttached: true, isExcerpt: true },
  reattached: { label: 'attached after compaction', isAttached: true, isExcerpt: true },
  changedOnDisk: { label: 'changed on disk', isAttached: true, isExcerpt: true },
  recalled: { label: 'recalled' },
  read: { label: 'read by {via}', isExcerpt: true },
  searched: { label: 'read by {via}', isExcerpt: true },
  written: { label: 'written by {via}' },
  indexTooLong: { label: 'MEMORY.md grew too long' },
  hook: { label: '{via} hook' },
  toolNames: { label: 'tool names', isServerOverhead: true },
  toolSchemas: { label: 'tool schemas', isServerOverhead: true },
  serverInstructions: { label: 'server instructions', isServerOverhead: true },
  call: { label: 'call' },
  result: { label: 'result' },
  merged: { label: 'earlier copies' },
  listed: { label: 'listed' },
  invoked: { label: 'used' },
  unknown: { label: 'not recorded' },
} satisfies Record<string, ReasonTraits>;

export type Reason = keyof typeof TRAITS;
export const REASON_TRAITS: Readonly<Record<Reason, ReasonTraits>> = TRAITS;

export const describeReason = ({ reason, via = 'a' }: { reason: Reason; via?: string }): string =>
  REASON_TRAITS[reason].label.replace('{via}', () => via);
