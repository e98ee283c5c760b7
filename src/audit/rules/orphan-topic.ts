import { join } from 'node:path';
import { splitLines } from '../../markdown/blocks.js';
import { splitFrontMatter } from '../../markdown/front-matter.js';
import { findExtensions } from '../../memory/extensions/find-extensions.js';
import { INDEX_FILE } from '../../memory/kinds.js';
import type { MemoryFile } from '../../memory/tree.js';
import { readText } from '../../system/files.js';
import { plural } from '../../system/format-numbers.js';
import { baseName, isInside, parentFolder } from '../../system/paths.js';
import { groupBy } from '../../system/statistics.js';
import { bundleMany, locateAt, type Problem } from '../finding.js';
import type { AuditRule } from '../rule.js';

const LONGEST_NAME = 200;
const WIKI_LINK = /\[\[(?:[^[\]|#\n]*\/)?([^[\]|#\n/]+)/g;
const BARE_NAME = /(?:`|\*\*|\]\()([^`*[\]()\n]{1,200})(?:`|\*\*|\))|(?<![\w-])\w+(?:[-_]\w+)+/g;

type Pointing = Pick<MemoryFile, 'raw'>;

/** It looks back from the slash, since trying every word as a start is slow. */
const FOLDER = /\/(?<=([^\s/`(]{1,200})\/)[`)]/g;

/** Names are the same whatever their case, and whether they use spaces, dashes or underscores. */
const normalize = (name: string): string => name.normalize('NFC').trim().toLowerCase().replace(/[ _]/g, '-');

function decodeLinks(text: string): string {
  return text.replace(/(?:%[\dA-F]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll('%', ''), 'hex').toString());
}

/** A file's name may hold spaces and follow other text without one, so it may start wherever a word does not go on. */
function listFileNames(text: string): string[] {
  return [...text.matchAll(/\.md(?!\w)/g)].flatMap(({ index }) => {
    const before = text
      .slice(Math.max(0, index - LONGEST_NAME), index)
      .split(/[/\\\n`[]/)
      .at(-1) as string;
    return [...before.matchAll(/(?<![\w-])\S/g)].map((start) => before.slice(start.index));
  });
}

/** Each name that memory points to, with the files that do so. A folder's name ends in a slash. */
function indexPointers(files: readonly Pointing[]): Map<string, { file: Pointing }[]> {
  const pointers = files.flatMap((file) => {
    const text = decodeLinks(file.raw);
    const names = [
      ...listFileNames(text),
      ...[...text.matchAll(WIKI_LINK)].map(([, name = '']) => name),
      // Without its ending, a name counts where it cannot be an ordinary word.
      ...[...text.matchAll(BARE_NAME)].map(([word, marked]) => marked ?? word),
      ...[...text.matchAll(FOLDER)].map(([, name]) => `${name}/`),
    ];
    return names.map((name) => ({ file, name: normalize(name) }));
  });
  return groupBy(pointers, ({ name }) => name);
}

function listOwnNames({ path, raw }: MemoryFile, indexFolder: string): string[] {
  const given = /^name:[ \t]*["']?(.*?)["']?\s*$/m.exec(splitFrontMatter(raw).frontMatter ?? '')?.[1];
  const folder = parentFolder(path) === indexFolder ? [] : [`${baseName(parentFolder(path))}/`];
  return [baseName(path).replace(/\.md$/, ''), ...(given ? [given] : []), ...folder].map(normalize);
}

function describe(orphans: readonly MemoryFile[], folder: string): Problem {
  const [only] = orphans.length === 1 ? orphans : [];
  return {
    ...locateAt(orphans.map(({ path }) => ({ path, line: 1 }))),
    lines: [1, Math.max(1, splitLines(orphans[0]?.raw ?? '').length)],
    title: `Nothing points to ${only ? 'this topic file' : plural(orphans.length, 'topic file')}`,
    evidence:
      'Claude is unlikely to find a file that no memory, skill or agent names. Add a line for it to the index, or delete it.',
    remedy: { action: 'edit', path: join(folder, INDEX_FILE), line: 1 },
  };
}

export const orphanTopic: AuditRule = {
  name: 'orphan-topic',
  group: 'fix',
  find({ tree, where }) {
    const topics = tree.files.filter(({ kind }) => kind === 'topic');
    if (topics.length === 0) return [];
    const pointers = indexPointers([
      ...tree.files,
      ...findExtensions(where, tree.project).extensions.map(({ path }) => ({ raw: readText(path) ?? '' })),
    ]);
    const folders = tree.files.filter(({ kind }) => kind === 'index').map(({ path }) => parentFolder(path));
    const byIndex = groupBy(topics, ({ path }) => folders.find((each) => isInside(path, each)) ?? parentFolder(path));
    return [...byIndex].flatMap(([folder, own]) => {
      const isNamed = (topic: MemoryFile): boolean =>
        listOwnNames(topic, folder).some((name) => pointers.get(name)?.some(({ file }) => file !== topic));
      return bundleMany(own.filter((topic) => !isNamed(topic))).map((orphans) => describe(orphans, folder));
    });
  },
};
