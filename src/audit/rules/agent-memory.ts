// Prices `omitClaudeMd` for a custom agent. Only its author knows whether it needs the rules, so nothing applies this.

import { priceCopies } from '../../cut/replay-move.js';
import { sumCosts } from '../../figures/source-tally.js';
import { splitFrontMatter } from '../../markdown/front-matter.js';
import { findExtensions } from '../../memory/extensions/find-extensions.js';
import { parseFrontMatter } from '../../memory/front-matter-fields.js';
import { priceSaving } from '../../project/price-saving.js';
import { readText } from '../../system/files.js';
import { formatEstimate, plural } from '../../system/format-numbers.js';
import { median, sum } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';
import { locateAt, type Problem } from '../finding.js';
import type { AuditRule } from '../rule.js';

const MUCH_TOKENS = 2000;
const MIN_RUNS = 3;

export const agentMemory: AuditRule = {
  name: 'agent-memory',
  group: 'move',
  find(context) {
    const { sessions, where, folder, model, prices } = context;
    const runs = sessions.flatMap((session) =>
      session.record.threads.flatMap((thread) =>
        thread.agentType && thread !== session.main ? { session, thread } : [],
      ),
    );
    const agents = runs.length >= MIN_RUNS ? findExtensions(where, folder).extensions : [];
    return agents.flatMap(({ name, listedName, origin, path }): Problem[] => {
      if (!name.startsWith('agent:') || !['user', 'project'].includes(origin)) return [];
      if (parseFrontMatter(splitFrontMatter(readText(path) ?? '').frontMatter ?? '')?.omitClaudeMd) return [];
      const own = runs
        .filter(({ thread }) => thread.agentType === listedName)
        .map((run) => ({ ...run, loads: run.thread.loads.filter(({ kind }) => kind === 'instructions') }));
      const tokens = median(own.map(({ loads }) => sum(loads.map(({ size }) => tokensIn(size, model))))) ?? 0;
      if (own.length < MIN_RUNS || tokens < MUCH_TOKENS) return [];
      const costs = own.flatMap(({ session, thread, loads }) =>
        loads.map((load) => priceCopies(load, tokensIn(load.size, model), thread, session, prices)),
      );
      const savedTokens = Math.round((tokens * own.length) / sessions.length);
      const replayed = { sessions: sessions.length, costUsd: sumCosts(costs) };
      return [
        {
          ...locateAt([{ path, line: 1 }]),
          title: `The agent ${listedName} carries all launch memory`,
          evidence: `Each of its ${plural(own.length, 'run')} carried ${formatEstimate(tokens)} tokens of it. "omitClaudeMd: true" in its front matter leaves that out, your rules and bans too, so first copy those that it needs into its prompt.`,
          savedTokens,
          savedUsdPerMonth: priceSaving(context, [{ savedTokens, replayed }]).usdPerMonth,
        },
      ];
    });
  },
};
