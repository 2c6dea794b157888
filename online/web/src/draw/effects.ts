// Sparks and auras. They come only from cues, so a rollback that cancels a cue takes its spark away.

import type { Cue } from 'hitstop';
import { INK, type Pen } from 'viewer/dom.js';
import { type Camera, drawFlash, type Point } from 'viewer/paint.js';

import { forCue, numberOf } from '../cast.js';

interface Style {
  /** A star for a blow, and a ring for anything else. */
  readonly isBlow?: true;
  readonly colour: string;
  /** In the stage's units. */
  readonly radius: number;
}

const STYLES: Record<string, Style> = {
  hit: { isBlow: true, colour: INK.warn, radius: 46 },
  'hit.counter': { isBlow: true, colour: INK.bad, radius: 62 },
  throw: { isBlow: true, colour: INK.text, radius: 50 },
  ko: { isBlow: true, colour: INK.bad, radius: 110 },
  block: { colour: '#8fdcff', radius: 34 },
  armour: { colour: INK.warn, radius: 48 },
  super: { colour: '#ffffff', radius: 190 },
  burn: { colour: '#ff7a33', radius: 40 },
  poison: { colour: '#9be15d', radius: 40 },
};
const COLOURS = ['#5fe0a5', '#b79bff', '#ff85c0', '#e8d96a', '#8fdcff'];
const SPARK_SECONDS = 0.3;
/** Content can raise any number of cues, and only so many can be made out. */
const MOST_OF_EACH = 48;

/** Finds the middle of an actor's body on the stage. */
export type Locate = (actor: number) => Point | undefined;

/** The sparks and auras of one match. */
export class Effects {
  readonly #sparks = new Map<number, Style & { at: Point; age: number; turn: number }>();
  readonly #auras = new Map<number, { actor: number; colour: string }>();

  /** Starts or stops what a cue stands for. `age` is how many seconds late it is. */
  hear(cue: Cue, name: string, age: number, locate: Locate): void {
    if (cue.action === 'cancelled') this.#sparks.delete(cue.id);
    if (cue.action !== 'play') return;
    const style = forCue(STYLES, name) ?? { colour: COLOURS[numberOf(name) % COLOURS.length], radius: 44 };
    if (cue.phase === 'removed') {
      this.#auras.delete(cue.id);
    } else if (cue.phase === 'while_active') {
      if (this.#auras.size < MOST_OF_EACH) this.#auras.set(cue.id, { actor: cue.target, colour: style.colour });
    } else if (this.#sparks.size < MOST_OF_EACH) {
      const at: Point | undefined = cue.point.x || cue.point.y ? [cue.point.x, cue.point.y] : locate(cue.target);
      if (at) this.#sparks.set(cue.id, { ...style, at, age, turn: cue.frame });
    }
  }

  /** Ages the sparks. */
  advance(seconds: number): void {
    for (const [id, spark] of this.#sparks) {
      spark.age += seconds;
      if (spark.age >= SPARK_SECONDS) this.#sparks.delete(id);
    }
  }

  /** How far blows throw the camera, in the stage's units. */
  get shake(): number {
    const blows = [...this.#sparks.values()].filter(spark => spark.isBlow);
    return blows.reduce(
      (sum, { age, radius }) => sum + (Math.sin(age * 90) * (1 - age / SPARK_SECONDS) * radius) / 24,
      0,
    );
  }

  /** Paints them all. */
  draw(pen: Pen, camera: Camera, seconds: number, locate: Locate): void {
    pen.save();
    for (const { actor, colour } of this.#auras.values()) {
      const middle = locate(actor);
      if (middle) drawMotes(pen, camera, middle, colour, seconds);
    }
    for (const { at, age, turn, colour, radius, isBlow } of this.#sparks.values()) {
      const [x, y, life] = [camera.x(at[0]), camera.y(at[1]), age / SPARK_SECONDS];
      const reach = radius * camera.scale;
      pen.globalAlpha = 1 - life ** 2;
      if (isBlow) drawFlash(pen, [x, y], reach * (1 - life * 0.6), colour, turn);
      pen.strokeStyle = colour;
      pen.lineWidth = (isBlow ? 2 : 6) * camera.scale * (1 - life);
      pen.beginPath();
      pen.arc(x, y, reach * (0.45 + Math.sqrt(life) * 0.75), 0, 2 * Math.PI);
      pen.stroke();
    }
    pen.restore();
  }
}

function drawMotes(pen: Pen, camera: Camera, [x, y]: Point, colour: string, seconds: number): void {
  pen.fillStyle = colour;
  for (let mote = 0; mote < 12; mote++) {
    const life = (seconds * 0.9 + mote * 0.381) % 1;
    const across = Math.sin(mote * 2.4 + numberOf(colour)) * 36 + Math.sin(life * 6 + mote) * 5;
    pen.globalAlpha = Math.sin(life * Math.PI) * 0.9;
    pen.beginPath();
    pen.arc(camera.x(x + across), camera.y(y * (0.3 + life * 1.8)), (4.5 - life * 3) * camera.scale, 0, 2 * Math.PI);
    pen.fill();
  }
}
