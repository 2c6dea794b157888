// A character in its clothes: the viewer's figure, dressed as its `presentation` table says.

import { type Pen, tint } from 'viewer/dom.js';
import { Brush, drawFigure, mix, type Pose } from 'viewer/figure.js';
import { drawFlash, type Point } from 'viewer/paint.js';

import { type Character, numberOf } from '../cast.js';
import { type Joints, place } from './pose.js';

const [OUTLINE, LINEN] = ['#0a0b18', '#f1eee6'];
const HAIRS = ['#d9452f', '#f0c04e', '#3a3050', '#5c8a3c'];
const SKINS = ['#f2c29b', '#c98b5e', '#e3a982'];

/** A character as it stands in one picture. */
export interface Dressed {
  readonly character: Character;
  readonly player: number;
  readonly joints: Joints;
  /** 1 if it faces right, and -1 if left. */
  readonly ahead: number;
}

/** Paints a character with its feet at a point of the canvas, at `scale` pixels to one of the stage's units. */
export function drawCharacter(pen: Pen, dressed: Dressed, feet: Point, scale: number, seconds: number): void {
  const { character, player, joints, ahead } = dressed;
  const { figure } = character.presentation;
  const size = character.height * scale;
  const brush = new Brush(pen, size, OUTLINE);
  const cloth = tint(player);
  if (figure === 'candle') {
    brush.part(LINEN, [[feet[0], feet[1] - size * 0.16], 0.16], [[feet[0], feet[1] - size * 0.6], 0.14]);
    drawFlash(pen, [feet[0], feet[1] - size * 0.95], size * 0.45, cloth, seconds * 3);
    return;
  }
  const pose = place(joints, feet, size, ahead);
  const skin = figure === 'doll' ? '#f3e3b0' : colourOf(character, 'skin', SKINS);
  const girth = Math.min(Math.max((character.width / character.height) * 2.8, 0.88), 1.25);
  const aroundHead = brush.around(pose.head, pose.neck, ahead);
  // What hangs from someone who is lying down rests on the floor.
  const head = (forward: number, up: number): Point => {
    const [x, y] = aroundHead(forward, up);
    return [x, Math.min(y, feet[1])];
  };
  const wardrobe = {
    brush,
    head,
    cloth,
    hair: colourOf(character, 'hair', HAIRS),
    wind: (phase: number) => Math.sin(seconds * 7 + phase) * 0.014,
  };
  const headgear = figure === 'scarf' ? scarf : figure === 'hat' ? hat : figure === 'doll' ? candle : headband;
  const dress = () => {
    beltAndShoes(brush, pose, ahead, girth, size);
    headgear(wardrobe);
  };
  const [trousers, gloves] = [mix(cloth, '#1a1e3c', 34), mix(cloth, 'white', 12)];
  drawFigure(brush, pose, ahead, { cloth, trousers, arms: skin, skin, gloves, girth, dress });
}

/** Whatever the table leaves out or gets wrong follows from the character's name. */
function colourOf({ name, presentation }: Character, key: string, usual: readonly string[]): string {
  const given = presentation[key];
  return typeof given === 'string' && /^[\da-f]{6}$/i.test(given) ? `#${given}` : usual[numberOf(name) % usual.length];
}

function beltAndShoes(brush: Brush, pose: Pose, ahead: number, girth: number, size: number): void {
  for (const [knee, foot] of [pose.farLeg, pose.nearLeg]) {
    const isPlanted = foot[1] - knee[1] > size * 0.09;
    const toes: Point = isPlanted
      ? [foot[0] + ahead * size * 0.07, foot[1] + size * 0.01]
      : brush.around(foot, knee, ahead)(-0.03, 0.05);
    brush.part(LINEN, [foot, 0.032], [toes, 0.024]);
  }
  // Seen from the neck, the hip is upside down.
  const waist = brush.around(pose.hip, pose.neck, -ahead);
  const knot = waist(0.06 * girth, -0.03);
  brush.mark(OUTLINE, [waist(-0.058 * girth, -0.03), 0.019], [knot, 0.019]);
  for (const swing of [0.01, 0.055]) {
    brush.mark(OUTLINE, [knot, 0.014], [[knot[0] + ahead * size * swing, knot[1] + size * 0.1], 0.01]);
  }
}

interface Wardrobe {
  readonly brush: Brush;
  /** A point by how far it is ahead of the head's middle, and above. */
  readonly head: (forward: number, up: number) => Point;
  readonly cloth: string;
  readonly hair: string;
  /** How far loose cloth has blown. */
  readonly wind: (phase: number) => number;
}

function headband({ brush, head, cloth, hair, wind }: Wardrobe): void {
  for (const droop of [0.01, 0.06]) {
    const tip = head(-0.23, 0.02 - droop + wind(droop * 40 - 1.3) * 2);
    brush.part(
      cloth,
      [head(-0.08, 0.035), 0.012],
      [head(-0.15, 0.03 - droop / 2 + wind(droop * 40)), 0.013],
      [tip, 0.006],
    );
  }
  for (const [root, forward, up] of [
    [-0.045, -0.13, 0.11],
    [-0.01, -0.06, 0.16],
    [0.03, 0.02, 0.155],
  ]) {
    brush.part(hair, [head(root, 0.065), 0.036], [head(forward, up), 0.005]);
  }
  brush.mark(hair, [head(-0.04, 0.06), 0.034], [head(0.03, 0.065), 0.032]);
  brush.part(cloth, [head(-0.068, 0.035), 0.014], [head(0.062, 0.042), 0.014]);
}

function scarf({ brush, head, hair, wind }: Wardrobe): void {
  for (const droop of [0.1, 0.45]) {
    const ends = [0.05, 0.15, 0.26, 0.37].map((back): [Point, number] => [
      head(-back, -0.09 - back * droop + wind(droop * 6 - back * 11) * back * 9),
      0.028 - back / 22,
    ]);
    brush.part(LINEN, ...ends);
  }
  brush.part(LINEN, [head(-0.05, -0.09), 0.028], [head(0.04, -0.1), 0.028]);
  for (const [up, length] of [
    [-0.01, 0.15],
    [0.025, 0.2],
    [0.06, 0.22],
  ]) {
    brush.part(hair, [head(-0.05, up), 0.036], [head(-length, up * 1.7 + wind(up * 60)), 0.005]);
  }
  brush.mark(hair, [head(-0.04, 0.045), 0.046], [head(0.06, 0.06), 0.022]);
}

function hat(wardrobe: Wardrobe): void {
  const { brush, head, cloth, hair } = wardrobe;
  const felt = mix(cloth, OUTLINE, 62);
  brush.part(hair, [head(-0.05, 0.01), 0.04], [head(-0.1, -0.12), 0.02]);
  candle(wardrobe, 0.19);
  brush.part(felt, [head(0, 0.095), 0.06], [head(0, 0.135), 0.054]);
  brush.mark(cloth, [head(-0.05, 0.085), 0.013], [head(0.05, 0.085), 0.013]);
  brush.part(felt, [head(-0.13, 0.048), 0.013], [head(0.135, 0.06), 0.013]);
}

function candle({ brush, head, wind }: Wardrobe, up = 0.09): void {
  brush.part(LINEN, [head(0, up), 0.016], [head(0, up + 0.04), 0.016]);
  brush.mark('#ffc857', [head(0, up + 0.085), 0.02], [head(wind(0), up + 0.135), 0.002]);
}
