import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { nameSource } from '../../src/export/shared-names.js';
import { DAY_MS } from '../../src/system/time.js';
import { RULES, testHome } from '../support/sessions.js';

function teamMember() {
  const place = testHome();
  place.env.OTEL_EXPORTER_OTLP_PROTOCOL = 'http/json';
  place.git('init', '-q');
  place.git('remote', 'add', 'origin', 'https://user:hunter2@git.example.invalid/acme/shop.git');
  const rows = async (...args) =>
    (await place.memtoll(['export', ...(args.length > 0 ? args : ['--all'])])).stdout.split('\n').map(JSON.parse);
  return { ...place, rows };
}

async function startReceiver() {
  const receiver = { posts: [], answers: [] };
  const server = createServer(async (request, response) => {
    receiver.posts.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    const [status, body] = receiver.answers.shift() ?? [200, '{}'];
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const takeEvents = () =>
    receiver.posts
      .splice(0)
      .flatMap(({ body }) => JSON.parse(body).resourceLogs[0].scopeLogs[0].logRecords)
      .map(({ attributes }) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]])));
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}`, takeEvents });
}

it("gives the summary's figures under shared names, with no local path or title", async () => {
  const place = teamMember();
  const outside = [join(place.claude, 'CLAUDE.md'), join(place.memory, 'MEMORY.md'), join(place.home, 'client-x.md')];
  const session = place.writer().title('secret title');
  session
    .launch([place.claudeMd, ...outside.map((path) => ({ path, text: RULES }))])
    .prompt('Go.')
    .reply();
  place.save(session);

  const rows = await place.rows();
  const { totals } = await place.summary();
  expect(JSON.stringify(rows)).not.toMatch(/memtoll-|secret title|client-x|hunter2/);
  expect(rows[0]).toMatchObject({ schema: 1, type: 'session', sessionId: 'one', repository: 'acme/shop', requests: 1 });
  expect(rows.slice(1).map(({ name }) => name)).toEqual([
    'CLAUDE.md',
    'auto-memory:MEMORY.md',
    'framing:launch wrapper',
    'outside:CLAUDE.md',
    'outside:other files',
  ]);
  expect(rows.slice(1).reduce((sum, row) => sum + row.carriedTokens, 0)).toBe(totals.memory.carriedTokens);
});

it.each([
  ['C:\\code\\shop\\docs\\a.md', 'docs/a.md'],
  ['C:\\Users\\x\\.claude\\projects\\C--code-shop\\memory\\pay.md', 'auto-memory:topic files'],
  ['D:\\notes\\pay.md', 'outside:other files'],
  ['capture:C:\\Users\\x\\observer', 'capture:session'],
  ['hook:SessionStart recall.js', 'hook:SessionStart recall.js'],
])('names %s as %s', (name, shared) => {
  expect(nameSource(name, { root: 'C:\\code\\shop', checkout: 'C:\\code\\shop' }, new Set([name]))).toBe(shared);
});

it('raises the revision only on a change, also after its record is lost, and exports a session whole', async () => {
  const place = teamMember();
  const session = place.started('one', 2, { at: Date.now() - 3 * DAY_MS });
  place.save(session);
  const [first] = await place.rows();
  expect((await place.rows())[0]).toEqual(first);

  session
    .wait(2 * DAY_MS)
    .prompt('More.')
    .reply();
  place.save(session);
  const [second] = await place.rows('--since', '2d');
  expect(second.requests).toBe(3);
  expect(second.revision).toBeGreaterThan(first.revision);

  rmSync(join(place.state, 'memtoll-exports.json'));
  expect((await place.rows())[0].revision).toBeGreaterThan(second.revision);
});

describe('--otlp', () => {
  it('sends what changed as log events, with the standard headers', async () => {
    const [place, receiver] = [teamMember(), await startReceiver()];
    const send = (...args) =>
      place.memtoll(['export', '--all', '--otlp', receiver.url, ...args], {
        env: { OTEL_EXPORTER_OTLP_HEADERS: 'x-team=pay' },
      });
    const listSent = () =>
      receiver.takeEvents().flatMap((event) => (event.type === 'session' ? event['session.id'] : []));
    place.save(place.started('one'));
    const growing = place.started('two');
    place.save(growing);

    expect(await send()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Sent 2 sessions') });
    expect(receiver.posts[0]).toMatchObject({ url: '/v1/logs', headers: { 'x-team': 'pay' } });
    expect(receiver.takeEvents()).toContainEqual(
      expect.objectContaining({ 'event.name': 'memtoll.source', 'session.id': 'one', name: 'CLAUDE.md' }),
    );
    await send();
    expect(receiver.posts).toEqual([]);
    growing.prompt('More.').reply();
    place.save(growing);
    await send();
    expect(listSent()).toEqual(['two']);
    await send('--resend');
    expect(listSent().sort()).toEqual(['one', 'two']);
  });

  it.each([
    [401, '', 'OTEL_EXPORTER_OTLP_HEADERS'],
    [500, '', 'it answered 500'],
    [400, '{"message":"no such tenant"}', '400 (no such tenant)'],
    [400, '\x08\x03\x12\x0eno such tenant', '400 (no such tenant)'],
    [200, '<html>Sign in</html>', 'a web page'],
  ])('exits 2 on %i %s, and sends the rows again next time', async (status, body, cause) => {
    const [place, receiver] = [teamMember(), await startReceiver()];
    place.save(place.started());
    receiver.answers.push([status, body]);
    const send = () => place.memtoll(['export', '--all', '--otlp', receiver.url]);
    expect(await send()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
    const refused = receiver.takeEvents();
    expect((await send()).exitCode).toBe(0);
    expect(receiver.takeEvents()).toEqual(refused);
  });

  it('reports a partial success, and does not send that batch again', async () => {
    const [place, receiver] = [teamMember(), await startReceiver()];
    place.save(place.started());
    receiver.answers.push([200, '{"partialSuccess":{"rejectedLogRecords":"1","errorMessage":"too old"}}']);
    const send = () => place.memtoll(['export', '--all', '--otlp', receiver.url]);
    expect(await send()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('1 event (too old)') });
    await send();
    expect(receiver.posts).toHaveLength(1);
  });

  it('halves a batch that is too large, and gives each event a body of its own', async () => {
    const [place, receiver] = [teamMember(), await startReceiver()];
    for (const id of ['one', 'two', 'three']) place.save(place.started(id));
    receiver.answers.push([413, ''], [413, '']);
    expect((await place.memtoll(['export', '--all', '--otlp', receiver.url])).exitCode).toBe(0);
    const [whole, , ...accepted] = receiver.posts.map(({ body }) =>
      JSON.parse(body).resourceLogs[0].scopeLogs[0].logRecords.map((record) => record.body.stringValue),
    );
    expect([accepted.length, accepted.flat(), new Set(whole).size]).toEqual([3, whole, whole.length]);
  });

  it('speaks protobuf by default, and keeps a separate record for each receiver', async () => {
    const place = teamMember();
    place.save(place.started());
    for (const receiver of [await startReceiver(), await startReceiver()]) {
      receiver.answers.push([200, '']);
      await place.memtoll(['export', '--all', '--otlp', `${receiver.url}/v1/logs`], {
        env: { OTEL_EXPORTER_OTLP_PROTOCOL: undefined },
      });
      expect(receiver.posts).toMatchObject([
        { url: '/v1/logs', headers: { 'content-type': 'application/x-protobuf' } },
      ]);
    }
  });
});
