// A body as a figure, posed from its box alone.

import { clamp, INK, tint } from './dom.js';
import { Brush, drawFigure, drawShadow, mix } from './figure.js';

/** @import { Pen } from './dom.js' */
/** @import { Pose } from './figure.js' */
/** @import { Camera, Point } from './paint.js' */
/** @import { Shape } from './stage.js' */

/** @typedef {(forward: number, up: number) => Point} Place From shares of a body's width and height to the canvas. */

/**
 * A figure that fills the body's box. It reaches for its attack with a hand or a foot.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Shape} body
 * @param {Shape | undefined} attack
 * @param {number} ground
 */
export function drawBody(pen, camera, body, attack, ground) {
  const [tall, wide] = [body.top - body.bottom, body.right - body.left];
  const size = Math.max(Math.min(wide * 2.6, tall * 1.5), wide) * camera.scale;
  const ahead = body.facesLeft ? -1 : 1;
  /** @type {Place} */
  const point = (forward, up) => [camera.x(body.x + ahead * forward * wide), camera.y(body.bottom + up * tall)];
  const pose = poseOf(point, body, attack, camera, body.bottom > ground);
  const cloth = tint(body.owner);
  const look = { cloth, trousers: cloth, arms: mix(cloth, 'white', 28), skin: cloth, gloves: INK.text };
  drawShadow(pen, [camera.x(body.x), camera.y(ground) + 5], 0.27 * size);
  drawFigure(new Brush(pen, size), pose, ahead, look);
}

/**
 * @param {Place} point
 * @param {Shape} body
 * @param {Shape | undefined} attack
 * @param {Camera} camera
 * @param {boolean} airborne
 * @returns {Pose}
 */
function poseOf(point, body, attack, camera, airborne) {
  const tallness = (body.top - body.bottom) / (body.right - body.left);
  if (tallness < 1) return lyingPose(point);
  const stride = airborne ? 0 : Math.sin((body.x / (body.right - body.left)) * 4) * 0.1;
  const squat = clamp(2.3 - tallness, 0, 1);
  const reeling = /^(hitstun|grabbed)$/.test(body.label);
  const lean = (attack ? 0.14 : reeling ? -0.3 : 0.04) + squat * 0.12;
  /** @type {Pose} */
  const pose = {
    hip: point(-0.06 - squat * 0.2, 0.46 - squat * 0.18),
    neck: point(lean, 0.72 - squat * 0.13),
    head: point(lean + (reeling ? -0.1 : 0.06), 0.91 - squat * 0.05),
    nearArm: [point(lean + 0.22, 0.57 - squat * 0.14), point(lean + 0.5, 0.72 - squat * 0.12)],
    farArm: [point(lean + 0.04, 0.55 - squat * 0.14), point(lean + 0.34, 0.63 - squat * 0.12)],
    nearLeg: airborne
      ? [point(0.4, 0.42), point(0.18, 0.18)]
      : [point(0.28 + squat * 0.15, 0.28), point(0.33 + stride, 0.04)],
    farLeg: airborne
      ? [point(0.1, 0.26), point(-0.3, 0.1)]
      : [point(-0.16 + squat * 0.3, 0.24 - squat * 0.12), point(-0.42 - stride, 0.04)],
  };
  if (attack) {
    const kicks = attack.kind === 'hit' && attack.y < body.bottom + (body.top - body.bottom) * 0.5;
    /** @type {Point} */
    const tip = [camera.x((attack.x + (body.facesLeft ? attack.left : attack.right)) / 2), camera.y(attack.y)];
    const root = kicks ? pose.hip : pose.neck;
    pose[kicks ? 'nearLeg' : 'nearArm'] = [[(root[0] + tip[0]) / 2, (root[1] + tip[1]) / 2 + (kicks ? -5 : 5)], tip];
  }
  return pose;
}

/**
 * @param {Place} point
 * @returns {Pose}
 */
function lyingPose(point) {
  return {
    hip: point(0.05, 0.2),
    neck: point(-0.25, 0.22),
    head: point(-0.42, 0.26),
    nearArm: [point(-0.14, 0.45), point(-0.02, 0.4)],
    farArm: [point(-0.3, 0.5), point(-0.2, 0.7)],
    nearLeg: [point(0.26, 0.55), point(0.42, 0.12)],
    farLeg: [point(0.28, 0.2), point(0.5, 0.12)],
  };
}
