import type { ConfigFile } from '../../config/schema.js';
import { warnOfObstacle } from '../../memory/obstacles.js';
import { type FileLine, launchFiles, type MemoryFile, type MemoryTree } from '../../memory/tree.js';
import { formatCount } from '../../system/format-numbers.js';
import { compileGlob } from '../../system/glob.js';
import { relativeTo, withSlashes } from '../../system/paths.js';
import { sum } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';

/** Paths are relative to the repository's root. */
export interface CheckedFile {
  path: string;
  tokens: number;
  /** `null` without a base. */
  growthTokens: number | null;
  importedBy?: FileLine;
}

export interface Failure {
  rule: 'budget' | 'growth' | 'file-budget' | 'dead-import' | 'not-loaded';
  message: string;
  path?: string;
  line?: number;
}

export interface Check {
  isOk: boolean;
  model: string;
  launchTokens: number;
  budgetTokens: number | null;
  base: { ref: string; launchTokens: number; growthTokens: number; maxGrowthTokens: number | null } | null;
  files: CheckedFile[];
  failures: Failure[];
  /** Whatever else could not be counted. */
  warnings: string[];
}

export interface CheckInput {
  root: string;
  tree: MemoryTree;
  base?: { ref: string; tree: MemoryTree };
  limits: NonNullable<ConfigFile['check']> & { model: string };
}

/** Passing such a file as 0 tokens would hide the largest memory of all. */
const isUncountable = ({ obstacle }: MemoryFile): boolean => obstacle === 'tooLarge' || obstacle === 'unreadable';

function findFileFailures({ root, tree, limits }: CheckInput): Failure[] {
  const overBudget = Object.entries(limits.fileBudgetTokens ?? {}).flatMap(([glob, budget]) => {
    const matches = compileGlob(withSlashes(glob).replace(/^\.\//, ''));
    return tree.files.flatMap((file): Failure[] => {
      const [path, tokens] = [relativeTo(file.path, root), tokensIn(file.size, limits.model)];
      if (
        file.loads === 'never' ||
        tokens <= budget ||
        !(matches(path) || matches(relativeTo(file.path, tree.project)))
      )
        return [];
      return [
        {
          rule: 'file-budget',
          path,
          line: 1,
          message: `${path} is ~${formatCount(tokens)} tokens, over its budget of ${formatCount(budget)}.`,
        },
      ];
    });
  });
  const dead = tree.deadImports.map(({ path: from, line, spelling }): Failure => {
    const path = relativeTo(from, root);
    return {
      rule: 'dead-import',
      path,
      line,
      message: `${path}:${line} imports @${spelling}, which does not exist. Correct the path or remove the import.`,
    };
  });
  const notLoaded = tree.files.filter(isUncountable).flatMap((file) => {
    const path = relativeTo(file.path, root);
    return warnOfObstacle(path, file.obstacle).map(
      (message): Failure => ({ rule: 'not-loaded', path, line: 1, message }),
    );
  });
  return [...notLoaded, ...overBudget, ...dead];
}

function listWarnings({ root, tree, base }: CheckInput): string[] {
  const describe = (file: MemoryFile): string[] =>
    file.obstacle === 'danglingLink'
      ? [`${relativeTo(file.path, root)} is not counted: it links to nothing that the repository holds.`]
      : warnOfObstacle(relativeTo(file.path, root), file.obstacle);
  const inBase = base?.tree.files.filter(isUncountable).flatMap(describe) ?? [];
  return [
    ...tree.warnings,
    ...tree.files.filter((file) => !isUncountable(file)).flatMap(describe),
    ...tree.files
      .filter((file) => file.obstacle === 'wrongCase')
      .map((file) => `${relativeTo(file.path, root)} is not counted: ${file.why}. Rename it.`),
    ...inBase.map((warning) => `In ${base?.ref}, ${warning}`),
  ];
}

export function checkLimits(input: CheckInput): Check {
  const { root, tree, base, limits } = input;
  const countTokens = (file: MemoryFile): number => tokensIn(file.size, limits.model);
  const before = new Map(base ? launchFiles(base.tree).map((file) => [file.path, countTokens(file)]) : []);
  const present = launchFiles(tree).map(
    (file): CheckedFile => ({
      path: relativeTo(file.path, root),
      tokens: countTokens(file),
      growthTokens: base ? countTokens(file) - (before.get(file.path) ?? 0) : null,
      importedBy: file.importedBy && { ...file.importedBy, path: relativeTo(file.importedBy.path, root) },
    }),
  );
  const gone = [...before]
    .map(([path, tokens]) => ({ path: relativeTo(path, root), tokens: 0, growthTokens: -tokens }))
    .filter(({ path }) => !present.some((file) => file.path === path));
  const files = [...present, ...gone].sort(
    (a, b) => (b.growthTokens ?? 0) - (a.growthTokens ?? 0) || b.tokens - a.tokens,
  );
  const launchTokens = sum(present.map((file) => file.tokens));
  const baseTokens = sum([...before.values()]);
  const { budgetTokens = null, maxGrowthTokens = null } = limits;

  const failures: Failure[] = [];
  const culprit = { path: files[0]?.path, line: 1 };
  if (budgetTokens !== null && launchTokens > budgetTokens) {
    failures.push({
      rule: 'budget',
      ...culprit,
      message: `Launch memory is ~${formatCount(launchTokens)} tokens, over the budget of ${formatCount(budgetTokens)}.`,
    });
  }
  if (base && maxGrowthTokens !== null && launchTokens - baseTokens > maxGrowthTokens) {
    const message = `Launch memory grew by ~${formatCount(launchTokens - baseTokens)} tokens against ${base.ref}, over the limit of ${formatCount(maxGrowthTokens)}.`;
    failures.push({ rule: 'growth', ...culprit, message });
  }
  failures.push(...findFileFailures(input));
  return {
    isOk: failures.length === 0,
    model: limits.model,
    launchTokens,
    budgetTokens,
    base: base
      ? { ref: base.ref, launchTokens: baseTokens, growthTokens: launchTokens - baseTokens, maxGrowthTokens }
      : null,
    files,
    failures,
    warnings: listWarnings(input),
  };
}
