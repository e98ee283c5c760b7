import MiniSearch from 'minisearch';
import { wordsOf } from '../../text/words.js';

export type Ranker<Item> = (question: string) => Item[];

/** Ranks by BM25. Only the words in `asked` are indexed, which changes no score and spares most of the work. */
export function createRanker<Item>(
  items: readonly Item[],
  wordsIn: (item: Item) => readonly string[],
  asked: ReadonlySet<string>,
): Ranker<Item> {
  const index = new MiniSearch<{ id: number; words: string }>({
    fields: ['words'],
    tokenize: (words) => words.split(' '),
    processTerm: (word) => asked.has(word) && word,
    searchOptions: { tokenize: (question) => [...new Set(wordsOf(question))] },
  });
  for (const [id, item] of items.entries()) index.add({ id, words: wordsIn(item).join(' ') });
  return (question) => index.search(question).map(({ id }) => items[id] as Item);
}
