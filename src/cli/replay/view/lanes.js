// Inputs, attributes, abilities and effects over time, and the overview behind the scrubber.

/** Pixels for the rows' names, and for the ruler. */
const [GUTTER, RULER] = [140, 24];
/** The panel beside the lanes shows what these limits leave out. */
const [MAX_LANE_ACTORS, MAX_PLOTS, MAX_LANES] = [8, 64, 12];
/** What an actor gets before the next one's turn, so that a duel fits without scrolling. */
const [LEADING_PLOTS, FULL_HEIGHT_LANES] = [2, 3];

/** Each row is { name, height, draw(pen, view, top, height), tell(frame) }, or a heading. */
function buildRows(model) {
  const running = list => list.filter(([, active]) => active).map(([name]) => name);
  const held = list => list.map(([name, , , , , inhibited]) => (inhibited ? `${name} (inhibited)` : name));
  const [leading, trailing] = [[], []];
  for (const actor of model.actors.slice(0, MAX_LANE_ACTORS)) {
    const heading = { name: actor.name, colour: actor.colour, height: 22, heading: true };
    const headed = rows => (rows.length ? [heading, ...rows] : []);
    const plots = busiestFirst(actor).slice(0, MAX_PLOTS).map(attribute => plotRow(attribute, actor.colour));
    const lanes = [
      ...laneRow('abilities', bars(model, actor.abilities, running), () => actor.colour),
      ...laneRow('effects', bars(model, actor.effects, held), nameColour),
    ];
    leading.push(...headed([...plots.splice(0, model.actors.length > 1 ? LEADING_PLOTS : MAX_PLOTS), ...lanes]));
    trailing.push(...headed(plots));
  }
  return [...model.inputs.map((track, slot) => inputRow(track, slot, model.idleInput)), ...leading, ...trailing];
}

/** The attributes that ever change, with health at their head. */
function busiestFirst(actor) {
  const first = health(actor);
  const varying = actor.attributes.filter(attribute => attribute.varies);
  return varying.sort((a, b) => (b === first) - (a === first) || b.changes.length - a.changes.length);
}

function inputRow(track, slot, idle) {
  return {
    name: `input ${slot + 1}`,
    height: 18,
    tell: frame => track.at(frame),
    // Inputs too brief to label, such as a motion's, are spelt out in the pause that follows.
    draw(pen, view, top, height) {
      let unlabelled = [];
      for (const span of track.spans(view.first, view.end)) {
        const [start, stop, text] = span;
        if (text !== idle) {
          unlabelled = drawBar(pen, view, span, top, height, tint(slot), 0.28) ? [] : [...unlabelled, text];
          continue;
        }
        const room = view.x(Math.min(stop, view.end)) - view.x(start) - 6;
        pen.fillText(fit(pen, unlabelled.splice(0).join(' '), room), view.x(start) + 2, top + height / 2 + 0.5);
      }
    },
  };
}

function plotRow(attribute, colour) {
  return {
    name: attribute.name,
    height: 21,
    isPlot: true,
    tell: frame => attribute.at(frame)?.[0],
    draw: (pen, view, top, height) => drawPlot(pen, view, attribute, top + 3, height - 5, colour),
  };
}

/** [start, stop, name] for each stretch in which `names` finds a name in a track's lists. */
function bars(model, track, names) {
  const all = [];
  let open = [];
  for (const [start, stop, list] of track.spans(model.first, model.end)) {
    const before = open.filter(bar => bar[1] === start);
    open = names(list).map(name => {
      const index = before.findIndex(bar => bar[2] === name);
      const bar = index < 0 ? all[all.push([start, stop, name]) - 1] : before.splice(index, 1)[0];
      bar[1] = stop;
      return bar;
    });
  }
  return all;
}

/** One row, or none, of bars packed into lanes. The lanes get thinner while many are in view. */
function laneRow(name, all, colourOf) {
  const lanes = [];
  for (const bar of all) {
    const free = lanes.find(lane => lane.at(-1)[1] <= bar[0]);
    if (free) free.push(bar);
    else if (lanes.length < MAX_LANES) lanes.push([bar]);
  }
  const roomy = Math.min(lanes.length, FULL_HEIGHT_LANES);
  const draw = (pen, view, top, height) => {
    const near = lanes.map(lane => lane.slice(Math.max(countUpTo(lane, view.first) - 1, 0), countUpTo(lane, view.end - 1)));
    const pitch = height / Math.max(near.findLastIndex(lane => lane.at(-1)?.[1] > view.first) + 1, roomy);
    pen.font = `600 ${Math.min(pitch - 1, 10)}px ${FONT}`;
    near.forEach((lane, index) => {
      for (const bar of lane) drawBar(pen, view, bar, top + index * pitch, pitch, colourOf(bar[2]), 0.9);
    });
  };
  const tell = frame => all.filter(([start, stop]) => start <= frame && frame < stop).map(bar => bar[2]).join(', ');
  return roomy ? [{ name, height: 18 * roomy, draw, tell }] : [];
}

/** Says whether there was room for its text. */
function drawBar(pen, view, [start, stop, text], top, height, colour, opacity) {
  if (stop <= view.first) return true;
  const left = view.x(Math.max(start, view.first));
  const width = Math.max(view.x(Math.min(stop, view.end)) - left - 1, 0.6);
  Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
  pen.beginPath();
  pen.roundRect(left, top + 1, width, height - 2, 3);
  pen.fill();
  Object.assign(pen, { fillStyle: opacity > 0.5 ? INK.page : colour, globalAlpha: 1 });
  const fitting = width < 9 || height < 9 ? '' : fit(pen, text, width - 4);
  pen.fillText(fitting, left + Math.min(4, (width - pen.measureText(fitting).width) / 2), top + height / 2 + 0.5);
  return fitting !== '';
}

