import { findMustStay } from '../../cut/must-stay.js';
import type { ParsedFile } from '../../project/repository/mentions.js';
import { plural } from '../../system/format-numbers.js';
import type { Problem } from '../finding.js';
import type { AuditRule } from '../rule.js';

function findInFile(file: ParsedFile): Problem[] {
  const rules = findMustStay(file);
  const starts = [...new Set(rules.map(({ start }) => start + 1))].sort((a, b) => a - b);
  if (!starts[0]) return [];
  return [
    {
      path: file.path,
      lines: [starts[0], rules.reduce((last, { end }) => Math.max(last, end), 0)],
      title: plural(starts.length, 'hard rule'),
      evidence: `On ${starts.length > 1 ? 'lines' : 'line'} ${starts.join(', ')}. Fetched on demand, a rule would arrive after the mistake.`,
      savedTokens: 0,
      remedy: null,
    },
  ];
}

export const hardRules: AuditRule = {
  name: 'hard-rules',
  group: 'keep',
  find: ({ loaded: files }) =>
    files.filter(({ loads, kind }) => loads === 'launch' && kind !== 'index').flatMap(findInFile),
};
