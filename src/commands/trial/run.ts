import { tmpdir } from 'node:os';
import { requireTrust } from '../../claude/start.js';
import type { Checkout } from '../../memory/repository-tree.js';
import { launchFiles } from '../../memory/tree.js';
import { line, note, warningsPanel } from '../../output/document.js';
import { renderTerminal } from '../../output/terminal.js';
import { DEFAULT_MODEL } from '../../pricing/model-id.js';
import type { Caller } from '../../project/caller.js';
import { openProject } from '../../project/project.js';
import { MemtollError } from '../../system/errors.js';
import { readBytes, resolveLinks } from '../../system/files.js';
import { formatTokensShort, formatUsd, plural } from '../../system/format-numbers.js';
import { isInside } from '../../system/paths.js';
import { createMask, findSecrets, maskStrings } from '../../system/secrets.js';
import { sum } from '../../system/statistics.js';
import {
  confirm,
  EXIT_ERROR,
  type FormatOptions,
  flagFindings,
  report,
  screen,
  tell,
} from '../../terminal/terminal.js';
import { tokensIn } from '../../tokens/size.js';
import { type Change, findLastCut, switchOffLayer } from '../../trial/change.js';
import type { Original } from '../../trial/copies.js';
import { readGitBase } from '../../trial/git-base.js';
import { playTrial, type TrialPlan } from '../../trial/play-trial.js';
import { summarizeSides } from '../../trial/results.js';
import { readTasks, type TaskOptions } from '../../trial/tasks.js';
import { judgeTrial } from '../../trial/verdict.js';
import { type Trial, trialDocument } from './view.js';

interface TrialOptions extends FormatOptions, TaskOptions {
  runs: number;
  timeout: number;
  base?: string;
  without?: string;
  model?: string;
  allow?: string[];
  maxUsd?: number;
  yes?: boolean;
}

// Guesses for the rough figure that is given before asking.
const CLIENT_PROMPT_TOKENS = 15_000;
const REQUESTS_PER_RUN = 5;
const EXIT_INTERRUPTED = 130;

function chooseChange({ where }: Caller, checkout: Checkout, { base, without }: TrialOptions): Change {
  if (without !== undefined) return switchOffLayer(where, checkout, without);
  const change = base === undefined ? findLastCut(where, checkout) : readGitBase(checkout, base, where.home);
  const differing = [...change.earlierFiles].filter(
    ([path, bytes]) => readBytes(path)?.toString() !== bytes?.toString(),
  );
  if (differing.length === 0)
    throw new MemtollError(
      `Memory is the same as ${base ? `in ${base}` : 'before the last cut'}, so there is nothing to try. Give --base an earlier ref.`,
    );
  return { ...change, earlierFiles: new Map(differing) };
}

function announce({ tree, change }: Original, { tasks, runs, model, allow, maxUsd }: TrialPlan): void {
  const count = tasks.length * runs * 2;
  const memoryTokens = sum(launchFiles(tree).map(({ size }) => tokensIn(size, model ?? DEFAULT_MODEL)));
  const tokens = count * REQUESTS_PER_RUN * (CLIENT_PROMPT_TOKENS + memoryTokens);
  const document = [
    [
      line(
        `This tries ${change.description} in ${plural(count, 'run')} of your own claude, ${count / 2} on each side.`,
      ),
      line(
        `It spends your quota: roughly ${formatTokensShort(tokens)} tokens if a run takes ${REQUESTS_PER_RUN} requests, most of them read from cache. ${maxUsd ? `It stops at ${formatUsd(maxUsd)}.` : '--max-usd sets a limit.'}`,
      ),
      note(
        `Claude works in throwaway copies, with read-only tools${allow.length > 0 ? ` and ${allow.join(', ')}` : ''}.`,
      ),
    ],
    warningsPanel([...tree.warnings, ...change.warnings]),
  ];
  tell(renderTerminal(document, { ...screen(), hasColor: false }));
}

export async function run(caller: Caller, options: TrialOptions): Promise<void> {
  const { home } = caller.where;
  const tasks = readTasks(caller.cwd, options);
  const opened = openProject(caller, '.');
  const { root, folder: project } = opened;
  const checkout = { root, project };
  if ([home, tmpdir()].some((folder) => isInside(resolveLinks(folder), root)))
    throw new MemtollError(
      `A trial copies the project, and ${root} holds your home or temporary folder. Run it in a project.`,
    );
  // A comma separates tools, except inside a rule such as Bash(echo a,b).
  const allow = (options.allow ?? []).flatMap((rules) => rules.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []);
  const needsIgnored = allow.length > 0 || tasks.some((task) => task.check);
  const original = {
    where: caller.where,
    root,
    needsIgnored,
    change: chooseChange(caller, checkout, options),
    tree: opened.tree,
  };
  const plan: TrialPlan = { ...options, tasks, allow, timeoutMs: options.timeout * 1000, onRunEnd: tell };
  requireTrust(caller.where, project);
  announce(original, plan);
  if (!(await confirm('Start?', options))) return;

  const { change, tree } = original;
  const { runs, ...played } = await playTrial(caller, original, plan);
  const found: Trial = {
    change: change.description,
    ...summarizeSides(runs, change.movedTo, change.earlierFiles.size > 0),
    ...played,
    warnings: [...tree.warnings, ...change.warnings, ...played.warnings],
    ...judgeTrial(runs),
  };
  // An answer can quote a secret from the project.
  const trial = maskStrings(
    found,
    createMask(await findSecrets(runs.map(({ answer }) => ({ path: 'answer', raw: answer })))),
  );
  report(options.format, trial, () => trialDocument(trial, { project, home }));
  if (trial.stoppedBy === 'signal') process.exitCode = EXIT_INTERRUPTED;
  else if (trial.hasPassedLess) flagFindings();
  else if (trial.stoppedBy === 'problem' || trial.before.runs.length === 0 || trial.after.runs.length === 0)
    process.exitCode = EXIT_ERROR;
}
