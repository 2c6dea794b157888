// Makes pages with the command line, and opens them in Chromium with no network.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { blake3 } from '@noble/hashes/blake3';
import { chromium } from 'playwright-core';

const folder = mkdtempSync(join(tmpdir(), 'hitstop-viewer-'));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--disable-gpu'] });

export const path = name => join(folder, name);

export async function close() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

export const hitstop = (args, status) => command('hitstop', args, status);
export const archery = (args, status) => command('examples/archery', args, status);

/** Starts the command without waiting for it. */
export const start = args =>
  spawn(join(process.env.PROGRAMS, 'hitstop'), args, { cwd: folder, stdio: 'ignore', timeout: 300_000 });

/** The JSON objects that a program prints. */
function command(program, args, status = 0) {
  const run = spawnSync(join(process.env.PROGRAMS, program), [...args, '--json'], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  assert.equal(run.status, status, run.stderr);
  return run.stdout
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line));
}

/**
 * Runs `body` on a page, and fails if the page logs an error, opens a dialog or fetches anything. `before` runs
 * ahead of the page's own script, `ready` is a selector to wait for, and the other options are Playwright's.
 */
export async function withPage(name, body, { before = () => {}, ready = 'body.ready', ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
  await page.addInitScript(spyOnText);
  await page.addInitScript(before);
  const [url, troubles] = [pathToFileURL(path(name)).href, []];
  page.on('console', message => message.type() === 'error' && troubles.push(message.text()));
  page.on('pageerror', error => troubles.push(error.stack));
  page.on('dialog', dialog => troubles.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    'request',
    request =>
      /^(blob|data):/.test(request.url()) || request.url().split('#')[0] === url || troubles.push(request.url()),
  );
  try {
    await page.goto(url);
    await page.waitForSelector(ready);
    await body(page);
  } finally {
    await page.close();
    assert.deepEqual(troubles, []);
  }
}

/** Keeps on each canvas the text that was drawn since it was cleared, with its place. */
function spyOnText() {
  const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    clearRect(...box) {
      this.canvas.texts = [];
      clearRect.apply(this, box);
    },
    fillText(text, x, y, most = 1e6) {
      const width = Math.min(this.measureText(text).width, most);
      const left = this.textAlign === 'center' ? x - width / 2 : x;
      if (text) this.canvas.texts.push({ text, left, right: left + width, y });
      fillText.call(this, text, x, y, most);
    },
  });
}

/** The text on a canvas. */
export const textsOn = (page, id) => page.$eval(`#${id}`, canvas => canvas.texts);

export const shownFrame = async page => Number(await page.inputValue('#frame'));

export const picture = (page, id) => page.$eval(`#${id}`, canvas => canvas.toDataURL());

/** Changes the recorded hash of a frame in the first second, and makes the checksums good. */
export function forgeHash(name, frame) {
  const file = readFileSync(path(name));
  let [previous, forged] = [Buffer.alloc(16), false];
  for (let start = 8; start < file.length; ) {
    const end = start + 8 + file.readUInt32LE(start + 1);
    if (file[start] === 4 && !forged) {
      file[start + 8 + 1 + 32 + 4 * frame] ^= 1;
      forged = true;
    }
    previous = blake3(Buffer.concat([previous, file.subarray(start, end)])).subarray(0, 16);
    file.set(previous, end);
    start = end + 16;
  }
  writeFileSync(path(name), file);
}
