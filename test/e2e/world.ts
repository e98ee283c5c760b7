// A throwaway home in which the real Claude Code talks to the stand-in API.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createHome } from '../support/home.js';
import { clientPath } from '../support/packages.js';
import { startApi } from './api.js';
import { openHeadless } from './headless.js';

export const text = (value) => ({ type: 'text', text: value });
export const tool = (name, input) => ({ type: 'tool_use', name, input });

export const listTranscripts = ({ claude }) =>
  readdirSync(join(claude, 'projects'), { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(claude, 'projects', name));

export async function createWorld({ version = undefined, root = undefined } = {}) {
  const place = createHome({ root });
  const executable = clientPath(version);
  const api = await startApi();
  const sources = new Map();
  const stops = [api.stop];
  Object.assign(place.env, {
    TERM: 'xterm-256color',
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_AUTOUPDATER: '1',
  });

  function editJson(file, change) {
    const value = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
    change(value);
    place.write(file, `${JSON.stringify(value, null, 2)}\n`);
  }
  /** A body that holds a unique marker, so that each copy of it can be found in the prompts. */
  function marked(name, lines = 6) {
    const marker = `marker${String(sources.size).padStart(3, '0')}x`;
    sources.set(marker, name);
    return `${marker}\n${Array.from({ length: lines }, (_, n) => `- Run check ${n} of set ${sources.size} before a release.\n`).join('')}`;
  }

  place.git('init', '-q');
  const clientState = (change) => editJson(join(place.home, '.claude.json'), change);
  const settings = (change) => editJson(place.settingsPath, change);
  clientState((state) =>
    Object.assign(state, {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      hasResetAutoModeOptInForDefaultOffer: true,
      customApiKeyResponses: { approved: ['dummy-key'], rejected: [] },
      projects: { [place.project]: { hasTrustDialogAccepted: true } },
    }),
  );
  settings((all) => {
    all.permissions = {
      defaultMode: 'default',
      allow: ['Read', 'Write', 'Edit', 'Bash(cat:*)', 'Bash(grep:*)', 'Bash(sed:*)', 'Agent', 'Skill', 'mcp__memory'],
    };
  });

  const world = {
    ...place,
    api,
    executable,
    sources,
    settings,
    clientState,
    editJson,
    marked,
    open: (args = [], options = {}) => openHeadless(world, args, options),
    allow: (...rules) => settings((all) => all.permissions.allow.push(...rules)),
    memoryFile: (path, { head = '', tail = '', lines = undefined } = {}) =>
      place.write(path, head + marked(resolve(place.project, path), lines) + tail),
    addHook: (event, command, more = {}) =>
      settings((all) => {
        all.hooks = {
          ...all.hooks,
          [event]: [...(all.hooks?.[event] ?? []), { hooks: [{ type: 'command', command, ...more }] }],
        };
      }),
    transcriptPaths: () => listTranscripts(place),
    onStop: (stop) => stops.push(stop),
    /** Stops the API and any client that still runs, and keeps the files. */
    stop() {
      for (const stop of stops.splice(0)) stop();
    },
    remove() {
      world.stop();
      place.remove();
    },
  };
  return world;
}
