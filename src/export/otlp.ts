// Sends rows as OpenTelemetry log events.
import { DiagLogLevel, diag } from '@opentelemetry/api';
import { type ExportResult, ExportResultCode } from '@opentelemetry/core';
import { OTLPLogExporter as JsonExporter } from '@opentelemetry/exporter-logs-otlp-http';
import { OTLPLogExporter as ProtobufExporter } from '@opentelemetry/exporter-logs-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { LoggerProvider, type ReadableLogRecord } from '@opentelemetry/sdk-logs';
import manifest from '../../package.json' with { type: 'json' };
import { errorCode, errorText } from '../system/errors.js';
import { asFields, parseJson } from '../system/json.js';
import type { Environment } from '../system/locations.js';
import type { ExportRow } from './rows.js';

export interface Sender {
  /** Gives `undefined` once the receiver has accepted every row, or else why it has not. */
  send(rows: readonly ExportRow[]): Promise<string | undefined>;
  close(): Promise<void>;
}

function describeFailure(error: unknown): string {
  const status = Number(errorCode(error));
  if (status === 401 || status === 403)
    return `it answered ${status}. Set OTEL_EXPORTER_OTLP_HEADERS to your credentials`;
  if (status === 404) return 'it answered 404. Give the address of its OTLP/HTTP endpoint, usually on port 4318';
  if (status === 415) return 'it answered 415. Set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf';
  const cause = status ? `it answered ${status}` : errorText(error) || errorCode(error);
  return `${cause}. Check the address, and that an OTLP/HTTP receiver is running there`;
}

/** The SDK calls these two answers a success, and mentions them only in its diagnostic log. */
function findRefusal(logged: readonly unknown[]): string | undefined {
  for (const entry of logged) {
    const { rejectedLogRecords, errorMessage = 'no reason given' } = asFields(parseJson(String(entry)));
    if (Number(rejectedLogRecords) > 0) return `it rejected ${rejectedLogRecords} of the events (${errorMessage})`;
    if (/^\s*<|Unexpected token '<'/.test(String(entry)))
      return 'it answered with a web page. Give the address of an OTLP/HTTP endpoint';
  }
  return undefined;
}

export function createSender(url: string, env: Environment): Sender {
  const protocol = env.OTEL_EXPORTER_OTLP_LOGS_PROTOCOL ?? env.OTEL_EXPORTER_OTLP_PROTOCOL;
  const logged: unknown[] = [];
  const ignore = (): void => undefined;
  const warn = (...parts: unknown[]): void => void logged.push(...parts);
  diag.setLogger({ warn, error: ignore, info: ignore, debug: ignore, verbose: ignore }, DiagLogLevel.WARN);
  const exporter = new (protocol === 'http/protobuf' ? ProtobufExporter : JsonExporter)({ url });

  // The SDK's own processors never say whether a batch arrived, so events are collected and handed over here.
  const events: ReadableLogRecord[] = [];
  const logger = new LoggerProvider({
    resource: detectResources({ detectors: [envDetector] }).merge(
      resourceFromAttributes({ 'service.name': manifest.name, 'service.version': manifest.version }),
    ),
    processors: [{ onEmit: (event) => void events.push(event), forceFlush: async () => {}, shutdown: async () => {} }],
  }).getLogger(manifest.name, manifest.version);

  return {
    async send(rows) {
      for (const row of rows) {
        const eventName = `memtoll.${row.type}`;
        const known = Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
        const attributes = { 'event.name': eventName, 'session.id': row.sessionId, ...known };
        logger.emit({ eventName, body: eventName, attributes });
      }
      const { code, error } = await new Promise<ExportResult>((done) => exporter.export(events.splice(0), done));
      return code === ExportResultCode.SUCCESS ? findRefusal(logged.splice(0)) : describeFailure(error);
    },
    async close() {
      await exporter.shutdown();
      diag.disable();
    },
  };
}
