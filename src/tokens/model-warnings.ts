import { canonicalModel } from '../pricing/model-id.js';
import { MODELS } from '../pricing/table.js';
import { chooseTokenizer } from './size.js';

export const modelWarnings = (model: string): string[] =>
  MODELS.has(canonicalModel(model))
    ? []
    : [`${model} is not a known model, so the ${chooseTokenizer(model) ? 'newer' : 'older'} tokenizer is assumed.`];
