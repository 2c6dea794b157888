// Where a body's joints are. A pose follows from the state alone, so it is right at once after a rollback.

import type { Body } from 'hitstop';
import { clamp } from 'viewer/dom.js';
import type { Pose } from 'viewer/figure.js';
import type { Point } from 'viewer/paint.js';

import type { Character, Move } from '../cast.js';

/** In hundredths of the body's height, forwards and up from between its feet. */
export type Joints = Readonly<
  Record<'hip' | 'neck' | 'head' | 'nearHand' | 'farHand' | 'nearFoot' | 'farFoot', Readonly<Point>>
>;

const [ARM, LEG] = [36, 47];
const KICKS = /kick|knee|roundhouse|sweep/;

// biome-ignore format: it is a table
const POSES = {
  //             hip        neck       head       near hand  far hand   near foot  far foot
  stand:    pose([-2, 44],  [2, 71],   [6, 89],   [17, 64],  [27, 75],  [-18, 4],  [17, 4]),
  crouch:   pose([-9, 19],  [3, 41],   [10, 57],  [19, 34],  [28, 45],  [-16, 4],  [17, 4]),
  jump:     pose([-3, 44],  [3, 70],   [9, 87],   [17, 60],  [24, 76],  [-11, 14], [10, 26]),
  guard:    pose([-6, 43],  [-7, 69],  [-5, 86],  [12, 87],  [15, 74],  [-23, 4],  [15, 4]),
  lowGuard: pose([-11, 19], [-5, 41],  [-2, 57],  [14, 57],  [17, 43],  [-18, 4],  [16, 4]),
  reel:     pose([0, 43],   [-13, 68], [-24, 82], [5, 50],   [15, 72],  [-20, 4],  [17, 7]),
  lowReel:  pose([-6, 19],  [-14, 41], [-23, 55], [4, 26],   [13, 45],  [-17, 4],  [18, 4]),
  tumble:   pose([4, 40],   [-22, 50], [-39, 52], [-12, 24], [-8, 78],  [36, 18],  [42, 46]),
  lie:      pose([2, 8],    [-26, 10], [-44, 9],  [-2, 5],   [-56, 5],  [47, 5],   [33, 5]),
  cheer:    pose([0, 49],   [1, 76],   [2, 94],   [7, 52],   [17, 108], [-13, 4],  [13, 4]),
};

function pose(...[hip, neck, head, nearHand, farHand, nearFoot, farFoot]: Point[]): Joints {
  return { hip, neck, head, nearHand, farHand, nearFoot, farFoot };
}

/** Standing, and breathing. */
export function idle(ticks: number): Joints {
  return lean(POSES.stand, 0, Math.sin(ticks / 11) * 1.1, 0.8);
}

/** With a fist in the air. */
export function cheering(ticks: number): Joints {
  return lean(POSES.cheer, 0, Math.sin(ticks / 11), 0.3);
}

/** A body's joints, with any attack that it is making. */
export function jointsOf(body: Body, state: string, character: Character, move: Move | undefined): Joints {
  const rest = atRest(body, state, character);
  const struck = move && (state === 'move' || state === 'throwing') && striking(rest, move, character);
  return struck ? blend(rest, struck, extension(body, move)) : rest;
}

/** Gives joints their elbows and knees, and their places on the canvas. */
export function place(joints: Joints, [x, y]: Point, size: number, ahead: number): Pose {
  const at = ([forward, up]: Readonly<Point>): Point => [x + (ahead * forward * size) / 100, y - (up * size) / 100];
  const limb = (root: Readonly<Point>, end: Readonly<Point>, length: number, bend: number): [Point, Point] => {
    const [dx, dy] = [end[0] - root[0], end[1] - root[1]];
    const span = Math.hypot(dx, dy) || 1;
    const out = (Math.sqrt(Math.max(length ** 2 - span ** 2, 0)) / 2 / span) * bend;
    return [at([root[0] + dx / 2 - dy * out, Math.max(root[1] + dy / 2 + dx * out, 5)]), at(end)];
  };
  return {
    hip: at(joints.hip),
    neck: at(joints.neck),
    head: at(joints.head),
    nearArm: limb(joints.neck, joints.nearHand, ARM, -1),
    farArm: limb(joints.neck, joints.farHand, ARM, -1),
    nearLeg: limb(joints.hip, joints.nearFoot, LEG, 1),
    farLeg: limb(joints.hip, joints.farFoot, LEG, 1),
  };
}

