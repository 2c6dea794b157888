// The stage: bodies, projectiles and boxes. A picture depends on its frame alone.

const BOX_COLOURS = { push: '#c9cee4', hurt: '#4ade9b', throw: '#c792ff', hit: '#ff5470' };
/** Pixels kept clear for the bars above, and for the floor below. */
const [HEADROOM, FLOOR] = [84, 46];
/** The camera is the mean of this many frames on each side, so that it glides. */
const CAMERA_FRAMES = 10;

function shapesAt(model, frame) {
  const shapes = model.shapes.at(clamp(frame, model.first, model.end - 1)) ?? [];
  return shapes.map(([kind, [left, bottom, right, top], owner, facesLeft, label]) => (
    { kind, left, bottom, right, top, owner, facesLeft, label, x: (left + right) / 2, y: (bottom + top) / 2 }
  ));
}

const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.bottom < b.top && b.bottom < a.top;

function drawStage(model, frame, withBoxes) {
  const { pen, width, height } = begin(byId('stage'));
  const bounds = model.bounds.at(frame);
  if (!bounds) return;
  const camera = aim(model, frame, bounds, width, height);
  const shapes = shapesAt(model, frame);
  drawBackdrop(pen, camera, bounds, width, height);
  for (const shape of shapes) {
    if (shape.kind === 'body') drawBody(pen, camera, shape, shapes, bounds[1]);
    if (shape.kind === 'projectile') drawProjectile(pen, camera, shape);
  }
  for (const shape of withBoxes ? shapes : []) {
    if (shape.kind in BOX_COLOURS) drawBox(pen, camera, shape);
  }
  for (const shape of shapes) {
    if (shape.kind === 'hit') drawContact(pen, camera, shape, shapes);
    if (shape.kind === 'body' && shape.label) drawLabel(pen, camera, shape, shapes, height);
  }
}

/** Frames the bodies, or the whole stage if there are none. */
function aim(model, frame, [left, ground, right, ceiling], width, height) {
  let [centre, span, rise] = [0, 0, 0];
  const samples = 2 * CAMERA_FRAMES + 1;
  for (let at = frame - CAMERA_FRAMES; at <= frame + CAMERA_FRAMES; at++) {
    const bodies = shapesAt(model, at).filter(shape => shape.kind === 'body');
    const most = pick => bodies.reduce((best, body) => Math.max(best, pick(body)), -Infinity);
    const girth = most(body => body.right - body.left);
    const [from, to, top] = bodies.length
      ? [-most(body => -body.left) - girth, most(body => body.right) + girth, most(body => body.top)]
      : [left, right, ceiling];
    centre += (from + to) / 2 / samples;
    span += (to - from) / samples;
    rise += Math.max(top - ground, bodies.length ? tallestBody(model) * 1.15 : 0) / samples;
  }
  const scale = Math.min(width / (span || 1), Math.max(height - HEADROOM - FLOOR, 40) / (rise || 1));
  const half = Math.min(width / 2 / scale - 24 / scale, (right - left) / 2);
  centre = clamp(centre, left + half, right - half);
  return {
    scale,
    centre,
    x: x => width / 2 + (x - centre) * scale,
    y: y => height - FLOOR - (y - ground) * scale,
  };
}

function tallestBody(model) {
  const heights = ([, shapes]) => (shapes ?? []).map(([kind, box]) => (kind === 'body' ? box[3] - box[1] : 0));
  return (model.tallest ??= model.shapes.changes.flatMap(heights).reduce((a, b) => Math.max(a, b), 0));
}

function drawBackdrop(pen, camera, [left, ground, right], width, height) {
  const floor = camera.y(ground);
  const sky = pen.createLinearGradient(0, 0, 0, floor);
  sky.addColorStop(0, '#0e1120');
  sky.addColorStop(1, '#232850');
  pen.fillStyle = sky;
  pen.fillRect(0, 0, width, floor);
  pen.fillStyle = '#0f1222';
  pen.fillRect(0, floor, width, height - floor);

  const step = 2 ** Math.round(Math.log2(64 / camera.scale));
  const reach = width / 2 / camera.scale;
  pen.beginPath();
  for (let line = Math.floor((camera.centre - reach) / step); line * step < camera.centre + reach; line++) {
    const x = camera.x(line * step);
    pen.moveTo(x, 0);
    pen.lineTo(x, floor);
    pen.lineTo(x + (x - width / 2) * 0.3, height);
  }
  for (let y = floor; y > 0; y -= step * camera.scale) pen.rect(0, y, width, 0);
  Object.assign(pen, { strokeStyle: '#aab4ff12', lineWidth: 1 });
  pen.stroke();
  pen.fillStyle = '#6f7ad0';
  pen.fillRect(0, floor, width, 1.5);
  pen.fillStyle = '#07080ec0';
  pen.fillRect(0, 0, Math.max(camera.x(left), 0), height);
  pen.fillRect(camera.x(right), 0, width, height);
}

