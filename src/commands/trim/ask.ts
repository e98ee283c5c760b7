// Asks about each move on a terminal.
import { createInterface } from 'node:readline';
import { tell } from '../../terminal/terminal.js';

const CHOICES = 'y = yes, n = no, d = show the diff, a = this and all the rest, q = stop and change nothing';

/** Returns the places of the moves that the user took. Ending the input is the same as `q`. */
export async function askAboutEach(moves: readonly string[], showDiff: (place: number) => void): Promise<number[]> {
  const input = createInterface({ input: process.stdin, terminal: false });
  const answers = input[Symbol.asyncIterator]();
  const ask = async (move: string, place: number): Promise<string> => {
    tell(`\n${place + 1}/${moves.length} ${move}`);
    for (;;) {
      process.stderr.write('Do it? [y/n/d/a/q] ');
      const { value = 'q' } = await answers.next();
      const answer = /^(?:y(?:es)?|no?|d(?:iff)?|a(?:ll)?|q(?:uit)?)$/i.exec(value.trim())?.[0][0]?.toLowerCase();
      if (answer === 'd') showDiff(place);
      else if (answer) return answer;
      else tell(CHOICES);
    }
  };

  tell(`\n${CHOICES}`);
  const taken: number[] = [];
  let answer = '';
  for (const [place, move] of moves.entries()) {
    if (answer !== 'a') answer = await ask(move, place);
    if (answer === 'q') break;
    if (answer !== 'n') taken.push(place);
  }
  input.close();
  process.stdin.destroy();
  return answer === 'q' ? [] : taken;
}
