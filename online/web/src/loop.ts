// The page's clock.

/** With no picture for this long, the worker's pulse keeps a match going. */
const STALE_MILLISECONDS = 40;

/** Calls `update` with the seconds since its last call, also while the tab is hidden, and `draw` for each picture. */
export function runLoop(update: (elapsed: number) => void, draw: () => void): void {
  let [updatedAt, drawnAt] = [performance.now(), 0];
  const tick = () => {
    const before = updatedAt;
    updatedAt = performance.now();
    update((updatedAt - before) / 1000);
  };
  const picture = () => {
    requestAnimationFrame(picture);
    tick();
    draw();
    drawnAt = performance.now();
  };
  requestAnimationFrame(picture);
  new Worker('pulse.js').onmessage = () => {
    const now = performance.now();
    // Beats that queued behind a long task are not each worth an update.
    if (now - drawnAt > STALE_MILLISECONDS && now - updatedAt > 8) tick();
  };
}