/** As much of `text` as fits in `width`, if that is enough to read. */
function fit(pen, text, width) {
  const needed = pen.measureText(text).width;
  if (needed <= width) return text;
  const kept = Math.floor((text.length * width) / needed) - 2;
  return kept < 3 ? '' : `${text.slice(0, kept)}…`;
}

/** The scale fits the values in view, so that a small change shows. */
function drawPlot(pen, view, attribute, top, height, colour) {
  const spans = [...attribute.spans(view.first, view.end)];
  const { low, high } = rangeOf(spans.map(([, , value]) => value));
  const share = value => (high > low ? 0.1 + (0.9 * (Number(value[0]) - low)) / (high - low) : attribute.share(value));
  const line = new Path2D();
  pen.beginPath();
  for (const [start, stop, value] of spans) {
    const [left, right] = [view.x(Math.max(start, view.first)), view.x(Math.min(stop, view.end))];
    const y = top + height * (1 - share(value));
    line.lineTo(left, y);
    line.lineTo(right, y);
    pen.rect(left, y, right - left, top + height - y);
  }
  Object.assign(pen, { fillStyle: `${colour}24`, strokeStyle: colour, lineWidth: 1.25 });
  pen.fill();
  pen.stroke(line);
}

/** Maps the frames from `first` up to `end` onto the pixels from `left` to `right`. */
function frameView(first, end, left, right) {
  const scale = (right - left) / (end - first);
  return { first, end, x: frame => left + (frame - first) * scale, frame: x => first + Math.floor((x - left) / scale) };
}

function lanesView(first, span) {
  return frameView(first, first + span, GUTTER, Math.max(byId('lanes').clientWidth - 10, GUTTER + 1));
}

function drawLanes(model, rows, view, frame) {
  const canvas = byId('lanes');
  canvas.style.height = `${rows.reduce((sum, row) => sum + row.height, RULER + 6)}px`;
  const { pen, width, height } = begin(canvas);
  Object.assign(pen, { textBaseline: 'middle', textAlign: 'left' });
  drawRuler(pen, view, height, frame);
  let top = RULER;
  for (const row of rows) {
    pen.fillStyle = INK.line;
    if (row.heading) pen.fillRect(0, top + 3, width, 1);
    Object.assign(pen, { font: `${row.heading ? 650 : 400} 11px ${FONT}`, fillStyle: row.colour ?? INK.dim });
    const [value, middle] = [fit(pen, (row.isPlot && row.tell(frame)) || '', 50), top + Math.min(row.height, 21) / 2];
    const valueLeft = GUTTER - 10 - pen.measureText(value).width;
    pen.fillText(fit(pen, row.name, row.heading ? width : valueLeft - 16), 12, middle + (row.heading ? 3 : 0));
    pen.fillStyle = INK.text;
    pen.fillText(value, valueLeft, middle);
    pen.font = `600 10px ${FONT}`;
    row.draw?.(pen, view, top, row.height);
    top += row.height;
  }
  drawCursor(pen, view, model.report.frame, height, INK.bad, 'diverges');
  drawCursor(pen, view, frame, height, INK.text, String(frame));
}

/** A tooltip for a point of the lanes. */
function tellLanes(rows, view, x, y) {
  let bottom = RULER;
  const [row, frame] = [rows.find(({ height }) => y < (bottom += height)), view.frame(x)];
  const told = x >= GUTTER && y >= RULER && row?.tell?.(frame);
  return told ? `${row.name} at frame ${frame}: ${told}` : '';
}

function drawRuler(pen, view, height, cursor) {
  const least = (70 * (view.end - view.first)) / (view.x(view.end) - view.x(view.first));
  const decade = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
  const step = [1, 2, 5, 10].map(factor => factor * decade).find(candidate => candidate >= least);
  pen.font = `10px ${FONT}`;
  for (let frame = Math.ceil(view.first / step) * step; frame < view.end; frame += step) {
    pen.fillStyle = '#ffffff0d';
    pen.fillRect(view.x(frame), 6, 1, height);
    pen.fillStyle = INK.dim;
    if (Math.abs(view.x(frame) + 16 - view.x(cursor)) > 34) pen.fillText(frame, view.x(frame) + 4, RULER / 2 + 1);
  }
}

function drawCursor(pen, view, frame, height, colour, text) {
  if (!(frame >= view.first && frame < view.end)) return;
  pen.font = `650 10px ${FONT}`;
  const [x, width] = [view.x(frame + 0.5), pen.measureText(text).width + 12];
  const left = Math.min(x - width / 2, view.x(view.end) + 8 - width);
  pen.fillStyle = colour;
  pen.fillRect(x - 0.75, 8, 1.5, height);
  pen.beginPath();
  pen.roundRect(left, 5, width, 15, 4);
  pen.fill();
  pen.fillStyle = INK.page;
  pen.fillText(text, left + 6, RULER / 2 + 1);
}

/** The whole match at a glance. It does not depend on the frame. */
function drawOverview(model) {
  const { pen, width, height } = begin(byId('overview'));
  const view = frameView(model.first, model.end, 0, width);
  for (const actor of model.actors.slice(0, model.inputs.length)) {
    const attribute = health(actor) ?? actor.attributes.find(({ varies }) => varies);
    if (attribute) drawPlot(pen, view, attribute, 3, height - 4, actor.colour);
  }
  pen.fillStyle = `${INK.bad}38`;
  if ('frame' in model.report) pen.fillRect(view.x(model.report.frame), 0, width - view.x(model.report.frame), height);
}
