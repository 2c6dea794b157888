// Presents one match at a time: its picture, its bars and its sounds.

import type { Frame, Match } from 'hitstop';
import { find } from 'viewer/dom.js';

import { Sounds } from './audio/sounds.js';
import { Cast } from './cast.js';
import { Scene } from './draw/scene.js';
import { Hud } from './ui/hud.js';
import { listMoves } from './ui/moves.js';

/** The stage. Between matches it keeps its last picture, until it is cleared. */
export class Show {
  readonly sounds = new Sounds();
  readonly #canvas = find('stage', HTMLCanvasElement);
  readonly #boxes = find('boxes', HTMLInputElement);
  #scene = new Scene();
  #bout: { cast: Cast; hud: Hud | undefined } | undefined;
  #isStale = true;

  constructor() {
    const redraw = () => {
      this.#isStale = true;
    };
    new ResizeObserver(redraw).observe(this.#canvas);
    this.#boxes.addEventListener('change', redraw);
  }

  /** Empties the stage. */
  clear(): void {
    this.#scene = new Scene();
    this.#bout = undefined;
    this.#isStale = true;
    Hud.hide();
  }

  /** Starts on a match that has its content. As a backdrop, it has neither bars nor sound. */
  begin(match: Match, { asBackdrop = false } = {}): void {
    this.clear();
    const game = match.game();
    const cast = new Cast(game);
    game.free();
    this.#bout = { cast, hud: undefined };
    if (asBackdrop || cast.playable.length === 0) return;
    const { names, picks } = match.lineup();
    this.#bout.hud = new Hud(cast, names);
    listMoves([0, 1].map(player => cast.leader(picks[player] ?? '', player)));
  }

  /** Takes the match's next frame, `elapsed` seconds after the one before. */
  take(frame: Frame, elapsed: number): void {
    if (!this.#bout || frame.bodies.length === 0) return;
    const { cast, hud } = this.#bout;
    this.#scene.take(frame, cast, elapsed);
    hud?.take(frame, elapsed);
    for (const cue of hud ? frame.cues : []) this.sounds.hear(cue, cast.cueName(cue.tag), cue.ageTicks / cast.tickRate);
    this.#isStale = true;
  }

  /** Paints the stage, if it has changed. */
  draw(): void {
    if (this.#isStale) this.#scene.draw(this.#canvas, this.#boxes.checked);
    this.#isStale = false;
  }
}
