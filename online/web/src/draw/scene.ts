// One match on the canvas. It keeps what it last saw, so it can be drawn after the match has gone.

import type { Body, Frame } from 'hitstop';
import { begin, clamp, tint } from 'viewer/dom.js';
import { drawShadow } from 'viewer/figure.js';
import { type Box, type Camera, cameraAt, drawBox, drawProjectile, type Point } from 'viewer/paint.js';

import type { Cast } from '../cast.js';
import { drawBackdrop } from './backdrop.js';
import { type Dressed, drawCharacter } from './costume.js';
import { Effects } from './effects.js';
import { cheering, jointsOf } from './pose.js';

/** The least of the stage that the camera shows, and what it keeps beside and above the fighters, in the stage's units. */
const [LEAST_WIDTH, LEAST_HEIGHT, MARGIN, HEADROOM] = [400, 350, 90, 150];
/** The most that it shows, since the backdrop's cost grows with that and a replay can bring any content. */
const MOST_SPAN = 4000;
/** The share of the canvas's height that lies above the fighters' feet. */
const FLOOR = 0.85;
/** The time in which the camera, and a body that a rollback has moved, cover most of the way. */
const [CAMERA_SECONDS, CORRECTION_SECONDS] = [0.12, 0.04];

const calm = matchMedia('(prefers-reduced-motion: reduce)');

interface Figure extends Dressed {
  readonly actor: number;
  readonly at: Point;
  readonly isPoint: boolean;
  readonly isAttacking: boolean;
}

/** What the camera is to hold, in the stage's units. */
type Framing = Record<'centre' | 'width' | 'height', number>;

/** Draws a match's frames. With none, it is an empty stage. */
export class Scene {
  readonly #effects = new Effects();
  /** What is left of the jumps that rollbacks have made, by body. */
  #offsets = new Map<number, Point>();
  #figures: Figure[] = [];
  #shots: (Box & { facesLeft: boolean; colour: string })[] = [];
  #boxes: Box[] = [];
  #framing: Framing | undefined;
  #halfWidth = 2000;
  #seconds = 0;

  /** Takes a frame, `elapsed` seconds after the one before. */
  take(frame: Frame, cast: Cast, elapsed: number): void {
    this.#seconds += elapsed;
    this.#halfWidth = frame.round.stage.max.x || this.#halfWidth;
    this.#takeBodies(frame, cast, elapsed);
    this.#boxes = Array.from(frame.shapes, ({ kind, area }) => ({ kind, ...edges(area, 0, 0) }));
    this.#effects.advance(elapsed);
    for (const cue of frame.cues) {
      this.#effects.hear(cue, cast.cueName(cue.tag), cue.ageTicks / cast.tickRate, this.#locate);
    }
    this.#follow(elapsed);
  }

  /** Paints the last frame. */
  draw(canvas: HTMLCanvasElement, withBoxes: boolean): void {
    const { pen, width, height } = begin(canvas);
    if (!width || !height) return;
    const camera = this.#camera(width, height);
    drawBackdrop(pen, camera, width, height, this.#halfWidth);
    for (const { at, character } of this.#figures) {
      drawShadow(pen, [camera.x(at[0]), camera.y(-1)], (character.width * camera.scale * 0.85) / (1 + at[1] / 300));
    }
    for (const figure of this.#figures) {
      drawCharacter(pen, figure, [camera.x(figure.at[0]), camera.y(figure.at[1])], camera.scale, this.#seconds);
    }
    for (const shot of this.#shots) drawProjectile(pen, camera, shot, shot.colour);
    this.#effects.draw(pen, camera, this.#seconds, this.#locate);
    for (const box of withBoxes ? this.#boxes : []) drawBox(pen, camera, box);
  }

  readonly #locate = (actor: number): Point | undefined => {
    const figure = this.#figures.find(it => it.actor === actor);
    return figure && [figure.at[0], figure.at[1] + figure.character.height * 0.55];
  };

  #takeBodies({ bodies, status, round }: Frame, cast: Cast, elapsed: number): void {
    const [before, decay] = [this.#offsets, Math.exp(-elapsed / CORRECTION_SECONDS)];
    [this.#offsets, this.#figures, this.#shots] = [new Map(), [], []];
    for (const body of bodies) {
      const { position, previous, correction, player, facesLeft } = body;
      const old = before.get(body.id) ?? [0, 0];
      const offset: Point = [old[0] * decay - correction.x, old[1] * decay - correction.y];
      this.#offsets.set(body.id, offset);
      const dx = (previous.x - position.x) * (1 - status.tickFraction) + offset[0];
      const dy = (previous.y - position.y) * (1 - status.tickFraction) + offset[1];
      const character = cast.characters[body.character];
      if (!character || body.kind === 'projectile' || character.presentation.figure === 'moth') {
        this.#shots.push({ kind: 'projectile', ...edges(body.bounds, dx, dy), facesLeft, colour: tint(player) });
        continue;
      }
      const state = cast.stateOf(body);
      const hasWon = round.winner === player && round.phase !== 'fight' && state === 'standing';
      this.#figures.push({
        character,
        player,
        joints: hasWon ? cheering(status.frames) : jointsOf(body, state, character, cast.moveOf(body)),
        ahead: facesLeft ? -1 : 1,
        actor: body.actor,
        at: [position.x + dx, Math.max(position.y + dy, 0)],
        isPoint: body.kind === 'character',
        isAttacking: state === 'move',
      });
    }
    this.#figures.sort((a, b) => +a.isPoint - +b.isPoint || +a.isAttacking - +b.isAttacking);
  }

  #follow(elapsed: number): void {
    const fighters = this.#figures.filter(figure => figure.isPoint);
    if (fighters.length === 0) return;
    const places = fighters.map(({ at }) => at[0]);
    const [left, right] = [Math.min(...places), Math.max(...places)];
    const top = Math.max(...fighters.map(({ at, character }) => at[1] + character.height));
    const wanted = { centre: (left + right) / 2, width: right - left + 2 * MARGIN, height: top + HEADROOM };
    const now = this.#framing ?? wanted;
    const eased = (key: keyof Framing) => wanted[key] + (now[key] - wanted[key]) * Math.exp(-elapsed / CAMERA_SECONDS);
    this.#framing = { centre: eased('centre'), width: eased('width'), height: eased('height') };
  }

  #camera(width: number, height: number): Camera {
    const framing = this.#framing ?? { centre: 0, width: 0, height: 0 };
    const scale = Math.min(
      width / clamp(framing.width, LEAST_WIDTH, MOST_SPAN),
      height / clamp(framing.height, LEAST_HEIGHT, MOST_SPAN),
    );
    const room = Math.max(this.#halfWidth + MARGIN * 0.7 - width / 2 / scale, 0);
    const centre = clamp(framing.centre, -room, room) + (calm.matches ? 0 : this.#effects.shake);
    return cameraAt([centre, 0], [width / 2, height * FLOOR], scale);
  }
}

function edges({ min, max }: Body['bounds'], dx: number, dy: number): Omit<Box, 'kind'> {
  return { left: min.x + dx, bottom: min.y + dy, right: max.x + dx, top: max.y + dy };
}
