// The page of `hitstop view`, checked against `hitstop inspect`. Run these tests with .ci/checks/viewer.

import assert from 'node:assert/strict';
import { statSync, truncateSync } from 'node:fs';
import { after, test } from 'node:test';

import { archery, close, forgeHash, hitstop, path, picture, shownFrame, textsOn, withPage } from './harness.js';

const HOSTILE_NAME = '</script><img src=x onerror=alert(1)>';
const THREE_MINUTES = 3 * 60 * 60;

after(close);

hitstop(['record', '-o', 'match.hsr', '--frames', String(THREE_MINUTES), '--name', HOSTILE_NAME]);
hitstop(['view', 'match.hsr', '-o', 'match.html']);

/** Compares everything that the page says about its frame with what `inspect` says. */
async function assertShows(page, replay, frame) {
  const [truth] = hitstop(['inspect', replay, '--frame', String(frame)]);
  const shown = await page.evaluate(() => {
    const texts = (root, selector) => [...root.querySelectorAll(selector)].map(found => found.textContent);
    return {
      frame: Number(document.getElementById('frame').value),
      hash: document.getElementById('hash').textContent,
      inputs: texts(document, '#inputs kbd'),
      events: texts(document, '#events li:not(.past) span'),
      actors: [...document.querySelectorAll('#actors article')].map(card => ({
        name: texts(card, 'h3')[0],
        attributes: texts(card, '.attribute > :is(span, b)'),
        tags: texts(card, '.tag'),
        effects: texts(card, '.effect b'),
        timers: texts(card, '.effect span').map(text => /(\d+) left/.exec(text)?.[1]),
        abilities: texts(card, '.ability b'),
      })),
    };
  });
  const counted = (name, count) => (count === 1 ? name : `${name} ×${count}`);
  assert.deepEqual(shown, {
    frame,
    hash: truth.hash,
    inputs: truth.inputs.map(({ text }) => text || '–'),
    events: truth.events.map(({ text }) => text),
    actors: truth.actors.map(actor => ({
      name: actor.name,
      attributes: actor.attributes.flatMap(({ name, current }) => [name, current]),
      tags: actor.tags.map(({ name, count }) => counted(name, count)),
      effects: actor.effects.map(({ name, stacks }) => counted(name, stacks)),
      timers: actor.effects.map(effect => effect.remaining_ticks?.toString()),
      abilities: actor.abilities.filter(it => it.active || it.cooldown_ticks).map(({ name }) => name),
    })),
  });
  assert.ok(shown.actors.length > 0);
}

/** Frames on which an effect was applied, spread over the match. */
function busyFrames(replay) {
  const applied = hitstop(['inspect', replay, '--events']).filter(({ kind }) => kind === 'applied');
  return [0.9, 0.2, 0.55].map(share => applied[Math.floor(applied.length * share)].frame);
}

test('a three-minute match is under 3 MB', () => {
  assert.ok(statSync(path('match.html')).size < 3e6);
});

test('scrubbing in any order shows the values of each frame', () =>
  withPage('match.html', async page => {
    const frames = [...busyFrames('match.hsr'), THREE_MINUTES - 1, 0];
    const [stages, lanes] = [new Set(), new Set()];
    for (const frame of frames) {
      await page.fill('#scrub', String(frame));
      await assertShows(page, 'match.hsr', frame);
      stages.add(await picture(page, 'stage'));
      lanes.add(await picture(page, 'lanes'));
    }
    assert.deepEqual([stages.size, lanes.size], [frames.length, frames.length]);
  }));

test('the mouse scrubs, and keys and buttons step', () =>
  withPage('match.html', async page => {
    await page.click('#scrub');
    const middle = await shownFrame(page);
    assert.ok(Math.abs(middle - THREE_MINUTES / 2) < 50, `${middle}`);
    for (const [key, frame] of [
      ['ArrowRight', middle + 1],
      ['Shift+ArrowLeft', middle - 59],
      ['End', THREE_MINUTES - 1],
      ['Home', 0],
    ]) {
      await page.keyboard.press(key);
      assert.equal(await shownFrame(page), frame, key);
    }
    for (const [button, frame] of [
      ['#back', 0],
      ['#forward', 1],
      ['#forward', 2],
      ['#back', 1],
    ]) {
      await page.click(button);
      assert.equal(await shownFrame(page), frame, button);
    }
    await page.click('#next-event');
    assert.equal(await shownFrame(page), hitstop(['inspect', 'match.hsr', '--events', '2..600'])[0].frame);
    await page.click('#lanes');
    assert.ok((await shownFrame(page)) > 60);
    await assertShows(page, 'match.hsr', await shownFrame(page));
  }));

