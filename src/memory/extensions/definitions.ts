// Finds the files that define skills, slash commands and agents.
import { basename, join, resolve } from 'node:path';
import { isInSkillsFolder, type Plugin } from '../../claude/plugins.js';
import { asFields, asString, asStrings, isFields } from '../../system/json.js';
import { realDisk } from '../disk.js';

export type ExtensionType = 'skill' | 'command' | 'agent';

export interface Definition {
  type: ExtensionType;
  path: string;
  /** The folders between the place that was searched and the file, then the name that the file gives it. */
  nameParts: string[];
  /** Its front matter's name wins over its folder's. */
  isNamedInside?: boolean;
  /** Given by a plugin's manifest, in place of the file's. */
  content?: string;
  description?: string;
}

/** Lists a folder, and reports one that cannot be listed. */
export type ListFolder = (folder: string) => string[];

const SKILL_FILE = 'SKILL.md';
/** The client keeps these names for itself. */
const RESERVED_SKILLS = ['synced', 'claude-api'];

const isFolder = (path: string): boolean => realDisk.inspect(path)?.type === 'folder';
const holdsSkill = (folder: string): boolean => realDisk.inspect(join(folder, SKILL_FILE)) !== undefined;

/** Skills lie exactly one folder down. */
const findSkills = (folder: string, list: ListFolder): Definition[] =>
  list(folder)
    .filter((name) => list(join(folder, name)).includes(SKILL_FILE))
    .map((name) => ({ type: 'skill', path: join(folder, name, SKILL_FILE), nameParts: [name] }));

/** Commands and agents lie at any depth. */
function findMarkdown(type: ExtensionType, root: string, list: ListFolder): Definition[] {
  const entered = new Set<string>();
  const visit = (path: string, parts: string[]): Definition[] => {
    if (!isFolder(path))
      return path.endsWith('.md') ? [{ type, path, nameParts: [...parts.slice(0, -1), basename(path, '.md')] }] : [];
    if (entered.has(realDisk.realPath(path))) return [];
    entered.add(realDisk.realPath(path));
    if (type === 'command' && parts.length > 0 && holdsSkill(path))
      return [{ type, path: join(path, SKILL_FILE), nameParts: parts }];
    return list(path).flatMap((name) => visit(join(path, name), [...parts, name]));
  };
  return visit(root, []);
}

/** Searches a `.claude` folder, or the user's config folder. */
export const findDefinitions = (configFolder: string, type: ExtensionType, list: ListFolder): Definition[] =>
  type === 'skill'
    ? findSkills(join(configFolder, 'skills'), list).filter(
        ({ nameParts }) => !RESERVED_SKILLS.includes(nameParts[0] ?? ''),
      )
    : findMarkdown(type, join(configFolder, `${type}s`), list);

/** A manifest can name each command, and give its description and even its text. */
function listMappedCommands({ folder, manifest, entry }: Plugin): Definition[] {
  return [manifest.commands, entry.commands]
    .filter(isFields)
    .flatMap(Object.entries)
    .map(([name, value]): Definition => {
      const { source, content, description } = asFields(value);
      const path = resolve(folder, asString(source) ?? '.claude-plugin/plugin.json');
      return {
        type: 'command',
        path,
        nameParts: [name],
        content: asString(content),
        description: asString(description),
      };
    });
}

export function findPluginDefinitions(plugin: Plugin, type: ExtensionType, list: ListFolder): Definition[] {
  const key = `${type}s`;
  const named = asStrings([plugin.manifest[key], plugin.entry[key]].flat()).map((path) => resolve(plugin.folder, path));
  const usual = join(plugin.folder, key);
  const mapped = type === 'command' ? listMappedCommands(plugin) : [];
  if (type !== 'skill')
    return [
      ...mapped,
      ...(named.length + mapped.length > 0 ? named : [usual]).flatMap((path) => findMarkdown(type, path, list)),
    ];
  // Named skills add to the usual folder, unless several plugins share their marketplace's one folder.
  const sharesFolder = plugin.entry.skills !== undefined && /^\.\/?$/.test(String(plugin.entry.source));
  const isLoneSkill = named.length === 0 && !isFolder(usual) && holdsSkill(plugin.folder);
  const folders = isLoneSkill ? [plugin.folder] : sharesFolder ? named : [usual, ...named];
  // In a `skills` folder, the plugin's own SKILL.md is an ordinary skill.
  return folders
    .filter((folder) => !(folder === plugin.folder && isInSkillsFolder(plugin) && holdsSkill(folder)))
    .flatMap((folder): Definition[] =>
      holdsSkill(folder)
        ? [
            {
              type,
              path: join(folder, SKILL_FILE),
              nameParts: [basename(folder).replace(/[^\w-]/g, '-')],
              isNamedInside: true,
            },
          ]
        : findSkills(folder, list),
    );
}
