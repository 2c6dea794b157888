// The room's chat: one line of UTF-8 in each of the lobby's messages.

import { byId, element, find, tint, tinted } from 'viewer/dom.js';

import type { App } from '../app.js';

const [MOST_LETTERS, MOST_LINES] = [200, 6];

/** Shows the chat box for the present mode. `send` says whether the line went. */
export function openChat(app: App, send: (text: string) => boolean): void {
  const box = find('chat-text', HTMLInputElement);
  box.maxLength = MOST_LETTERS;
  byId('chat').hidden = false;
  app.on('chat', 'submit', event => {
    event.preventDefault();
    if (box.value.trim() && !send(box.value.trim())) return;
    box.value = '';
    // The keys go back to the match.
    if (document.body.dataset.screen === 'play') box.blur();
  });
}

/** Adds a player's line. */
export function addLine(player: number, name: string, text: string): void {
  const log = byId('chat-log');
  log.append(
    element(
      'p',
      '',
      tinted(element('bdi', 'who', name), tint(player)),
      element('bdi', '', text.slice(0, MOST_LETTERS)),
    ),
  );
  if (log.children.length > MOST_LINES) log.firstElementChild?.remove();
}
