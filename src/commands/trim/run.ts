import { resolve } from 'node:path';
import { applyCut } from '../../cut/apply.js';
import { writeBrief } from '../../cut/brief.js';
import { buildCut, writeDownPlan } from '../../cut/build-cut.js';
import type { Cut, Move } from '../../cut/cut.js';
import { describeDestination, describeSubject } from '../../cut/describe-move.js';
import { createMaskFor, type Mask, maskChanges, renderChanges } from '../../cut/diff.js';
import { readPlan } from '../../cut/plan/read-plan.js';
import { createPlanJsonSchema } from '../../cut/plan/schema.js';
import type { TrimRequest } from '../../cut/prepare-trim.js';
import { prepareTrim, type Trim } from '../../cut/prepare-trim.js';
import { replayCut } from '../../cut/replay-move.js';
import type { Caller } from '../../project/caller.js';
import { openProject } from '../../project/project.js';
import { MemtollError } from '../../system/errors.js';
import { formatEstimate } from '../../system/format-numbers.js';
import { asFields, parseJson } from '../../system/json.js';
import { plainText } from '../../system/plain-text.js';
import { maskStrings } from '../../system/secrets.js';
import { saveOutput } from '../../terminal/save-output.js';
import { confirm, type FormatOptions, print, renderJson, screen, show, tell } from '../../terminal/terminal.js';
import { askAboutEach } from './ask.js';
import { describeDone, describePreview, toJson } from './view.js';

interface TrimOptions extends FormatOptions<'table' | 'json'>, Omit<TrimRequest, 'plan'> {
  plan?: string;
  out?: string;
  schema?: boolean;
  diff?: boolean;
  apply?: boolean;
  yes?: boolean;
}

async function printBrief(trim: Trim): Promise<void> {
  const brief = writeBrief(trim);
  const mask = await createMaskFor([brief]);
  for (const warning of trim.warnings) tell(`! ${warning}`);
  print(mask(brief).split('\n').map(plainText).join('\n'));
}

/** The part of the cut that the user agrees to. */
async function agreeOn({ survey, cut }: Trim, mask: Mask, options: TrimOptions): Promise<Cut | undefined> {
  if (options.yes || !process.stdin.isTTY) return (await confirm('Make all these moves?', options)) ? cut : undefined;
  const { project } = survey;
  const buildOnly = (places: readonly number[]): Cut =>
    buildCut(
      project,
      places.flatMap((place) => cut.moves[place]?.planned ?? []),
    );
  const showDiff = (place: number): void => tell(renderChanges(buildOnly([place]).changes, mask, false));
  const describe = (move: Move): string =>
    mask(
      `${describeSubject(move)} → ${describeDestination(project, move)} (${formatEstimate(move.savedTokens)} tokens)`,
    );
  const taken = await askAboutEach(cut.moves.map(describe), showDiff);
  if (taken.length > 0) return replayCut(survey, buildOnly(taken));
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
  const trim = prepareTrim(openProject(caller, folder, options), { ...options, plan });
  const { survey, cut } = trim;
  if (options.out) {
    const text = `${JSON.stringify(writeDownPlan(survey.project, cut), null, 2)}\n`;
    saveOutput(caller.where, resolve(caller.cwd, options.out), text, 'plan', (earlier) =>
      Array.isArray(asFields(parseJson(earlier)).moves),
    );
  }
  if (options.brief) return printBrief(trim);

  // Whole files are searched for secrets only when their text may be shown.
  const mayShowText = options.diff || (options.apply && !options.yes);
  const mask = await (mayShowText
    ? maskChanges(cut.changes)
    : createMaskFor(cut.moves.map((move) => JSON.stringify(move))));
  if (options.format !== 'json') {
    if (options.diff) print(`${renderChanges(cut.changes, mask, screen().hasColor)}\n`);
    show(maskStrings(describePreview(trim, options), mask));
  }
  const agreed = options.apply && cut.moves.length > 0 ? await agreeOn(trim, mask, options) : undefined;
  if (agreed) applyCut(survey.project, 'trim', agreed);
  const result = { ...trim, cut: agreed ?? cut };
  if (options.format === 'json') {
    const diff = options.diff ? renderChanges(result.cut.changes, mask, false) : undefined;
    print(renderJson({ applied: agreed !== undefined, ...maskStrings(toJson(result), mask), diff }));
  } else if (agreed) {
    print('');
    show(describeDone(result));
  }
}
