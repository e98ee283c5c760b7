import { resolve } from 'node:path';
import { applyCut, listAllChanges } from '../../cut/apply.js';
import { writeBrief } from '../../cut/brief.js';
import { createMaskFor, type Mask, maskChanges, renderChanges } from '../../cut/diff.js';
import type { Survey } from '../../cut/judge/survey.js';
import { buildCut, type PlanCut, writeDownPlan } from '../../cut/plan/build-cut.js';
import { readPlan } from '../../cut/plan/read-plan.js';
import { createPlanJsonSchema, type Plan } from '../../cut/plan/schema.js';
import type { TrimTarget } from '../../cut/prepare-trim.js';
import { prepareTrim, type Trim } from '../../cut/prepare-trim.js';
import { forgetPreview } from '../../cut/previews.js';
import type { Caller } from '../../project/caller.js';
import { MemtollError } from '../../system/errors.js';
import { readFields, tryStat } from '../../system/files.js';
import { plainText } from '../../system/plain-text.js';
import { replaceFile } from '../../system/user-files.js';
import { confirm, type FormatOptions, print, renderJson, screen, show, tell } from '../../terminal/terminal.js';
import { askAboutEach } from './ask.js';
import { describeDone, describePreview, listShownMoves, toJson } from './view.js';

interface TrimOptions extends FormatOptions<'table' | 'json'> {
  target?: TrimTarget;
  plan?: string;
  out?: string;
  brief?: boolean;
  schema?: boolean;
  diff?: boolean;
  model?: string;
  apply?: boolean;
  yes?: boolean;
}

function savePlan({ where }: Caller, path: string, plan: Plan): void {
  if (tryStat(path)?.size && !Array.isArray(readFields(path).moves))
    throw new MemtollError(`${path} exists and is not a plan. Give --out another file.`);
  replaceFile(path, `${JSON.stringify(plan, null, 2)}\n`, where);
}

async function printBrief(trim: Trim, survey: Survey): Promise<void> {
  const brief = writeBrief(trim, survey);
  const mask = await createMaskFor([brief]);
  for (const warning of trim.warnings) tell(`! ${warning}`);
  print(mask(brief).split('\n').map(plainText).join('\n'));
}

/** The part of the cut that the user agrees to. */
async function agreeOn(trim: Trim, mask: Mask, options: TrimOptions): Promise<PlanCut | undefined> {
  const { project, cut } = trim;
  if (options.yes || !process.stdin.isTTY) return (await confirm('Make all these moves?', options)) ? cut : undefined;
  const buildOnly = (places: readonly number[]): PlanCut =>
    buildCut(
      project,
      places.flatMap((place) => cut.moves[place]?.move ?? []),
    );
  const showDiff = (place: number): void => tell(renderChanges(listAllChanges(buildOnly([place])), mask, false));
  const taken = await askAboutEach(listShownMoves(trim, mask), showDiff);
  if (taken.length > 0) return buildOnly(taken);
  tell('Nothing was changed.');
  return undefined;
}

export async function run(caller: Caller, options: TrimOptions, folder: string = '.'): Promise<void> {
  if (options.schema) return print(JSON.stringify(createPlanJsonSchema(), null, 2));
  if (options.plan === '-' && options.apply && !options.yes)
    throw new MemtollError(
      'A plan on stdin leaves no way to answer a question. Add --yes, or save the plan in a file.',
    );
  const plan = options.plan === undefined ? undefined : await readPlan(caller.cwd, options.plan);
  const trim = prepareTrim(caller, { ...options, folder, plan });
  const { project, cut, survey } = trim;
  if (options.out) savePlan(caller, resolve(caller.cwd, options.out), writeDownPlan(project, cut));
  if (options.brief && survey) return printBrief(trim, survey);

  // Whole files are searched for secrets only when their text may be shown.
  const mayShowText = options.diff || (options.apply && !options.yes);
  const mask = await (mayShowText
    ? maskChanges(listAllChanges(cut))
    : createMaskFor(cut.moves.map(({ move }) => JSON.stringify(move))));
  if (options.format !== 'json') {
    if (options.diff) print(`${renderChanges(listAllChanges(cut), mask, screen().hasColor)}\n`);
    show(describePreview(trim, mask, options));
  }

  const agreed = options.apply && cut.moves.length > 0 ? await agreeOn(trim, mask, options) : undefined;
  if (agreed) {
    applyCut(caller.where, project.tree.project, 'trim', agreed);
    for (const { source } of agreed.files) forgetPreview(caller.where, source.path);
  }
  const result = { ...trim, cut: agreed ?? cut };
  if (options.format === 'json') {
    const diff = options.diff ? renderChanges(listAllChanges(result.cut), mask, false) : undefined;
    print(renderJson({ applied: agreed !== undefined, ...toJson(result, mask), diff }));
  } else if (agreed) {
    print('');
    show(describeDone(result));
  }
}
