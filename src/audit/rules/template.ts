import { settingsPath } from '../../claude/settings.js';
import type { Exclusion } from '../../cut/cut.js';
import { findExclusion } from '../../cut/plan/exclude.js';
import { findRepeats, quoteRepeat } from '../../cut/repeats.js';
import { formatEstimate, plural } from '../../system/format-numbers.js';
import { groupBy, sum } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';
import type { Problem } from '../finding.js';
import type { AuditContext, AuditRule } from '../rule.js';
import { isShipped } from '../shipped.js';

/** A file of which this share repeats launch memory is a copy, not a guide to its own folder. */
const COPIED_SHARE = 0.5;

function describe(path: string, exclusions: readonly Exclusion[], context: AuditContext): Problem {
  const { where, tree, model, filesByPath } = context;
  const files = exclusions.flatMap((each) => each.files.flatMap((file) => filesByPath.get(file) ?? []));
  const tokens = sum(files.map(({ size }) => tokensIn(size, model)));
  const setting = { claudeMdExcludes: exclusions.flatMap(({ globs }) => globs) };
  return {
    path,
    lines: null,
    title: plural(files.length, 'shipped file loads as if it were yours', 'shipped files load as if they were yours'),
    evidence: `Claude can take ${formatEstimate(tokens)} tokens written for another project as its instructions. An entry in claudeMdExcludes stops that, and changes none of them.`,
    savedTokens: sum(files.filter(({ loads }) => loads === 'launch').map(({ size }) => tokensIn(size, model))),
    remedy: { action: 'setting', path: settingsPath('project', where, tree.project), setting },
  };
}

/** Files in a folder of examples or the like, which only their text shows to be copies. */
function listCopies({ loaded: files, tree }: AuditContext, known: ReadonlySet<string>): string[] {
  const suspects = files.filter(
    ({ path, kind }) => kind === 'scoped' && !known.has(path) && isShipped(path, tree.project),
  );
  const repeats = groupBy(suspects.length > 0 ? findRepeats(files) : [], ({ file }) => file);
  return suspects
    .filter((file) => (repeats.get(file) ?? []).map(quoteRepeat).join('').length >= file.text.length * COPIED_SHARE)
    .map(({ path }) => path);
}

export const template: AuditRule = {
  name: 'template',
  group: 'fix',
  find(context) {
    const folders = context
      .listMoves()
      .flatMap(({ path, exclusion }) => (exclusion ? [{ path, excludes: exclusion }] : []));
    const copies = listCopies(context, new Set(folders.flatMap(({ excludes }) => excludes.files)));
    const exclusions = copies.flatMap((path) => findExclusion(context, path) ?? []);
    return [
      ...folders.map(({ path, excludes }) => describe(path, [excludes], context)),
      ...(exclusions.length > 0 ? [describe(copies[0] as string, exclusions, context)] : []),
    ];
  },
};
