// What skills, slash commands and agents add to every prompt, once the client has fitted them to its budget.

import { findWindowTokens } from '../../claude/model-choice.js';
import { findSetting, findVariable, readClientSettings } from '../../claude/settings.js';
import { type Extension, findExtensions } from '../../memory/extensions/find-extensions.js';
import { asAmount } from '../../system/json.js';
import type { Locations } from '../../system/locations.js';
import { sum } from '../../system/statistics.js';
import { tokensOfText } from '../../tokens/estimate.js';
import { assumeCharactersPerToken } from '../../tokens/size.js';

const BUDGET_SHARE = 0.01;
/** The client's own skills come out of the same budget. Measured on 2.1.358. */
const BUILT_IN_CHARACTERS = 6450;

export interface ScannedExtension extends Pick<Extension, 'name' | 'type' | 'origin' | 'path' | 'hiddenBy'> {
  /** Of its line in the listing. 0 when it is hidden. */
  tokens: number;
  /** It has no description, by a setting or because the listing is over its budget. */
  isNameOnly: boolean;
}

export interface Listings {
  listingTokens: number;
  items: ScannedExtension[];
}

function findBudgetCharacters(where: Locations, project: string, model: string): number {
  const settings = readClientSettings(where, project);
  const share = asAmount(findSetting(settings, 'skillListingBudgetFraction')) ?? BUDGET_SHARE;
  return (
    Number(findVariable('SLASH_COMMAND_TOOL_CHAR_BUDGET', where, settings)) ||
    findWindowTokens(model, where, settings) * assumeCharactersPerToken(model) * share
  );
}

const nameAlone = ({ listedName }: Extension): string => `- ${listedName}`;

/** Every name is listed. Descriptions are added, in order, where they still fit. */
function findNameOnly(skills: readonly Extension[], budgetCharacters: number): Set<Extension> {
  let room = budgetCharacters - BUILT_IN_CHARACTERS - sum(skills.map((skill) => nameAlone(skill).length + 1));
  const nameOnly = new Set<Extension>();
  for (const skill of skills) {
    const needed = skill.line.length - nameAlone(skill).length;
    if (needed > Math.max(0, room)) nameOnly.add(skill);
    else room -= needed;
  }
  return nameOnly;
}

export function scanListings(where: Locations, project: string, model: string): Listings & { warnings: string[] } {
  const { extensions, warnings } = findExtensions(where, project);
  const skills = extensions.filter(({ type, hiddenBy }) => type !== 'agent' && !hiddenBy);
  const nameOnly = findNameOnly(skills, findBudgetCharacters(where, project, model));
  const items = extensions.map((extension): ScannedExtension => {
    const { name, type, origin, path, hiddenBy } = extension;
    const isNameOnly = nameOnly.has(extension) || extension.line === nameAlone(extension);
    const tokens = hiddenBy ? 0 : tokensOfText(`${isNameOnly ? nameAlone(extension) : extension.line}\n`, model);
    return { name, type, origin, path, hiddenBy, tokens, isNameOnly };
  });
  return { listingTokens: sum(items.map(({ tokens }) => tokens)), items, warnings };
}
