import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import { asStrings } from './json.js';

export interface Secret {
  path: string;
  line: number;
  kind: string;
  /** The secret texts. They are kept only to mask them in the output. */
  values: string[];
}

export const MASK = '[secret]';
const SHORTEST_SECRET = 9;

const CONFIG = {
  rules: [
    {
      id: '@secretlint/secretlint-rule-preset-recommend',
      rule: creator,
      rules: [{ id: '@secretlint/secretlint-rule-aws', options: { enableIDScanRule: true } }],
    },
  ],
};

interface TextFile {
  path: string;
  raw: string;
}

/** Starting the linter costs more than running it on a small file, so such files are first searched together. */
const BATCH_FILES = 50;

async function lint({ path, raw }: TextFile): Promise<Secret[]> {
  // Some rules take quadratic time over one long word. Breaking it keeps every offset.
  const content = raw.replace(/(?<!\S)\S{2000,}/g, (word) => word.replace(/(.{1999})./g, '$1 '));
  const { messages } = await lintSource({
    // The linter reads meaning into a name, and fails on some. Its rules need only the ending.
    source: { content, filePath: `memory${/\.\w+$/.exec(path)?.[0] ?? ''}`, ext: '.md', contentType: 'text' },
    options: { config: CONFIG, noPhysicFilePath: true },
  });
  return messages.map(({ ruleId, loc, range, data }) => ({
    path,
    line: loc.start.line,
    kind: ruleId.replace(/.*rule-/, ''),
    values: [...asStrings(Object.values(data ?? {})), raw.slice(...range)].filter(
      (value) => value.length >= SHORTEST_SECRET && raw.includes(value),
    ),
  }));
}

/** Some rules depend on a file's name, and a comment can switch the linter off for the rest of a text. */
async function mayHoldSecret(batch: readonly TextFile[]): Promise<boolean> {
  if (batch.length === 1 || batch.some(({ path, raw }) => !path.endsWith('.md') || raw.includes('secretlint-')))
    return true;
  return (await lint({ path: 'batch.md', raw: batch.map(({ raw }) => raw).join('\n\n') })).length > 0;
}

export async function findSecrets(files: readonly TextFile[]): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (let from = 0; from < files.length; from += BATCH_FILES) {
    const batch = files.slice(from, from + BATCH_FILES);
    if (await mayHoldSecret(batch)) for (const file of batch) secrets.push(...(await lint(file)));
  }
  return secrets;
}

/** Hides these secrets in any text. A secret of several lines is hidden line by line, so a diff of it is safe too. */
export function createMask(secrets: readonly Secret[]): (text: string) => string {
  const parts = secrets
    .flatMap(({ values }) => values.flatMap((value) => value.split('\n').map((line) => line.trim())))
    .filter((part) => part.length >= SHORTEST_SECRET);
  const longestFirst = [...new Set(parts)].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((safe, part) => safe.replaceAll(part, MASK), text);
}

/** Hides the secrets in every string of a JSON value. */
export const maskStrings = <Value>(value: Value, mask: (text: string) => string): Value =>
  JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'string' ? mask(each) : each)));
