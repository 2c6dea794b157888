// What a cue starts, its cancellation stops. These run in Node, against a loudspeaker and a pen that only take notes.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';

const contents = "export * from './audio/sounds.js'; export * from './draw/effects.js'; export * from './ui/moves.js';";
const stdin = { contents, resolveDir: fileURLToPath(new URL('../src', import.meta.url)) };
const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
const { Effects, Sounds, spell } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const cue = (id, action, phase = 'executed') => ({ id, action, phase, target: 1, frame: 0, point: { x: id, y: 50 } });

test('a sound starts once, as far in as its cue is late, and stops if that is cancelled', () => {
  const sources = [];
  globalThis.AudioContext = class {
    state = 'running';
    sampleRate = 8000;
    resume() {}
    createBuffer = () => ({ copyToChannel() {} });
  };
  globalThis.AudioBufferSourceNode = class {
    connect() {}
    start(_, offset) {
      sources.push(Object.assign(this, { offset, isStopped: false }));
    }
    stop() {
      this.isStopped = true;
    }
  };
  const sounds = new Sounds();
  sounds.wake();
  sounds.hear(cue(1, 'play'), 'hit', 0);
  sounds.hear(cue(2, 'play'), 'invented.by.content', 0.05);
  sounds.hear(cue(3, 'play', 'while_active'), 'burn', 0);
  sounds.hear(cue(1, 'confirmed'), 'hit', 0.1);
  sounds.hear(cue(2, 'cancelled'), 'invented.by.content', 0.1);
  sounds.isMuted = true;
  sounds.hear(cue(4, 'play'), 'hit', 0);
  assert.deepEqual(
    sources.map(({ offset, isStopped }) => `${offset} ${isStopped}`),
    ['0 false', '0.05 true'],
  );
});

test('a spark goes with its cancelled cue, and an aura with its lasting one', () => {
  const effects = new Effects();
  const locate = () => [0, 80];
  const drawn = () => {
    const places = [];
    const pen = new Proxy({}, { get: (_, name) => x => name === 'arc' && places.push(x) });
    effects.draw(pen, { scale: 1, x: x => x, y: y => y }, 0, locate);
    return places;
  };
  for (const id of [1, 2]) effects.hear(cue(id, 'play'), 'block', 0, locate);
  effects.hear(cue(1, 'cancelled'), 'block', 0, locate);
  assert.deepEqual(drawn(), [2]);
  effects.hear(cue(3, 'play', 'while_active'), 'burn', 0, locate);
  effects.advance(10);
  assert.notDeepEqual(drawn(), []);
  effects.hear(cue(3, 'play', 'removed'), 'burn', 0, locate);
  assert.deepEqual(drawn(), []);
});

test('notation reads as arrows', () => {
  const spelled = ['236L', '5H', 'j.2M', '[4]6M', 'L+M', ']H[', '2(3)6L', '360H'].map(spell);
  assert.deepEqual(spelled, ['↓↘→ L', 'H', 'air ↓ M', 'hold ← → M', 'L+M', 'release H', '↓↘→ L', '↻ H']);
});