/** A figure that fills the body's box. It reaches for its own attack with a hand or a foot. */
function drawBody(pen, camera, body, shapes, ground) {
  const [tall, wide] = [body.top - body.bottom, body.right - body.left];
  const size = Math.max(Math.min(wide * 2.6, tall * 1.5), wide) * camera.scale;
  const ahead = body.facesLeft ? -1 : 1;
  const point = (forward, up) => [camera.x(body.x + ahead * forward * wide), camera.y(body.bottom + up * tall)];
  const pose = poseOf(point, body, attackOf(body, shapes), camera, body.bottom > ground);
  const colour = tint(body.owner);
  const shade = `color-mix(in srgb, ${colour} 58%, #1a1e3c)`;
  const limb = (style, girth, ...joints) => {
    Object.assign(pen, { strokeStyle: style, lineWidth: girth * size, lineCap: 'round', lineJoin: 'round' });
    pen.beginPath();
    joints.forEach(joint => pen.lineTo(...joint));
    pen.stroke();
  };
  const blob = (style, radius, [x, y], squash = 1) => {
    pen.fillStyle = style;
    pen.beginPath();
    pen.ellipse(x, y, radius * size, radius * size * squash, 0, 0, 2 * Math.PI);
    pen.fill();
  };
  blob('#00000066', 0.27, [camera.x(body.x), camera.y(ground) + 5], 0.12);
  limb(shade, 0.062, pose.neck, ...pose.farArm);
  blob(shade, 0.047, pose.farArm[1]);
  limb(shade, 0.082, pose.hip, ...pose.farLeg);
  limb(colour, 0.082, pose.hip, ...pose.nearLeg);
  limb(colour, 0.145, pose.hip, pose.neck);
  blob(colour, 0.08, pose.head);
  limb('#171a30', 0.022, [pose.head[0] + ahead * 0.025 * size, pose.head[1] - 0.012 * size], [pose.head[0] + ahead * 0.064 * size, pose.head[1] - 0.012 * size]);
  limb(`color-mix(in srgb, ${colour} 72%, white)`, 0.062, pose.neck, ...pose.nearArm);
  blob(INK.text, 0.05, pose.nearArm[1]);
}

/** The body's own hit or throw box, as against that of a projectile in flight. */
function attackOf(body, shapes) {
  const own = shapes.filter(shape => shape.owner === body.owner);
  const flying = own.filter(shape => shape.kind === 'projectile');
  const attacks = own.filter(shape => shape.kind === 'hit' || shape.kind === 'throw');
  return attacks.find(attack => !flying.some(projectile => overlaps(projectile, attack)));
}

/** Joints on the canvas. `point` takes shares of the body's width and height. */
function poseOf(point, body, attack, camera, airborne) {
  const tallness = (body.top - body.bottom) / (body.right - body.left);
  if (tallness < 1) return lyingPose(point);
  const stride = airborne ? 0 : Math.sin(body.x / (body.right - body.left) * 4) * 0.1;
  const squat = clamp(2.3 - tallness, 0, 1);
  const reeling = /^(hitstun|grabbed)$/.test(body.label);
  const lean = (attack ? 0.14 : reeling ? -0.3 : 0.04) + squat * 0.12;
  const pose = {
    hip: point(-0.06 - squat * 0.2, 0.46 - squat * 0.18),
    neck: point(lean, 0.72 - squat * 0.13),
    head: point(lean + (reeling ? -0.1 : 0.06), 0.91 - squat * 0.05),
    nearArm: [point(lean + 0.22, 0.57 - squat * 0.14), point(lean + 0.5, 0.72 - squat * 0.12)],
    farArm: [point(lean + 0.04, 0.55 - squat * 0.14), point(lean + 0.34, 0.63 - squat * 0.12)],
    nearLeg: airborne ? [point(0.4, 0.42), point(0.18, 0.18)] : [point(0.28 + squat * 0.15, 0.28), point(0.33 + stride, 0.04)],
    farLeg: airborne ? [point(0.1, 0.26), point(-0.3, 0.1)] : [point(-0.16 + squat * 0.3, 0.24 - squat * 0.12), point(-0.42 - stride, 0.04)],
  };
  if (attack) {
    const kicks = attack.kind === 'hit' && attack.y < body.bottom + (body.top - body.bottom) * 0.5;
    const tip = [camera.x((attack.x + (body.facesLeft ? attack.left : attack.right)) / 2), camera.y(attack.y)];
    const root = kicks ? pose.hip : pose.neck;
    pose[kicks ? 'nearLeg' : 'nearArm'] = [[(root[0] + tip[0]) / 2, (root[1] + tip[1]) / 2 + (kicks ? -5 : 5)], tip];
  }
  return pose;
}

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

