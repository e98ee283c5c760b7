// The settings that a cut adds: exclusions, what is hidden, and leave to read the text that moved.

import { dirname } from 'node:path';
import { spellPathRule } from '../../claude/path-rules.js';
import { settingsPath } from '../../claude/settings.js';
import { inFile } from '../../system/errors.js';
import { resolveExistingLinks, tryStat } from '../../system/files.js';
import { addToJson } from '../../system/json-edit.js';
import { readJsonFile } from '../../system/json-file.js';
import { isInside } from '../../system/paths.js';
import { findRepository } from '../../system/repository.js';
import { groupBy } from '../../system/statistics.js';
import type { AddedSetting, FileChange } from '../cut.js';
import { type EditableProject, requireInBounds } from '../editable-project.js';
import type { Source } from './source.js';

/**
 * Claude may read only below the folder that a session starts in, unless a rule allows more.
 * The rule covers the Markdown files of one folder, and lies in settings that only this user has.
 */
export function allowReading(project: EditableProject, source: Source, document: string): AddedSetting[] {
  const { where, folder, root, sessions } = project;
  if (source.scope === 'auto') return [];
  const rule = document.endsWith('.md')
    ? spellPathRule('Read', dirname(document), '/*.md')
    : spellPathRule('Read', document);
  const real = resolveExistingLinks(document);
  // The client wants leave for the path as it is spelled, and for where its links lead.
  const rules = real === document ? [rule] : [rule, spellPathRule('Read', real)];
  const setting = { permissions: { allow: rules } };
  if (source.scope === 'user') return [{ path: settingsPath('user', where, folder), setting }];
  const starts = [...new Set([folder, ...sessions.map(({ record }) => record.project)])];
  const isMainRepository = findRepository(folder)?.mainRoot === root;
  return starts
    .filter((start) => isInside(start, source.owner) && !isInside(real, start) && tryStat(start))
    .map((start) => ({ path: settingsPath('local', where, isMainRepository ? root : start), setting }));
}

export function changeSettings(project: EditableProject, additions: readonly AddedSetting[]): FileChange[] {
  return [...groupBy(additions, ({ path }) => path)].flatMap(([path, own]) => {
    if (path !== settingsPath('user', project.where, project.folder)) requireInBounds(project, undefined, path);
    const { text } = readJsonFile(path);
    const after = inFile(path, () => own.reduce((edited, { setting }) => addToJson(edited, setting), text ?? ''));
    return after === text
      ? []
      : { path, before: text === undefined ? undefined : Buffer.from(text), after: Buffer.from(after) };
  });
}
