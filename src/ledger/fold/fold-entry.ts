// Which code turns each kind of entry into loads.

import type { Entry, EntryOfType } from '../../claude/transcript/row.js';
import { dropLoads } from '../ledger.js';
import { foldFiles } from './attached-files.js';
import { foldCompaction, foldSyntheticReply } from './branches.js';
import { foldAddedText, foldBodies, foldListing, foldMainAgent, foldSlashCommand } from './extensions.js';
import { foldForkStart } from './fork-subagent.js';
import { foldHookRun, foldHookText } from './hook-text.js';
import { foldContext, foldIndexWarning, foldLaunch } from './recorded-launch.js';
import { foldServerInstructions, foldToolNames, foldToolSchemas } from './server-text.js';
import type { Step } from './state.js';
import { foldSystemPrompt } from './system-prompt.js';
import { foldFileCall } from './tool-calls.js';
import { foldToolResults } from './tool-results.js';

const MAX_TITLE_CHARACTERS = 200;

type FoldFunctions = { [Type in Entry['type']]?: (step: Step, entry: EntryOfType<Type>) => void };

const FOLD_BY_TYPE: FoldFunctions = {
  addedText: foldAddedText,
  bodies: foldBodies,
  compaction: foldCompaction,
  context: foldContext,
  files: foldFiles,
  forkStart: foldForkStart,
  hookRan: foldHookRun,
  hookText: foldHookText,
  indexWarning: foldIndexWarning,
  launch: foldLaunch,
  listing: foldListing,
  mainAgent: foldMainAgent,
  results: foldToolResults,
  serverInstructions: foldServerInstructions,
  slashCommand: foldSlashCommand,
  syntheticReply: foldSyntheticReply,
  systemPrompt: foldSystemPrompt,
  toolNames: foldToolNames,
  toolSchemas: foldToolSchemas,
  userCall(step, { call }) {
    step.thread.promptOffset = step.offset;
    foldFileCall(step, call);
  },
  askedModel({ thread }, { model }) {
    thread.askedModel = model;
  },
  environment({ thread, cwd }, { folder = cwd }) {
    // The first one decides whether the rows are right.
    if (thread.toldFolder === undefined && folder === cwd) thread.toldFolder = null;
    else if (thread.toldFolder !== null) thread.toldFolder = folder;
  },
  prompt({ thread, at, offset }, { isTyped }) {
    if (!isTyped) return;
    thread.firstPromptAt ??= at;
    thread.promptOffset = offset;
  },
  clearedResults({ thread }, { toolUseIds }) {
    dropLoads(thread.ledger, (load) => load.kind !== 'saving' && toolUseIds.includes(load.toolUseId ?? ''));
  },
  title({ fold }, { title, isCustom }) {
    if (isCustom || !fold.hasCustomTitle) fold.title = title.slice(0, MAX_TITLE_CHARACTERS);
    fold.hasCustomTitle ||= isCustom;
  },
  clientTotal({ fold, at }, { total }) {
    fold.clientTotals.push({ ...total, at });
  },
};

export function foldEntry(step: Step, entry: Entry): void {
  (FOLD_BY_TYPE[entry.type] as ((step: Step, entry: Entry) => void) | undefined)?.(step, entry);
}
