// What a tab keeps of its time in a room, so that a reload takes its place back.

import { newIdentity } from 'hitstop';

import { recall, remember } from '../storage.js';
import type { Address } from './address.js';

/** Who this tab is in a room. */
export interface Visit extends Address {
  readonly toWatch: boolean;
  readonly name: string;
  readonly pick: string;
  /** The secret by which the server knows its seat. */
  readonly key: string;
  /** The secret by which a match knows its player. The server never sees it. */
  readonly identity: string;
}

/** A first visit. */
export function newVisit({ server, code }: Address, name: string, toWatch: boolean): Visit {
  const key = crypto.getRandomValues(new BigUint64Array(2)).join('-').padEnd(16, '-');
  return { server, code, toWatch, name, pick: '', key, identity: newIdentity() };
}

/** Keeps a visit for as long as the tab is open, or forgets it. */
export function keepVisit(visit: Visit | undefined): void {
  remember('sessionStorage', 'visit', visit ? JSON.stringify(visit) : '');
}

/** The visit that this tab was making to a room before it was reloaded. */
export function keptVisit({ server, code }: Address): Visit | undefined {
  const visit: Visit | null = JSON.parse(recall('sessionStorage', 'visit') || 'null');
  return visit?.server === server && visit.code === code ? visit : undefined;
}
