// Who played: teams and their spawned bodies, leavers and returns, and signers.

import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { close, hitstop, path, picture, shownFrame, start, withPage } from './harness.js';

after(close);

async function freeAddress() {
  const socket = createSocket('udp4').bind(0, '127.0.0.1');
  await once(socket, 'listening');
  const { port } = socket.address();
  socket.close();
  return `127.0.0.1:${port}`;
}

/** Waits until a replay has more than its header. */
async function untilPlaying(replay, peer) {
  const size = () => statSync(path(replay), { throwIfNoEntry: false })?.size ?? 0;
  for (let [last, growths] = [0, 0]; growths < 3; await setTimeout(20)) {
    assert.ok(peer.exitCode === null && peer.signalCode === null, 'the peer ended early');
    growths += Number(size() > last);
    last = size();
  }
}

test('each member of a team, and each spawned body, has a bar and a card', async () => {
  hitstop(['record', '-o', 'teams.hsr', '--characters', 'wick+ember,gale+briar', '--frames', '1800']);
  hitstop(['view', 'teams.hsr', '-o', 'teams.html']);
  const actorsAt = frame => hitstop(['inspect', 'teams.hsr', '--frame', String(frame)])[0].actors.map(it => it.name);
  const frames = Array.from({ length: 17 }, (_, index) => 100 * (index + 1));
  const crowded = frames.find(frame => actorsAt(frame).length > 4);
  assert.ok(crowded, 'Wick spawns a body');
  await withPage('teams.html', async page => {
    assert.equal(await page.locator('#hud .bar').count(), 4);
    const opening = await picture(page, 'stage');
    await page.fill('#scrub', String(crowded));
    assert.deepEqual(await page.locator('#actors article h3').allTextContents(), actorsAt(crowded));
    assert.equal(await page.locator('#hud .bar').count(), actorsAt(crowded).length);
    assert.notEqual(await picture(page, 'stage'), opening);
    assert.equal(await page.isVisible('#record'), false);
  });
});

test('the page lists who signed, who left and came back, and the labels', async () => {
  const keys = ['host', 'guest'].map(who => hitstop(['identity', '-o', `${who}.key`])[0].key);
  const address = await freeAddress();
  const common = who => ['peer', '-o', `${who}.hsr`, '--identity', `${who}.key`, '--name', who, '--wait', '120'];
  const guest = () => start([...common('guest'), '--remote', address, '--rejoin', '120']);
  const host = start([...common('host'), '--bind', address, '--rejoin', '120', '--frames', '420', '--label', 'a=<b>']);
  const crashing = guest();
  await untilPlaying('guest.hsr', crashing);
  crashing.kill('SIGKILL');
  await once(crashing, 'exit');
  const endings = await Promise.all([host, guest()].map(peer => once(peer, 'exit')));
  assert.deepEqual(
    endings.map(([status]) => status),
    [0, 0],
  );

  hitstop(['view', 'host.hsr', '-o', 'host.html']);
  await withPage('host.html', async page => {
    const lines = kind => page.locator(`#record .${kind}`).allTextContents();
    assert.deepEqual(await lines('signer'), [
      `host signed 420 frames as ${keys[0].slice(0, 16)}`,
      `guest signed 420 frames as ${keys[1].slice(0, 16)}`,
    ]);
    assert.deepEqual(await lines('label'), ['a: <b>']);
    const [left, back, ...more] = await lines('absence');
    assert.match(left, /^guest timed out at frame \d+$/);
    assert.match(back, /^guest rejoined at frame \d+$/);
    assert.deepEqual(more, []);
    await page.keyboard.press('k');
    assert.equal(await shownFrame(page), Number(left.split(' ').at(-1)));
  });
});
