// Everything can be seen and worked, on screens of any shape.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { close, hitstop, textsOn, withPage } from './harness.js';

const SCREENS = [
  [390, 720, true],
  [932, 380, true],
  [844, 340, true],
  [960, 700, false],
  [1366, 640, false],
  [1280, 800, false],
];

after(close);

hitstop([
  'record',
  '-o',
  'match.hsr',
  '--frames',
  '1500',
  '--name',
  'Maximiliana the Bold',
  '--name',
  'Wolfeschlegelstein',
]);
hitstop(['view', 'match.hsr', '-o', 'match.html']);

const boxes = (page, selector) =>
  page.locator(selector).evaluateAll(all => all.map(it => it.getBoundingClientRect().toJSON()));

function assertApart(all, overlap) {
  assert.ok(all.length > 1);
  for (const [index, one] of all.entries()) {
    const other = all
      .slice(index + 1)
      .find(it => one.left < it.right - 1 && it.left < one.right - 1 && overlap(one, it));
    assert.equal(other, undefined, JSON.stringify([one, other]));
  }
}

for (const [width, height, hasTouch] of SCREENS) {
  test(`all of it is usable at ${width}x${height}`, () =>
    withPage(
      'match.html',
      async page => {
        for (const frame of [200, 555, 1072, 1400]) {
          await page.fill('#scrub', String(frame));
          for (const canvas of ['lanes', 'stage'])
            assertApart(await textsOn(page, canvas), (a, b) => Math.abs(a.y - b.y) < 6);
        }
        const parts = await boxes(
          page,
          'header > :visible, #hud bdi, #caption, .bar, #track, #legend, .group > :visible, aside > *',
        );
        assertApart(parts, (a, b) => a.top < b.bottom - 1 && b.top < a.bottom - 1);
        assert.ok(parts.every(({ left, right }) => left >= 0 && right <= width));
        for (const box of await boxes(page, '.group > :is(button, select, input):visible, #scrub')) {
          assert.ok(Math.min(box.width, box.height) >= (hasTouch ? 44 : 32), JSON.stringify(box));
        }
        const [stage, bar, lanes, events] = await boxes(page, '#stage, #scrub, #lanes-panel, #events');
        assert.ok(bar.width > width / 2 && stage.height >= 180 && lanes.height >= 150 && events.height >= 120);
        assert.ok(stage.height + bar.height <= height, 'the stage can be seen while scrubbing');
      },
      { viewport: { width, height }, hasTouch },
    ));
}

test('past events have a contrast of 4.5 to 1', () =>
  withPage('match.html', async page => {
    await page.fill('#scrub', '1000');
    const styles = await page.locator('#events li.past > *').evaluateAll(all =>
      all.map(part => ({
        ink: getComputedStyle(part).color,
        opacity: getComputedStyle(part).opacity * getComputedStyle(part.parentNode).opacity,
        paper: getComputedStyle(part.closest('section')).backgroundColor,
      })),
    );
    const luminance = colour => {
      const [red, green, blue] = colour.match(/\d+/g).map(level => ((level / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    assert.ok(styles.length > 0);
    for (const { ink, opacity, paper } of styles) {
      assert.ok(opacity === 1 && (luminance(ink) + 0.05) / (luminance(paper) + 0.05) >= 4.5, `${ink} on ${paper}`);
    }
  }));
