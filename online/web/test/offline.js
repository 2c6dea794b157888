// Matches on one machine, each way of playing them, and replays.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname } from 'node:path';
import { test } from 'node:test';

import {
  download,
  expectText,
  fight,
  inRepository,
  makeRoom,
  open,
  path,
  serve,
  untilResult,
  verify,
} from './harness.js';

/** A host that only serves files, from below its root. */
async function staticHost(t) {
  const types = { '': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };
  const host = createServer(async ({ url }, response) => {
    const name = url === '/games/fight/' ? 'index.html' : url.replace('/games/fight/', '');
    const file = await readFile(path(`site/${name}`)).catch(() => undefined);
    response.writeHead(file ? 200 : 404, { 'content-type': types[extname(url)] ?? 'text/plain' }).end(file);
  }).listen(0, '127.0.0.1');
  t.after(() => host.close().closeAllConnections());
  await once(host, 'listening');
  return `http://127.0.0.1:${host.address().port}/games/fight/`;
}

async function drop(page, name, bytes) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, [...bytes]],
  );
}

const winnersOf = async page => verify(await download(page)).result.winners;

test('from a static host, it plays the bot with sound, and makes a room on a server that is named', async t => {
  const prepare = page =>
    page.addInitScript(() => {
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function (...when) {
        window.loudest = this.buffer.getChannelData(0).reduce((most, it) => Math.max(most, it), window.loudest ?? 0);
        start.apply(this, when);
      };
    });
  const page = await open(t, await staticHost(t), { prepare });
  await page.click('#against-bot');
  await page.click('.side:first-child .card:has-text("wick")');
  await page.click('#go');
  await fight(page, 'KeyD');
  const report = verify(await download(page));
  assert.deepEqual([report.setup.picks[0], report.players[1]], ['wick', 'Bot']);
  assert.ok((await page.evaluate(() => window.loudest)) > 0.1);

  const server = await serve(t);
  await page.click('#result .to-title');
  await page.$eval('#server', (box, url) => Object.assign(box, { value: url }), server.url);
  const link = new URL(await makeRoom(page));
  assert.equal(link.pathname, '/games/fight/');
  assert.equal(new URLSearchParams(link.hash.slice(1)).get('server'), server.url);
});

test('two players have a side of the keyboard each, by position, or a gamepad', async t => {
  const prepare = page =>
    page.addInitScript(() => {
      window.pad = { axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
      navigator.getGamepads = () => [null, { axes: [], buttons: [] }, window.pad];
    });
  const page = await open(t, await staticHost(t), { prepare });
  await page.click('#two-players');
  await page.click('#go');
  // A Cyrillic layout has other letters on the keys at D and F.
  const send = (type, code, key) =>
    page.evaluate(([type, init]) => dispatchEvent(new KeyboardEvent(type, init)), [type, { code, key }]);
  await send('keydown', 'KeyD', 'в');
  await untilResult(page, async () => {
    for (const type of ['keydown', 'keyup']) await send(type, 'KeyF', 'а');
  });
  await send('keyup', 'KeyD', 'в');
  assert.deepEqual(await winnersOf(page), [1]);

  const tap = index =>
    page.evaluate(async index => {
      for (const pressed of [true, false]) {
        pad.buttons[index].pressed = pressed;
        await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
      }
    }, index);
  await page.focus('#reselect');
  await tap(14);
  await tap(0);
  await page.waitForSelector('#result', { state: 'hidden' });
  await page.evaluate(() => pad.axes.fill(-1, 0, 1));
  await untilResult(page, () => tap(3));
  assert.deepEqual(await winnersOf(page), [2]);
});

test('a phone plays by touch', async t => {
  const page = await open(t, await staticHost(t), {
    viewport: { width: 360, height: 640 },
    hasTouch: true,
    isMobile: true,
  });
  await page.tap('#two-players');
  await page.tap('#go');
  const at = async (selector, id, share) => {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    return { id, x: x + width * share, y: y + height / 2 };
  };
  const [stick, button] = [await at('#stick', 0, 0.95), await at('#buttons :text("H")', 1, 0.5)];
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', stick);
  await untilResult(page, async () => {
    await touch('touchStart', stick, button);
    await touch('touchEnd', button);
  });
  await touch('touchEnd');
  assert.deepEqual(await winnersOf(page), [1]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test('content with an error fails the build, which names the place', () => {
  writeFileSync(path('bad.toml'), '[fighter]\nruonds = 1\n');
  const flags = ['--content', path('bad.toml'), '--out', path('unbuilt')];
  const { status, stderr } = spawnSync('node', [inRepository('online/web/build.js'), ...flags], { encoding: 'utf8' });
  assert.equal(status, 1);
  assert.match(stderr, /bad\.toml:2/);
});

test('a dropped replay is verified and shown', async t => {
  const page = await open(t, await staticHost(t));
  await page.waitForSelector('#title');
  const file = inRepository('tests/golden/files/fighter-1.hsr');
  const bytes = readFileSync(file);
  await drop(page, basename(file), bytes);
  await expectText(page, '#verdict', /^valid · [\d,]+ frames/);
  await page.click('#toggle');
  const seen = [];
  for (const frame of ['1', '600']) {
    await page.fill('#scrub', frame);
    await expectText(page, '#time', frame === '1' ? '0:00 /' : '0:10 /');
    await page.evaluate(() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))));
    seen.push(await page.$eval('#stage', canvas => canvas.toDataURL()));
  }
  assert.ok(seen[0] !== seen[1], 'the stage shows the frame that was sought');

  await drop(page, 'cut.hsr', bytes.subarray(0, bytes.length - 200));
  await expectText(page, '#verdict', /^incomplete/);
  await drop(page, '<b>notes</b>.txt', Buffer.from('not a replay'));
  await expectText(page, '#failure', '<b>notes</b>.txt: corrupt');
  await drop(page, 'arena.hsr', readFileSync(inRepository('tests/golden/files/charges.hsr')));
  await expectText(page, '#notice', 'no stage to draw');
});