test('it plays, pauses and plays backwards', () =>
  withPage('match.html', async page => {
    await page.click('#play');
    await page.waitForFunction(() => document.getElementById('frame').value > 20);
    await page.keyboard.press('Space');
    const paused = await shownFrame(page);
    await page.waitForTimeout(200);
    await assertShows(page, 'match.hsr', paused);
    await page.selectOption('#speed', '-1');
    await page.click('#play');
    await page.waitForSelector('#play[aria-pressed="false"]');
    assert.equal(await shownFrame(page), 0);
  }));

test('a name stays text', () =>
  withPage('match.html', async page => {
    assert.equal(await page.textContent('#players bdi'), HOSTILE_NAME);
    assert.ok((await page.textContent('#hud')).includes(HOSTILE_NAME));
    assert.ok((await page.title()).startsWith(HOSTILE_NAME));
    assert.equal(await page.locator('img, #marker:visible, #finding:visible').count(), 0);
  }));

test('a long name hides neither the opponent nor the result', async () => {
  hitstop(['record', '-o', 'long.hsr', '--frames', '10', '--name', 'W'.repeat(300)]);
  hitstop(['view', 'long.hsr', '-o', 'long.html']);
  await withPage('long.html', async page => {
    const whole = shown => shown.clientWidth > 0 && shown.scrollWidth <= shown.clientWidth;
    for (const part of ['#players bdi:last-child', '#ending', '#verdict'])
      assert.ok(await page.$eval(part, whole), part);
  });
});

test('a part of a match keeps its frame numbers', async () => {
  hitstop(['view', 'match.hsr', '-o', 'part.html', '--frames', '700..760']);
  await withPage('part.html', async page => {
    await assertShows(page, 'match.hsr', 700);
    await page.evaluate(() => (location.hash = 'frame=9999'));
    await page.waitForFunction(() => document.getElementById('frame').value === '760');
    await assertShows(page, 'match.hsr', 760);
  });
});

test('a divergence is marked, and the page opens on it', async () => {
  hitstop(['record', '-o', 'forged.hsr', '--frames', '200']);
  forgeHash('forged.hsr', 42);
  hitstop(['view', 'forged.hsr', '-o', 'forged.html'], 1);
  await withPage('forged.html', async page => {
    assert.equal(await shownFrame(page), 42);
    assert.match(await page.textContent('#finding'), /^diverged: frame 42 /);
    await page.keyboard.press('End');
    await page.click('#marker');
    assert.equal(await shownFrame(page), 42);
  });
});

test('a game with no stage and no actors shows the fields of its state', async () => {
  archery(['record', '-o', 'archery.hsr', '--frames', '300']);
  archery(['view', 'archery.hsr', '-o', 'archery.html']);
  const [truth] = archery(['inspect', 'archery.hsr', '--frame', '250']);
  await withPage('archery.html', async page => {
    await page.fill('#scrub', '250');
    assert.deepEqual([await page.isVisible('#stage'), await page.isVisible('#lanes')], [false, true]);
    assert.equal(await page.textContent('#hash'), truth.hash);
    const shown = await page.locator('.attribute > *').allTextContents();
    assert.deepEqual(
      shown,
      truth.fields.flatMap(({ field, value }) => [field, value]),
    );
  });
});

