import type { EntryOfType, Reply } from '../../claude/transcript/row.js';
import { addRegion } from '../../pricing/look-up.js';
import { allTokens, largestUsage, noUsage } from '../../pricing/usage.js';
import { addRequest } from '../ledger.js';
import type { BilledRequest } from '../model.js';
import { settleEarlyReads } from './reads.js';
import { chooseRequestId } from './request-ids.js';
import type { Fold, Step, Thread } from './state.js';
import { foldToolCalls } from './tool-calls.js';
import { supplyLaunch } from './unrecorded-launch.js';

/** Whether the conversation has gone back to before the end of the latest request's prompt. */
function hasRewound({ ledger: { requests, jumps }, lastSentOffset }: Thread): boolean {
  const last = requests.at(-1)?.offset ?? -1;
  return jumps.some(([offset, parentOffset]) => offset > last && parentOffset < (lastSentOffset ?? last));
}

export function noteSubagentReply(
  { subagentReplies }: Fold,
  { agentId, reply }: EntryOfType<'subagentReply'>,
  at: number,
): void {
  const { id, tariff } = reply;
  const known = subagentReplies[id]?.request ?? {
    id,
    at,
    sentAt: at,
    endedAt: at,
    tariff,
    usage: noUsage(),
    purpose: 'other',
  };
  subagentReplies[id] = { agentId, request: { ...known, usage: largestUsage(known.usage, reply.usage) } };
}

export function openRequest(step: Step, reply: Reply): BilledRequest {
  const { thread, at, offset } = step;
  const sentAt = Math.min(at, thread.readyAt ?? at);
  const qualifier = reply.requestId ?? step.rowId ?? String(at);
  const request: BilledRequest = {
    id: chooseRequestId(step, reply, qualifier),
    messageId: reply.id,
    requestId: reply.requestId,
    qualifier,
    at,
    sentAt,
    endedAt: at,
    tariff: reply.tariff,
    usage: noUsage(),
    purpose: 'other',
    offset,
    memory: undefined,
    followsRewind: hasRewound(thread) || undefined,
  };
  thread.lastSentOffset = step.fold.rows.get(step.parentId ?? '')?.[0];
  // A reply's own field lacks the `[1m]` that an earlier row may have given.
  const isKnown = reply.askedModel !== undefined && thread.askedModel?.startsWith(`${reply.askedModel}[`);
  thread.askedModel =
    (isKnown ? undefined : reply.askedModel) ?? thread.askedModel ?? step.context.parent?.threads[0].askedModel;
  addRequest(thread.ledger, request);
  // Copied rows come first in a file, so no request after the thread's first own one can be inherited.
  if (!thread.hasOwnRequest && step.context.isInherited?.(request)) request.isInherited = true;
  else thread.hasOwnRequest = true;
  thread.pendingCalls = [];
  thread.pendingHooks = [];
  thread.callIds = [];
  thread.awaitedSkills = [];
  return request;
}

export function growUsage(request: BilledRequest, reply: Reply, askedModel?: string): void {
  if (reply.missReason) request.missReason = reply.missReason;
  if (allTokens(reply.usage) >= allTokens(request.usage)) {
    request.tariff = addRegion(reply.tariff, askedModel);
    if (reply.firstCall) request.firstCall = reply.firstCall;
    if (reply.advice)
      request.advice = reply.advice.map((call) => ({ ...call, tariff: addRegion(call.tariff, askedModel) }));
  }
  if (reply.isAborted) request.isAborted = true;
  request.usage = largestUsage(request.usage, reply.usage);
}

export function foldReply(step: Step, request: BilledRequest, reply: Reply): void {
  const hadUsage = allTokens(request.usage) > 0;
  growUsage(request, reply, step.thread.askedModel);
  if (request !== step.thread.ledger.requests.at(-1) || request.memory) return;
  if (!hadUsage && allTokens(request.usage) > 0) {
    supplyLaunch(step, request);
    if (!step.thread.hasLaunched) settleEarlyReads(step);
  }
  request.endedAt = Math.max(request.endedAt, step.at);
  foldToolCalls(step, request, reply.calls);
}
