// Chooses where a section goes: a skill for a procedure, a rule for one part of the tree, and else a document.
import { dirname, join } from 'node:path';
import { textIn } from '../../markdown/blocks.js';
import { spellSelectors } from '../../markdown/sections.js';
import { listFolder, tryStat } from '../../system/files.js';
import { groupBy, sum } from '../../system/statistics.js';
import { type FreePaths, makeSlug, takeDestination } from '../edit/destination.js';
import { findOtherReader } from '../edit/other-readers.js';
import { findSkillSyntax, isSkillNameFree, SKILL_NAME } from '../edit/skill.js';
import { findClaudeFolder, type OpenFile } from '../edit/source.js';
import type { EditableProject } from '../editable-project.js';
import { spellPath } from '../editable-project.js';
import type { TextMove } from '../plan/schema.js';
import { chooseRung } from '../pointer.js';
import type { Choice } from './choose.js';
import { listDescendants } from './judge.js';
import type { Judged } from './judged.js';
import { findLanguage } from './languages.js';
import { isBroadFolder, listPaths } from './mentions.js';
import { type Form, findMainForm, measureShape } from './shape.js';
import { isProcedure, type Topic } from './titles.js';
import { wordDescription, wordPointer } from './wording.js';

/** A skill's description loads in every session, so a shorter procedure saves more as a document. */
const MIN_SKILL_BYTES = 900;
const MIN_STEPS = 3;
/** Such a text leads to a skill that exists, and a second one would compete with it. */
const NAMES_A_SKILL = /\bskill\b/i;
const MIN_PATHS = 3;
const SHARE_IN_ONE_FOLDER = 0.8;
/** Keeps trim's documents apart from those written for people. */
const DOCS_SUBFOLDER = 'agents';

const TOPIC_REASONS: Partial<Record<Topic, string>> = {
  troubleshooting: 'troubleshooting',
  release: 'a procedure',
  howTo: 'a procedure',
  history: 'history or status',
  setup: 'needed once',
};
const FORM_REASONS: Record<Form, string> = {
  tables: 'reference: tables',
  tree: 'reference: a tree',
  code: 'reference: examples',
  commands: 'occasional commands',
  facts: 'reference: details',
  prose: 'background',
};

/** A rule for a folder that holds all the code would load in every session anyway. */
function isNarrowFolder(owner: string, path: string): boolean {
  const isOnlyChild =
    path.split('/').length === 2 &&
    listFolder(join(owner, dirname(path))).filter((each) => each.isDirectory()).length === 1;
  return (
    !isBroadFolder(path) && !isOnlyChild && !path.startsWith('.') && tryStat(join(owner, path))?.isDirectory() === true
  );
}

/** The one folder that a text is about: named in its title, or holding nearly every path that it names. */
function findSubjectFolder(owner: string, title: string, text: string): string | undefined {
  const [named, ...others] = listPaths(title).filter((path) => isNarrowFolder(owner, path));
  if (named && others.length === 0) return named;
  const paths = listPaths(text).filter((path) => tryStat(join(owner, path)));
  const folders = paths.flatMap((path) => path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/')));
  const needed = Math.max(MIN_PATHS, paths.length * SHARE_IN_ONE_FOLDER);
  const deepest = [...groupBy(folders, (folder) => folder)].findLast(([, { length }]) => length >= needed)?.[0];
  return deepest !== undefined && isNarrowFolder(owner, deepest) ? deepest : undefined;
}

/** Returns a function that routes each choice in one file. It takes the destination from `paths`. */
export function createRouter(
  project: EditableProject,
  paths: FreePaths,
  file: OpenFile,
  all: readonly Judged[],
): (choice: Choice) => TextMove {
  const { source, outline } = file;
  const selectors = spellSelectors(outline.sections);
  const language = findLanguage(file.text);
  const isProjects = source.scope === 'project';
  // Skills and rules would not reach other agents, nor a team whose git ignores them.
  const { docs, rules, isClaudeIgnored } = project.findFolders(source);
  const mayExtend =
    source.scope === 'user' ? !source.linkedFolder : isProjects && !findOtherReader(source) && !isClaudeIgnored;
  const docsFolder = isProjects && docs === join(source.owner, 'docs') ? join(docs, DOCS_SUBFOLDER) : docs;

  const parents = new Map(
    all.flatMap((parent) => (parent.lock === 'title' ? [] : parent.children.map((child) => [child, parent]))),
  );

  const nameFile = ({ sections }: Choice): string => {
    const [first, ...others] = sections.map(({ section }) => makeSlug(section.title));
    const parent = parents.get(sections[0] as Judged);
    const isBare = others.length === 0 && !first?.includes('-') && parent !== undefined;
    return [...(isBare ? [makeSlug(parent.section.title)] : []), first, ...others.slice(0, 1)].join(' ');
  };

  return (choice) => {
    const [first] = choice.sections as [Judged];
    const text = textIn(outline.lines, choice.range);
    const common = {
      file: spellPath(project, source.path),
      sections: choice.sections.map(({ section }) => selectors.get(section) ?? ''),
      keep: choice.keep,
    };
    const isSearched = !isProcedure(first.topic) && chooseRung(text, project.model) !== 'read';
    const wording = { language, isSearched };

    const steps = sum(choice.sections.flatMap(listDescendants).map(({ shape }) => shape.steps));
    const slug = makeSlug(((choice.sections.length > 1 && parents.get(first)) || first).section.title);
    const name = SKILL_NAME.test(slug) ? slug : first.topic === 'howTo' ? '' : (first.topic ?? '');
    const isSkill =
      isProcedure(first.topic) &&
      choice.bytes >= MIN_SKILL_BYTES &&
      (first.topic !== 'troubleshooting' || steps >= MIN_STEPS);
    if (
      mayExtend &&
      isSkill &&
      name &&
      !NAMES_A_SKILL.test(text) &&
      !findSkillSyntax(text) &&
      isSkillNameFree(project.where, paths, source, name)
    ) {
      paths.take(join(findClaudeFolder(source), 'skills', name));
      const description = wordDescription(outline, choice, source.scope === 'user');
      return {
        to: 'skill',
        ...common,
        name,
        description,
        pointer: wordPointer(outline, choice, { ...wording, skill: name }),
        why: 'a procedure',
      };
    }

    const isDetail = choice.sections.length === 1 && [undefined, 'reference', 'design'].includes(first.topic);
    const folder =
      mayExtend && isProjects && isDetail ? findSubjectFolder(source.owner, first.section.title, text) : undefined;
    const path = spellPath(project, takeDestination(paths, folder ? rules : docsFolder, nameFile(choice)));
    if (folder) {
      const globs = [`${folder}/**`];
      return {
        to: 'rule',
        ...common,
        paths: globs,
        path,
        pointer: wordPointer(outline, choice, { ...wording, globs }),
        why: `about ${folder}/`,
      };
    }
    const why =
      (choice.sections.length === 1 && first.topic && TOPIC_REASONS[first.topic]) ||
      FORM_REASONS[findMainForm(measureShape(outline, choice.range))];
    return {
      to: 'doc',
      ...common,
      path,
      pointer: source.isIndex ? undefined : wordPointer(outline, choice, wording),
      why,
    };
  };
}
