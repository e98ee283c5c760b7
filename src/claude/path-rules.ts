// Claude Code's permission rules for paths, such as `Read(//srv/app/.env)`.

import { resolveExistingLinks } from '../system/files.js';
import { escapeGlob } from '../system/glob.js';
import { withSlashes } from '../system/paths.js';

/** A rule spells a Windows drive as a folder. */
export const toRulePath = (path: string): string =>
  withSlashes(path).replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);

/** An absolute path starts with two slashes there. */
export const spellPathRule = (tool: string, path: string, ending: string = ''): string =>
  `${tool}(/${toRulePath(path).replace(/[*?[\]()]/g, '\\$&')}${ending})`;

/** The folders that a rule's path can start from. */
export interface RuleAnchors {
  home: string;
  cwd: string;
  /** Where one leading slash leads: the project, or for the user's own settings the config folder. */
  settingsRoot: string;
}

/** The rule's tool, and a glob over `toRulePath` paths in lower case. It reads as a line of .gitignore does. */
export function parsePathRule(rule: string, from: RuleAnchors): { tool: string; glob: string } | undefined {
  const [, tool, start, rest] = /^(Read|Edit|Write)\((\/\/|~\/|\/|\.\/|)(.+?)\/?\)$/s.exec(rule) ?? [];
  if (!tool || !rest) return undefined;
  const folder = start === '//' ? '' : start === '~/' ? from.home : start === '/' ? from.settingsRoot : from.cwd;
  const anyDepth = folder === from.cwd && start !== '/' ? '**/' : '';
  // Claude Code compares real paths too, so the links in the part before any wildcard are resolved.
  const [, fixed = '', wild = ''] = /^((?:[^*?[\\]+(?:\/|$))?)(.*)$/s.exec(anyDepth + rest) ?? [];
  const written = `${folder}/${fixed}`.replace(/\/$/, '');
  const starts = [written, resolveExistingLinks(written || '/')].map((path) =>
    escapeGlob(toRulePath(path).replace(/\/$/, '')).replaceAll(',', '\\,'),
  );
  return { tool, glob: `{${starts.join()}}${wild && `/${wild}`}/**`.toLowerCase() };
}
