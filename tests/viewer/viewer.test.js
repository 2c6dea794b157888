// The page of `hitstop view`, checked against `hitstop inspect`. Run it with .ci/checks/viewer.sh.

import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { after, test } from 'node:test';

import { archery, close, forgeHash, hitstop, path, withPage } from './harness.js';

const HOSTILE_NAME = '</script><img src=x onerror=alert(1)>';
const THREE_MINUTES = 3 * 60 * 60;

after(close);

hitstop(['record', '-o', 'match.hsr', '--frames', String(THREE_MINUTES), '--name', HOSTILE_NAME]);
hitstop(['view', 'match.hsr', '-o', 'match.html']);

const shownFrame = async page => Number(await page.inputValue('#frame'));
const picture = (page, id) => page.evaluate(id => document.getElementById(id).toDataURL(), id);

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

test('scrubbing in any order shows the values of each frame', () => withPage('match.html', async page => {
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

test('the mouse scrubs, and keys and buttons step', () => withPage('match.html', async page => {
  await page.click('#scrub');
  const middle = await shownFrame(page);
  assert.ok(Math.abs(middle - THREE_MINUTES / 2) < 50, `${middle}`);
  for (const [key, frame] of [['ArrowRight', middle + 1], ['Shift+ArrowLeft', middle - 59], ['End', THREE_MINUTES - 1], ['Home', 0]]) {
    await page.keyboard.press(key);
    assert.equal(await shownFrame(page), frame, key);
  }
  for (const [button, frame] of [['#back', 0], ['#forward', 1], ['#forward', 2], ['#back', 1]]) {
    await page.click(button);
    assert.equal(await shownFrame(page), frame, button);
  }
  await page.click('#next-event');
  assert.equal(await shownFrame(page), hitstop(['inspect', 'match.hsr', '--events', '2..600'])[0].frame);
  await page.click('#lanes');
  assert.ok((await shownFrame(page)) > 60);
  await assertShows(page, 'match.hsr', await shownFrame(page));
}));

test('it plays, pauses and plays backwards', () => withPage('match.html', async page => {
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

test('a name stays text', () => withPage('match.html', async page => {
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
    for (const part of ['#players bdi:last-child', '#ending', '#verdict']) assert.ok(await page.$eval(part, whole), part);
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
    assert.deepEqual(shown, truth.fields.flatMap(({ field, value }) => [field, value]));
  });
});
