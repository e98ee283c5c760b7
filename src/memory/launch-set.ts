import { canonicalModel } from '../pricing/model-id.js';
import { estimateSize } from '../tokens/estimate.js';
import { type Size, sizeOfProse, sumSizes } from '../tokens/size.js';
import type { FileFacts } from './loaded-text.js';
import type { Evidence } from './source-kinds.js';

export type AgentIndex = FileFacts & { agentType: string };

/** Launch memory as the hook log or the disk knows it, for a transcript that does not record it. */
export interface LaunchSet {
  evidence: Exclude<Evidence, 'transcript'>;
  files: FileFacts[];
  index?: FileFacts;
  hasAutoMemory: boolean;
  /** Each custom subagent's own MEMORY.md. */
  agentIndexes: AgentIndex[];
}

export const WRAPPER_NAME = 'framing:launch wrapper';
export const AUTO_MEMORY_NAME = 'framing:auto-memory instructions';
export const AGENT_MEMORY_NAME = 'framing:agent-memory instructions';

// Lengths of the client's wording, measured on the wire.
const WRAPPER_CHARACTERS = 230;
const FILE_HEADER_CHARACTERS = 72;
const SHORT_INSTRUCTIONS_CHARACTERS = 2095;
const LONG_INSTRUCTIONS_CHARACTERS = 12_540;

export const wrapperSize = (paths: readonly string[]): Size =>
  sumSizes([sizeOfProse(WRAPPER_CHARACTERS + FILE_HEADER_CHARACTERS * paths.length), estimateSize(paths.join('\n'))]);

export const AGENT_INSTRUCTIONS_SIZE: Size = sizeOfProse(LONG_INSTRUCTIONS_CHARACTERS);

/** The client gives its newest models shorter instructions, and shorter tool descriptions. */
export const hasShortPrompt = (model: string): boolean =>
  /^(?:opus-4-8|opus-5|fable|mythos|sonnet-5-|haiku-5)/.test(canonicalModel(model));

export const autoMemoryInstructionsSize = (model: string): Size =>
  sizeOfProse(hasShortPrompt(model) ? SHORT_INSTRUCTIONS_CHARACTERS : LONG_INSTRUCTIONS_CHARACTERS);

export const listLaunchFiles = (set: LaunchSet): FileFacts[] => (set.index ? [...set.files, set.index] : set.files);

export function launchSize(set: LaunchSet, model: string): Size {
  const files = listLaunchFiles(set);
  return sumSizes([
    ...files.map((file) => file.size),
    ...(files.length > 0 ? [wrapperSize(files.map((file) => file.path))] : []),
    ...(set.hasAutoMemory ? [autoMemoryInstructionsSize(model)] : []),
  ]);
}
