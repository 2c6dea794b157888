// How a match ended, and its replay to download.

import type { Match } from 'hitstop';
import { byId, tint, tinted } from 'viewer/dom.js';

import { sentence } from '../errors.js';
import { nameOf } from './hud.js';
import { openPanel, setText } from './page.js';

/** It holds the latest replay. */
const link = document.createElement('a');

/** Opens the result of a match that is over. `cause` stands in for the match's own account of an early end. */
export function showResult(match: Match, cause?: string): void {
  const { hasOutcome, winners, end } = match.frame.status;
  const winner = [0, 1].find(player => winners === 1 << player);
  const isDecided = hasOutcome && end !== 'desync';
  const verdict = winner === undefined ? 'A draw' : `${nameOf(match.lineup().names, winner)} wins`;
  setText('result-heading', isDecided ? verdict : 'The match is over');
  tinted(byId('result-heading'), tint(isDecided ? (winner ?? null) : null));
  setText(
    'result-text',
    sentence(isDecided && end === 'finished' ? `by ${match.outcomeReason}` : (cause ?? match.endMessage ?? '')),
  );
  setText('result-note', '');
  offerReplay(match.replay());
  openPanel('result');
}

function offerReplay(replay: Uint8Array): void {
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([replay.slice()], { type: 'application/octet-stream' }));
  link.download = `hitstop-${new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-')}.hsr`;
  byId('download').onclick = () => link.click();
}
