import {
  makeShortDigest,
  type Revisions,
  readRevisions,
  reviseSessions,
  revisionsPath,
  stampRows,
  writeRevisions,
} from '../../export/revisions.js';
import { buildRows, type SessionRows } from '../../export/rows.js';
import { findSharedFiles } from '../../export/shared-names.js';
import { selectSessions } from '../../figures/selection.js';
import type { Caller } from '../../project/caller.js';
import { openWorkspace } from '../../project/workspace.js';
import { describeCause, MemtollError } from '../../system/errors.js';
import { plural } from '../../system/format-numbers.js';
import type { Locations } from '../../system/locations.js';
import { includeFolders } from '../../terminal/from-option.js';
import { type PeriodOptions, readPeriod } from '../../terminal/period.js';
import { print, tell } from '../../terminal/terminal.js';

interface ExportOptions extends PeriodOptions {
  project?: string;
  from?: string[];
  otlp?: string;
  resend?: boolean;
}

const SESSIONS_PER_BATCH = 25;

/** The period chooses sessions. Each is totalled whole, or a day's export would replace a whole session with a part. */
async function collectSessions(caller: Caller, options: ExportOptions): Promise<SessionRows[]> {
  const workspace = openWorkspace(includeFolders(caller, options.from), {
    period: await readPeriod(options),
    project: options.project,
  });
  for (const warning of workspace.warnings) tell(warning);
  const chosen = new Set(workspace.sessions.map(({ record }) => record.id));
  const sharedFiles = findSharedFiles(workspace.sessions.map(({ record }) => record));
  return selectSessions(workspace.records, { wants: ({ id }) => chosen.has(id) }).map((session) =>
    buildRows(session, workspace.prices, caller.where, sharedFiles),
  );
}

function saveRevisions(where: Locations, revisions: Revisions): void {
  try {
    writeRevisions(where, revisions);
  } catch (error) {
    tell(
      `Cannot write ${revisionsPath(where)} (${describeCause(error)}), so the next export repeats these sessions. Make it writable.`,
    );
  }
}

async function sendChanged(
  { where }: Caller,
  sessions: readonly SessionRows[],
  revisions: Revisions,
  url: string,
  resends?: boolean,
): Promise<void> {
  const [receiver, { origin }] = [makeShortDigest(url), new URL(url)];
  const waiting = sessions.filter(({ sessionId }) => resends || !revisions.get(sessionId)?.sentTo.includes(receiver));
  const sender = (await import('../../export/otlp.js')).createSender(url, where.env);
  try {
    for (let sent = 0; sent < waiting.length; sent += SESSIONS_PER_BATCH) {
      const batch = waiting.slice(sent, sent + SESSIONS_PER_BATCH);
      const { failure, rejections } = await sender.send(batch.flatMap((session) => stampRows(session, revisions)));
      for (const rejected of rejections)
        tell(`! ${origin} rejected ${rejected}. It took the others, so none is sent again.`);
      if (failure)
        throw new MemtollError(
          `${origin} did not accept the export: ${failure}. ${sent} of ${plural(waiting.length, 'session')} arrived; run this again to send the rest.`,
        );
      for (const { sessionId } of batch) {
        const entry = revisions.get(sessionId);
        if (entry && !entry.sentTo.includes(receiver)) entry.sentTo.push(receiver);
      }
    }
  } finally {
    saveRevisions(where, revisions);
    await sender.close();
  }
  const unchanged = sessions.length - waiting.length;
  print(
    `Sent ${plural(waiting.length, 'session')} to ${origin}${unchanged > 0 ? `; ${unchanged} unchanged since last sent` : ''}.`,
  );
}

export async function run(caller: Caller, options: ExportOptions): Promise<void> {
  if (options.resend && !options.otlp)
    throw new MemtollError('--resend needs --otlp URL. Without that, every row is printed each time.');
  const sessions = await collectSessions(caller, options);
  if (sessions.length === 0) return tell('No session was active in that period. Try --since 7d or --all.');
  const revisions = reviseSessions(readRevisions(caller.where), sessions, Date.now());
  if (options.otlp) return sendChanged(caller, sessions, revisions, options.otlp, options.resend);
  saveRevisions(caller.where, revisions);
  for (const session of sessions)
    print(
      stampRows(session, revisions)
        .map((row) => JSON.stringify(row))
        .join('\n'),
    );
}
