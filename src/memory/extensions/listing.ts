// The line by which the client lists a skill, a slash command or an agent to the model.
import { type ClientSettings, findSetting, SETTINGS_SCOPES } from '../../claude/settings.js';
import { splitFrontMatter } from '../../markdown/front-matter.js';
import { asAmount, asFields, asString, asStrings, type Fields } from '../../system/json.js';
import { parseFrontMatter } from '../front-matter-fields.js';
import type { Definition } from './definitions.js';

export interface Listing {
  /** As the model and the settings name it: `deploy`, `folder:command` or `plugin:skill`. */
  listedName: string;
  line: string;
  /** What keeps it out of the listing at launch. */
  hiddenBy?: 'frontMatter' | 'settings' | 'paths' | 'noDescription';
}

const MAX_DESCRIPTION_CHARACTERS = 1536;
const MAX_FIRST_LINE_CHARACTERS = 100;

const shorten = (text: string, limit: number, mark: string): string =>
  text.length > limit ? text.slice(0, limit - mark.length) + mark : text;
const escapeTags = (text: string): string => text.replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const readTextField = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() || undefined : undefined;

function describeByFirstLine(body: string): string {
  const first = /\S.*/.exec(body)?.[0].trim() ?? '';
  return shorten(first.replace(/^#+\s+/, ''), MAX_FIRST_LINE_CHARACTERS, '...');
}

function listSkill(
  nameParts: string[],
  fields: Fields,
  body: string,
  context: ListingContext,
  isSkill: boolean,
): Listing {
  const { plugin, settings } = context;
  const qualify = (parts: string[]): string => [...(plugin ? [plugin] : []), ...parts].join(':');
  const listedName = qualify(nameParts);
  const ownName = isSkill ? /^[\w.:-]+$/.exec(asString(fields.name) ?? '')?.[0] : undefined;
  const title = ownName && qualify([ownName]) !== listedName ? `${listedName} (${qualify([ownName])})` : listedName;
  const [description, whenToUse] = [fields.description, fields.when_to_use].map(readTextField);
  const whole = [description ?? describeByFirstLine(body), whenToUse]
    .filter(Boolean)
    .join(' - ')
    .replace(/\s*\n\s*/g, ' ');
  const limit = asAmount(findSetting(settings, 'skillListingMaxDescChars')) ?? MAX_DESCRIPTION_CHARACTERS;
  const override = plugin
    ? undefined
    : SETTINGS_SCOPES.map((scope) => asFields(settings[scope].skillOverrides)[listedName]).find(Boolean);
  const line = override === 'name-only' ? `- ${listedName}` : `- ${title}: ${escapeTags(shorten(whole, limit, '…'))}`;

  if (String(fields['disable-model-invocation']) === 'true') return { listedName, line, hiddenBy: 'frontMatter' };
  if (override === 'off' || override === 'user-invocable-only') return { listedName, line, hiddenBy: 'settings' };
  if (plugin && !description && !whenToUse) return { listedName, line, hiddenBy: 'noDescription' };
  return isSkill && !plugin && fields.paths ? { listedName, line, hiddenBy: 'paths' } : { listedName, line };
}

function describeTools(fields: Fields): string {
  const split = (value: unknown): string[] =>
    asStrings([value].flat()).flatMap((names) => names.match(/(?:[^\s,(]|\([^)]*\))+/g) ?? []);
  const [allowed, denied] = [split(fields.tools), split(fields.disallowedTools)];
  if (allowed.length > 0 && !allowed.includes('*'))
    return allowed.filter((tool) => !denied.includes(tool)).join(', ') || 'None';
  return denied.length > 0 ? `All tools except ${denied.join(', ')}` : 'All tools';
}

function listAgent(nameParts: string[], fields: Fields, { plugin, settings }: ListingContext): Listing | undefined {
  const ownName = asString(fields.name);
  const listedName = plugin ? [plugin, ...nameParts.slice(0, -1), ownName ?? nameParts.at(-1)].join(':') : ownName;
  const description = readTextField(fields.description) ?? (plugin && `Agent from ${plugin} plugin`);
  // A colon marks a plugin's agent, so no other may have one in its name.
  if (!listedName || !description || (!plugin && listedName.includes(':'))) return undefined;
  const line = `- ${listedName}: ${description.replaceAll('\\n', '\n')} (Tools: ${describeTools(fields)})`;
  const isDenied = SETTINGS_SCOPES.flatMap((scope) => asStrings(asFields(settings[scope].permissions).deny)).some(
    (rule) => rule === `Agent(${listedName})` || rule === `Task(${listedName})`,
  );
  return isDenied ? { listedName, line, hiddenBy: 'settings' } : { listedName, line };
}

export interface ListingContext {
  settings: ClientSettings;
  /** The name of the plugin that brings it. */
  plugin?: string;
}

/** Gives `undefined` for a file that the client does not take as an agent, such as a README among them. */
export function buildListing(
  { type, nameParts: pathParts, isNamedInside, description }: Definition,
  raw: string,
  context: ListingContext,
): Listing | undefined {
  const { frontMatter = '', body } = splitFrontMatter(raw);
  const fields = { ...parseFrontMatter(frontMatter), ...(description && { description }) } as Fields;
  const nameParts = isNamedInside && typeof fields.name === 'string' ? [fields.name] : pathParts;
  return type === 'agent'
    ? listAgent(nameParts, fields, context)
    : listSkill(nameParts, fields, body, context, type === 'skill');
}
