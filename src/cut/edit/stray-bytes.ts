// A cut keeps every byte that it does not change, also one that is not UTF-8, such as a pasted Windows quote.
// While lines are moved, such a byte stands as half of a surrogate pair, which no real text holds.
import { isUtf8 } from 'node:buffer';

const markBytes = (run: string): string =>
  run.replace(/./gs, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));

export const markStrayBytes = (bytes: Buffer): string =>
  bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const own = Buffer.from(run, 'latin1');
    return isUtf8(own) ? own.toString() : markBytes(run);
  });

export const restoreStrayBytes = (text: string): Buffer =>
  Buffer.concat(text.split(/(\p{Cs}+)/u).map((part, at) => Buffer.from(part, at % 2 === 1 ? 'latin1' : 'utf8')));
