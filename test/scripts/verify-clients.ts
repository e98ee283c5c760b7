// Plays every scenario on several real clients and compares the ledger with the wire.
// Usage: npm run verify:clients -- [VERSION...] [SCENARIO...]
import { isDeepStrictEqual } from 'node:util';
import { furnish, scenarios } from '../e2e/scenarios.js';
import { copiesInTheLedger, copiesOnTheWire, createWorld } from '../e2e/world.js';

const chosen = (wanted, all) => (wanted.length > 0 ? wanted : all);
const args = process.argv.slice(2);
for (const version of chosen(
  args.filter((arg) => /^\d/.test(arg)),
  ['2.1.358', '2.1.280', '2.1.240'],
)) {
  for (const name of chosen(
    args.filter((arg) => !/^\d/.test(arg)),
    Object.keys(scenarios),
  )) {
    const world = await createWorld({ version });
    furnish(world);
    await world.memtoll(['install', '--yes']);
    await scenarios[name](world);
    const [wire, ledger] = [copiesOnTheWire(world), await copiesInTheLedger(world)];
    const isEqual = isDeepStrictEqual(wire, ledger);
    console.log(
      `${version} ${name}: ${isEqual ? 'equal' : `DIFFERENT, kept in ${world.root}`} (${wire.requests} requests)`,
    );
    if (isEqual) {
      world.remove();
      continue;
    }
    process.exitCode = 1;
    world.api.stop();
    world.write('../wire.json', JSON.stringify(world.api.requests, null, 1));
    for (const [source, copies] of Object.entries(ledger.copies)) {
      if (!isDeepStrictEqual(copies, wire.copies[source]))
        console.log(' ', source, 'wire', wire.copies[source], 'ledger', copies);
    }
  }
}
