// The page's fixed parts. All that is written into them is text, never markup.

import { byId, element } from 'viewer/dom.js';

/** The panels, of which at most one is open. */
export type Panel = 'title' | 'online' | 'select' | 'menu' | 'result' | 'waiting' | 'failure';

/** What lies under the panels. The style sheet shows the parts that belong to each. */
export type Screen = 'menus' | 'play' | 'watch' | 'replay';

const TOAST_MILLISECONDS = 8000;

/** Sets an element's text, if that is a change. The style sheet hides most that are empty. */
export function setText(target: string | HTMLElement, text: string): void {
  const found = typeof target === 'string' ? byId(target) : target;
  if (found.textContent !== text) found.textContent = text;
}

/** The panel that is open. */
export function shownPanel(): Element | null {
  return document.querySelector('.panel:not([hidden])');
}

/** Opens one panel and gives it the focus, or with none closes them all. */
export function openPanel(id: Panel | undefined): void {
  if (shownPanel()?.id === id) return;
  for (const panel of document.querySelectorAll<HTMLElement>('.panel')) panel.hidden = panel.id !== id;
  // Someone who is typing a message is not interrupted.
  if (id && document.activeElement?.id !== 'chat-text') byId(id).querySelector<HTMLElement>('.primary')?.focus();
}

/** Chooses what lies under the panels. */
export function setScreen(screen: Screen): void {
  document.body.dataset.screen = screen;
}

/** Shows a line for a few seconds, in place of the one before. */
export function toast(text: string): void {
  const line = element('p', '', text);
  byId('toast').replaceChildren(line);
  setTimeout(() => line.remove(), TOAST_MILLISECONDS);
}

/** Takes away all that a mode may have shown. */
export function resetPage(): void {
  setScreen('menus');
  openPanel(undefined);
  for (const id of ['notice', 'trouble', 'toast', 'network', 'keys', 'chat-log', 'verdict', 'menu-moves'])
    setText(id, '');
  for (const id of ['invite', 'chat']) byId(id).hidden = true;
}
