// Compares `scan` with what the real client loads.
import { rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { readRows } from './recording.js';

export function link(world, path, target) {
  const file = world.write(path, '');
  rmSync(file);
  symlinkSync(relative(dirname(file), resolve(world.project, target)) || '.', file);
}

/** The entries of the skill and agent listings, without Claude Code's own. */
function readListings(rows, isOwn) {
  const attachments = rows.map((row) => row.attachment ?? {});
  const { content = '', names = [] } = attachments.find(({ type }) => type === 'skill_listing') ?? {};
  const { addedTypes = [], builtInTypes = [] } = attachments.find(({ type }) => type === 'agent_listing_delta') ?? {};
  const lines = content.split('\n').map((line) => line.replace(/ \(\S+\)$/, ''));
  return [
    ...names.filter(isOwn).map((name) => [`skill:${name}`, lines.includes(`- ${name}`) ? 'name only' : 'described']),
    ...addedTypes.filter((name) => !builtInTypes.includes(name)).map((name) => [`agent:${name}`, 'described']),
  ];
}

/**
 * Both give each launch file's length as loaded. A cut index is measured without the client's warning.
 * With `isOwn`, which tells a test's skills from the built-in ones, they also give what is listed.
 */
export async function launchSets(world, cwd = world.project, isOwn = undefined) {
  const { files, extensions } = await world.json(['scan', cwd]);
  const session = world.open([], { cwd });
  await session.say('Hello.');
  await session.close();
  const rows = readRows(world.transcriptPaths().find((path) => path.endsWith(`${session.id}.jsonl`)));
  const loaded = rows.find((row) => row.attachment?.type === 'instructions')?.attachment.files ?? [];
  // The index of an agent that the session runs as lies in the system prompt.
  const system = rows.find((row) => row.attachment?.type === 'prompt_snapshot')?.attachment.systemPrompt[0] ?? '';
  const [, folder, index] =
    /# Persistent Agent Memory[^`]*`([^`]+)`.*\n## MEMORY\.md\n\n(?!Your MEMORY)(.*)/s.exec(system) ?? [];
  if (index) loaded.push({ path: `${folder}MEMORY.md`, content: index });
  const named = (path) => relative(join(world.root, 'work'), path);
  const items = isOwn ? extensions.items.filter(({ hiddenBy }) => !hiddenBy) : [];
  return {
    client: Object.fromEntries([
      ...loaded.map(({ path, content }) => [named(path), content.replace(/\n\n> WARNING: MEMORY\.md .*$/s, '').length]),
      ...(isOwn ? readListings(rows, isOwn) : []),
    ]),
    scan: Object.fromEntries([
      ...files.filter((file) => file.loads === 'launch').map(({ path, characters }) => [named(path), characters]),
      ...items.map(({ name, isNameOnly }) => [name, isNameOnly ? 'name only' : 'described']),
    ]),
  };
}
