import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import type { Secret } from '../analysis/audit/audit.js';
import type { MemoryFile } from '../memory/tree.js';
import { stringsOf } from '../text/json.js';

const CONFIG = {
  rules: [
    {
      id: '@secretlint/secretlint-rule-preset-recommend',
      rule: creator,
      rules: [{ id: '@secretlint/secretlint-rule-aws', options: { enableIDScanRule: true } }],
    },
  ],
};

/** The values are returned only so that they can be kept out of the output. */
export async function findSecrets(files: readonly MemoryFile[]): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (const { path, raw } of files) {
    // Some rules take quadratic time over one long word. Breaking it keeps every offset.
    const content = raw.replace(/\S{1,2000}/g, (word) => (word.length < 2000 ? word : `${word.slice(0, -1)} `));
    const { messages } = await lintSource({
      source: { content, filePath: path, ext: '.md', contentType: 'text' },
      options: { config: CONFIG, noPhysicFilePath: true },
    });
    for (const { ruleId, loc, range, data } of messages) {
      const values = [...stringsOf(Object.values(data ?? {})), raw.slice(...range)].filter(
        (value) => value.length > 8 && raw.includes(value),
      );
      secrets.push({ path, line: loc.start.line, kind: ruleId.replace(/.*rule-/, ''), values });
    }
  }
  return secrets;
}
