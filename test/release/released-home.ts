// A home as a release left it: installed, with one cut, one archived session and one hook log.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createHome } from '../support/home.js';

export const readFixture = (release, name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/release-${release}/${name}.json`, import.meta.url), 'utf8'));

/** The release named a receipt by this hash of its settings path. */
function hashAsReleased(text) {
  let [low, high] = [0x811c9dc5, text.length];
  for (const code of text.split('').map((unit) => unit.charCodeAt(0))) {
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
  }
  return (low >>> 1).toString(36) + (high >>> 1).toString(36);
}

export function createReleasedHome(release = '0.1.0') {
  const place = createHome();
  const values = {
    ROOT: place.root,
    FOLDER: basename(place.transcripts),
    NODE_FOLDER: dirname(process.execPath),
    RECEIPT: hashAsReleased(place.settingsPath),
  };
  const fill = (text) => text.replace(/\{([A-Z_]+)\}/g, (whole, name) => values[name] ?? whole);
  const files = readFixture(release, 'files');
  values.SETTINGS_DIGEST = createHash('sha256').update(fill(files['home/.claude/settings.json'])).digest('hex');
  for (const [path, text] of Object.entries(files)) place.write(join(place.root, fill(path)), fill(text));
  return { ...place, fill };
}
