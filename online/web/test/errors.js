// Each thing that can go wrong with a room is named.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { expectText, joinRoom, makeRoom, open, PATIENCE, serve } from './harness.js';

/** Tries to join from the form, and goes back once it has failed in these words. */
async function expectFailure(page, server, code, words) {
  await page.click('#play-online');
  await page.fill('#server', server);
  await page.fill('#room-code', code);
  await page.click('#join-room');
  await expectText(page, '#failure', words);
  await page.click('#failure .to-title');
}

test('a wrong code, a wrong address and an absent server', async t => {
  const server = await serve(t);
  const page = await open(t, server.url);
  await expectFailure(page, server.url, 'NOSUCH', /no such room/);
  await expectFailure(page, server.url, '<i>/..', '"<i>/.." is not a room\'s code');
  await expectFailure(page, 'ftp://127.0.0.1', 'A', "is not a server's address");
  server.kill('SIGKILL');
  await server.exited;
  await expectFailure(page, server.url, 'A', /Cannot reach the server at 127\.0\.0\.1:\d+/);
});

test('a link calls its server only when the visitor says so', async t => {
  const server = await serve(t);
  const sockets = [];
  const prepare = page => page.on('websocket', socket => sockets.push(socket.url()));
  const page = await open(t, `${server.url}/#room=A&server=${server.url}/elsewhere`, { prepare });
  await expectText(page, '#online', 'You are invited');
  assert.equal(await page.inputValue('#server'), `${server.url}/elsewhere`);
  assert.deepEqual(sockets, []);
  await Promise.all([page.waitForEvent('websocket'), page.click('#join-room')]);
  assert.match(sockets[0], /\/elsewhere\/rooms\/A$/);
});

test('other content is refused, and a server that stops says so', async t => {
  const server = await serve(t);
  const host = await open(t, server.url);
  const prepare = page => page.route('**/site.json', route => route.fulfill({ json: {} }));
  const guest = await joinRoom(t, await makeRoom(host), 'Guest', { prepare });
  await expectText(guest, '#failure', /refused.*(content|rules)/);
  server.kill('SIGTERM');
  await expectText(host, '#trouble', /shutting down/);
});

test('a malformed message from the server', async t => {
  const server = await serve(t);
  const cases = [
    ['{"type":', /malformed message: .*JSON/],
    ['[]', /malformed message: it has no type/],
    ['{"type":"welcome","room":"A","you":{"id":-1},"members":[],"ice_servers":[]}', /its "you" is missing or wrong/],
    ['{"type":"refused","code":"constructor","text":"<b>no</b>","closing":true}', 'The server says: <b>no</b>.'],
  ];
  let reply;
  const prepare = page =>
    page.routeWebSocket(/rooms/, socket =>
      socket.onMessage(() => {
        // What a newer server might send, and a datagram with no sender, are both passed over.
        for (const message of ['{"type":"toString"}', Buffer.from([1]), reply]) socket.send(message);
      }),
    );
  const page = await open(t, server.url, { prepare });
  for (const [message, words] of cases) {
    reply = message;
    await expectFailure(page, server.url, 'A', words);
  }
});

test('malformed signalling from a member leaves the two on the relay', async t => {
  const server = await serve(t);
  const host = await open(t, server.url);
  const spoil = message => {
    const isOffer = typeof message === 'string' && message.includes('"offer"');
    return isOffer ? message.replace('v=0', 'nonsense') : message.includes('"candidate"') ? '{"type":"ping"}' : message;
  };
  const prepare = page =>
    page.routeWebSocket(/rooms/, socket => {
      const real = socket.connectToServer();
      socket.onMessage(message => real.send(spoil(message)));
    });
  const link = await makeRoom(host);
  await Promise.all([
    expectText(host, '#toast', /malformed signalling: .*SessionDescription/),
    joinRoom(t, link, 'Guest', { prepare }),
  ]);
  await expectText(host, '#network', /relayed · ping \d+ ms/);
});

test('a flood of offers gets few answers, and a seat that is lost on the way back is named', async t => {
  const server = await serve(t);
  const member = (id, seat) => ({ id, seat, spectator: false });
  const [sockets, heard] = [[], []];
  const prepare = page =>
    page.routeWebSocket(/rooms/, socket => {
      const you = member(1, sockets.push(socket));
      socket.onMessage(text => {
        const message = typeof text === 'string' ? JSON.parse(text) : {};
        heard.push(message);
        const welcome = { type: 'welcome', room: 'A', you, members: [member(9, 0)], ice_servers: [] };
        if (message.type === 'join') socket.send(JSON.stringify(welcome));
      });
    });
  const page = await joinRoom(t, `${server.url}/#room=A`, 'Guest', { prepare });
  await page.waitForSelector('#invite');
  const { sdp } = await page.evaluate(() => {
    const connection = new RTCPeerConnection();
    connection.createDataChannel('hitstop');
    return connection.createOffer();
  });
  const say = message => sockets[0].send(JSON.stringify(message));
  for (let attempt = 1; attempt <= 20; attempt++)
    say({ type: 'signal', from: 9, data: { type: 'offer', attempt, sdp } });
  const answer = () => heard.find(message => message.data?.type === 'answer');
  for (const deadline = Date.now() + PATIENCE; !answer() && Date.now() < deadline; ) await page.waitForTimeout(50);
  assert.equal(answer().data.attempt, 1);

  say({ type: 'refused', code: 'too_many', text: 'too many messages', closing: true });
  await expectText(page, '#failure', 'took your seat');
  assert.ok(heard.filter(message => message.data?.type === 'answer').length < 5);
  assert.equal(heard.findLast(message => message.type === 'join').seat, 1);
});
