// Two bots fight over a lossy link that this module carries. It runs in a page as it does in Node.

import { Game } from 'hitstop';

/**
 * @param {(line: string) => void} say hears player 0's machine call the match
 * @returns {Uint8Array} that machine's replay
 */
export function duel(say) {
  const game = Game.builtIn();
  const tags = game.names('tag');
  const options = { seed: 1n, simulatedLatencySeconds: 0.05, simulatedJitterSeconds: 0.02, simulatedLossPercent: 10 };
  const here = game.host(2, [0], options);
  const there = game.join(0, [1], options);
  here.setBot(0, 1n);
  there.setBot(1, 2n);

  for (let now = 0; here.frame.status.phase !== 'over' || there.frame.status.phase !== 'over'; now += 1 / 60) {
    for (const cue of here.update(now).cues) {
      say(`cue ${cue.id} ${cue.action} ${cue.phase} ${cue.frame} ${tags[cue.tag]}`);
    }
    there.update(now);
    carry(0, here, there);
    carry(1, there, here);
  }
  say(`${here.endMessage} after ${here.frame.status.rollbacks} rollbacks`);
  return here.replay();
}

/**
 * An unreliable data channel, or any other network, goes here.
 * @param {number} sender
 * @param {import('hitstop').Match} from
 * @param {import('hitstop').Match} to
 */
function carry(sender, from, to) {
  for (let datagram = from.outgoing(); datagram; datagram = from.outgoing()) {
    to.deliver(sender, datagram.bytes);
  }
}
