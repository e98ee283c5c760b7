// `trim --claude`: asks before it sends anything, and keeps the plan so that applying it asks no model again.
import * as z from 'zod/mini';
import { type Answer, askClaude, checkAnswer, estimateCost } from '../../cut/brief/ask-claude.js';
import { listDigests, writeBrief } from '../../cut/brief/brief.js';
import type { Mask } from '../../cut/diff.js';
import { type EditableProject, spellPath } from '../../cut/editable-project.js';
import { moveSchema } from '../../cut/plan/schema.js';
import type { Trim, TrimRequest } from '../../cut/prepare-trim.js';
import { readPreview, savePreview } from '../../cut/previews.js';
import { withInterruption } from '../../system/bounded-process.js';
import { formatEstimate, formatUsd } from '../../system/format-numbers.js';
import { confirm, tell } from '../../terminal/terminal.js';

export interface ClaudeOptions extends TrimRequest {
  model?: string;
  again?: boolean;
  yes?: boolean;
}

const keptSchema = z.object({
  files: z.string(),
  asked: z.string(),
  moves: z.array(moveSchema),
  problems: z.array(z.string()),
});

export const makePlanKey = ({ folder, reach }: EditableProject): string =>
  `plan ${reach.includesUser ? 'user' : folder}`;

async function askWithLeave(trim: Trim, mask: Mask, options: ClaudeOptions): Promise<Answer | undefined> {
  const { project, files } = trim.survey;
  const brief = writeBrief(trim, mask);
  const { tokens, costUsd } = estimateCost(trim, brief);
  const names = files.map(({ file }) => spellPath(project, file.source.path)).join(', ');
  const cost =
    costUsd === null ? 'The price of that model is unknown' : `That costs roughly ${formatUsd(costUsd)} at list prices`;
  tell(
    `This sends ${names}, with secrets masked${project.reach.includesUser ? '' : ', and the names of folders and documents here'}, to your own Claude Code.`,
  );
  tell(
    `It is one request of ${formatEstimate(tokens)} tokens with no tools, and one more if the plan is invalid. ${cost} on ${project.model}.`,
  );
  if (!(await confirm('Send it?', options))) return undefined;
  tell('Waiting for the plan. This can take a few minutes.');
  const answer = await withInterruption((signal) => askClaude(trim, brief, mask, options.model, signal));
  if (answer.costUsd !== undefined) tell(`The plan cost ${formatUsd(answer.costUsd)} at list prices.\n`);
  return answer;
}

/** `undefined` when the user says no. */
export async function planWithClaude(trim: Trim, mask: Mask, options: ClaudeOptions): Promise<Answer | undefined> {
  const { project } = trim.survey;
  if (trim.survey.files.length === 0) return { moves: [], problems: [] };
  const [files, asked] = [JSON.stringify(listDigests(trim.survey)), JSON.stringify([options.model, options.target])];
  const kept = keptSchema.safeParse(readPreview(project.where, makePlanKey(project))).data;
  // Applying a plan needs neither --model nor --target again.
  if (!options.again && kept?.files === files && (kept.asked === asked || !(options.model || options.target))) {
    tell('This is the plan that Claude wrote earlier for these files. --again asks for a new one.\n');
    const answer = checkAnswer(trim, { moves: kept.moves }, mask);
    return { moves: answer.moves, problems: [...kept.problems, ...answer.problems] };
  }
  const answer = await askWithLeave(trim, mask, options);
  if (answer) savePreview(project.where, makePlanKey(project), { files, asked, ...answer });
  return answer;
}
