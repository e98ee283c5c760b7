import { basename } from 'node:path';
import { readText } from '../../system/files.js';
import { asFields, parseJson } from '../../system/json.js';
import { groupBy } from '../../system/statistics.js';
import { locateAt } from '../finding.js';
import type { AuditedFile, AuditRule } from '../rule.js';
import { listOwnFiles, PLACEHOLDER } from '../stale/mentions.js';
import { isExcused } from '../stale/surroundings.js';

/** yarn, bun and a bare pnpm also run installed programs, so only a name with a colon is surely a script. */
const SCRIPT =
  /\b(?:p?npm run(?:-script)?(?: -s| --silent)? ([a-z][\w:-]*)|(?:pnpm|(?:yarn|bun)(?: run)?) ([a-z][\w-]*:[\w:-]+))(?![\w:.*<{$/[-])/g;
const NOT_A_NAME = /^(?:scripts?|commands?|env)\b/;
const RUNS_ELSEWHERE = /\bcd\s+(?:\.\.|[~/$<])|\bgit clone\b|--if-present/;

/** `undefined` when there is no package.json, or one that cannot be read and so may hold any script. */
function readScripts(files: readonly string[]): Set<string> | undefined {
  const manifests = files
    .filter((path) => basename(path) === 'package.json')
    .map((path) => parseJson((readText(path) ?? '').trim()));
  if (manifests.length === 0 || manifests.includes(undefined)) return undefined;
  return new Set(manifests.flatMap((manifest) => Object.keys(asFields(asFields(manifest).scripts))));
}

function listCalls(file: AuditedFile): { file: AuditedFile; path: string; line: number; script: string }[] {
  return file.blocks.flatMap(({ start, end }) => {
    const lines = file.lines.slice(start, end);
    if (lines.some((text) => RUNS_ELSEWHERE.test(text))) return [];
    return lines.flatMap((text, at) =>
      [...text.matchAll(SCRIPT)].map(([, run, short = '']) => ({
        file,
        path: file.path,
        line: start + at + 1,
        script: run ?? short,
      })),
    );
  });
}

export const missingScript: AuditRule = {
  name: 'missing-script',
  group: 'stale',
  find(context) {
    const calls = listOwnFiles(context)
      .filter(({ raw }) => raw.search(SCRIPT) >= 0)
      .flatMap(listCalls);
    const scripts = calls.length > 0 && readScripts(context.readFiles().files);
    if (!scripts) return [];
    const missing = calls.filter(
      ({ file, line, script }) =>
        !scripts.has(script) && !PLACEHOLDER.test(script) && !NOT_A_NAME.test(script) && !isExcused(file, line, script),
    );
    return [...groupBy(missing, ({ script }) => script)].map(([script, places]) => ({
      ...locateAt(places),
      title: `There is no script "${script}"`,
      evidence: 'No package.json in the project defines it.',
    }));
  },
};
