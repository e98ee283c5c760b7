// Draws docs/picture.svg from what the status line and the summary really print for the sample.

import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { escapeHtml } from '../src/output/html/elements.js';
import { unpackSample } from '../src/project/sample.js';
import { createHome, ROOT } from '../test/support/home.js';
import { packSample } from './sample/history.js';

const [COLUMNS, CHARACTER_WIDTH, LINE_HEIGHT, MARGIN] = [80, 8.4, 19, 18];
const STYLES = { 1: 'font-weight="bold" fill="#fff"', 2: 'fill="#8b93a1"', 33: 'fill="#f0c060"' };

function renderSpans(line) {
  const [plain, ...styled] = line.split('\x1b[');
  return (
    escapeHtml(plain) +
    styled
      .map(
        (part) =>
          `<tspan ${STYLES[Number.parseInt(part, 10)] ?? ''}>${escapeHtml(part.slice(part.indexOf('m') + 1))}</tspan>`,
      )
      .join('')
  );
}

const place = createHome();
const colour = { env: { NO_COLOR: '', FORCE_COLOR: '1', COLUMNS: String(COLUMNS) } };
const sample = packSample();
unpackSample(sample, place.home);
const [newest] = sample.files.find(([path]) => path.endsWith('.jsonl'));
const [transcript] = globSync(`projects/*/${basename(newest)}`, { cwd: place.claude, absolute: true });
const input = {
  session_id: 'sample',
  transcript_path: transcript,
  prompt_cache: { warm: true },
};
const status = (await place.kit('statusline', input, colour)).stdout;
const summary = (await place.memtoll(['--demo'], colour)).stdout;
place.remove();

const lines = ['\x1b[2m# the status line, in Claude Code', status, '', '\x1b[2m$ memtoll', ...summary.split('\n')];
const [width, height] = [COLUMNS * CHARACTER_WIDTH + MARGIN * 2, lines.length * LINE_HEIGHT + MARGIN * 2];
const rows = lines.map(
  (line, at) =>
    `<text x="${MARGIN}" y="${MARGIN + 14 + at * LINE_HEIGHT}" xml:space="preserve">${renderSpans(line)}</text>`,
);
writeFileSync(
  join(ROOT, 'docs/picture.svg'),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="14" fill="#d5d9e0">
<title>memtoll's status line and summary, on sample data</title>
<rect width="100%" height="100%" rx="8" fill="#16181d"/>
${rows.join('\n')}
</svg>\n`,
);
