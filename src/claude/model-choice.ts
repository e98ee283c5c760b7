// The model that a new session would use, and the size of its window.

import { canonicalModel } from '../pricing/model-id.js';
import { MODELS } from '../pricing/table.js';
import { SMALL_WINDOW_TOKENS, windowTokens } from '../pricing/window.js';
import { asString } from '../system/json.js';
import type { Locations } from '../system/locations.js';
import { type ClientSettings, findSetting, findVariable, readSwitch } from './settings.js';

/** `undefined` when nothing chooses one, or by a name that stands for no single model. */
export function findChosenModel(where: Locations, settings: ClientSettings): string | undefined {
  const model = findVariable('ANTHROPIC_MODEL', where, settings) || asString(findSetting(settings, 'model'));
  return model && MODELS.has(canonicalModel(model)) ? model : undefined;
}

export const findWindowTokens = (model: string, where: Locations, settings: ClientSettings): number =>
  readSwitch('CLAUDE_CODE_DISABLE_1M_CONTEXT', where, settings) ? SMALL_WINDOW_TOKENS : windowTokens(model);
