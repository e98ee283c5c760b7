import { join } from 'node:path';
import { MIN_SESSIONS } from '../../cut/judge/usage.js';
import type { Session } from '../../figures/selection.js';
import { WORTH_SPLITTING_TOKENS } from '../../figures/summary.js';
import type { Load } from '../../ledger/model.js';
import { REASON_TRAITS } from '../../ledger/reasons.js';
import { stripComments } from '../../markdown/comments.js';
import { isInstructionsFile, isProseFile } from '../../memory/kinds.js';
import { asLoaded } from '../../memory/loaded-text.js';
import { KIND_TRAITS } from '../../memory/source-kinds.js';
import { readText } from '../../system/files.js';
import { isInside, parentFolder } from '../../system/paths.js';
import { groupBy, sum } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { tokensIn } from '../../tokens/size.js';
import type { Problem } from '../finding.js';
import type { AuditContext, AuditRule } from '../rule.js';

/** The share of sessions that must read a file, and the share of the file that they must read. */
const NEARLY_ALL = 0.8;

const isRead = ({ kind, reason }: Load): boolean =>
  KIND_TRAITS[kind].isFetched === true && reason !== 'searched' && !REASON_TRAITS[reason].isAttached;

/** The tokens that a session read of each file. One that it also edited was being worked on, not consulted. */
function listReads({ main }: Session, model: string): { path: string; tokens: number }[] {
  const edited = new Set(main.loads.filter(({ kind }) => kind === 'saving').map(({ name }) => name));
  const reads = main.loads.filter((load) => isRead(load) && !load.mergedCopies && !edited.has(load.name));
  return [...groupBy(reads, ({ name }) => name)].map(([path, loads]) => ({
    path,
    tokens: sum(loads.map(({ size }) => tokensIn(size, model))),
  }));
}

function describe(path: string, count: number, { tree, loaded: files, sessions }: AuditContext): Problem {
  const launch = files.filter(({ loads }) => loads === 'launch');
  const into =
    launch.find((file) => isInstructionsFile(file.path) && parentFolder(file.path) === tree.project)?.path ??
    join(tree.project, 'CLAUDE.md');
  return {
    path,
    lines: null,
    title: 'Load this file at launch',
    evidence: `Claude read it whole in ${count} of ${sessions.length} sessions, each time with one more request. Loading it saves that wait, not tokens.`,
    savedTokens: 0,
    remedy: isInside(path, tree.project)
      ? { action: 'import', path, into }
      : { action: 'edit', path: launch.find(({ kind }) => kind === 'index')?.path ?? into, line: 1 },
  };
}

export const alwaysFetched: AuditRule = {
  name: 'always-fetched',
  group: 'move',
  find(context) {
    const { sessions, loaded: files, model } = context;
    if (sessions.length < MIN_SESSIONS) return [];
    const isEnough = (count: number): boolean => count >= sessions.length * NEARLY_ALL;
    const loaded = new Set(files.filter(({ loads }) => loads === 'launch').map(({ path }) => path));
    const byFile = groupBy(
      sessions.flatMap((session) => listReads(session, model)),
      ({ path }) => path,
    );
    return [...byFile].flatMap(([path, reads]) => {
      const text = isEnough(reads.length) && isProseFile(path) && !loaded.has(path) && readText(path);
      if (!text) return [];
      // For a larger file, `estimate` finds a pointer cheaper.
      if (tokensOfText(text, model) >= WORTH_SPLITTING_TOKENS) return [];
      // A note is left out, since it could load at launch only as part of the index.
      const whole = (files.find(({ kind, loads }) => kind === 'index' && loads === 'launch')?.raw ?? '') + text;
      if (!isInside(path, context.folder) && asLoaded(whole, true, stripComments).cutLines) return [];
      // A grep or a few lines is the cheapest way to use a file already.
      const wholeTokens = tokensOfText(text, model) * NEARLY_ALL;
      const count = reads.filter(({ tokens }) => tokens >= wholeTokens).length;
      return isEnough(count) ? [describe(path, count, context)] : [];
    });
  },
};
