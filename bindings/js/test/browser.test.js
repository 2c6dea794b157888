// Serves the installed package on loopback to headless Chromium. CHROMIUM is the browser, and PLAYWRIGHT its driver.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { test } from 'node:test';

const { chromium } = createRequire(import.meta.url)(process.env.PLAYWRIGHT);

const PAGE = '<script type="importmap">{"imports": {"hitstop": "/node_modules/hitstop/dist/index.js"}}</script>';
const TYPES = { '.js': 'text/javascript', '.wasm': 'application/wasm' };

test('a page plays a match, and reaches a golden hash', async context => {
  const server = createServer(async ({ url }, response) => {
    const type = TYPES[extname(url)];
    response.setHeader('content-type', type ?? 'text/html');
    response.end(type ? await readFile(`.${url}`) : PAGE);
  }).listen(0, '127.0.0.1');
  context.after(() => server.close());
  await once(server, 'listening');
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--disable-gpu'] });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  const found = await page.evaluate(
    async golden => {
      const [{ init, verify }, { duel }] = await Promise.all([import('hitstop'), import('/examples/duel.js')]);
      await init();
      let log = '';
      const replay = duel(line => {
        log += `${line}\n`;
      });
      return { log, replay: [...replay], hash: verify(Uint8Array.from(golden)).final_hash };
    },
    [...readFileSync(`${process.env.GOLDEN}/files/fighter-1.hsr`)],
  );

  writeFileSync('chromium.hsr', Uint8Array.from(found.replay));
  writeFileSync('chromium.log', found.log);
  assert.match(
    readFileSync(`${process.env.GOLDEN}/expected.txt`, 'utf8'),
    RegExp(`^fighter-1: .* ${found.hash}$`, 'm'),
  );
});
