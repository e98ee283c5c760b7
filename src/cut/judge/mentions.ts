// The commands and paths that a text names.

const TOOLS =
  'npm|npx|pnpm|yarn|bun|bunx|deno|node|make|just|task|mise|cargo|go|uv|uvx|poetry|pdm|hatch|python3?|tox|nox|mix|bundle|rake|rails|dotnet|mvn|gradle|sbt|swift|xcodebuild|flutter|dart|composer|php|cmake|bazel|zig|stack|cabal|nix|turbo|nx|docker|kubectl|helm|terraform|gh|bash|sh';
const CHECKERS =
  'pytest|ruff|mypy|pyright|vitest|jest|eslint|biome|prettier|tsc|rspec|rubocop|phpunit|phpstan|ctest|busted|luacheck|golangci-lint|pre-commit';
const COMMAND = new RegExp(
  `^(?:(?:${TOOLS}) \\S|(?:${CHECKERS}|make)(?: |$)|(?:\\./|bin/|vendor/bin/)[\\w./-]+(?: |$)|scripts/\\S+\\.sh\\b|[a-z][\\w-]* (?:run )?(?:test|build|lint|fmt|check)(?: -| \\.|:|$))`,
);

const EVERYDAY_JOBS = {
  test: /(?<![a-z])(?:tests?|pytest|vitest|jest|rspec|phpunit|ctest|busted|nextest|tox)(?![a-z])/,
  run: /(?<![a-z])(?:dev|start|serve|server|runserver)(?![a-z/])/,
  build: /(?<![a-z])(?:build|compile)(?![a-z])/,
  lint: /(?<![a-z])(?:lint|eslint|clippy|ruff|rubocop|fmt|format|typecheck|tsc|mypy|check|pre-commit|vet|credo|biome)(?![a-z])/,
} as const;
export type Job = keyof typeof EVERYDAY_JOBS;

export const listCodeSpans = (text: string): string[] =>
  [...text.matchAll(/`([^`\n]+)`/g)].map(([, code = '']) => code.trim());

/** Each command in a line of shell, without a prompt, variables or a comment. */
export const splitCommands = (shell: string): string[] =>
  shell
    .split(/\n|&&|\|\|?|;/)
    .map((part) => part.replace(/^\s*(?:[$>] )?(?:\w+=\S* +)*|\s+#.*/g, '').trim())
    .filter((part) => COMMAND.test(part));

export function listCommands(text: string): string[] {
  const fenced = [...text.matchAll(/(```|~~~).*\n([\s\S]*?)\1|^(?: {4}|\t)(.*)/gm)].map(
    ([, , code, indented]) => code ?? indented ?? '',
  );
  return [...listCodeSpans(text), ...fenced].flatMap(splitCommands);
}

/** What tells one command from another: its first words, without flags. `npm run x` and `npm x` are the same. */
export function makeSignature(command: string): string {
  const words = command.split(/\s+/).filter((word) => !/^(?:-|(?:run|exec)$)/.test(word));
  const isTool = new RegExp(`^(?:${TOOLS})$`).test(words[0] ?? '');
  return words
    .slice(0, isTool ? 2 : 1)
    .join(' ')
    .replace(/(?<!\S)\.\//g, '');
}

export const listJobs = (commands: readonly string[]): Job[] =>
  (Object.keys(EVERYDAY_JOBS) as Job[]).filter((job) =>
    commands.some(
      (command) => !command.startsWith('docker') && EVERYDAY_JOBS[job].test(command.split(' ', 4).join(' ')),
    ),
  );

/** Words that look like a relative path: they have a slash, or stand in backticks and have an extension. */
export function listPaths(text: string): string[] {
  const prose = text.replace(/(```|~~~)[\s\S]*?\1/g, ' ');
  const words = [
    ...listCodeSpans(prose).filter((code) => /^[\w.-]+\.\w+$/.test(code)),
    ...(prose.match(/(?<![\w.:/@~-])[\w.-]+\/[\w./-]*/g) ?? []),
  ];
  return [...new Set(words.map((word) => word.replace(/^\.\/|[./]+$/g, '')))].filter(
    (word) => word !== '' && !word.startsWith('..'),
  );
}

/** Nearly every task touches these, so naming one says nothing about a text. */
export const isBroadFolder = (path: string): boolean =>
  /^(?:src|source|lib|app|apps|pkg|packages|crates|internal|cmd|tests?|spec|docs?|scripts|config|\.claude|src\/main(?:\/\w+)?)$/i.test(
    path,
  );

/** The lines that open with a file or a folder, as those of a map of the project do. */
export const countPathLines = (text: string): number =>
  text.match(/^[\s│├└─|`*+-]*[\w.[(@-][\w.[\]()@{}*,-]*(?:\/|\.[a-z]{1,5}(?![\w(]))/gm)?.length ?? 0;

/** Such a list is how Claude finds its way, and is of no use behind one more pointer. */
export function listsDocuments(text: string): boolean {
  const lines = text.split('\n').filter((line) => /\p{L}/u.test(line));
  return lines.filter((line) => /\.md\b|\bdocs\//.test(line)).length * 2 > lines.length;
}
