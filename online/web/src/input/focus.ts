// Moves the focus through a menu by direction, for the arrow keys and for gamepads.

import { DOWN, LEFT, RIGHT, UP } from './bits.js';

/** Moves it to the nearest control inside `menu` that lies in a direction, given as its bit. */
export function moveFocus(menu: Element, direction: number): void {
  const controls = [...menu.querySelectorAll<HTMLElement>('button:enabled, input:enabled')].filter(
    it => it.offsetParent,
  );
  const from = controls.find(control => control === document.activeElement);
  if (!from) {
    controls[0]?.focus();
    return;
  }
  const [dx, dy] = [+(direction === RIGHT) - +(direction === LEFT), +(direction === DOWN) - +(direction === UP)];
  const [x, y] = middle(from);
  const cost = (control: HTMLElement) => {
    const [across, down] = [middle(control)[0] - x, middle(control)[1] - y];
    const ahead = across * dx + down * dy;
    return ahead > 4 ? ahead + 2 * Math.abs(across * dy + down * dx) : Infinity;
  };
  controls.reduce((best, control) => (cost(control) < cost(best) ? control : best), from).focus();
}

function middle(control: HTMLElement): [number, number] {
  const { x, y, width, height } = control.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
