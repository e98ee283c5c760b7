// Everything that a release stored still opens whole. The fixtures were written by those releases: never edit them.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createReleasedHome, readFixture } from './released-home.js';

function openHome(release) {
  const place = createReleasedHome(release);
  onTestFinished(place.remove);
  return { ...place, expected: JSON.parse(place.fill(JSON.stringify(readFixture(release, 'expected')))) };
}

async function expectSessionAsReleased(place, id, isPinned) {
  const { sources, extensionSources = [], unrecordedUsage, ...counts } = place.expected.sessions[id];
  const { sessions } = await place.json(['summary', '--all']);
  const session = sessions.find((each) => each.id === id);
  expect(session).toMatchObject({ ...counts, project: place.project });
  expect(session.unrecorded?.usage).toEqual(unrecordedUsage);
  for (const source of [...sources.filter(isPinned), ...extensionSources])
    expect([...session.memory.sources, ...session.extensions.sources]).toContainEqual(expect.objectContaining(source));
  return session;
}

describe.each(['0.1.0', '0.2.0'])('release %s', (release) => {
  test('a history record gives the same figures, also once this version has been over it', async () => {
    const place = openHome(release);
    const first = await expectSessionAsReleased(place, 'archived', () => true);
    expect(first.title).toBe('fix handler');
    expect(await expectSessionAsReleased(place, 'archived', () => true)).toEqual(first);
  });

  test('a hook log still sizes a file that has changed since', async () => {
    await expectSessionAsReleased(openHome(release), 'logged', ({ kind }) => kind === 'instructions');
  });

  test('a cut can be undone, byte for byte', async () => {
    const place = openHome(release);
    expect(await place.json(['undo', '--yes'])).toMatchObject({ schema: 1, undone: true, files: expect.any(Array) });
    expect(place.read('CLAUDE.md')).toBe(place.expected.claudeMd);
    expect(existsSync(join(place.project, 'docs'))).toBe(false);
  });

  test.each([
    ['at once', []],
    ['after an upgrade', [['install', '--yes']]],
  ])('an install receipt restores the settings %s', async (_, before) => {
    const place = openHome(release);
    for (const args of [...before, ['uninstall', '--yes']]) expect((await place.memtoll(args)).exitCode).toBe(0);
    expect(place.read(place.settingsPath)).toBe(place.expected.settings);
  });

  test('the commands that it installed run the upgraded scripts', async () => {
    const place = openHome(release);
    const { hooks, statusLine } = JSON.parse(place.read(place.settingsPath));
    await place.memtoll(['install', '--yes']);
    const run = async (command, input) =>
      (await execa('sh', ['-c', command], place.options({ input: JSON.stringify({ cwd: place.project, ...input }) })))
        .stdout;
    const inputs = {
      SessionStart: { source: 'startup' },
      InstructionsLoaded: { file_path: join(place.project, 'CLAUDE.md'), load_reason: 'session_start' },
      PostToolUse: { tool_name: 'Read', tool_input: { file_path: join(place.memory, 'a.md') }, duration_ms: 7 },
      SessionEnd: { reason: 'other' },
    };
    for (const [event, input] of Object.entries(inputs)) {
      const { command } = hooks[event][0].hooks[0];
      expect(await run(command, { session_id: 'new', hook_event_name: event, ...input })).toBe('');
    }
    const log = place.read(join(place.state, 'events/new.jsonl')).trim().split('\n');
    expect(log.map((line) => JSON.parse(line).type)).toEqual(
      expect.arrayContaining(['start', 'loaded', 'tool', 'end']),
    );
    const transcript_path = join(place.transcripts, 'logged.jsonl');
    expect(await run(statusLine.command, { session_id: 'logged', transcript_path })).toMatch(/^mine\nmem ~\d/);
  });
});

describe('release 0.2.0', () => {
  test('its plan makes the same files again', async () => {
    const place = openHome('0.2.0');
    const userFile = join(place.claude, 'CLAUDE.md');
    const made = ['CLAUDE.md', 'docs/agents/error-codes.md', userFile];
    const released = made.map(place.read);
    await place.memtoll(['undo', '--yes']);
    expect(place.read(userFile)).toBe(place.expected.userMd);
    expect(await place.json(['trim', '--plan', 'plan.json', '--user', '--apply', '--yes'])).toMatchObject({
      applied: true,
    });
    expect(made.map(place.read)).toEqual(released);
  });

  test('its exact counts still size their text', async () => {
    const { files } = await openHome('0.2.0').json(['scan', '../counted', '--model', 'claude-opus-4-8']);
    expect(files.at(-1)).toMatchObject({ tokens: 77, isExact: true });
  });

  test('its export record keeps the revision of a session that is not exported again', async () => {
    const place = openHome('0.2.0');
    expect((await place.memtoll(['export', '--since', '2026-06-11'])).stdout).toContain('"sessionId":"logged"');
    const { sessions } = JSON.parse(place.read(join(place.state, 'memtoll-exports.json')));
    expect(sessions.archived.revision).toBe(place.expected.revision);
  });
});
