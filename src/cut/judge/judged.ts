// What trim has worked out about one section of a memory file.
import type { Section } from '../../markdown/sections.js';
import type { Shape } from './shape.js';
import type { Topic } from './titles.js';

export type Lock = 'title' | 'identity' | 'generated' | 'rules' | 'pointer' | 'import' | 'commands' | 'contents';

export interface Judged {
  section: Section;
  children: Judged[];
  topic: Topic | undefined;
  /** Of its own text, without its subsections. */
  shape: Shape;
  score: number;
  /** It is a procedure, or lies in one. */
  isTask: boolean;
  /** Its title, or else its parent's, is about everyday work. */
  isRoutine: boolean;
  /** It says how to work, so it stays or becomes a rule with paths. Nobody would think to look it up. */
  isConvention: boolean;
  /** It describes a design in sentences, which may be conventions: one is an order or holds for all, or they are not in English. */
  isDesignInDoubt: boolean;
  /** It is one step or part of a procedure, and moves only with the rest. */
  isStep: boolean;
  commands: string[];
  /** Why it never moves. */
  lock?: Lock;
}
