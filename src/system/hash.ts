/** Tells texts apart without the start-up cost of node:crypto. Stored files hold its results, so they must not change. */
export function hashText(text: string): string {
  let low = 0x811c9dc5 | 0;
  let high = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
  }
  return (low >>> 1).toString(36) + (high >>> 1).toString(36);
}

const SHORT_TEXT_CHARACTERS = 1000;

function hashWords(text: string): string {
  const words = new Int32Array(Math.ceil(Buffer.byteLength(text) / 4));
  Buffer.from(words.buffer).write(text);
  let low = 0;
  let high = text.length;
  for (let at = 0; at < words.length; at++) {
    low = Math.imul(low ^ (low >>> 15) ^ (words[at] as number), 0x5bd1e995);
    high = Math.imul(high ^ (high >>> 13) ^ low, 0x01000193);
  }
  return `${low} ${high}`;
}

let latest: { text: string; key: string } | undefined;

/**
 * A hash for what is not stored for good. It is several times quicker on a long text, since it takes four bytes at a
 * step. Several lookups of one text in a row hash it once.
 */
export function keyText(text: string): string {
  if (text !== latest?.text) latest = { text, key: (text.length < SHORT_TEXT_CHARACTERS ? hashText : hashWords)(text) };
  return latest.key;
}

/** For short ids, where a collision is checked afterwards. */
export function hashNumber(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}
