// The keys, the pointer and the page's address, as people use them.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { close, hitstop, picture, shownFrame, withPage } from './harness.js';

const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

after(close);

hitstop(['record', '-o', 'match.hsr']);
hitstop(['view', 'match.hsr', '-o', 'match.html']);
const events = hitstop(['inspect', 'match.hsr', '--events']);
const eventAfter = frame => events.find(event => event.frame > frame).frame;
const isPlaying = async page => (await page.getAttribute('#play', 'aria-pressed')) === 'true';

/** Drags a finger, in real touch events, so that the browser decides what scrolls. */
async function swipe(page, [x, y], [right, down]) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x, y });
  for (let step = 1; step <= 10; step++)
    await touch('touchMove', { x: x + (right * step) / 10, y: y + (down * step) / 10 });
  await touch('touchEnd');
}

test('the address keeps the frame, and a control copies it', () =>
  withPage(
    'match.html',
    async page => {
      await page.fill('#frame', '1012');
      await page.keyboard.press('Enter');
      await page.keyboard.press('ArrowRight');
      assert.match(await page.evaluate(() => location.href), /match\.html#frame=1013$/);
      await page.reload();
      await page.waitForSelector('body.ready');
      assert.equal(await shownFrame(page), 1013);
      await page.click('#link');
      await page.waitForSelector('#notice:text("Copied a link to frame 1013")');
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());
    },
    { permissions: ['clipboard-read', 'clipboard-write'] },
  ));

test('a finger scrolls over the lanes, and scrubs only by a tap or sideways', () =>
  withPage(
    'match.html',
    async page => {
      const onLanes = async x => [x, (await page.locator('#lanes').boundingBox()).y + 40];
      await page.touchscreen.tap(...(await onLanes(40)));
      assert.equal(await shownFrame(page), 0);
      await page.touchscreen.tap(...(await onLanes(200)));
      const tapped = await shownFrame(page);
      assert.ok(tapped > 0);
      await swipe(page, await onLanes(200), [120, 4]);
      await page.waitForFunction(frame => document.getElementById('frame').value > frame + 20, tapped);
      await page.fill('#scrub', '500');
      await swipe(page, await onLanes(300), [4, -200]);
      await page.waitForFunction(() => scrollY > 100);
      assert.equal(await shownFrame(page), 500);
    },
    PHONE,
  ));

test("a click on a row's name leaves the frame", () =>
  withPage('match.html', async page => {
    await page.fill('#scrub', '500');
    await page.click('#lanes', { position: { x: 30, y: 35 } });
    assert.equal(await shownFrame(page), 500);
  }));

test('the list of keys opens from its key, and from the Tab order', () =>
  withPage('match.html', async page => {
    await page.keyboard.press('?');
    assert.match(await page.innerText('#keys'), /\]\s+Next event/);
    await page.keyboard.press('Escape');
    for (let tabs = 0; !(await page.$('#help:focus')); tabs++) {
      assert.ok(tabs < 30, 'Tab never reaches it');
      await page.keyboard.press('Tab');
    }
    assert.equal(await page.isVisible('#keys'), false);
    await page.keyboard.press('Enter');
    assert.equal(await page.isVisible('#keys'), true);
  }));

test('knockouts are marked, and a key goes from one to the next', () =>
  withPage('match.html', async page => {
    const knockouts = events.filter(({ text }) => text.includes('wins the round')).map(({ frame }) => frame);
    assert.ok(knockouts.length >= 2);
    assert.equal(await page.locator('#marks i:visible').count(), knockouts.length);
    for (const frame of knockouts) {
      await page.keyboard.press('k');
      assert.equal(await shownFrame(page), frame);
    }
    await page.keyboard.press('Shift+K');
    assert.equal(await shownFrame(page), knockouts.at(-2));
    await page.click('#marks i:last-child');
    assert.equal(await shownFrame(page), knockouts.at(-1));
  }));

test('space works the button or the checkbox that has the focus', () =>
  withPage('match.html', async page => {
    await page.press('#forward', 'Space');
    await page.press('#boxes', 'Space');
    assert.deepEqual(
      [await shownFrame(page), await page.isChecked('#boxes'), await isPlaying(page)],
      [1, false, false],
    );
  }));

test('a frame can be typed during play, and the keys work after it', () =>
  withPage('match.html', async page => {
    await page.keyboard.press('Space');
    await page.waitForFunction(() => document.getElementById('frame').value > 3);
    await page.click('#frame');
    await page.keyboard.type('700', { delay: 60 });
    await page.keyboard.press('Enter');
    assert.deepEqual([await shownFrame(page), await isPlaying(page)], [700, false]);
    await page.keyboard.press('ArrowLeft');
    assert.equal(await shownFrame(page), 699);
    await page.fill('#frame', '900');
    await page.keyboard.press(']');
    assert.equal(await shownFrame(page), eventAfter(900));
  }));

test("keys typed with AltGr or Option work, and the browser's own are left alone", () =>
  withPage('match.html', async page => {
    for (const [keys, works] of [
      ['Control+Alt+]', true],
      ['Alt+]', true],
      ['Control+]', false],
      ['Alt+End', false],
    ]) {
      await page.fill('#scrub', '300');
      await page.press('#play', keys);
      assert.equal(await shownFrame(page), works ? eventAfter(300) : 300, keys);
    }
    const lanesAfter = key => page.keyboard.press(key).then(() => picture(page, 'lanes'));
    const [near, far, nearAgain] = [await lanesAfter('+'), await lanesAfter('-'), await lanesAfter('=')];
    assert.ok(near === nearAgain && near !== far);
  }));

test("after the events were scrolled, a step shows the frame's own", () =>
  withPage('match.html', async page => {
    await page.fill('#scrub', '1000');
    await page.$eval('#events', list => list.scrollTo(0, 300));
    assert.ok((await page.$eval('#events', list => list.scrollTop)) > 0);
    await page.keyboard.press(']');
    assert.equal(await page.$eval('#events', list => list.scrollTop), 0);
  }));
