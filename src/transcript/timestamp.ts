/** As in 2026-12-25T09:30:15.250Z. */
const CLIENT_FORM = /^.{16}:[0-5]\d\.\d{3}Z$/;
const MINUTE_CHARACTERS = 16;

// Rows come in order, so most share their minute with the one before.
let minute = { text: '', at: 0 };

const digitAt = (text: string, at: number): number => text.charCodeAt(at) - 48;

function quickTimeOf(timestamp: string): number {
  const text = timestamp.slice(0, MINUTE_CHARACTERS);
  if (text !== minute.text) minute = { text, at: Date.parse(`${text}:00.000Z`) };
  const seconds = digitAt(timestamp, 17) * 10 + digitAt(timestamp, 18);
  return (
    minute.at + seconds * 1000 + digitAt(timestamp, 20) * 100 + digitAt(timestamp, 21) * 10 + digitAt(timestamp, 22)
  );
}

export function timeOf(timestamp: unknown): number | undefined {
  if (typeof timestamp !== 'string') return undefined;
  const at = CLIENT_FORM.test(timestamp) ? quickTimeOf(timestamp) : Date.parse(timestamp);
  return Number.isNaN(at) ? undefined : at;
}
