import { join } from 'node:path';
import { en } from 'zod/locales';
import type * as z from 'zod/mini';
import { MemtollError } from '../system/errors.js';
import { escapeGlob } from '../system/glob.js';
import { readJsonFile } from '../system/json-file.js';
import type { Locations } from '../system/locations.js';
import { resolvePath, withSlashes } from '../system/paths.js';
import { findRepository } from '../system/repository.js';
import { type Config, DEFAULT_CONFIG, PROJECT_CONFIG_FILE, USER_CONFIG_FILE } from './config.js';
import { type ConfigFile, getConfigSchema } from './schema.js';

function describeIssue(issue: z.core.$ZodIssue): string {
  const keyAt = (key?: string): string => `"${[...issue.path, ...(key ? [key] : [])].join('.')}"`;
  if (issue.code === 'invalid_key') return `${keyAt()}: ${issue.issues[0]?.message ?? issue.message}.`;
  if (issue.code !== 'unrecognized_keys') return `${keyAt()}: ${issue.message}.`;
  const known =
    issue.path.length === 0 ? ` Known keys: ${Object.keys(getConfigSchema().shape).slice(1).join(', ')}.` : '';
  return `unknown key ${issue.keys.map(keyAt).join(', ')}.${known}`;
}

export function readConfigFile(path: string): ConfigFile {
  const { value, text } = readJsonFile(path);
  if (text === undefined) return {};
  const parsed = getConfigSchema().safeParse(value, { error: en().localeError });
  if (parsed.success) return parsed.data;
  throw new MemtollError(
    `${path}: ${parsed.error.issues.map(describeIssue).join(' ')} Correct or remove it; "memtoll config --schema" lists every key.`,
  );
}

function anchorGlob(typed: string, folder: string, home: string): string {
  if (/^!(?!\()/.test(typed)) return `!${anchorGlob(typed.slice(1), folder, home)}`;
  const spell = (path: string): string => withSlashes(path).replace(/\/$/, '');
  const glob = spell(typed);
  if (/^(?:\/|[a-zA-Z]:\/|\*\*)/.test(glob)) return glob;
  return `${escapeGlob(spell(glob.startsWith('~/') ? home : folder))}/${glob.replace(/^[~.]\//, '')}`;
}

/**
 * The project's file wins over the user's, and their lists add up. Prices are the user's alone.
 * `projectFile` stands in for the project's file, as when its folder is gone.
 */
export function readConfig(where: Locations, project?: string, projectFile?: ConfigFile): Config {
  const user = readConfigFile(join(where.state, USER_CONFIG_FILE));
  const own = projectFile ?? (project === undefined ? {} : readConfigFile(join(project, PROJECT_CONFIG_FILE)));
  const listed = (key: 'pointed' | 'memoryServers' | 'captureFolders'): string[] => [
    ...(user[key] ?? []),
    ...(own[key] ?? []),
  ];
  const cwd = project ?? where.home;
  // A repository's config may name one of its own subfolders as a capture folder.
  const root = (project && findRepository(project)?.root) ?? cwd;
  const above = root === cwd ? {} : readConfigFile(join(root, PROJECT_CONFIG_FILE));
  const resolveFromHome = (folder: string): string => resolvePath(folder, { cwd: where.home, home: where.home });
  return {
    budgetTokens: own.budgetTokens ?? user.budgetTokens,
    segments: own.segments ?? user.segments ?? DEFAULT_CONFIG.segments,
    stepWarningTokens: own.stepWarningTokens ?? user.stepWarningTokens ?? DEFAULT_CONFIG.stepWarningTokens,
    previousStatusLineTimeoutMs: user.previousStatusLineTimeoutMs ?? DEFAULT_CONFIG.previousStatusLineTimeoutMs,
    rules: {
      pointedGlobs: listed('pointed').map((glob) => anchorGlob(glob, cwd, where.home)),
      memoryServers: listed('memoryServers'),
    },
    captureFolders: [
      ...(user.captureFolders ?? []).map(resolveFromHome),
      ...(own.captureFolders ?? []).map((folder) => resolvePath(folder, { cwd, home: where.home })),
      ...(above.captureFolders ?? []).map((folder) => resolvePath(folder, { cwd: root, home: where.home })),
    ],
    from: (user.from ?? []).map(resolveFromHome),
    audit: { ignore: [...(user.audit?.ignore ?? []), ...(own.audit?.ignore ?? [])] },
    prices: user.prices ?? {},
    priceMultiplier: user.priceMultiplier ?? 1,
  };
}
