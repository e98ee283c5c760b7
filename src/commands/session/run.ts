import { listCaveats } from '../../figures/caveats.js';
import { measureFourCosts } from '../../figures/four-costs.js';
import type { Session } from '../../figures/selection.js';
import { describeSession } from '../../figures/session-detail.js';
import { totalSession } from '../../figures/session-totals.js';
import type { Caller } from '../../project/caller.js';
import { selectSessionsHere } from '../../project/choose-project.js';
import { addOrigins } from '../../project/extension-origins.js';
import { addPluginOrigins } from '../../project/plugin-origins.js';
import { hideScratchFolder, SAMPLE_NOTICE, withSample } from '../../project/sample.js';
import { findSession, openWorkspace, readFileAge } from '../../project/workspace.js';
import { MemtollError } from '../../system/errors.js';
import { type FormatOptions, report } from '../../terminal/terminal.js';
import { sessionDocument } from './view.js';

interface SessionOptions extends FormatOptions {
  project?: string;
  all?: boolean;
  explain?: boolean;
  demo?: boolean;
}

const findLastActivity = ({ record }: Session): number =>
  Math.max(...record.threads.map(({ requests }) => requests.at(-1)?.at ?? 0));

/** The session last active in the named project, else in this one, else anywhere. */
function findLatest(
  caller: Caller,
  sessions: readonly Session[],
  project?: string,
): { session: Session; notices: string[] } {
  const here = project === undefined ? selectSessionsHere(caller, sessions) : sessions;
  const session = (here.length > 0 ? here : sessions)
    .toSorted((a, b) => findLastActivity(a) - findLastActivity(b))
    .at(-1);
  if (!session)
    throw new MemtollError(
      project === undefined
        ? 'There is no session yet. Work in Claude Code, or see a sample with "memtoll session --demo".'
        : `There is no session in ${project}. "memtoll --all --by project" lists the projects that have some.`,
    );
  return {
    session,
    notices: here.length > 0 ? [] : ['This folder has no session, so this is the latest of any project.'],
  };
}

function showSession(caller: Caller, options: SessionOptions, prefix: string | undefined): void {
  const { sessions, prices, ...history } = openWorkspace(caller, {
    project: options.project,
    wants: prefix === undefined ? undefined : (id) => id.toLowerCase().startsWith(prefix.toLowerCase()),
  });
  const { session, notices } =
    prefix === undefined
      ? findLatest(caller, sessions, options.project)
      : { session: findSession(sessions, prefix), notices: [] };
  const detail = addOrigins(addPluginOrigins(describeSession(session, prices), caller.where), caller.where, [
    session.record.project,
  ]);
  const costs = measureFourCosts([session], detail, readFileAge);
  const problems = [...(options.demo ? [SAMPLE_NOTICE] : notices), ...history.warnings];
  const caveats = listCaveats([totalSession(session, prices)]);
  const json = { warnings: [...problems, ...caveats], ...detail, costs };
  report(options.format, options.demo ? hideScratchFolder(json, caller) : json, () =>
    sessionDocument(detail, {
      costs,
      problems,
      caveats,
      home: caller.where.home,
      showsAll: options.all,
      explains: options.explain,
    }),
  );
}

export async function run(caller: Caller, options: SessionOptions, prefix: string | undefined): Promise<void> {
  if (options.demo) await withSample(caller, (sample) => showSession(sample, options, prefix));
  else showSession(caller, options, prefix);
}
