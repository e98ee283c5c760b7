// Sends rows as OpenTelemetry log events.
import { DiagLogLevel, diag } from '@opentelemetry/api';
import { type ExportResult, ExportResultCode } from '@opentelemetry/core';
import { OTLPLogExporter as JsonExporter } from '@opentelemetry/exporter-logs-otlp-http';
import { OTLPLogExporter as ProtobufExporter } from '@opentelemetry/exporter-logs-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { LoggerProvider, type ReadableLogRecord } from '@opentelemetry/sdk-logs';
import manifest from '../../package.json' with { type: 'json' };
import { errorCode, errorText } from '../system/errors.js';
import { plural } from '../system/format-numbers.js';
import { asFields, asString, parseJson } from '../system/json.js';
import type { Environment } from '../system/locations.js';
import type { ExportRow } from './rows.js';

export interface Delivery {
  /** Why the rows did not arrive. They may be sent again. */
  failure?: string;
  /** What the receiver turned down for good, though it took the request. The protocol forbids sending that again. */
  rejections: string[];
}

export interface Sender {
  send(rows: readonly ExportRow[]): Promise<Delivery>;
  close(): Promise<void>;
}

const MAX_REASON_CHARACTERS = 300;
const TOO_LARGE = 413;

const ADVICE: Record<number, string> = {
  401: 'Set OTEL_EXPORTER_OTLP_HEADERS to your credentials',
  403: 'Set OTEL_EXPORTER_OTLP_HEADERS to your credentials',
  404: 'Give the address of its OTLP/HTTP endpoint, usually on port 4318',
  [TOO_LARGE]: 'Raise its limit on the size of a request',
  415: 'Set OTEL_EXPORTER_OTLP_PROTOCOL to http/json or http/protobuf',
};

/** The receiver's own words: the message of a status in JSON, or the longest text in one in protobuf. */
function readReason(body: string): string {
  const pieces = body.split(/[\p{Cc}\uFFFD]+/u).sort((a, b) => b.length - a.length);
  return (asString(asFields(parseJson(body)).message) ?? pieces[0] ?? '').slice(0, MAX_REASON_CHARACTERS).trim();
}

function describeFailure(error: unknown): string {
  const status = Number(errorCode(error));
  if (status) {
    const reason = readReason(asString(asFields(error).data) ?? '');
    return [`it answered ${status}${reason && ` (${reason})`}`, ADVICE[status]].filter(Boolean).join('. ');
  }
  if (/retryable status/.test(errorText(error))) return 'it is busy or unavailable, and asked for another try later';
  return `${errorText(error) || errorCode(error)}. Check the address, and that an OTLP/HTTP receiver is running there`;
}

/** The SDK calls these two answers a success, and mentions them only in its diagnostic log. */
function readLog(logged: readonly unknown[]): Delivery {
  const isWebPage = logged.some((entry) => /^\s*<|Unexpected token '<'/.test(String(entry)));
  const rejections = logged.flatMap((entry) => {
    const answer = asFields(parseJson(String(entry)));
    const { rejectedLogRecords, errorMessage } = asFields(answer.partialSuccess ?? answer);
    return Number(rejectedLogRecords) > 0
      ? `${plural(Number(rejectedLogRecords), 'event')} (${errorMessage || 'no reason given'})`
      : [];
  });
  return {
    rejections,
    failure: isWebPage ? 'it answered with a web page. Give the address of an OTLP/HTTP endpoint' : undefined,
  };
}

export function createSender(url: string, env: Environment): Sender {
  const protocol = env.OTEL_EXPORTER_OTLP_LOGS_PROTOCOL ?? env.OTEL_EXPORTER_OTLP_PROTOCOL;
  const logged: unknown[] = [];
  const ignore = (): void => undefined;
  const warn = (...parts: unknown[]): void => void logged.push(...parts);
  diag.setLogger({ warn, error: ignore, info: ignore, debug: ignore, verbose: ignore }, DiagLogLevel.WARN);
  const exporter = new (protocol === 'http/json' ? JsonExporter : ProtobufExporter)({ url });

  // The SDK's own processors never say whether a batch arrived, so events are collected and handed over here.
  const events: ReadableLogRecord[] = [];
  const logger = new LoggerProvider({
    resource: detectResources({ detectors: [envDetector] }).merge(
      resourceFromAttributes({ 'service.name': manifest.name, 'service.version': manifest.version }),
    ),
    processors: [{ onEmit: (event) => void events.push(event), forceFlush: async () => {}, shutdown: async () => {} }],
  }).getLogger(manifest.name, manifest.version);

  async function send(rows: readonly ExportRow[]): Promise<Delivery> {
    for (const row of rows) {
      const eventName = `memtoll.${row.type}`;
      const known = Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
      const attributes = { 'event.name': eventName, 'session.id': row.sessionId, ...known };
      // Some stores keep only one of the events that have the same time and body.
      const body = [eventName, row.sessionId, row.revision, row.kind, row.name].filter(Boolean).join(' ');
      logger.emit({ eventName, body, attributes });
    }
    const { code, error } = await new Promise<ExportResult>((done) => exporter.export(events.splice(0), done));
    if (code === ExportResultCode.SUCCESS) return readLog(logged.splice(0));
    if (Number(errorCode(error)) !== TOO_LARGE || rows.length === 1)
      return { failure: describeFailure(error), rejections: [] };
    const first = await send(rows.slice(0, rows.length >> 1));
    const second = first.failure ? first : await send(rows.slice(rows.length >> 1));
    return { failure: second.failure, rejections: [...new Set([...first.rejections, ...second.rejections])] };
  }
  return {
    send,
    async close() {
      await exporter.shutdown();
      diag.disable();
    },
  };
}
