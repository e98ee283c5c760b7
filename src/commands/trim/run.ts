import { resolve } from 'node:path';
import { applyCut } from '../../cut/apply.js';
import { listDigests, writeBrief } from '../../cut/brief/brief.js';
import { describeHandover } from '../../cut/brief/instructions.js';
import { buildCut, writeDownPlan } from '../../cut/build-cut.js';
import { type Cut, RefusedMove } from '../../cut/cut.js';
import { findLosses, skipLosing } from '../../cut/cut-losses.js';
import { describeSubject } from '../../cut/describe-move.js';
import { type Mask, maskChanges, renderChanges } from '../../cut/diff.js';
import { findSecretRewrite } from '../../cut/edit/reword.js';
import type { Loss } from '../../cut/losses.js';
import { readPlan } from '../../cut/plan/read-plan.js';
import { createPlanJsonSchema, PLAN_FORMAT } from '../../cut/plan/schema.js';
import { prepareTrim, startTrim, type Trim, withCut } from '../../cut/prepare-trim.js';
import { removePreview } from '../../cut/previews.js';
import { replayCut } from '../../cut/replay-move.js';
import type { Caller } from '../../project/caller.js';
import { openProject, type Project } from '../../project/project.js';
import { MemtollError } from '../../system/errors.js';
import { asFields, parseJson } from '../../system/json.js';
import { createMask, findSecrets, maskStrings } from '../../system/secrets.js';
import { saveOutput } from '../../terminal/save-output.js';
import { confirm, type FormatOptions, print, renderJson, screen, show, tell } from '../../terminal/terminal.js';
import { askAboutEach } from './ask.js';
import { type ClaudeOptions, makePlanKey, planWithClaude } from './claude.js';
import { describeQuestion, listRewrites } from './losses-view.js';
import { describeDone, describePreview, type Preview, toJson } from './view.js';

interface TrimOptions extends FormatOptions<'table' | 'json'>, Omit<ClaudeOptions, 'plan'> {
  plan?: string;
  claude?: boolean;
  brief?: boolean;
  out?: string;
  schema?: boolean;
  diff?: boolean;
  apply?: boolean;
}

const losesBan = ({ kind }: Loss): boolean => kind === 'ban';

function printBrief(trim: Trim, mask: Mask): void {
  for (const warning of [...trim.warnings, ...trim.survey.warnings]) tell(`! ${warning}`);
  const emptyPlan = JSON.stringify({ format: PLAN_FORMAT, files: listDigests(trim.survey), moves: [] });
  print(`${writeBrief(trim, mask)}\n\n${describeHandover(emptyPlan)}`);
}

async function previewClaudesPlan(started: Trim, mask: Mask, options: TrimOptions): Promise<Preview | undefined> {
  const answer = await planWithClaude(started, mask, { ...options, plan: undefined });
  if (!answer) return undefined;
  const { project, warnings } = started.survey;
  const { cut, skipped } = skipLosing(project, buildCut(project, answer.moves), losesBan);
  const problems = answer.problems.map((problem) => `A move was left out. ${problem}`);
  return { ...withCut(started, cut, [...warnings, ...problems]), skipped };
}

async function previewPlan(caller: Caller, opened: Project, mask: Mask, options: TrimOptions): Promise<Preview> {
  const plan = options.plan === undefined ? undefined : await readPlan(caller.cwd, options.plan);
  const trim = prepareTrim(opened, { ...options, plan });
  for (const { planned, index } of trim.cut.moves) {
    const fault = findSecretRewrite(trim.survey.project, planned, mask);
    if (fault) throw new RefusedMove(index, fault);
  }
  return { ...trim, skipped: [] };
}

/** The part of the plan that the user agrees to. Only on a terminal can they take a move that was skipped. */
async function agreeOn(preview: Preview, mask: Mask, options: TrimOptions): Promise<Cut | undefined> {
  const { survey, cut, skipped } = preview;
  if (options.yes || !process.stdin.isTTY)
    return cut.moves.length > 0 && (await confirm('Make all these moves?', options)) ? cut : undefined;
  const { project } = survey;
  const offered = [...[...findLosses(project, cut)].map(([move, losses]) => ({ move, losses })), ...skipped];
  const buildOnly = (places: readonly number[]): Cut =>
    buildCut(
      project,
      places.flatMap((place) => offered[place]?.move.planned ?? []),
    );
  const questions = offered.map(({ move, losses }) => ({
    text: mask(describeQuestion(project, move, losses.filter(losesBan))),
    losesBan: losses.some(losesBan),
  }));
  const taken = await askAboutEach(questions, (place) => tell(renderChanges(buildOnly([place]).changes, mask, false)));
  // A ban that only a declined move restated would now be lost unseen.
  const accepted = new Set(taken.flatMap((place) => offered[place]?.losses.map(({ text }) => text) ?? []));
  const agreed = skipLosing(project, buildOnly(taken), (loss) => losesBan(loss) && !accepted.has(loss.text));
  for (const { move } of agreed.skipped)
    tell(mask(`Left out, since it would now lose a ban: ${describeSubject(move)}`));
  if (agreed.cut.moves.length > 0) return replayCut(survey, agreed.cut);
  tell('Nothing was changed.');
  return undefined;
}

export async function run(caller: Caller, options: TrimOptions, folder: string = '.'): Promise<void> {
  if (options.schema) return print(JSON.stringify(createPlanJsonSchema(), null, 2));
  if (options.plan === '-' && options.apply && !options.yes)
    throw new MemtollError(
      'A plan on stdin leaves no way to answer a question. Add --yes, or save the plan in a file.',
    );
  const opened = openProject(caller, folder, options);
  const hideKnown = createMask(await findSecrets(opened.tree.files));
  const start = (): Trim => startTrim(opened, { ...options, plan: undefined }, true);
  if (options.brief) return printBrief(start(), hideKnown);
  const preview = await (options.claude
    ? previewClaudesPlan(start(), hideKnown, options)
    : previewPlan(caller, opened, hideKnown, options));
  if (!preview) return;
  const { survey, cut, skipped } = preview;
  const { project } = survey;
  if (options.out) {
    const text = `${JSON.stringify(writeDownPlan(project, cut), null, 2)}\n`;
    saveOutput(caller.where, resolve(caller.cwd, options.out), text, 'plan', (earlier) =>
      Array.isArray(asFields(parseJson(earlier)).moves),
    );
  }
  // A settings file, or a document that gains text, may hold secrets too.
  const hideOthers = await maskChanges(
    cut.changes.filter(({ path, before }) => before && !project.filesByPath.has(path)),
  );
  const mask: Mask = (text) => hideOthers(hideKnown(text));
  if (options.format !== 'json') {
    const { hasColor } = screen();
    const diff = renderChanges(options.diff ? cut.changes : listRewrites(project, cut), mask, hasColor);
    if (diff) print(`${diff}\n`);
    show(maskStrings(describePreview(preview, options), mask));
  }
  const agreed =
    options.apply && cut.moves.length + skipped.length > 0 ? await agreeOn(preview, mask, options) : undefined;
  if (agreed) applyCut(project, 'trim', agreed);
  if (agreed && options.claude) removePreview(caller.where, makePlanKey(project));
  const result = { ...preview, cut: agreed ?? cut };
  if (options.format === 'json') {
    const diff = options.diff ? renderChanges(result.cut.changes, mask, false) : undefined;
    print(renderJson({ applied: agreed !== undefined, ...maskStrings(toJson(result), mask), diff }));
  } else if (agreed) {
    print('');
    show(describeDone(result, options));
  }
}
