// The least that a reader of every row can do: decode each line and parse it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = join(process.argv[2], 'projects');
for (const name of readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.jsonl'))) {
  const bytes = readFileSync(join(folder, name));
  for (let start = 0, end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
    try {
      JSON.parse(bytes.toString('utf8', start, end));
    } catch {
      // A damaged line.
    }
  }
}
