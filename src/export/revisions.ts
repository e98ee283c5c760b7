// Which revision of each session was exported last, and which receivers have accepted it. docs/team.md has the format.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { computeDigest } from '../system/digest.js';
import { MemtollError } from '../system/errors.js';
import { readFields } from '../system/files.js';
import type { Locations } from '../system/locations.js';
import { writePrivate } from '../system/private-files.js';
import type { ExportRow, SessionRows } from './rows.js';

const FORMAT = 1;
const DIGEST_CHARACTERS = 16;

const entrySchema = z.object({ digest: z.string(), revision: z.number(), sentTo: z.array(z.string()) });
const fileSchema = z.object({ format: z.literal(FORMAT), sessions: z.record(z.string(), entrySchema) });

export type Revisions = Map<string, z.infer<typeof entrySchema>>;

export const revisionsPath = (where: Locations): string => join(where.state, 'memtoll-exports.json');

/** A receiver is kept as a digest too, since its address may hold a token. */
export const makeShortDigest = (text: string): string => computeDigest(text).slice(0, DIGEST_CHARACTERS);

/** A lost or damaged file does no harm: every session gets a new, higher revision and is sent again. */
export function readRevisions(where: Locations): Revisions {
  const fields = readFields(revisionsPath(where));
  if (Number(fields.format) > FORMAT)
    throw new MemtollError(`${revisionsPath(where)} was written by a newer memtoll. Upgrade memtoll to export.`);
  return new Map(Object.entries(fileSchema.safeParse(fields).data?.sessions ?? {}));
}

export const writeRevisions = (where: Locations, revisions: Revisions): void =>
  writePrivate(revisionsPath(where), JSON.stringify({ format: FORMAT, sessions: Object.fromEntries(revisions) }));

/** A revision is the time at which a change was first exported, so it also rises from one machine to the next. */
export function reviseSessions(earlier: Revisions, sessions: readonly SessionRows[], now: number): Revisions {
  const revisions = new Map(earlier);
  for (const { sessionId, rows } of sessions) {
    const [digest, known] = [makeShortDigest(JSON.stringify(rows)), earlier.get(sessionId)];
    if (known?.digest !== digest)
      revisions.set(sessionId, { digest, revision: Math.max(now, (known?.revision ?? 0) + 1), sentTo: [] });
  }
  return revisions;
}

export const stampRows = ({ sessionId, rows }: SessionRows, revisions: Revisions): ExportRow[] =>
  rows.map(({ type, ...rest }) => ({
    schema: 1,
    type,
    sessionId,
    revision: revisions.get(sessionId)?.revision ?? 0,
    ...rest,
  }));
