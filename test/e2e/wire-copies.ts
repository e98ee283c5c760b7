// Finds the copies of each marked source in the prompts that the client sent.

const MARK = /marker\d{3}x|check (\d+) of set (\d+) before/g;

/** The generator's code files are marked as no memory. */
export const holdsMark = (text) => text.search(MARK) >= 0 || text.includes('that are no memory');

export const noCopies = () => ({ read: 0, written: 0, uncached: 0 });

/** A worktree holds the same marked files as its repository, so both go by the repository's path. */
export const nameInRepository = (path) => path.replace(/\/\.claude\/worktrees\/\w+|-worktree(?=\/)/, '');

/** The marked lines of a text. Each has its source, the marker of its set, and its number in that set. */
function* listMarkedLines(text, sources) {
  // A tool call is JSON, in which line ends are escaped.
  for (const line of text.split(/\n|\\n/))
    for (const [match, number, set] of line.matchAll(MARK)) {
      const marker = set ? `marker${String(set - 1).padStart(3, '0')}x` : match;
      yield { name: sources.get(marker), marker, number: Number(number ?? -1), line };
    }
}

function continuesCopy(copy, { name, marker, number }) {
  if (copy?.name !== name) return false;
  // Only a file can hold several sets.
  return copy.reached.has(marker) ? number > copy.reached.get(marker) : name.startsWith('/');
}

/** A copy is a run of one source's lines without a repeat: the whole of a file, or the part that a tool showed. */
function findCopies(text, sources) {
  const copies = [];
  for (const next of listMarkedLines(text, sources)) {
    if (!continuesCopy(copies.at(-1), next)) copies.push({ name: next.name, lines: [], reached: new Map() });
    copies.at(-1).lines.push(next.line);
    copies.at(-1).reached.set(next.marker, next.number);
  }
  // Text that the client writes cannot be marked, and is found by a phrase.
  for (const [phrase, name] of sources)
    if (!phrase.startsWith('marker')) copies.push(...Array(text.split(phrase).length - 1).fill({ name, lines: [] }));
  return copies;
}

/** For each source: its copies by how they were billed, and every marked line that it sent. */
export function tallyCopies(requests, sources) {
  const tallies = new Map([...sources.values()].map((name) => [name, { copies: noCopies(), lines: [] }]));
  const copiesByText = new Map();
  for (const { text, billed } of requests.flatMap(({ blocks }) => blocks)) {
    if (!copiesByText.has(text)) copiesByText.set(text, findCopies(text, sources));
    for (const { name, lines } of copiesByText.get(text)) {
      tallies.get(name).copies[billed]++;
      tallies.get(name).lines.push(...lines);
    }
  }
  return tallies;
}
