// Skills, slash commands, agents and output styles: listed whether they are used or not, and a body when they are.
import { BUILT_IN, findAgentOrigin } from '../../claude/origins.js';
import { AGENT_TOOLS, DEFAULT_AGENT, SKILL_TOOLS } from '../../claude/tool-names.js';
import type { EntryOfType, ToolCall } from '../../claude/transcript/row.js';
import { asString } from '../../system/json.js';
import { estimateSize } from '../../tokens/estimate.js';
import { lastRequestIndex } from '../ledger.js';
import { bundleListing, type ListedSource } from '../listings.js';
import { followNewOpening } from './branches.js';
import { addWrapper, noteLoad, noteUnsized } from './loads.js';
import { takePrintedFiles } from './printed-files.js';
import { MAIN_THREAD, type Step } from './state.js';

/** `isForNextRequest` is for a use by the user, which comes before the request that it belongs to. */
export function noteUse({ thread }: Step, name: string, isForNextRequest: boolean = false): void {
  thread.uses.push({ name, request: lastRequestIndex(thread.ledger) + Number(isForNextRequest) });
}

const AGENT_LIST_HEADING = 'agent:(list heading)';

export function foldListing(
  step: Step,
  { family, items, wrapperCharacters, isWholeList }: EntryOfType<'listing'>,
): void {
  if (isWholeList && step.thread.id === MAIN_THREAD && step.thread.compactionOffset < 0)
    followNewOpening(step, ({ parts }) => parts?.some(([name]) => name === AGENT_LIST_HEADING) === true);
  const sources = items.map(
    ({ name, text, origin }): ListedSource => ({ name: `${family}:${name}`, size: estimateSize(text), origin }),
  );
  const [first] = sources;
  if (!first) return;
  // A style's reminder has only that style to be billed to.
  const listed =
    family === 'style'
      ? [{ ...first, size: addWrapper(first.size, wrapperCharacters) }]
      : [
          ...sources,
          { name: `${family}:(list heading)`, size: addWrapper([0, 0], wrapperCharacters), origin: BUILT_IN },
        ];
  noteLoad(step, { ...bundleListing(listed), reason: 'listed', placement: 'attached' });
  if (family === 'style') noteUnsized(step, { name: first.name, kind: 'body', cause: 'body' });
}

export function foldBodies(step: Step, { family, items, wrapperCharacters }: EntryOfType<'bodies'>): void {
  for (const { name, text, origin } of items) {
    const own =
      family === 'skill' ? takePrintedFiles(step, { text }, { via: `/${name}`, placement: 'attached' }) : text;
    noteLoad(step, {
      name: `${family}:${name}`,
      kind: 'body',
      size: addWrapper(estimateSize(own), wrapperCharacters / items.length),
      reason: family === 'skill' ? 'afterCompaction' : 'invoked',
      origin,
      placement: 'attached',
    });
  }
}

/** Notes a call that uses a skill or an agent. */
export function foldExtensionCall(step: Step, { id, name, input }: ToolCall): void {
  if (AGENT_TOOLS.includes(name)) noteUse(step, `agent:${asString(input.subagent_type) ?? DEFAULT_AGENT}`);
  const skill = SKILL_TOOLS.includes(name) && /^\/?(\S+)/.exec(asString(input.skill ?? input.command) ?? '')?.[1];
  if (!skill) return;
  noteUse(step, `skill:${skill}`);
  step.thread.awaitedSkills.push({ id, name: skill, isUseNoted: true });
}

/** Only the next row shows whether the command has a body. `/compact` has none. */
export function foldSlashCommand({ thread, rowId = '', offset }: Step, { name }: EntryOfType<'slashCommand'>): void {
  thread.promptOffset = offset;
  // Older clients answer the skill tool with the rows of a slash command.
  const called = thread.awaitedSkills.find((skill) => skill.isUseNoted && skill.name === name);
  if (called) called.id = rowId;
  else thread.awaitedSkills.push({ id: rowId, name, isUseNoted: false });
}

export function foldAddedText(step: Step, entry: EntryOfType<'addedText'>): void {
  const { toolUseId, skill } = entry;
  const { awaitedSkills } = step.thread;
  const awaited =
    awaitedSkills.find(({ id }) => id === toolUseId || id === step.parentId) ??
    (skill && !skill.isPreloaded ? awaitedSkills.find(({ isUseNoted }) => isUseNoted) : undefined);
  const name = awaited?.name ?? skill?.name;
  if (name === undefined) return;
  step.thread.awaitedSkills = awaitedSkills.filter((each) => each !== awaited);
  if (!awaited?.isUseNoted) noteUse(step, `skill:${name}`, true);
  noteLoad(step, {
    name: `skill:${name}`,
    kind: 'body',
    size: estimateSize(takePrintedFiles(step, entry, { via: `/${name}`, placement: 'conversation' })),
    reason: 'invoked',
    origin: skill?.origin,
    placement: 'conversation',
  });
}

export function foldMainAgent(step: Step, { name }: { name: string }): void {
  if (step.thread.mainAgent === name || findAgentOrigin(name) === BUILT_IN) return;
  step.thread.mainAgent = name;
  noteUse(step, `agent:${name}`, true);
}
