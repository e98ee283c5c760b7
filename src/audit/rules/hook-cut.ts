import type { Load } from '../../ledger/model.js';
import { plural } from '../../system/format-numbers.js';
import { groupBy } from '../../system/statistics.js';
import { editHook, listLatestHookLoads, nameHook, quoteHook } from '../hooks.js';
import type { AuditRule } from '../rule.js';

export const hookCut: AuditRule = {
  name: 'hook-cut',
  group: 'fix',
  find(context) {
    const cut = listLatestHookLoads(context.sessions).filter(({ cutLines }) => cutLines !== undefined);
    return [...groupBy(cut, ({ name }) => name)].map(([name, loads]) => ({
      path: name,
      lines: null,
      title: `The text of the hook ${nameHook(name)} is cut`,
      quote: quoteHook(loads.at(-1) as Load, context),
      evidence: `Output over 10,000 characters is replaced by a short preview: ${plural(loads.length, 'time')} in the latest sessions. Make it print less.`,
      savedTokens: 0,
      remedy: editHook(name, context),
    }));
  },
};