function drawProjectile(pen, camera, shape) {
  const [x, y, colour] = [camera.x(shape.x), camera.y(shape.y), tint(shape.owner)];
  const radius = Math.max((Math.min(shape.right - shape.left, shape.top - shape.bottom) / 2) * camera.scale, 2);
  for (let ghost = 5; ghost >= 0; ghost--) {
    const [centre, reach] = [x + (shape.facesLeft ? 1 : -1) * ghost * radius * 0.55, radius * (1.7 - ghost * 0.22)];
    const glow = pen.createRadialGradient(centre, y, 0, centre, y, reach);
    glow.addColorStop(0.2, ghost ? `${colour}88` : '#ffffff');
    glow.addColorStop(0.55, ghost ? `${colour}44` : `${colour}cc`);
    glow.addColorStop(1, `${colour}00`);
    pen.fillStyle = glow;
    pen.fillRect(centre - reach, y - reach, 2 * reach, 2 * reach);
  }
}

function drawBox(pen, camera, { kind, left, right, bottom, top }) {
  const [colour, strikes] = [BOX_COLOURS[kind], kind === 'hit' || kind === 'throw'];
  const box = [camera.x(left), camera.y(top), (right - left) * camera.scale, (top - bottom) * camera.scale];
  pen.fillStyle = colour + (strikes ? '48' : kind === 'hurt' ? '12' : '00');
  pen.strokeStyle = colour + (strikes ? 'ff' : kind === 'hurt' ? 'b0' : '60');
  pen.lineWidth = strikes ? 2 : 1;
  pen.setLineDash(kind === 'push' ? [4, 4] : []);
  pen.fillRect(...box);
  pen.strokeRect(...box);
  pen.setLineDash([]);
}

/** A flash where a hit box overlaps another player's hurt box. */
function drawContact(pen, camera, hit, shapes) {
  const hurt = shapes.find(shape => shape.kind === 'hurt' && shape.owner !== hit.owner && overlaps(shape, hit));
  if (!hurt) return;
  const x = camera.x((Math.max(hit.left, hurt.left) + Math.min(hit.right, hurt.right)) / 2);
  const y = camera.y((Math.max(hit.bottom, hurt.bottom) + Math.min(hit.top, hurt.top)) / 2);
  const reach = (hurt.right - hurt.left) * camera.scale * 0.6;
  const glow = pen.createRadialGradient(x, y, 0, x, y, reach);
  glow.addColorStop(0.15, '#ffffff');
  glow.addColorStop(0.7, '#ffc857');
  pen.fillStyle = glow;
  pen.beginPath();
  for (let point = 0; point < 16; point++) {
    const [angle, radius] = [0.3 + (point * Math.PI) / 8, reach * [1, 0.2, 0.58, 0.2][point % 4]];
    pen.lineTo(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
  }
  pen.fill();
}

/** Under the feet, and turned away from the other bodies so that labels do not collide. */
function drawLabel(pen, camera, body, shapes, height) {
  const near = shapes.find(other => other.kind === 'body' && other !== body && Math.abs(other.x - body.x) * camera.scale < 150);
  const textAlign = !near ? 'center' : near.x > body.x ? 'right' : 'left';
  const nudge = { center: 0, right: 24, left: -24 }[textAlign];
  Object.assign(pen, { font: `600 12px ${FONT}`, fillStyle: tint(body.owner), textAlign, textBaseline: 'middle' });
  pen.fillText(body.label, camera.x(body.x) + nudge, height - FLOOR / 2 + 2, 220);
}
