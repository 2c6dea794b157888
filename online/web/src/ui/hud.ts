// The bars, the timer and the announcements over the stage.

import type { Body, Frame, Round } from 'hitstop';
import { byId, element, tint, tinted } from 'viewer/dom.js';

import type { Cast } from '../cast.js';
import { setText } from './page.js';

const KO_SECONDS = 1.2;

/** What a player is called, if they gave no name. */
export const nameOf = (names: readonly string[], player: number): string => names[player] || `Player ${player + 1}`;

/** A bar that `fill` sets. */
const bar = (className: string) => element('div', `gauge ${className}`, element('i'), element('i'));

function fill(gauge: HTMLElement, value: number, most: number): void {
  gauge.style.setProperty('--share', (most > 0 ? Math.max(value / most, 0) : 0).toFixed(3));
}

/** One player's corner. */
class Corner {
  readonly element: HTMLElement;
  readonly #health = bar('health');
  readonly #meter = bar('meter');
  readonly #bench = element('div', 'bench');
  readonly #character = element('b');
  readonly #combo = element('p', 'combo');
  readonly #pips: HTMLElement[];

  constructor(player: number, name: string, roundsToWin: number) {
    this.#pips = Array.from({ length: Math.min(roundsToWin, 9) }, () => element('i'));
    const label = element(
      'p',
      'label',
      this.#character,
      element('bdi', '', name),
      element('span', 'pips', ...this.#pips),
    );
    this.element = tinted(
      element('div', 'corner', this.#health, label, this.#meter, this.#bench, this.#combo),
      tint(player),
    );
  }

  show(body: Body, bench: Body[], hitsLanded: number, cast: Cast): void {
    fill(this.#health, body.health, body.maxHealth);
    fill(this.#meter, body.meter, body.maxMeter);
    this.#meter.hidden = body.maxMeter <= 0;
    setText(this.#character, cast.characters[body.character]?.name ?? '');
    setText(this.#combo, hitsLanded > 1 ? `${hitsLanded} hits` : '');
    this.#pips.forEach((pip, round) => void pip.classList.toggle('won', round < body.roundsWon));
    if (this.#bench.children.length !== bench.length) this.#bench.replaceChildren(...bench.map(() => bar('health')));
    bench.forEach((mate, at) => void fill(this.#bench.children[at] as HTMLElement, mate.health, mate.maxHealth));
  }
}

/** The display of one match. */
export class Hud {
  readonly #cast: Cast;
  readonly #corners: Corner[];
  readonly #timer = element('b');
  readonly #round = element('small');
  #koSecondsLeft = 0;

  constructor(cast: Cast, names: readonly string[]) {
    this.#cast = cast;
    this.#corners = [0, 1].map(player => new Corner(player, nameOf(names, player), cast.roundsToWin));
    const [left, right] = this.#corners.map(corner => corner.element);
    byId('hud').replaceChildren(left, element('div', 'clock', this.#timer, this.#round), right);
  }

  /** Takes any display away. */
  static hide(): void {
    for (const id of ['hud', 'banner']) byId(id).replaceChildren();
  }

  /** Shows a frame, `elapsed` seconds after the one before. */
  take({ bodies, bench, round, cues }: Frame, elapsed: number): void {
    const mates = [...bodies, ...bench].filter(body => body.member >= 0 && body !== bodies.get(body.player));
    this.#corners.forEach((corner, player) => {
      const own = mates.filter(mate => mate.player === player).sort((a, b) => a.member - b.member);
      corner.show(bodies.get(player), own, bodies.get(1 - player).combo, this.#cast);
    });
    if (round.secondsLeft >= 0) setText(this.#timer, String(round.secondsLeft));
    else if (round.phase === 'fight') setText(this.#timer, '∞');
    setText(this.#round, `Round ${round.number}`);
    // The round's phase may be a prediction. This cue comes only once the knockout is final.
    const isKnockout = [...cues].some(cue => cue.action === 'play' && this.#cast.cueName(cue.tag) === 'ko');
    this.#koSecondsLeft = isKnockout ? KO_SECONDS : this.#koSecondsLeft - elapsed;
    setText('banner', this.#koSecondsLeft > 0 && round.phase !== 'over' ? 'K.O.' : this.#call(round));
  }

  #call({ phase, number, ticks, timedOut }: Round): string {
    if (phase === 'intro') return `Round ${number}`;
    if (phase === 'fight') return ticks < this.#cast.tickRate / 2 ? 'Fight' : '';
    return phase === 'outro' && timedOut ? 'Time' : '';
  }
}
