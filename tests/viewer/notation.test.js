// Inputs read as a move list has them.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { phrases } from '../../src/cli/replay/view/page/notation.js';

/** The labels of steps such as `6 L*3`, where `*` gives the frames. */
function labels(steps, idle = '5') {
  let frame = 0;
  const spans = steps.split(', ').map(step => {
    const [text, frames = 2] = step.split('*');
    frame += Number(frames);
    return [frame - frames, frame, text];
  });
  return phrases(spans, idle).map(([, , text]) => text);
}

test('steps join into motions, and each press ends one', () => {
  for (const [steps, expected] of [
    ['5*20, 2, 3, 6 L, 5*20', ['236L']],
    ['2, 3, 6, 6 L, 6, 5', ['236L']],
    ['6, 5, 6*30, 5', ['66']],
    ['6*40, 2, 3, 6 H', ['6', '236H']],
    ['6, 5*30, 6', ['6', '6']],
    ['5 L, 5, 5 L, 2 L+H', ['5L', '5L', '2H']],
    ['4, 5, 5 L+H', ['4', '5L+H']],
    ['2*30, 2 L, 2*30', ['2', '2L']],
  ]) {
    assert.deepEqual(labels(steps), expected, steps);
  }
});

test('input in another notation is left as it is', () => {
  assert.deepEqual(labels('idle, ward, 2, idle', 'idle'), ['ward', '2']);
});
