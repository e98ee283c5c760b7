// Edits that touch only their own characters. jsonc-parser's `modify` reformats the neighbouring lines too.
import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, getNodeValue, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import { MemtollError } from './errors.js';
import { asFields, asList, type Fields, isFields } from './json.js';

const splice = (text: string, start: number, end: number, insert: string): string =>
  text.slice(0, start) + insert + text.slice(end);
const findEnd = (node: Node): number => node.offset + node.length;

/** Where a key is repeated, the last one counts. */
function findNode(text: string, path: JSONPath): Node | undefined {
  let node = parseTree(text.replace(/^\uFEFF/, ' '));
  for (const step of path) {
    const property =
      node?.type === 'object' ? node.children?.findLast((child) => child.children?.[0]?.value === step) : undefined;
    node = property?.children?.[1] ?? (node && findNodeAtLocation(node, [step]));
  }
  return node;
}

function findIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function append(text: string, container: Node, key: string | undefined, value: unknown): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /\n([ \t]+)"/.exec(text)?.[1] ?? '  ';
  const last = container.children?.at(-1);
  const isOnOneLine = last
    ? !text.slice(container.offset, last.offset).includes('\n')
    : !text.trim().includes('\n') && container.parent !== undefined;
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${isOnOneLine ? '' : ' '}`;
  const outer = findIndent(text, container.offset);
  const newLine = isOnOneLine ? '' : lineEnd + (last ? findIndent(text, last.offset) : outer + unit);
  const entry = newLine + label + JSON.stringify(value, null, isOnOneLine ? '' : unit).replaceAll('\n', newLine);
  if (last) return splice(text, findEnd(last), findEnd(last), `,${entry}`);
  return splice(text, container.offset + 1, findEnd(container) - 1, isOnOneLine ? entry : entry + lineEnd + outer);
}

/** Sets a value, making the objects on its path as needed. A number past an array's end appends. */
export function setValue(text: string, path: JSONPath, value: unknown): string {
  const existing = findNode(text, path);
  if (existing && existing.type !== 'null')
    return splice(text, existing.offset, findEnd(existing), JSON.stringify(value));
  if (existing) return setValue(removeValue(text, path), path, value);
  const step = path.at(-1) as string | number;
  const container = findNode(text, path.slice(0, -1));
  if (container?.children) return append(text, container, typeof step === 'string' ? step : undefined, value);
  return setValue(text, path.slice(0, -1), typeof step === 'string' ? { [step]: value } : [value]);
}

export function removeValue(text: string, path: JSONPath): string {
  const found = findNode(text, path);
  const node = found?.parent?.type === 'property' ? found.parent : found;
  const siblings = node?.parent?.children;
  if (!node?.parent || !siblings) return text;
  const at = siblings.indexOf(node);
  const [before, after] = [siblings[at - 1], siblings[at + 1]];
  if (before) return splice(text, findEnd(before), findEnd(node), '');
  return after
    ? splice(text, node.offset, after.offset, '')
    : splice(text, node.parent.offset + 1, findEnd(node.parent) - 1, '');
}

function addAt(text: string, path: JSONPath, addition: unknown): string {
  const node = findNode(text, path);
  const wanted = Array.isArray(addition) ? 'array' : isFields(addition) ? 'object' : undefined;
  if (!node || node.type === 'null' || !wanted) return setValue(text, path, addition);
  if (node.type !== wanted)
    throw new MemtollError(`"${path.join('.')}" must be a JSON ${wanted}. Mend it and run again.`);
  if (isFields(addition))
    return Object.entries(addition).reduce((edited, [key, value]) => addAt(edited, [...path, key], value), text);
  const present = new Set(node.children?.map((child) => JSON.stringify(getNodeValue(child))));
  return asList(addition)
    .filter((item) => !present.has(JSON.stringify(item)))
    .reduce<string>((edited, item) => setValue(edited, [...path, Number.MAX_SAFE_INTEGER], item), text);
}

/** Merges fields into a JSON file's text. Objects are merged, and a list gains the items that it lacks. */
export const addToJson = (text: string | undefined, addition: Fields): string =>
  addAt(text?.trim() ? text : '{}\n', [], addition);

/** Takes back `addToJson`, which made `added` out of `earlier`, in a text that has changed since. */
export function takeFromJson(text: string, earlier: unknown, added: unknown, path: JSONPath = []): string {
  const node = findNode(text, path);
  if (!node || isDeepStrictEqual(earlier, added)) return text;
  const has = (list: unknown, item: unknown): boolean =>
    asList(list).some((each) => JSON.stringify(each) === JSON.stringify(item));
  let edited = text;
  if (isFields(added))
    for (const [key, value] of Object.entries(added))
      edited = takeFromJson(edited, asFields(earlier)[key], value, [...path, key]);
  else if (Array.isArray(added))
    for (const [at, item] of [...asList(getNodeValue(node)).entries()].reverse()) {
      if (has(added, item) && !has(earlier, item)) edited = removeValue(edited, [...path, at]);
    }
  else if (getNodeValue(node) === added)
    return earlier === undefined ? removeValue(text, path) : setValue(text, path, earlier);
  const isLeftEmpty = earlier === undefined && findNode(edited, path)?.children?.length === 0;
  return isLeftEmpty ? removeValue(edited, path) : edited;
}
