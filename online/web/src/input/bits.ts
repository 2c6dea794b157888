// A fighter's input: directions as on the screen, and then the content's buttons in order.

export const [LEFT, RIGHT, UP, DOWN] = [1, 2, 4, 8];

/** The bit of the button at this place in the content's list. */
export const button = (index: number): number => 16 << index;

/** How many of `count` buttons lie on the upper of two rows, as on an arcade stick. */
export const onUpperRow = (count: number): number => (count > 3 ? Math.min(count >> 1, 4) : 0);

/** The directions of a stick, with y downwards and 1 at its rim. Each of the eight has an equal slice. */
export function directions(x: number, y: number): number {
  const reach = Math.hypot(x, y);
  if (reach < 0.4) return 0;
  const edge = reach * Math.sin(Math.PI / 8);
  return (x < -edge ? LEFT : x > edge ? RIGHT : 0) | (y < -edge ? UP : y > edge ? DOWN : 0);
}
