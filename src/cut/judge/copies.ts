// Memory files that a project only ships or carries: templates, fixtures and other people's code.
import { join } from 'node:path';
import { isInside, relativeTo } from '../../system/paths.js';
import { type EditableProject, spellPath } from '../editable-project.js';
import { findExclusion } from '../plan/exclude.js';
import type { PlanMove } from '../plan/schema.js';

const COPY_FOLDER =
  /^(?:.*?\/)?(?:_*(?:templates?|scaffolds?|fixtures|testdata|vendor|vendored|third[-_]?party)_*)(?=\/)/i;

/**
 * The folder of copies that holds a file, from the project. A CLAUDE.md directly in `templates/` is not one:
 * it says how to work on the templates.
 */
export function findCopyFolder(relativePath: string): string | undefined {
  const folder = COPY_FOLDER.exec(relativePath)?.[0];
  if (folder === undefined) return undefined;
  const rest = relativePath.slice(folder.length + 1);
  const isVendoredRule = /^\.claude\/rules\/.*(?:vendor|party)/i.test(folder);
  const isRule = folder.startsWith('.claude/rules/');
  return (isRule ? !isVendoredRule : rest.includes('/')) ? folder : undefined;
}

export function proposeExclusions(project: EditableProject): PlanMove[] {
  const { tree } = project;
  const own = tree.files.filter(
    ({ path, loads, scope, importedBy }) =>
      loads !== 'never' && scope !== 'auto' && !importedBy && isInside(path, tree.project),
  );
  const folders = new Set(own.flatMap(({ path }) => findCopyFolder(relativeTo(path, tree.project)) ?? []));
  return [...folders].flatMap((folder): PlanMove[] => {
    const path = join(tree.project, folder);
    const files = findExclusion(project, path)?.files ?? [];
    const areAllCopies = files.every(
      (file) => findCopyFolder(relativeTo(file, tree.project)) && !project.filesByPath.get(file)?.importedBy,
    );
    // A folder that also holds real guidance is excluded subfolder by subfolder.
    const subfolders = files
      .filter((file) => relativeTo(file, path).includes('/'))
      .map((file) => join(path, relativeTo(file, path).split('/')[0] as string));
    const paths =
      areAllCopies && files.length > 0
        ? [path]
        : [...new Set(subfolders)].filter((each) => findExclusion(project, each));
    return paths.map((each) => ({
      to: 'exclude',
      file: spellPath(project, each),
      why: 'copies that load by accident',
    }));
  });
}
