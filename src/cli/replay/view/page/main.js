// Starts the page, or says why it cannot.

import { bindActions } from './actions.js';
import { byId } from './dom.js';
import { showHeader } from './header.js';
import { drawOverview } from './lanes.js';
import { loadModel } from './model.js';
import { BOX_COLOURS } from './paint.js';
import { bindScrubbing } from './scrubbing.js';
import { Viewer } from './viewer.js';

/** @param {import('./model.js').Model} model */
function start(model) {
  byId('main').hidden = false;
  byId('stage-panel').hidden = !model.hasStage;
  byId('legend').hidden = !model.shapes.changes.some(([, shapes]) => shapes?.some(([kind]) => kind in BOX_COLOURS));
  showHeader(model);
  const viewer = new Viewer(model);
  byId('boxes').addEventListener('change', () => viewer.draw());
  bindActions(viewer);
  bindScrubbing(viewer);
  const resized = new ResizeObserver(() => {
    drawOverview(model);
    viewer.draw();
  });
  for (const id of ['track', 'stage-panel']) resized.observe(byId(id));
  document.body.classList.add('ready');
}

/** @param {unknown} error */
function explainFailure(error) {
  const cause =
    'DecompressionStream' in globalThis
      ? `This page is damaged, or was not copied whole (${error}). Write it again with hitstop view.`
      : 'This browser cannot unpack the replay, as it lacks DecompressionStream. Chrome 111, Firefox 121, Safari 16.4 and later ones can show it.';
  Object.assign(byId('finding'), { textContent: cause, hidden: false });
}

loadModel().then(start, explainFailure);
