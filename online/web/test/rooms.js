// Matches in rooms, between pages and against the native command.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';

import {
  download,
  expectText,
  fight,
  hitstop,
  joinRoom,
  makeRoom,
  open,
  path,
  serve,
  start,
  verify,
} from './harness.js';

const MARKUP = '<img src onerror=f>';
const CHAT = '<script>alert(1)</script><b>gg</b> &amp; ы';

async function expectSameMatch(pages, winner) {
  const reports = [];
  for (const page of pages) reports.push(verify(await download(page)));
  for (const report of reports) {
    assert.deepEqual(report.result.winners, [winner]);
    assert.equal(report.final_hash, reports[0].final_hash);
  }
  return reports[0];
}

async function begin(...pages) {
  for (const page of pages) await page.click('#go');
  for (const page of pages) await page.waitForSelector('#hud .clock');
}

/** Waits until the round's timer has run for two more seconds, which it does only while both machines play. */
async function expectPlayToGoOn(page) {
  await expectText(page, '.clock b', /\d/);
  const before = Number(await page.textContent('.clock b'));
  await page.waitForFunction(most => Number(document.querySelector('.clock b').textContent) <= most, before - 2);
}

test('two pages', async t => {
  const server = await serve(t);
  const host = await open(t, server.url);
  const link = await makeRoom(host, MARKUP);
  const guest = await joinRoom(t, link);
  let spectator;

  await t.test('see each other pick, and names and chat stay text', async () => {
    await expectText(guest, '.side header', MARKUP);
    await guest.click('.card:enabled:has-text("gale")');
    await host.waitForSelector('.side:last-child .card[aria-pressed=true]:has-text("gale")');
    await host.fill('#chat-text', CHAT);
    await host.keyboard.press('Enter');
    for (const page of [host, guest]) await expectText(page, '#chat-log p', MARKUP + CHAT);
    assert.equal(await guest.locator('body img, #chat-log b, body script').count(), 0);
  });

  await t.test('fill the room, so a third is offered a place to watch', async () => {
    spectator = await joinRoom(t, link);
    await expectText(spectator, '#failure', /room is full/);
  });

  await t.test('play by WebRTC, and show ping and rollbacks', async () => {
    await begin(host, guest);
    for (const page of [host, guest]) await expectText(page, '#network', /WebRTC · ping \d+ ms · \d+ rollback/);
    await expectText(guest, '#hud', MARKUP);
  });

  await t.test('play on while one gets no pictures, as when its tab is hidden', async () => {
    await guest.evaluate(() => {
      const request = requestAnimationFrame;
      window.requestAnimationFrame = picture => {
        window.unhide = () => Object.assign(window, { requestAnimationFrame: request }).requestAnimationFrame(picture);
      };
    });
    await expectPlayToGoOn(host);
    await guest.evaluate(() => unhide());
  });

  await t.test('each rejoin after a reload, and finish with the same replay', async () => {
    for (const page of [guest, host]) {
      await page.reload();
      await expectPlayToGoOn(page);
    }
    await fight(host, 'KeyD');
    await expectText(guest, '#result-heading', `${MARKUP} wins`);
    const report = await expectSameMatch([host, guest], 1);
    assert.deepEqual(report.players, [MARKUP, 'Guest']);
    assert.equal(report.setup.picks[1], 'gale');
  });

  await t.test('have a rematch, which the third watches', async () => {
    await guest.click('#rematch');
    await expectText(host, '#result-note', 'Guest wants a rematch');
    await host.click('#rematch');
    await spectator.click('#remedy');
    await expectText(spectator, '#hud', 'Guest');
    await fight(guest, 'ArrowLeft');
    await expectSameMatch([host, guest, spectator], 2);
    await spectator.close();
  });

  await t.test('finish a match after the server has died, and say that it has', async () => {
    for (const page of [host, guest]) await page.click('#rematch');
    for (const page of [host, guest]) await expectText(page, '#network', /WebRTC.*rollback/);
    server.kill('SIGKILL');
    await expectText(host, '#trouble', /connection to the server at 127.* was lost/);
    await fight(host, 'KeyD');
    await expectSameMatch([host, guest], 1);
  });
});

test('without WebRTC the server relays, also after a restart, and a player who leaves is named', async t => {
  const server = await serve(t);
  const host = await open(t, server.url);
  const prepare = page => page.addInitScript(() => delete window.RTCPeerConnection);
  const link = await makeRoom(host);
  // A spectator is there first, so the guest's seat is not the one that a new server would give.
  await host.evaluate(async () => {
    const socket = new WebSocket(`ws://${location.host}/rooms/${document.querySelector('#code').textContent}`);
    socket.onopen = () => socket.send('{"type":"join","version":1,"spectator":true}');
    await new Promise(welcomed => socket.addEventListener('message', welcomed));
  });
  const guest = await joinRoom(t, link, 'Guest', { prepare });
  await begin(host, guest);
  await expectText(host, '#network', /relayed · ping \d+ ms/);
  server.kill('SIGKILL');
  await server.exited;
  await expectText(guest, '#trouble', /was lost\. Trying again/);
  await serve(t, new URL(server.url).port);
  await fight(guest, 'KeyA');
  await expectSameMatch([host, guest], 2);

  for (const page of [host, guest]) await page.click('#rematch');
  await expectPlayToGoOn(host);
  await guest.keyboard.press('Escape');
  await guest.click('#menu .to-title');
  await expectText(host, '#result-text', /player 2 left the match/i);
});

for (const opener of ['page', 'native command']) {
  test(`a page plays the native command, in a room that the ${opener} opens`, async t => {
    const server = await serve(t);
    const peer = code => {
      const flags = ['--content', path('short'), '--rejoin', '60', '--wait', '120', '-o', `${code}.hsr`];
      return start(t, 'hitstop', ['peer', '--server', server.url, '--room', code, ...flags]);
    };
    let [page, native, code] = [undefined, undefined, 'native'];
    if (opener === 'page') {
      page = await open(t, server.url);
      await makeRoom(page);
      code = await page.textContent('#code');
      native = peer(code);
    } else {
      native = peer(code);
      while (!/hosting room/.test(native.log)) await once(native.stderr, 'data');
      page = await joinRoom(t, `${server.url}/#room=${code}`);
    }
    await expectText(page, '#network', 'WebRTC');
    // The bot does not wait, so both keys are down before the match begins.
    const towards = opener === 'page' ? 'KeyD' : 'KeyA';
    await page.focus('#go');
    for (const key of [towards, 'KeyJ']) await page.keyboard.down(key);
    await page.click('#go');
    await fight(page, towards);

    const file = await download(page);
    assert.deepEqual(await native.exited, [0, null], native.log);
    assert.equal(verify(file).final_hash, verify(`${code}.hsr`).final_hash);
    // 64 is the button H, with 2 for right or 1 for left.
    assert.match(hitstop('inspect', file, '--inputs'), opener === 'page' ? /^\d+,66,/m : /,65$/m);
  });
}
