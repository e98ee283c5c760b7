import { once } from 'node:events';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../support/home.js';
import { testHome } from '../support/sessions.js';

it('works from the packed package, as a command and as a library, and after the package is gone', async () => {
  const place = testHome();
  const npm = (cwd, ...args) => execa('npm', [...args, '--ignore-scripts', '--no-audit', '--no-fund'], { cwd });
  // A copy, because packing in place would run the build under the other tests.
  const [source, prefix] = [join(place.root, 'source'), join(place.root, 'elsewhere')];
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  place.write(join(source, 'package.json'), JSON.stringify(manifest));
  cpSync(join(ROOT, 'dist'), join(source, 'dist'), { recursive: true });
  const tarball = join(source, (await npm(source, 'pack', '--silent')).stdout);
  place.write(join(prefix, 'package.json'), '{}');
  await npm(prefix, 'install', '--prefix', prefix, '--prefer-offline', tarball);

  // The plugin's copy has no dependencies, and npm loses them in a global install from a git URL.
  for (const name of Object.keys(manifest.dependencies))
    rmSync(join(prefix, 'node_modules', name), { recursive: true });

  const memtoll = (...args) => execa(join(prefix, 'node_modules/.bin/memtoll'), args, place.options());
  place.write('CLAUDE.md', 'Short.');
  const transcript = place.save(place.started('one', 2));
  for (const args of [
    ['install', '--yes'],
    ['doctor'],
    ['audit'],
    ['check'],
    ['replay', '--demo'],
    ['--all', '--format', 'html'],
  ])
    expect(await memtoll(...args)).toMatchObject({ exitCode: 0, stderr: '' });

  const received = [];
  const receiver = createServer((request, response) => {
    received.push(request.headers['content-type']);
    request.resume().on('end', () => response.end());
  }).listen(0, '127.0.0.1');
  onTestFinished(() => receiver.close());
  await once(receiver, 'listening');
  const send = ['export', '--all', '--resend', '--otlp', `http://127.0.0.1:${receiver.address().port}`];
  await memtoll(...send);
  place.env.OTEL_EXPORTER_OTLP_PROTOCOL = 'http/json';
  await memtoll(...send);
  expect(received).toEqual(['application/x-protobuf', 'application/json']);

  const script = `import * as m from 'memtoll'; console.log(m.summarizeSessions([m.readSession(process.argv[1])]).totals.requests, m.scanMemory(process.argv[2]).files.length)`;
  expect(
    (
      await execa(
        process.execPath,
        ['--input-type=module', '-e', script, transcript, place.project],
        place.options({ cwd: prefix }),
      )
    ).stdout,
  ).toBe('2 1');

  rmSync(prefix, { recursive: true });
  const { command } = JSON.parse(place.read(place.settingsPath)).statusLine;
  expect(
    (await execa('sh', ['-c', command], place.options({ input: JSON.stringify(place.statusInput()) }))).stdout,
  ).toMatch(/^mem ~/);
});