function atRest(body: Body, state: string, character: Character): Joints {
  const ahead = body.facesLeft ? -1 : 1;
  const isLow = body.stance === 'crouching';
  if (body.stance === 'down') return POSES.lie;
  if (/^(hitstun|launched|grabbed|carried|stunned|knocked_out)$/.test(state)) {
    return body.stance === 'airborne' ? POSES.tumble : isLow ? POSES.lowReel : POSES.reel;
  }
  if (state === 'blockstun') return isLow ? POSES.lowGuard : POSES.guard;
  if (body.stance === 'airborne') return POSES.jump;
  if (isLow || state === 'landing' || state === 'jump_squat') return POSES.crouch;
  // The stride goes by where the body is, so that its feet do not slide.
  if (state.startsWith('walking')) return stride((ahead * body.position.x * 9) / character.height);
  const speed = ahead * (body.position.x - body.previous.x);
  return state === 'move'
    ? lean(POSES.stand, clamp(speed * 2, -14, 14), -Math.min(Math.abs(speed), 7), 0.4)
    : idle(body.stateFrame);
}

function stride(phase: number): Joints {
  const foot = (rest: number, at: number): Point => [rest + Math.sin(at) * 13, 4 + Math.max(Math.cos(at), 0) * 6];
  const upright = lean(POSES.stand, 1, 1 + Math.cos(phase * 2), 1);
  return { ...upright, nearFoot: foot(-8, phase), farFoot: foot(8, phase + Math.PI) };
}

/** Below 0 while it winds up, 1 while it is active, and back to 0 through its recovery. */
function extension({ movePhase, moveFrame }: Body, { startup, active, recovery }: Move): number {
  if (movePhase === 'startup') return Math.max(1 - (startup - moveFrame) / 3, -Math.min(moveFrame / 14, 0.22));
  if (movePhase !== 'recovery') return 1;
  return 1 - clamp((moveFrame + 1 - startup - active) / (recovery + 1), 0, 1) ** 2;
}

/** The joints at full stretch. An attack reaches for its own hit box, so a new move needs no art. */
function striking(rest: Joints, move: Move, { height }: Character): Joints | undefined {
  const { limb } = move.presentation;
  if (limb === 'none' || (!move.hitbox && /movement|recovery/.test(move.kind))) return undefined;
  const [right, bottom, top] = move.hitbox
    ? [move.hitbox.max.x, move.hitbox.min.y, move.hitbox.max.y].map(units => (units * 100) / height)
    : [48, 0, 100];
  if (limb ? limb === 'leg' : top < 38 || KICKS.test(move.name)) {
    const foot: Point = [Math.min(right - 4, 72), Math.max(bottom + (top - bottom) * 0.6, 5)];
    const push = clamp(foot[0] - rest.hip[0] - LEG, 3, 16);
    const { neck, ...leant } = lean(rest, push - 16, -2, 0);
    const hip: Point = [rest.hip[0] + push, rest.hip[1]];
    return {
      ...leant,
      neck,
      hip,
      nearHand: [neck[0] - 15, neck[1] - 19],
      nearFoot: foot,
      farFoot: [-4, rest.nearFoot[1]],
    };
  }
  const hand: Point =
    top > 110 ? [20, Math.min(top, 122)] : [Math.min(right - 4, 70), clamp(rest.neck[1], bottom + 5, top - 5)];
  const leant = lean(rest, clamp(hand[0] - rest.neck[0] - ARM, 3, 18), clamp(hand[1] - rest.neck[1], -8, 5), 0.55);
  const usesBoth = limb ? limb === 'both_arms' : !move.hitbox || move.kind === 'super';
  const farHand: Point = usesBoth ? [hand[0], hand[1] + 9] : [leant.neck[0] + 12, leant.neck[1] - 11];
  return { ...leant, nearHand: hand, farHand };
}

/** Moves the upper body, and the hip by a share of that. */
function lean(joints: Joints, forward: number, up: number, hipShare: number): Joints {
  const moved = ([x, y]: Readonly<Point>, share = 1): Point => [x + forward * share, y + up * share];
  const { hip, neck, head, nearHand, farHand } = joints;
  const [arms, trunk] = [
    { nearHand: moved(nearHand), farHand: moved(farHand) },
    { neck: moved(neck), head: moved(head) },
  ];
  return { ...joints, ...arms, ...trunk, hip: moved(hip, hipShare) };
}

function blend(from: Joints, to: Joints, share: number): Joints {
  const between = (joint: keyof Joints): Point => {
    const [x, y] = [0, 1].map(axis => from[joint][axis] + (to[joint][axis] - from[joint][axis]) * share);
    return [x, Math.max(y, 4)];
  };
  return pose(...(['hip', 'neck', 'head', 'nearHand', 'farHand', 'nearFoot', 'farFoot'] as const).map(between));
}
