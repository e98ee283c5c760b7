// Every kind of source, and what the rest of memtoll needs to know about each.

/** The parts of the bill that are made up of sources. */
export type SourceGroup = 'memory' | 'extensions' | 'base';

export interface KindTraits {
  /** Extensions, and Claude Code's own prompt and tools, ride in the prompt as memory does but are totalled apart. */
  group: SourceGroup;
  /** A file that loads at launch. */
  isLaunchFile?: true;
  /** Each copy is the whole source, so a change in size means that the source changed. */
  isLoadedWhole?: true;
  /** Claude asked for it with a tool. */
  isFetched?: true;
  /** It loads unasked, and the user can make it smaller. */
  isCuttable?: true;
}

const TRAITS = {
  instructions: { group: 'memory', isLaunchFile: true, isLoadedWhole: true, isCuttable: true },
  index: { group: 'memory', isLaunchFile: true, isLoadedWhole: true, isCuttable: true },
  scoped: { group: 'memory', isLoadedWhole: true },
  topic: { group: 'memory', isFetched: true },
  pointed: { group: 'memory', isFetched: true },
  hook: { group: 'memory', isLoadedWhole: true, isCuttable: true },
  mcp: { group: 'memory', isCuttable: true },
  saving: { group: 'memory' },
  framing: { group: 'memory' },
  listing: { group: 'extensions' },
  body: { group: 'extensions' },
  tool: { group: 'base' },
  system: { group: 'base' },
} satisfies Record<string, KindTraits>;

export type Kind = keyof typeof TRAITS;
export const KIND_TRAITS: Readonly<Record<Kind, KindTraits>> = TRAITS;
export const KINDS = Object.keys(TRAITS) as Kind[];

export const isMemory = ({ kind }: { kind: Kind }): boolean => KIND_TRAITS[kind].group === 'memory';

export const isExtension = ({ kind }: { kind: Kind }): boolean => KIND_TRAITS[kind].group === 'extensions';
export const isBase = ({ kind }: { kind: Kind }): boolean => KIND_TRAITS[kind].group === 'base';

/** How a size is known, best first. */
export const EVIDENCE = ['transcript', 'hook', 'disk'] as const;
export type Evidence = (typeof EVIDENCE)[number];
