import MiniSearch from 'minisearch';
import { extractWords } from '../markdown/words.js';
import { memoize } from '../system/memoize.js';

/** Gives the best items first. Of equal ones, the earlier comes first. */
export type Ranker<Item> = (question: string) => Item[];

/** Ranks by BM25. Only the words in `asked` are indexed, which changes no score and spares most of the work. */
export function createRanker<Item>(
  items: readonly Item[],
  listWords: (item: Item) => readonly string[],
  asked: ReadonlySet<string>,
  limit: number,
): Ranker<Item> {
  const index = new MiniSearch<{ id: number; words: string }>({
    fields: ['words'],
    tokenize: (words) => words.split(' '),
    processTerm: (word) => asked.has(word) && word,
  });
  for (const [id, item] of items.entries()) index.add({ id, words: listWords(item).join(' ') });
  return memoize((question: string) =>
    index
      .search([...new Set(extractWords(question))].join(' '))
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .slice(0, limit)
      .map(({ id }) => items[id] as Item),
  );
}
