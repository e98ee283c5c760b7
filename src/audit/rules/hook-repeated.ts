import type { Session } from '../../figures/selection.js';
import type { Load } from '../../ledger/model.js';
import { plural } from '../../system/format-numbers.js';
import { groupBy, sum } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';
import type { Problem } from '../finding.js';
import { editHook, listLatestHookLoads, nameHook, quoteHook } from '../hooks.js';
import type { AuditContext, AuditRule } from '../rule.js';

const MIN_REPEATS = 2;
/** These print once already, or print in order to refuse something or to keep Claude going. */
const CANNOT_MOVE = /^hook:(?:SessionStart|SubagentStart|Stop|SubagentStop)\b/;

/** Copies that entered a prompt which held the same text already. */
function listRepeats({ main }: Session, name: string): Load[] {
  const loads = main.loads.filter((load) => load.name === name && !load.mergedCopies);
  const countCompactions = (load: Load): number => main.compactionTimes.filter((at) => at <= load.at).length;
  const copies = groupBy(loads, (load) => `${countCompactions(load)} ${load.hash}`);
  return [...copies.values()].flatMap((same) => same.slice(1));
}

function judgeHook(name: string, context: AuditContext): Problem[] {
  const { sessions, model } = context;
  const repeating = sessions.map((session) => listRepeats(session, name)).filter(({ length }) => length >= MIN_REPEATS);
  const repeats = repeating.flat();
  if (repeats.length === 0) return [];
  const carriedTokens = sum(repeats.map(({ size, runs }) => tokensIn(size, model) * sum(runs.map((run) => run[1]))));
  return [
    {
      path: name,
      lines: null,
      title: `The hook ${nameHook(name)} repeats the same text`,
      quote: quoteHook(repeats.at(-1) as Load, context),
      evidence: `${plural(repeats.length, 'repeat')} in ${plural(repeating.length, 'session')}, and every copy stays in the prompt. If saying it once would do, print it from SessionStart.`,
      savedTokens: Math.round(carriedTokens / sum(sessions.map(({ main }) => main.requests.length))),
      remedy: editHook(name, context),
    },
  ];
}

export const hookRepeated: AuditRule = {
  name: 'hook-repeated',
  group: 'fix',
  find(context) {
    const names = new Set(listLatestHookLoads(context.sessions).map(({ name }) => name));
    return [...names].filter((name) => !CANNOT_MOVE.test(name)).flatMap((name) => judgeHook(name, context));
  },
};
