// What the keys and the buttons do, and the list of them.

import { byId, element, find } from './dom.js';

/** @import { Viewer } from './viewer.js' */

/**
 * @typedef {object} Action
 * @property {string[]} keys Values of `KeyboardEvent.key`. The list of keys shows the first.
 * @property {string} does
 * @property {(event: KeyboardEvent | MouseEvent) => void} act
 * @property {string} [button] The id of the button that does the same.
 */

/** @type {Record<string, string>} */
const KEY_NAMES = { ' ': 'Space', ArrowLeft: '←', ArrowRight: '→', k: 'K', K: 'Shift K', c: 'C' };
/** How long a notice stays, in milliseconds. */
const NOTICE_MS = 2500;

/**
 * @param {Viewer} viewer
 * @returns {Action[]}
 */
function actionsOf(viewer) {
  const { first, end, tickRate, events, marks } = viewer.model;
  /** @type {(direction: number) => Action['act']} */
  const step = direction => event => viewer.go(viewer.frame + direction * (event.shiftKey ? tickRate : 1));
  return [
    { keys: [' '], button: 'play', does: 'Play or pause', act: () => viewer.toggle() },
    { keys: ['ArrowLeft'], button: 'back', does: 'One frame back, or a second with Shift', act: step(-1) },
    { keys: ['ArrowRight'], button: 'forward', does: 'One frame on, or a second with Shift', act: step(1) },
    { keys: ['['], button: 'previous-event', does: 'Previous event', act: () => viewer.goToNearest(events, -1) },
    { keys: [']'], button: 'next-event', does: 'Next event', act: () => viewer.goToNearest(events, 1) },
    { keys: ['k'], button: 'next-mark', does: 'Next knockout or other mark', act: () => viewer.goToNearest(marks, 1) },
    { keys: ['K'], does: 'Previous mark', act: () => viewer.goToNearest(marks, -1) },
    { keys: ['Home'], does: 'First frame', act: () => viewer.go(first) },
    { keys: ['End'], does: 'Last frame', act: () => viewer.go(end - 1) },
    { keys: ['-', '_'], button: 'zoom-out', does: 'Zoom the lanes out', act: () => viewer.zoom(2) },
    { keys: ['+', '='], button: 'zoom-in', does: 'Zoom the lanes in', act: () => viewer.zoom(0.5) },
    { keys: ['c'], button: 'link', does: 'Copy a link to this frame', act: () => copyLink(viewer) },
    { keys: ['?'], button: 'help', does: 'List the keys', act: () => find('keys', HTMLDialogElement).showModal() },
  ];
}

/**
 * Connects the keys and the buttons.
 * @param {Viewer} viewer
 */
export function bindActions(viewer) {
  const actions = actionsOf(viewer);
  for (const { keys, does, act, button } of actions) {
    const key = KEY_NAMES[keys[0]] ?? keys[0];
    byId('key-list').append(element('dt', '', element('kbd', '', key)), element('dd', '', does));
    if (!button) continue;
    byId(button).title = `${does} (${key})`;
    byId(button).setAttribute('aria-label', does);
    byId(button).addEventListener('click', act);
  }
  addEventListener('keydown', event => {
    const action = actions.find(({ keys }) => keys.includes(event.key));
    if (!action || isShortcut(event) || belongsToFocus(event)) return;
    event.preventDefault();
    // Leaving the field takes the frame that was typed, and the key acts from there.
    byId('frame').blur();
    action.act(event);
  });
}

/**
 * Whether the key is the browser's. AltGr and Option, which type `[` on many layouts, count as Alt.
 * @param {KeyboardEvent} event
 */
function isShortcut({ key, metaKey, ctrlKey, altKey }) {
  return metaKey || (altKey ? /^[\w ]/.test(key) : ctrlKey);
}

/**
 * Whether the element that has the focus has a use of its own for the key.
 * @param {KeyboardEvent} event
 */
function belongsToFocus({ key, target }) {
  if (find('keys', HTMLDialogElement).open) return true;
  if (target === byId('frame')) {
    const field = find('frame', HTMLInputElement);
    return 'typing' in field.dataset && /^(Arrow|Home|End)/.test(key);
  }
  return key === ' ' && target instanceof Element && target.matches('button, select, [type="checkbox"]');
}

/** @param {Viewer} viewer */
async function copyLink(viewer) {
  viewer.updateAddress();
  const notice = byId('notice');
  try {
    await navigator.clipboard.writeText(location.href);
    notice.textContent = `Copied a link to frame ${viewer.frame}`;
  } catch {
    // A page that is served without TLS may not use the clipboard.
    notice.textContent = `Copy the page’s address: it leads to frame ${viewer.frame}`;
  }
  notice.animate({ opacity: [1, 1, 0], offset: [0, 0.85] }, NOTICE_MS);
}
