// A room's code, and its links to share.

import { byId, find } from 'viewer/dom.js';

import type { App } from '../app.js';
import { type Address, linkTo } from '../net/address.js';
import { setText, toast } from './page.js';

/** Shows them above character select, for the present mode. */
export function showInvite(app: App, address: Address): void {
  const box = find('link', HTMLInputElement);
  const link = (toWatch: boolean) => linkTo(address, app.site.server, toWatch);
  const copy = async (toWatch: boolean) => {
    box.value = link(toWatch);
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      toast('The link is copied.');
    } catch {
      toast('This page may not use the clipboard. Copy the link from its box.');
    }
  };
  setText('code', address.code);
  box.value = link(false);
  byId('invite').hidden = false;
  app.on('link', 'focus', () => box.select());
  app.on('copy-link', 'click', () => copy(false));
  app.on('copy-watch-link', 'click', () => copy(true));
}
