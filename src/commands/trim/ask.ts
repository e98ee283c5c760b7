// Asks about each move on a terminal.
import { readAnswer, tell } from '../../terminal/terminal.js';

const CHOICES = 'y = yes, n = no, d = show the diff, a = this and all the rest, q = stop and change nothing';

export interface Question {
  text: string;
  /** It is asked even after "all the rest". */
  losesBan: boolean;
}

/** Returns the places of the moves that the user took. Ending the input is the same as `q`. */
export async function askAboutEach(
  questions: readonly Question[],
  showDiff: (place: number) => void,
): Promise<number[]> {
  const ask = async ({ text }: Question, place: number): Promise<string> => {
    tell(`\n${place + 1}/${questions.length} ${text}`);
    for (;;) {
      const typed = (await readAnswer('Do it? [y/n/d/a/q] ')) ?? 'q';
      const answer = /^(?:y(?:es)?|no?|d(?:iff)?|a(?:ll)?|q(?:uit)?)$/i.exec(typed)?.[0][0]?.toLowerCase();
      if (answer === 'd') showDiff(place);
      else if (answer) return answer;
      else tell(CHOICES);
    }
  };
  tell(`\n${CHOICES}`);
  const taken: number[] = [];
  let takesAll = false;
  for (const [place, question] of questions.entries()) {
    const answer: string = takesAll && !question.losesBan ? 'y' : await ask(question, place);
    if (answer === 'q') return [];
    if (answer !== 'n') taken.push(place);
    takesAll ||= answer === 'a';
  }
  return taken;
}
