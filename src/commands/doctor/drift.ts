// Looks in recent transcripts for signs that Claude Code or a model has changed in a way that memtoll does not know.
import { accessSync, constants } from 'node:fs';
import type { Checkup } from '../../../install/doctor.js';
import { type LoneRead, listLoneReads } from '../../claude/transcript/lone-reads.js';
import { openTranscript } from '../../claude/transcript/open-transcript.js';
import { listSessionFiles, type SessionFiles, type TranscriptFile } from '../../claude/transcript/session-files.js';
import { listUnknownAttachments, type UnknownAttachment } from '../../claude/transcript/unknown-attachments.js';
import { canonicalModel, DEFAULT_MODEL } from '../../pricing/model-id.js';
import { formatEstimate, formatPercent, plural } from '../../system/format-numbers.js';
import { groupBy, median } from '../../system/statistics.js';
import { tokensIn } from '../../tokens/size.js';

/** A notice is worth knowing, but nothing is wrong with the user's setup, so it does not fail `doctor`. */
export type Drift = Checkup & { isNotice?: boolean };

const NEWEST_TRANSCRIPTS = 40;
/** One turn can be far off, so a model is judged on the median of several. */
const MIN_READS = 5;
const TOLERATED_ERROR = 0.15;
const UPGRADE = 'Upgrade memtoll, or report it.';

function judgeAttachments(unknown: readonly UnknownAttachment[], transcriptCount: number): Drift {
  const kinds = unknown.map(
    ({ kind, count, size }) =>
      `${kind} (${plural(count, 'time')}, ${formatEstimate(tokensIn(size, DEFAULT_MODEL))} tokens)`,
  );
  const detail =
    kinds.length === 0
      ? `no unknown kind of attachment in ${plural(transcriptCount, 'recent transcript')}`
      : `Claude Code put text into the prompt that memtoll does not know, and does not count: ${kinds.join(', ')}. ${UPGRADE}`;
  return { subject: 'Transcript format', isOk: true, isNotice: kinds.length > 0, detail };
}

export function judgeTokenCounts(reads: readonly LoneRead[]): Drift[] {
  const subject = 'Token counts';
  const findings = [...groupBy(reads, ({ model }) => canonicalModel(model))]
    .filter(([, own]) => own.length >= MIN_READS)
    .map(([, own]): Drift => {
      const error = Number(median(own.map((read) => read.estimatedTokens / read.countedTokens))) - 1;
      const isNotice = Math.abs(error) > TOLERATED_ERROR;
      const measured = `estimates for ${own[0]?.model} are ${formatPercent(Math.abs(error))} ${error < 0 ? 'below' : 'above'} the API's counts (median of ${plural(own.length, 'file read')})`;
      const verdict = `. Its tokenizer no longer fits, so memory's size and cost are off by as much. ${UPGRADE}`;
      return { subject, isOk: true, isNotice, detail: measured + (isNotice ? verdict : '') };
    });
  return findings.length > 0 ? findings : [{ subject, isOk: true, detail: 'too few recent file reads to check them' }];
}

/** History has already warned of a file that cannot be read. */
function isReadable({ path }: TranscriptFile): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export function examineDrift(sessions: readonly SessionFiles[]): Drift[] {
  const transcripts = sessions
    .flatMap(listSessionFiles)
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .slice(0, NEWEST_TRANSCRIPTS)
    .filter(isReadable)
    .map(openTranscript);
  if (transcripts.length === 0) return [];
  return [
    judgeAttachments(listUnknownAttachments(transcripts), transcripts.length),
    ...judgeTokenCounts(transcripts.flatMap(listLoneReads)),
  ];
}