test("a part of a match names its range, and its bars keep the whole match's scale", async () => {
  const [{ frame }] = hitstop(['inspect', 'match.hsr', '--events']).filter(({ text }) =>
    text.includes('wins the round'),
  );
  const [first, last] = [frame - 200, frame];
  hitstop(['view', 'match.hsr', '-o', 'late.html', '--frames', `${first}..${last}`]);
  const [{ actors }] = hitstop(['inspect', 'match.hsr', '--frame', String(first)]);
  const value = (actor, wanted) => actor.attributes.find(({ name }) => name === wanted).current;
  const truth = actors.map(actor => Math.round((100 * value(actor, 'Health')) / value(actor, 'MaxHealth')));
  assert.ok(Math.min(...truth) < 50);
  await withPage('late.html', async page => {
    const widths = await page.$$eval('.bar i:last-child', fills => fills.map(fill => parseFloat(fill.style.width)));
    assert.deepEqual(widths.map(Math.round), truth);
    assert.equal(await page.innerText('#range'), `frames ${first}–${last}`);
  });
  await withPage('match.html', async page => assert.equal(await page.isVisible('#range'), false));
});

test('a fireball reads as the move list has it, whichever way its player faces', () =>
  withPage('match.html', async page => {
    const starts = hitstop(['inspect', 'match.hsr', '--events']).filter(({ text }) =>
      /starts ember\.fireball$/.test(text),
    );
    const sticks = new Set();
    for (const { frame, text } of starts.slice(0, 8)) {
      await page.fill('#scrub', String(frame));
      const slot = text.startsWith('player 1') ? 0 : 1;
      const texts = await textsOn(page, 'lanes');
      const row = texts.find(it => it.text === `input ${slot + 1}`).y;
      assert.ok(
        texts.some(it => Math.abs(it.y - row) < 6 && it.text.endsWith('236L')),
        `frame ${frame}`,
      );
      sticks.add((await page.locator('#inputs kbd').nth(slot).textContent())[0]);
    }
    assert.ok(sticks.has('4'), 'one of them goes to the left');
  }));

test('a projectile and its box are on the stage on the frame that it hits', () =>
  withPage('match.html', async page => {
    const hits = hitstop(['inspect', 'match.hsr', '--events']).filter(({ text }) =>
      /fireball (hits|is blocked)/.test(text),
    );
    assert.ok(hits.length > 0);
    for (const { frame } of hits.slice(0, 5)) {
      await page.fill('#scrub', String(frame));
      const hasHitBox = await page.$eval('#stage', canvas => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return data.some((red, at) => at % 4 === 0 && red === 0xff && data[at + 1] === 0x54 && data[at + 2] === 0x70);
      });
      assert.ok(hasHitBox, `frame ${frame}`);
    }
  }));

test('an ability that starts and ends in one frame has a mark in its lane', async () => {
  hitstop(['new', 'starter']);
  hitstop(['record', '--content', 'starter', '-o', 'starter.hsr', '--frames', '600']);
  hitstop(['view', 'starter.hsr', '-o', 'starter.html']);
  const { frame } = hitstop(['inspect', 'starter.hsr', '--events']).find(({ text }) => text === 'player 1 starts ward');
  await withPage('starter.html', async page => {
    await page.fill('#scrub', String(frame));
    const texts = await textsOn(page, 'lanes');
    const cursor = texts.findLast(({ text }) => text === String(frame));
    const position = { x: (cursor.left + cursor.right) / 2, y: texts.find(({ text }) => text === 'abilities').y };
    await page.hover('#lanes', { position });
    assert.match(await page.getAttribute('#lanes', 'title'), new RegExp(`^abilities at frame ${frame}: .*ward`));
  });
});

test('the result names the winner, and a replay that was cut short says how much survives', async () => {
  const [{ result }] = hitstop(['record', '-o', 'named.hsr', '--name', 'Red', '--name', 'Blue']);
  hitstop(['view', 'named.hsr', '-o', 'named.html']);
  await withPage('named.html', async page => {
    assert.equal(
      await page.textContent('#ending'),
      `${['Red', 'Blue'][result.winners[0] - 1]} wins (${result.reason})`,
    );
  });
  truncateSync(path('named.hsr'), statSync(path('named.hsr')).size - 3000);
  const [{ frames }] = hitstop(['view', 'named.hsr', '-o', 'cut.html'], 1);
  await withPage('cut.html', async page => {
    assert.ok(
      (await page.textContent('#finding')).includes(`cut short. The first ${frames.toLocaleString('en')} frames (`),
    );
  });
});

test('a browser that cannot unpack the page is told so', () =>
  withPage('match.html', async page => assert.match(await page.innerText('#finding'), /lacks DecompressionStream/), {
    before: () => delete globalThis.DecompressionStream,
    ready: '#finding',
  }));
