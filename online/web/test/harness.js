// Builds the site, serves it, and opens it in Chromium. CHROMIUM is the browser, and PROGRAMS the folder of the
// workspace's programs. WebRTC tries every interface, so run this where there is only loopback.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

/** Only a failure waits this long. */
export const PATIENCE = 90_000;

export const inRepository = name => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'hitstop-web-'));
export const path = name => join(folder, name);

// The built-in fighter, cut down to one round that a few blows decide.
cpSync(inRepository('fighter/content'), path('short'), { recursive: true });
rmSync(path('short/scenarios.toml'));
for (const name of ['fighter', 'ember', 'briar', 'gale', 'wick']) {
  const file = path(`short/${name}.toml`);
  const text = readFileSync(file, 'utf8').replace(/^health = \d+/m, 'health = 90');
  writeFileSync(file, text.replace(/^intro = \d+/m, 'intro = 10\noutro = 10\nrounds = 1\nround_seconds = 600'));
}
execFileSync('node', [inRepository('online/web/build.js'), '--out', path('site'), '--content', path('short')]);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-gpu', '--disable-features=WebRtcHideLocalIpsWithMdns', '--allow-loopback-in-peer-connection'],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Starts one of the workspace's programs, for no longer than the test. */
export function start(test, program, args) {
  const child = spawn(join(process.env.PROGRAMS, program), args, { cwd: folder });
  child.log = '';
  child.stderr.on('data', text => {
    child.log += text;
  });
  child.exited = once(child, 'close');
  test.after(() => {
    child.kill('SIGKILL');
    if (!test.passed) test.diagnostic(`${program}: ${child.log}`);
  });
  return child;
}

/** A server of the site, with its `url`. */
export async function serve(test, port = 0) {
  const server = start(test, 'hitstop-server', ['--bind', `127.0.0.1:${port}`, '--site', path('site')]);
  for await (const line of createInterface(server.stdout)) {
    return Object.assign(server, { url: `http://${/127\.0\.0\.1:\d+/.exec(line)}` });
  }
  assert.fail(server.log);
}

/** What the native command prints. */
export const hitstop = (...args) =>
  execFileSync(join(process.env.PROGRAMS, 'hitstop'), args, { cwd: folder, encoding: 'utf8' });

/** The native verdict on a replay, which must be valid and decided. */
export const verify = file => JSON.parse(hitstop('verify', '--require-result', '--json', file));

/**
 * A page in a browser profile of its own. The test fails if it throws, opens a dialog or calls any host but loopback.
 * `prepare` is given it before it loads, and the other options are Playwright's.
 */
export async function open(test, url, { prepare = () => {}, ...options } = {}) {
  // Few pixels keep it quick. Chromium offers loopback to WebRTC only with a permission such as the microphone's.
  const screen = { viewport: { width: 480, height: 400 }, deviceScaleFactor: 0.5, reducedMotion: 'reduce' };
  const context = await browser.newContext({ ...screen, permissions: ['microphone'], ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const troubles = [];
  const check = target => /^(blob:|data:|\w+:\/\/127\.0\.0\.1:)/.test(target.url()) || troubles.push(target.url());
  page.on('request', check).on('websocket', check);
  page.on('pageerror', error => troubles.push(error.stack));
  page.on('console', message => /^\w*Error|Content Security/.test(message.text()) && troubles.push(message.text()));
  page.on('dialog', dialog => troubles.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  test.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  await prepare(page);
  await page.goto(url);
  return page;
}

/** Waits until an element is shown with this text. */
export async function expectText(page, selector, hasText) {
  await page
    .locator(selector, { hasText })
    .first()
    .waitFor()
    .catch(async () => assert.fail(`${selector} never had ${hasText}. The page has:\n${await page.innerText('body')}`));
}

/** Opens a room from the title, and gives its link. */
export async function makeRoom(page, name = 'Host') {
  await page.click('#play-online');
  await page.fill('#name', name);
  await page.click('#make-room');
  await page.waitForSelector('#invite');
  return page.inputValue('#link');
}

/** Follows a room's link, and joins. */
export async function joinRoom(test, link, name = 'Guest', options = {}) {
  const page = await open(test, link, options);
  await page.fill('#name', name);
  await page.keyboard.press('Enter');
  return page;
}

/** Repeats an attack until the page shows a result. */
export async function untilResult(page, attack) {
  const deadline = Date.now() + PATIENCE;
  while (!(await page.isVisible('#result'))) {
    assert.ok(Date.now() < deadline, `the match does not end. The page has:\n${await page.innerText('body')}`);
    await attack();
    // A fighter who attacks without a pause never walks into range.
    await page.waitForTimeout(500);
  }
}

/** Holds one key and taps another, until there is a result. */
export async function fight(page, towards, attack = 'KeyJ') {
  await page.keyboard.down(towards);
  await untilResult(page, () => page.keyboard.press(attack, { delay: 60 }));
  await page.keyboard.up(towards);
}

let downloads = 0;

/** Downloads the replay of the result that is shown, and gives its path. */
export async function download(page) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  assert.match(file.suggestedFilename(), /\.hsr$/);
  const saved = path(`download-${++downloads}.hsr`);
  await file.saveAs(saved);
  return saved;
}
