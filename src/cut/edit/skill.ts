// Moved text as a skill: only its name and description load, until a task matches them.
import { join } from 'node:path';
import { MemtollError } from '../../system/errors.js';
import type { Locations } from '../../system/locations.js';
import type { FreePaths } from './destination.js';
import { findClaudeFolder, type Source } from './source.js';

export const SKILL_NAME = /^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/;
export const MAX_DESCRIPTION_CHARACTERS = 1024;

/** A skill of the same name would hide one of these commands, or be hidden by it. */
const BUILT_IN_COMMANDS = new Set(
  `agents batch bug clear code-review commit compact config context cost debug diff doctor effort exit export fast feedback help hooks
  init login logout loop mcp memory model permissions plan plugin release-notes resume review rewind run schedule security-review
  simplify skills stats status statusline tasks theme upgrade usage verify`.split(/\s+/),
);

/** In a skill's text the client fills in `$ARGUMENTS` and `$1`, and runs a command that follows `!`. */
export const findSkillSyntax = (text: string): string | undefined =>
  /\$(?:ARGUMENTS|\d|\{CLAUDE_(?:SESSION_ID|SKILL_DIR|PROJECT_DIR|EFFORT)\})|(?<!\S)!`[^`\n]*`|```!/.exec(text)?.[0];

export const isSkillNameFree = (where: Locations, paths: FreePaths, source: Source, name: string): boolean =>
  !BUILT_IN_COMMANDS.has(name) &&
  [findClaudeFolder(source), where.claude].every(
    (folder) => !paths.isTaken(join(folder, 'skills', name)) && !paths.isTaken(join(folder, 'commands', `${name}.md`)),
  );

/** Returns the path of the new SKILL.md. */
export function takeSkill(where: Locations, paths: FreePaths, source: Source, name: string, text: string): string {
  if (source.isIndex) throw new MemtollError('Text from MEMORY.md moves to a topic file, not to a skill.');
  if (!SKILL_NAME.test(name))
    throw new MemtollError(
      `"${name}" cannot name a skill. Use up to 64 lower-case letters, digits and hyphens, as in "cut-release".`,
    );
  if (!isSkillNameFree(where, paths, source, name))
    throw new MemtollError(
      `A skill or command named "${name}" exists, and memtoll never overwrites. Choose another name.`,
    );
  const syntax = findSkillSyntax(text);
  if (syntax)
    throw new MemtollError(
      `In a skill, Claude Code would replace or run ${syntax} in this text. Move it to a document instead.`,
    );
  return join(paths.take(join(findClaudeFolder(source), 'skills', name)), 'SKILL.md');
}

/** The line that the client adds to every prompt for a skill. */
export const spellListing = (name: string, description: string): string => `- ${name}: ${description}\n`;
