// The files of a generated conversation: two projects, a worktree, skills and agents. All memory in them is marked.
import { join, resolve } from 'node:path';

/** Ends each file, so that an edit has somewhere to add lines. */
export const LAST_LINE = 'That is all.';

/** Paths are relative to the project, or to its auto-memory folder after `memory:`, or to the home after `~`. */
export const FILES = {
  user: '~.claude/CLAUDE.md',
  main: 'CLAUDE.md',
  local: 'CLAUDE.local.md',
  imported: 'docs/style.md',
  pointed: 'docs/deploy.md',
  rule: '.claude/rules/always.md',
  scopedRule: '.claude/rules/typescript.md',
  nested: 'src/api/CLAUDE.md',
  index: 'memory:MEMORY.md',
  topic: 'memory:database.md',
  otherTopic: 'memory:deploys.md',
  agentIndex: '.claude/agent-memory/keeper/MEMORY.md',
  agentTopic: '.claude/agent-memory/keeper/ports.md',
  serena: '.serena/memories/layout.md',
  // These are no memory, though reading the first two loads some.
  code: 'src/api/routes.ts',
  otherCode: 'lib/queue.py',
  plainDoc: 'docs/history.md',
};

const frontMatter = (...lines) => `---\n${lines.join('\n')}\n---\n`;

export function findPlaces(world) {
  const place = (name, repository = name) => ({
    folder: resolve(world.project, '..', name),
    repository: resolve(world.project, '..', repository),
    memory: world.memory.replace(/app\/memory$/, `${repository}/memory`),
  });
  return { app: place('app'), other: place('other'), worktree: place('app-worktree', 'app') };
}

export function locateFile(world, place, file) {
  const path = FILES[file];
  if (path.startsWith('~')) return join(world.home, path.slice(1));
  return path.startsWith('memory:') ? join(place.memory, path.slice('memory:'.length)) : join(place.folder, path);
}

function furnishProject(world, place, setup) {
  const put = (file, { head = '', tail = '', lines = 8 } = {}) =>
    world.memoryFile(locateFile(world, place, file), { head, lines, tail: `${tail}${LAST_LINE}\n` });
  if (setup.includes('agentsMd')) {
    // AGENTS.md loads only in a project without a CLAUDE.md, and older clients never load it.
    for (const path of ['AGENTS.md', 'lib/AGENTS.md']) world.memoryFile(join(place.folder, path));
  } else {
    put('main', { lines: 40, head: 'See @docs/style.md first. Deploy steps are in docs/deploy.md.\n' });
    for (const file of ['local', 'imported', 'nested']) put(file);
  }
  put('rule', { head: 'Before a release, read docs/deploy.md.\n' });
  put('scopedRule', { head: frontMatter('paths:', '  - "src/**/*.ts"') });
  put('index', { head: '- [Database](database.md): ports\n', lines: setup.includes('longIndex') ? 230 : 12 });
  put('topic', { head: frontMatter('name: database', 'description: ports', 'type: project'), lines: 20 });
  for (const file of ['pointed', 'otherTopic', 'agentIndex', 'agentTopic', 'serena']) put(file);
  for (const file of ['code', 'otherCode', 'plainDoc'])
    world.write(locateFile(world, place, file), '# check 1 of many things that are no memory\n'.repeat(60));
  world.git('-C', place.folder, 'init', '-q');
}

function furnishExtensions({ write, marked, claude }) {
  const put = (path, name, ...more) => {
    const description = `description: ${marked(`${name}#listing`, 0).trim()} helps with releases`;
    const head = frontMatter(`name: ${name.split(':')[1]}`, description, ...more);
    write(path, head + marked(`${name}#body`, 15));
  };
  put('.claude/skills/release/SKILL.md', 'skill:release');
  put(join(claude, 'skills/triage/SKILL.md'), 'skill:triage');
  put(join(claude, 'commands/prime.md'), 'skill:prime');
  put(join(claude, 'agents/reviewer.md'), 'agent:reviewer', 'skills:', '  - triage');
  put(join(claude, 'agents/keeper.md'), 'agent:keeper', 'memory: project');
  const printing = frontMatter(
    `description: ${marked('skill:notes#listing', 0).trim()} shows notes`,
    'allowed-tools: Bash(cat:*)',
  );
  write(
    join(claude, 'commands/notes.md'),
    `${printing}Notes: \n!\`cat .claude/rules/always.md\`\n${marked('skill:notes#body', 6)}`,
  );
  const style = frontMatter('name: terse', 'description: terse') + marked('style:terse#body', 15);
  write(join(claude, 'output-styles/terse.md'), style);
}

export function furnish(world, setup) {
  const places = findPlaces(world);
  world.memoryFile(locateFile(world, places.app, 'user'), { tail: `${LAST_LINE}\n` });
  for (const place of [places.app, places.other]) furnishProject(world, place, setup);
  furnishExtensions(world);
  // The wording depends on the model.
  for (const phrase of ['You have a persistent file-based memory', '# auto memory\n'])
    world.sources.set(phrase, 'framing:auto-memory instructions');
  world.git('add', '-A');
  world.git('commit', '-qm', 'Start');
  world.git('worktree', 'add', '-q', places.worktree.folder);
  world.allow('Bash', 'EnterWorktree', 'ExitWorktree');
  world.clientState((state) => {
    for (const { folder } of Object.values(places)) state.projects[folder] = { hasTrustDialogAccepted: true };
  });
}
