// A cut leaves every byte that it does not move, so it needs a decoding that can be reversed exactly.
import { isUtf8 } from 'node:buffer';

/** `latin1` stands for any file that is not valid UTF-8: it maps every byte to itself. */
export type Encoding = 'utf8' | 'utf16le' | 'utf16be' | 'latin1';

/** A byte-order mark stays in the text, so that encoding it again gives the same bytes. */
export function decodeReversibly(bytes: Buffer): { text: string; encoding: Encoding } {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe') return { text: bytes.toString('utf16le'), encoding: 'utf16le' };
  if (mark === 'feff') return { text: Buffer.from(bytes).swap16().toString('utf16le'), encoding: 'utf16be' };
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return { text: bytes.toString(encoding), encoding };
}

export function encodeText(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf16be') return Buffer.from(text, 'utf16le').swap16();
  if (encoding !== 'latin1') return Buffer.from(text, encoding);
  // Characters past one byte come only from a new pointer, and are written as UTF-8.
  const narrow = text.replace(/[\u0100-\uffff]+/g, (wide) => Buffer.from(wide).toString('latin1'));
  return Buffer.from(narrow, 'latin1');
}
