// Starts the page, or says why it cannot.

import { byId, find } from 'viewer/dom.js';

import { App } from './app.js';
import { causeOf, sentence } from './errors.js';
import { runLoop } from './loop.js';
import { openReplay } from './modes/replay.js';
import { followLink, Title } from './modes/title.js';
import { loadSite, type Site } from './site.js';
import { recall, remember } from './storage.js';
import { setText } from './ui/page.js';

function start(site: Site): void {
  const app = new App(site, app => new Title(app));
  bindSound(app);
  bindReplays(app);
  addEventListener('hashchange', () => followLink(app));
  followLink(app);
  runLoop(
    elapsed => app.update(elapsed),
    () => app.show.draw(),
  );
}

function bindSound({ show: { sounds } }: App): void {
  const button = byId('sound');
  const mute = (isMuted: boolean) => {
    sounds.isMuted = isMuted;
    button.setAttribute('aria-pressed', String(!isMuted));
    remember('localStorage', 'muted', isMuted ? 'yes' : '');
    button.blur();
  };
  mute(recall('localStorage', 'muted') !== '');
  button.addEventListener('click', () => mute(!sounds.isMuted));
}

function bindReplays(app: App): void {
  const picker = find('replay-file', HTMLInputElement);
  byId('open-replay').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    if (picker.files?.length) void openReplay(app, picker.files[0]);
    picker.value = '';
  });
  addEventListener('dragover', event => event.preventDefault());
  addEventListener('drop', event => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void openReplay(app, file);
  });
}

loadSite().then(start, error => setText('loading-text', `The game cannot start. ${sentence(causeOf(error))}`));
