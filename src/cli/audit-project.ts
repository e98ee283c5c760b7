// Gathers what the audit needs from the disk, git and the transcripts.
import type { Audit } from '../analysis/audit/audit.js';
import { auditOf } from '../analysis/audit/audit.js';
import type { SessionText } from '../analysis/audit/usage.js';
import { carries } from '../analysis/audit/usage.js';
import { keyOf } from '../ledger/session.js';
import { readProjectFacts } from '../loader/project-facts.js';
import { scanTree } from '../loader/scan-tree.js';
import { findSecrets } from '../loader/secrets.js';
import { linesOf } from '../markdown/blocks.js';
import { readClientSettings, SETTINGS_SCOPES, settingsPath } from '../memory/client-settings.js';
import { findRepository } from '../memory/repository.js';
import type { MemoryTree, Place } from '../memory/tree.js';
import { launchFiles } from '../memory/tree.js';
import { readText, statOf } from '../platform/files.js';
import type { Locations } from '../platform/locations.js';
import { fieldsOf } from '../text/json.js';
import { isInside } from '../text/paths.js';
import type { SessionFiles } from '../transcript/session-files.js';
import { allFilesOf } from '../transcript/session-files.js';
import { readConversation } from '../transcript/turns.js';
import type { Workspace } from './history.js';
import { latestModel, openWorkspace, recentPeriod } from './history.js';
import { modelWarnings } from './model-warnings.js';
import type { Cli } from './terminal.js';

/** For each file. More would slow the audit without changing its verdicts. */
const SAMPLE_SESSIONS = 60;

/** A user-level file is judged on every project's sessions, since moving it affects them all. */
function* textsFor(tree: MemoryTree, workspace: Workspace): Generator<SessionText> {
  const readable = workspace.sessions.filter(({ record }) => workspace.files.get(keyOf(record))?.main);
  const sample = new Set(
    launchFiles(tree).flatMap(({ path }) =>
      readable.filter((session) => carries(session, path)).slice(-SAMPLE_SESSIONS),
    ),
  );
  for (const session of sample)
    yield {
      session,
      conversations: allFilesOf(workspace.files.get(keyOf(session.record)) as SessionFiles).map((file) =>
        readConversation(file),
      ),
    };
}

function placeOfHook(where: Locations, project: string, name: string): Place | undefined {
  const [event, script] = name.slice('hook:'.length).split(' ');
  const settings = readClientSettings(where, project);
  const scope = SETTINGS_SCOPES.find((each) => {
    const hooks = JSON.stringify(fieldsOf(settings[each].hooks)[event ?? ''] ?? null);
    return hooks !== 'null' && hooks.includes(script ?? '');
  });
  const path = scope && settingsPath(scope, where, project);
  return path
    ? { path, line: linesOf(readText(path) ?? '').findIndex((line) => line.includes(`"${event}"`)) + 1 }
    : undefined;
}

export async function auditProject(
  cli: Cli,
  folder: string,
  chosenModel?: string,
): Promise<{ audit: Audit; tree: MemoryTree; warnings: string[] }> {
  const tree = scanTree(cli.where, folder);
  const workspace = openWorkspace(cli, { period: recentPeriod() });
  const sessions = workspace.sessions.filter(({ record }) => isInside(record.project, tree.project));
  const model = chosenModel ?? latestModel(sessions);
  const audit = auditOf({
    tree,
    model,
    sessions,
    home: cli.where.home,
    exists: (path) => statOf(path) !== undefined,
    texts: textsFor(tree, workspace),
    prices: workspace.prices,
    rules: workspace.config.rules,
    facts: readProjectFacts(tree.project),
    hasGit: findRepository(tree.project) !== undefined,
    secrets: await findSecrets(tree.files),
    placeOfHook: (name) => placeOfHook(cli.where, tree.project, name),
  });
  return { audit, tree, warnings: [...workspace.warnings, ...modelWarnings(model)] };
}
