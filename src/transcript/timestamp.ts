const CLIENT_FORM = /^.{16}:[0-5]\d\.\d{3}Z$/;

// Rows come in order, so most share their minute with the one before.
let minute = { text: '\n', at: 0 };

export function timeOf(timestamp: unknown): number | undefined {
  if (typeof timestamp !== 'string') return undefined;
  const isUsual = CLIENT_FORM.test(timestamp);
  if (isUsual && !timestamp.startsWith(minute.text))
    minute = { text: timestamp.slice(0, 16), at: Date.parse(`${timestamp.slice(0, 16)}:00.000Z`) };
  const at = isUsual
    ? minute.at + Number(timestamp.slice(17, 19)) * 1000 + Number(timestamp.slice(20, 23))
    : Date.parse(timestamp);
  return Number.isNaN(at) ? undefined : at;
}
