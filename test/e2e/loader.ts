// Compares `scan` with what the real client loads.
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';

export function link(world, path, target) {
  const file = world.write(path, '');
  rmSync(file);
  symlinkSync(relative(dirname(file), resolve(world.project, target)) || '.', file);
}

/** Both give each launch file's length as loaded. A cut index is measured without the client's warning. */
export async function launchSets(world, cwd = world.project) {
  const session = world.open([], { cwd });
  await session.say('Hello.');
  await session.close();
  const transcript = world.transcriptPaths().find((path) => path.endsWith(`${session.id}.jsonl`));
  const rows = readFileSync(transcript, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const loaded = rows.find((row) => row.attachment?.type === 'instructions')?.attachment.files ?? [];
  const { files } = await world.json(['scan', cwd]);
  const named = (path) => relative(join(world.root, 'work'), path);
  return {
    client: Object.fromEntries(
      loaded.map(({ path, content }) => [named(path), content.replace(/\n\n> WARNING: MEMORY\.md .*$/s, '').length]),
    ),
    scan: Object.fromEntries(
      files.filter((file) => file.loads === 'launch').map(({ path, characters }) => [named(path), characters]),
    ),
  };
}
