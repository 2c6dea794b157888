// JavaScript's turn in the benchmark, which bindings/bench runs and describes.

import { readFileSync } from 'node:fs';

import { Game, init } from 'hitstop';

const BATCH_FRAMES = 100;
const MATCHES = 40;

await init();
const inputs = readFileSync(process.argv[2] ?? '', 'utf8')
  .trim()
  .split('\n')
  .map(Number);
const best = new Array(Math.floor(inputs.length / 2 / BATCH_FRAMES)).fill(Infinity);
const game = Game.builtIn();
let total = 0;
for (let round = 0; round < MATCHES; round++) {
  const match = game.offline({ seed: 1 });
  total = 0;
  for (let batch = 0; batch < best.length; batch++) {
    const start = performance.now();
    total += play(match, batch * BATCH_FRAMES);
    best[batch] = Math.min(best[batch], (performance.now() - start) * 1e6);
  }
  match.free();
}
console.log((best.reduce((a, b) => a + b) / best.length / BATCH_FRAMES).toFixed(0), total.toFixed(0));

/**
 * @param {import('hitstop').Match} match
 * @param {number} first
 */
function play(match, first) {
  let sum = 0;
  for (let tick = first; tick < first + BATCH_FRAMES; tick++) {
    match.setInput(0, inputs[2 * tick] ?? 0);
    match.setInput(1, inputs[2 * tick + 1] ?? 0);
    const { bodies, cues } = match.update(tick === 0 ? 0 : (tick + 0.5) / 60);
    for (let player = 0; player < 2; player++) {
      const body = bodies.get(player);
      sum += body.position.x + body.position.y + body.health + body.meter + body.moveFrame + Number(body.facesLeft);
    }
    for (let index = 0; index < cues.length; index++) {
      sum += cues.get(index).tag + cues.get(index).magnitude;
    }
  }
  return sum;
}
