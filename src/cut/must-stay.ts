// The one function that says what must stay loaded. Fetched on demand, a rule would arrive after the mistake.

import { isWithin } from '../markdown/blocks.js';
import type { Outline } from '../markdown/outline.js';
import { statesBan, statesRule } from '../markdown/rule-words.js';
import { findRules, type Rule } from '../markdown/rules.js';
import { findTitleSection } from '../markdown/sections.js';
import { findTopic, isProcedure } from './judge/titles.js';

/** Every ban, and every other rule except those of a procedure, which bind only while it is followed. */
export function findMustStay(outline: Outline): Rule[] {
  const title = findTitleSection(outline.sections);
  const procedures = outline.sections.filter((section) => section !== title && isProcedure(findTopic(section.title)));
  const isInProcedure = (rule: Rule): boolean => procedures.some((section) => isWithin(rule, section));
  return [
    ...findRules(outline, statesRule).filter((rule) => !isInProcedure(rule)),
    ...(procedures.length > 0 ? findRules(outline, statesBan).filter(isInProcedure) : []),
  ].sort((a, b) => a.start - b.start);
}
