import { basename } from 'node:path';
import { HOUR_MS } from '../../src/system/time.js';

export const listFindings = async (place, ...args) =>
  (await place.json(['audit', ...args])).findings.filter(({ group }) => group !== 'keep');

export const abridge = (findings) =>
  findings.map(({ rule, path, lines }) => `${rule} ${basename(path)}${lines ? `:${lines[0]}` : ''}`).sort();

/** Saves `count` recent sessions that carried CLAUDE.md as it is now. */
export function work(place, count, act, { id = 's', ...options } = {}) {
  for (let at = 0; at < count; at++) {
    const session = place
      .writer(`${id}${at}`, { at: Date.now() - (at + 1) * HOUR_MS, ...options })
      .launch([{ ...place.claudeMd, text: place.read('CLAUDE.md') }]);
    act(session, at);
    for (let turn = 0; turn < 10; turn++) session.prompt('Go on.').reply();
    place.save(session);
  }
}
