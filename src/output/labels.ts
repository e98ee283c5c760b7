import { AGENT_MEMORY_NAME, AUTO_MEMORY_NAME, WRAPPER_NAME } from '../memory/launch-set.js';
import { baseName, fromFolder, fromHome, isInside, makePathSlug, parentFolder, relativeTo } from '../system/paths.js';

const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** "25 Dec", with the year if it is not this one. */
export function formatDate(at: number | string): string {
  const date = new Date(at);
  const year = date.getFullYear() === new Date().getFullYear() ? '' : ` ${date.getFullYear()}`;
  return `${date.getDate()} ${MONTHS[date.getMonth()]}${year}`;
}

export const formatDay = (at: number | string): string => `${WEEKDAYS[new Date(at).getDay()]} ${formatDate(at)}`;

export interface Labels {
  project(path: string): string;
  source(name: string): string;
}

const PLAIN_NAMES = new Map([
  [WRAPPER_NAME, "Claude Code's text around memory"],
  [AUTO_MEMORY_NAME, "Claude Code's auto-memory guide"],
  [AGENT_MEMORY_NAME, "Claude Code's agent-memory guide"],
]);

/** Short names that still tell these projects, and their files, apart. */
export function createLabels(projectPaths: readonly string[], home: string): Labels {
  const projects = [...new Set(projectPaths)].filter((path) => path !== '').sort((a, b) => b.length - a.length);
  const uses = new Map<string, number>();
  for (const path of projects) uses.set(baseName(path), (uses.get(baseName(path)) ?? 0) + 1);
  const bySlug = new Map(projects.map((path) => [makePathSlug(path), path]));
  const project = (path: string): string => {
    if (path === '' || path === home) return path === '' ? '?' : '~';
    return (uses.get(baseName(path)) ?? 0) > 1
      ? `${baseName(parentFolder(path))}/${baseName(path)}`
      : baseName(path) || path;
  };
  const source = (name: string): string => {
    if (/^(?:hook|mcp|framing|capture|skill|agent|style):/.test(name))
      return PLAIN_NAMES.get(name) ?? name.replace(/^framing:/, '').replace(/^(\w+):/, '$1 ');
    const [, slug = '', file] = /[\\/]projects[\\/]([^\\/]+)[\\/]memory(?:[\\/](.*))?$/.exec(name) ?? [];
    if (slug)
      return `${bySlug.has(slug) ? project(bySlug.get(slug) as string) : slug.replace(/.*-/, '')} ${file?.startsWith('MEMORY') ? file : `memory/${file ?? ''}`}`;
    const owner = projects.find((path) => path !== home && path.length > 1 && isInside(name, path));
    return owner ? `${project(owner)}/${relativeTo(name, owner)}` : fromHome(name, home);
  };
  return { project, source };
}

/** The shortest prefix, of at least four characters, that tells these ids apart. */
export function findShortIdLength(ids: readonly string[]): number {
  const distinct = new Set(ids).size;
  let length = 4;
  while (new Set(ids.map((id) => id.slice(0, length))).size < distinct) length++;
  return length;
}

/** For lists, where the long path of the auto-memory folder would crowd out the rest. */
export const fileLabel = (path: string, project: string, home: string): string =>
  fromFolder(path, project, home).replace(/^.*[\\/]projects[\\/][^\\/]+[\\/]memory[\\/]/, 'auto memory: ');
