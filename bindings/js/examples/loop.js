import { Game, init } from 'hitstop';

await init();
const game = Game.builtIn(); // or Game.load({ 'game.toml': text })
const hit = game.find('tag', 'GameplayCue.Hit');
const match = game.offline({ seed: 1n, frameLimit: 600 });
match.setBot(1, 1n);

for (let seconds = 0; match.frame.status.phase !== 'over'; seconds += 1 / 144) {
  match.setInput(0, 2); // hold right
  const { status, bodies, cues } = match.update(seconds);
  for (const { id, previous, position } of bodies) {
    const x = previous.x + (position.x - previous.x) * status.tickFraction;
    console.log(`draw ${id} at ${x.toFixed(1)}`);
  }
  for (const cue of cues) {
    if (cue.action === 'play' && game.isUnder(cue.tag, hit)) {
      console.log(`hit for ${cue.magnitude}`);
    }
  }
}
match.free();
