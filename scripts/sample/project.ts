// The files of the sample's made-up home: a payments service whose CLAUDE.md has outgrown itself, and a small site.
import type { FileText } from '../../src/claude/transcript/row.js';
import { INDEX_LINE_LIMIT } from '../../src/memory/loaded-text.js';
import { SAMPLE_HOME, SAMPLE_PROJECT } from '../../src/project/sample.js';
import { SUBJECTS } from './notes.js';
import { createRandom } from './random.js';

export const SITE_PROJECT = `${SAMPLE_HOME}/site`;
export const MEMORY_FOLDER = `${SAMPLE_HOME}/.claude/projects/-sample-api/memory`;
const CUT_LINES = 62;

const RESOURCES = `merchant terminal mandate settlement transfer balance customer subscription plan discount wallet card
  chargeback reserve fee tariff statement journal`.split(/\s+/);
const ACTIONS = [
  ['GET', '', 'Lists each {}, newest first, in pages of 50', 'read'],
  ['POST', '', 'Creates a {} and answers 201 with its id', 'write'],
  ['GET', '/:id', 'Returns one {}, or 404', 'read'],
  ['PATCH', '/:id', 'Changes the fields of a {} that are given', 'write'],
  ['POST', '/:id/archive', 'Hides a {} from lists and keeps its rows', 'admin'],
] as const;

const EVERYDAY = `# Payments API

A TypeScript service that takes card payments for small shops.

## Commands

- \`npm test\` runs the unit tests. Run it before every commit.
- \`npm run dev\` starts the service on port 4000.

## Conventions

- Amounts are whole cents. Never use floating point for money.
- Never log card numbers.
- Never push to main.`;

const ENDPOINTS = `## API reference

| Method | Route | Does | Scope |
|---|---|---|---|
${RESOURCES.flatMap((name) =>
  ACTIONS.map(
    ([method, rest, does, scope]) =>
      `| ${method} | \`/v2/${name}s${rest}\` | ${does.replace('{}', name)} | \`${name}_${scope}\` |`,
  ),
).join('\n')}`;

const SCHEMA = `## Database schema

| Table | Columns | Index |
|---|---|---|
${RESOURCES.map((name) => `| \`${name}_rows\` | \`${name}_id\`, \`${name}_state\`, \`${name}_cents\`, \`created_at\`, \`archived_at\` | \`idx_${name}_state\` |`).join('\n')}`;

function writeChangelog(entries: number): string {
  const random = createRandom(5);
  const changes = ['gained a cursor', 'became idempotent', 'moved to the replica', 'lost its legacy field'];
  const lines = Array.from(
    { length: entries },
    (_, at) =>
      `- v2.${entries - at}: \`${random.pick(RESOURCES)}_${random.pick(['sync', 'batch', 'lookup'])}\` ${random.pick(changes)}.`,
  );
  return `## Changelog\n\n${lines.join('\n')}`;
}

/** Its changelog grows by the day. */
export const makeProjectFile = (daysAgo: number): FileText => ({
  path: `${SAMPLE_PROJECT}/CLAUDE.md`,
  text: [EVERYDAY, ENDPOINTS, SCHEMA, writeChangelog(90 - daysAgo * 5)].join('\n\n'),
});

export const SITE_FILE = {
  path: `${SITE_PROJECT}/CLAUDE.md`,
  text: '# Site\n\nA static site. `npm run preview` shows it. Keep every page under 100 kB, and give each image a caption.',
};

export const USER_FILE = {
  path: `${SAMPLE_HOME}/.claude/CLAUDE.md`,
  text: '# About me\n\nAnswer briefly. Ask before adding a dependency. Always write the test first.',
};

const INDEX_LINES = Array.from({ length: INDEX_LINE_LIMIT + CUT_LINES }, (_, at) => {
  const subject = SUBJECTS[at % SUBJECTS.length];
  return `- [${subject} ${at + 1}](${subject}.md): queues and flags`;
});

const INDEX_ON_DISK = { path: `${MEMORY_FOLDER}/MEMORY.md`, text: INDEX_LINES.join('\n') };
export const INDEX_AS_LOADED = {
  path: INDEX_ON_DISK.path,
  text: `${INDEX_LINES.slice(0, INDEX_LINE_LIMIT).join('\n')}\n\n> WARNING: MEMORY.md is ${INDEX_LINES.length} lines.`,
};

export interface SampleSkill {
  name: string;
  folder: string;
  description: string;
  body: string;
}

const makeSkill = (home: string, name: string, description: string): SampleSkill => ({
  name,
  folder: `${home}/.claude/skills/${name}`,
  description,
  body: RESOURCES.map((resource, at) => `${at + 1}. For ${name}, check the ${resource} jobs and note the result.`).join(
    '\n',
  ),
});

export const USED_SKILL = makeSkill(
  SAMPLE_PROJECT,
  'release',
  'Tags, builds and ships a release. Use when asked to deploy.',
);
export const SKILLS = [
  USED_SKILL,
  makeSkill(
    SAMPLE_PROJECT,
    'load-test',
    `Runs a load test against staging and charts its latency. Use when asked about the throughput, soak behaviour or slow queries of any of these: ${RESOURCES.join(', ')}.`,
  ),
  makeSkill(
    SAMPLE_HOME,
    'slides',
    'Turns notes into a slide deck with speaker notes. Use when asked for a talk or a pitch.',
  ),
];

const configureServer = (path: string, name: string): FileText => ({
  path,
  text: JSON.stringify({ mcpServers: { [name]: { command: `${name}-server` } } }),
});

export const FILES_ON_DISK: FileText[] = [
  makeProjectFile(0),
  SITE_FILE,
  USER_FILE,
  INDEX_ON_DISK,
  configureServer(`${SAMPLE_PROJECT}/.mcp.json`, 'tracker'),
  configureServer(`${SAMPLE_HOME}/.claude.json`, 'memory'),
  ...SKILLS.map(({ name, folder, description, body }) => ({
    path: `${folder}/SKILL.md`,
    text: `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n${body}`,
  })),
];
