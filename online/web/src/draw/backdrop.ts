// The stage itself: a roof above a city at dusk.

import type { Pen } from 'viewer/dom.js';
import type { Camera } from 'viewer/paint.js';

/** From far to near: how much each row of towers follows the camera, its colour, and its tallest in the stage's units. */
const ROWS = [
  { parallax: 0.12, colour: '#4a2568', tallest: 175, windows: undefined },
  { parallax: 0.3, colour: '#261a4b', tallest: 135, windows: '#ffc85770' },
];
const TOWER_WIDTH = 38;
/** How far above the fighters' feet the roof's far edge is. */
const DEPTH = 22;

/** A share from 0 to 1 that looks random, and is always the same for its number. */
const noise = (number: number): number => Math.abs(Math.sin(number * 12.9898) * 43758.5453) % 1;

/** Fills the canvas. The walls are `halfWidth` units from the middle. */
export function drawBackdrop(pen: Pen, camera: Camera, width: number, height: number, halfWidth: number): void {
  const horizon = camera.y(DEPTH);
  drawSky(pen, camera, width, horizon);
  for (const row of ROWS) drawTowers(pen, camera, width, horizon, row);
  drawRoof(pen, camera, width, height, horizon);
  for (const side of [-1, 1]) {
    const wall = camera.x(side * halfWidth);
    pen.fillStyle = '#0b0d14b8';
    pen.fillRect(wall, 0, side * width, height);
    pen.fillStyle = '#ff5470';
    pen.fillRect(wall, 0, side * 2, height);
  }
}

function drawSky(pen: Pen, { centre, scale }: Camera, width: number, horizon: number): void {
  const sky = pen.createLinearGradient(0, horizon - 330 * scale, 0, horizon);
  sky.addColorStop(0, '#0d0f26');
  sky.addColorStop(0.45, '#34195e');
  sky.addColorStop(0.8, '#a3326f');
  sky.addColorStop(1, '#f26a5b');
  pen.fillStyle = sky;
  pen.fillRect(0, 0, width, horizon);
  pen.fillStyle = '#ffffff80';
  for (let star = 1; star < 50; star++) {
    const size = 1 + noise(star + 0.3);
    pen.fillRect(noise(star) * width, noise(star + 0.7) * (horizon - 170 * scale), size, size);
  }
  const [x, y, radius] = [width / 2 - centre * scale * 0.04, horizon - 128 * scale, 84 * scale];
  const sun = pen.createLinearGradient(0, y - radius, 0, y + radius);
  sun.addColorStop(0, '#ffc27ad8');
  sun.addColorStop(1, '#ff3f7ad8');
  pen.fillStyle = sun;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function drawTowers(
  pen: Pen,
  { centre, scale }: Camera,
  width: number,
  horizon: number,
  row: (typeof ROWS)[number],
): void {
  const left = centre * row.parallax - width / 2 / scale;
  for (let tower = Math.floor(left / TOWER_WIDTH); (tower * TOWER_WIDTH - left) * scale < width; tower++) {
    const seed = tower + row.tallest;
    const [x, tall] = [(tower * TOWER_WIDTH - left) * scale, row.tallest * (0.3 + 0.7 * noise(seed) ** 1.6)];
    pen.fillStyle = row.colour;
    pen.fillRect(x, horizon, TOWER_WIDTH * scale + 1, -tall * scale);
    if (noise(seed + 0.5) > 0.6) pen.fillRect(x + 11 * scale, horizon - tall * scale + 1, 1.5 * scale, -16 * scale);
    if (!row.windows) continue;
    pen.fillStyle = row.windows;
    for (let pane = 0; 8 + (pane >> 2) * 9 < tall - 8; pane++) {
      if (noise(seed * 3.1 + pane) < 0.76) continue;
      pen.fillRect(
        x + (5 + (pane & 3) * 8) * scale,
        horizon - (tall - 7 - (pane >> 2) * 9) * scale,
        3 * scale,
        3.6 * scale,
      );
    }
  }
}

function drawRoof(pen: Pen, camera: Camera, width: number, height: number, horizon: number): void {
  const roof = pen.createLinearGradient(0, horizon, 0, horizon + 90 * camera.scale);
  roof.addColorStop(0, '#33215c');
  roof.addColorStop(1, '#10112a');
  pen.fillStyle = roof;
  pen.fillRect(0, horizon, width, height - horizon);
  // Lines spread from a point above the horizon, and are true to the stage at the fighters' feet.
  const spread = (y: number) => 1 + (y - camera.y(0)) / (85 * camera.scale);
  const reach = width / camera.scale;
  pen.beginPath();
  for (let x = Math.floor((camera.centre - reach) / 60) * 60; x < camera.centre + reach; x += 60) {
    pen.moveTo(width / 2 + (camera.x(x) - width / 2) * spread(horizon), horizon);
    pen.lineTo(width / 2 + (camera.x(x) - width / 2) * spread(height), height);
  }
  for (let gap = 7 * camera.scale, y = horizon + gap; y < height; gap *= 1.45, y += gap) pen.rect(0, y, width, 0);
  pen.strokeStyle = '#b79bff22';
  pen.lineWidth = 1;
  pen.stroke();
  pen.fillStyle = '#ff85c0';
  pen.fillRect(0, horizon - 1, width, 2);
}
