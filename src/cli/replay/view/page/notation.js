// Joins a player's inputs into the words of a move list, such as `236L` and `66`.

/** @import { Span } from './track.js' */

/** A direction of the number pad, and perhaps buttons. */
const NUMPAD = /^([1-9])(?: (.+))?$/;
/** The most frames that a motion spends on one of its steps. */
const STEP_FRAMES = 8;

/**
 * One span for each motion, press or held direction. Input in any other notation keeps its own spans.
 * @param {Span<string>[]} spans
 * @param {string} idle The words for no input.
 * @returns {Span<string>[]}
 */
export function phrases(spans, idle) {
  if (!spans.every(([, , text]) => NUMPAD.test(text))) return spans.filter(([, , text]) => text !== idle);
  /** @type {Span<string>[]} */
  const all = [];
  /**
   * The phrase that the next step can extend.
   * @type {Span<string> | undefined}
   */
  let motion;
  let [stickBefore, heldBefore] = ['5', ['']];
  for (const [start, stop, text] of spans) {
    const [, stick, buttons = ''] = NUMPAD.exec(text) ?? [];
    const held = buttons.split('+');
    const pressed = held.filter(button => !heldBefore.includes(button)).join('+');
    const direction = stick !== stickBefore && stick !== '5' ? stick : '';
    // A press belongs to the motion before it only while the stick is still at that motion's end.
    if (pressed && stick === '5') motion = undefined;
    if (direction || pressed) {
      if (motion) [motion[1], motion[2]] = [stop, motion[2] + direction + pressed];
      else {
        motion = [start, stop, stick + pressed];
        all.push(motion);
      }
    }
    if (pressed || stop - start > STEP_FRAMES) motion = undefined;
    [stickBefore, heldBefore] = [stick, held];
  }
  return all;
}
