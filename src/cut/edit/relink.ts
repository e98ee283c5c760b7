// Keeps relative links and links to headings working, on both sides of a cut.
import { dirname, resolve } from 'node:path';
import { mapLocalLinks } from '../../markdown/links.js';
import { listProseLines, type Outline } from '../../markdown/outline.js';
import { makeAnchor } from '../../markdown/sections.js';
import { resolveLinks, tryStat } from '../../system/files.js';
import type { Passage } from '../select.js';
import { linkBetween } from './destination.js';

export interface LinkSpeller {
  /** A link written in the source, as it must be written in a destination. An empty path is the source itself. */
  relink(path: string, destination: string): string;
  linkTo(destination: string): string;
}

export function createLinkSpeller(sourcePath: string): LinkSpeller {
  const [folder, realFolder] = [dirname(sourcePath), dirname(resolveLinks(sourcePath))];
  const escapeSpaces = (link: string): string => link.replaceAll(' ', '%20');
  return {
    relink(path, destination) {
      if (path === '') return escapeSpaces(linkBetween(dirname(destination), sourcePath));
      // A linked file's own links may start from either of its folders.
      const base = [folder, realFolder].find((each) => tryStat(resolve(each, path))) ?? folder;
      if (base === dirname(destination)) return path;
      const link = linkBetween(dirname(destination), resolve(base, path)) + (path.endsWith('/') ? '/' : '');
      return path.includes(' ') ? link : escapeSpaces(link.replace(/^\/?$/, './'));
    },
    linkTo: (destination) => escapeSpaces(linkBetween(folder, destination)),
  };
}

export interface Relinker {
  forSource(at: number): string;
  forDestination(at: number, destination: string): string;
}

/** Gives each line as it must read in the source or in a destination. Code is never changed. */
export function createRelinker(outline: Outline, passages: readonly Passage[], links: LinkSpeller): Relinker {
  const { lines, sections } = outline;
  const prose = new Set(listProseLines(outline).map(({ at }) => at));
  const headings = new Map(sections.toReversed().map(({ title, start }) => [`#${makeAnchor(title)}`, start]));
  const findHolder = (fragment: string): Passage | undefined => {
    const at = headings.get(fragment) ?? -1;
    return passages.find(({ start, end }) => start <= at && at < end);
  };
  const changeLinks = (at: number, change: (path: string, fragment: string) => string): string =>
    prose.has(at) ? mapLocalLinks(lines[at] as string, change) : (lines[at] as string);
  return {
    forSource: (at) =>
      changeLinks(at, (path, fragment) => {
        const holder = path === '' ? findHolder(fragment) : undefined;
        const keepsHeading = holder?.parts.length === 1 && holder.start === headings.get(fragment);
        return (holder?.destination && !keepsHeading ? links.linkTo(holder.destination) : path) + fragment;
      }),
    forDestination: (at, destination) =>
      changeLinks(at, (path, fragment) => {
        if (path !== '') return links.relink(path, destination) + fragment;
        const holder = findHolder(fragment)?.destination;
        if (holder === destination || !headings.has(fragment)) return fragment;
        return links.relink(holder ? links.linkTo(holder) : '', destination) + fragment;
      }),
  };
}
