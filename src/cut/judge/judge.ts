// Scores each section of a file: the higher, the safer it is to take out of every prompt.
import { textIn } from '../../markdown/blocks.js';
import { flattenProse, isShouted, statesOrder } from '../../markdown/rule-words.js';
import { findTitleSection } from '../../markdown/sections.js';
import { sum } from '../../system/statistics.js';
import type { OpenFile } from '../edit/source.js';
import type { Judged } from './judged.js';
import { isEnglish } from './languages.js';
import { findLocks } from './locks.js';
import { listCommands } from './mentions.js';
import { FORMS, type Form, measureShape, type Shape } from './shape.js';
import { findTopic, isProcedure, namesCommands, type Topic } from './titles.js';

/** A section moves unasked from this score up. `--target` goes down to `BOLDEST_SCORE`. */
export const SAFE_SCORE = 0.75;
export const BOLDEST_SCORE = -0.25;

const TOPIC_SCORES: Record<Topic, number> = {
  layout: 1.25,
  troubleshooting: 1.75,
  release: 1.75,
  howTo: 1.75,
  history: 1.25,
  reference: 0.75,
  setup: 0.5,
  design: 0,
  routine: -0.75,
  identity: -1,
  conduct: -2,
};
const FORM_SCORES: Record<Form, number> = { tree: 2, tables: 1.5, code: 1.5, facts: 1.25, commands: 1, prose: 0.25 };
const GUIDANCE_SCORE = -2.5;
/** Steps and rules are what a procedure is made of, so they count for little against it. */
const TASK_GUIDANCE_SCORE = -1;
/** Its author wrote NEVER or ALWAYS in capitals. */
const SHOUTED_SCORE = -0.5;
const RULE_FILE_SCORE = -0.5;
const PARENT_WEIGHT = 0.5;
/** Each doubling of a text's size past this adds a little, since long text is seldom needed whole in every task. */
const LONG_BYTES = 400;
const MAX_DOUBLINGS = 4;
const DOUBLING_SCORE = 0.25;
/** A short sketch of the design or the status is how Claude finds its way. */
const SIGNPOST_BYTES = 800;
const SIGNPOST_SCORE = -1.25;

/** A text with more guidance than this is a convention. */
const CONVENTION_SHARE = 0.2;
const SENTENCES_SHARE = 0.5;
const HOLDS_FOR_ALL = /(?:^|^\s*[-*+] |[.:] )(?:Every|All) /gm;
const NUMBERED = /^\W*\d/;
/** Such as "Step 2:" or "Phase 3 -", in any language. */
const STEP = /^\P{L}*\p{L}+ ?\d{1,2}\p{L}? ?(?:[:：.)—–]|- )/u;

function scoreShape({ bytes, bytesByForm, guidanceBytes }: Shape, isTask: boolean): number {
  const forms = sum(FORMS.map((form) => bytesByForm[form] * FORM_SCORES[form]));
  const guidance = guidanceBytes * (isTask ? TASK_GUIDANCE_SCORE : GUIDANCE_SCORE);
  // Plain prose gains nothing by length: it may be guidance in a language whose words are not known here.
  const doublings = Math.log2(Math.max(1, (bytes - bytesByForm.prose) / LONG_BYTES));
  return (forms + guidance) / Math.max(1, bytes) + DOUBLING_SCORE * Math.min(MAX_DOUBLINGS, doublings);
}

function isSignpost(topic: Topic | undefined, { bytes }: Shape): boolean {
  return bytes <= SIGNPOST_BYTES && (topic === 'design' || topic === 'history');
}

/** The score of a whole text, for a file that is imported. */
export const scoreText = (shape: Shape): number => scoreShape(shape, false);

/** Its author chose to make it a rule that always loads, so even its examples are guidance. */
const isRuleFile = (path: string): boolean => /[\\/]rules[\\/]/.test(path);

/** In bytes. Less is not worth a file, and in a rule file a short example is part of the rule that it shows. */
export const findSmallestMove = (path: string): number => (isRuleFile(path) ? 1200 : 300);

/** Every section, in file order. */
export function judgeSections(file: OpenFile, home: string): Judged[] {
  const { outline, source } = file;
  const title = findTitleSection(outline.sections);
  const fileScore = isRuleFile(source.path) ? RULE_FILE_SCORE : 0;
  const isForeign = !isEnglish(file.text);
  const open: { judged: Judged; titlesScore: number }[] = [];

  const all = outline.sections.map((section): Judged => {
    while ((open.at(-1)?.judged.section.end ?? Number.POSITIVE_INFINITY) <= section.start) open.pop();
    const { judged: parent, titlesScore: inherited = 0 } = open.at(-1) ?? {};
    const own = { start: section.bodyStart, end: section.ownEnd };
    const text = textIn(outline.lines, own);
    const topic = section === title ? undefined : findTopic(section.title);
    const shape = measureShape(outline, own);
    const isTask = (isProcedure(topic) && !/^\W*build\w* (?:and|&|\/)/i.test(section.title)) || parent?.isTask === true;
    const isRoutine =
      !isTask && (namesCommands(section.title) || (topic ? topic === 'routine' : parent?.isRoutine === true));
    // Within a procedure, titles such as "Rules" and "Run the tests" are about that procedure.
    const titlesScore =
      topic === undefined || parent?.isTask ? inherited : TOPIC_SCORES[topic] + inherited * PARENT_WEIGHT;
    const doubts = (isSignpost(topic, shape) ? SIGNPOST_SCORE : 0) + (!isTask && isShouted(text) ? SHOUTED_SCORE : 0);
    const score = fileScore + titlesScore + scoreShape(shape, isTask) + doubts;
    const isAboutDesign =
      (topic ?? parent?.topic ?? 'design') === 'design' &&
      shape.bytesByForm.facts + shape.bytesByForm.prose - shape.entryBytes > shape.bytes * SENTENCES_SHARE;
    const generalities = flattenProse(text).match(HOLDS_FOR_ALL) ?? text.match(HOLDS_FOR_ALL) ?? [];
    const isGuidance =
      topic === 'conduct' ||
      (shape.bytes <= SIGNPOST_BYTES && (text.match(HOLDS_FOR_ALL)?.length ?? 0) > 1) ||
      shape.guidanceBytes > shape.bytes * CONVENTION_SHARE ||
      // An example in source code shows how it is done, unless a title calls it reference.
      (shape.hasSource && (titlesScore <= 0 || (topic ?? parent?.topic) === 'layout' || text.includes('❌')));
    const judged: Judged = {
      section,
      isDesignInDoubt: !isTask && isAboutDesign && (isForeign || statesOrder(text) || generalities.length > 0),
      isConvention: !isTask && (isGuidance || (parent?.topic === 'conduct' && topic !== 'layout')),
      isStep:
        parent?.isStep === true ||
        (parent?.isTask === true && (!isProcedure(topic) || NUMBERED.test(section.title))) ||
        STEP.test(section.title),
      children: [],
      topic,
      shape,
      score,
      isTask,
      isRoutine,
      commands: listCommands(text),
    };
    parent?.children.push(judged);
    open.push({ judged, titlesScore });
    return judged;
  });
  for (const [judged, lock] of findLocks(file, all, home)) judged.lock = lock;
  return all;
}

export const listDescendants = (judged: Judged): Judged[] => [judged, ...judged.children.flatMap(listDescendants)];
