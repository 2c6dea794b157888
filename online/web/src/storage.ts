// The browser's storage. It may be blocked, as in a frame on another site, and then the page does without.

type Store = 'localStorage' | 'sessionStorage';

/** What is kept under a name, or nothing. */
export function recall(store: Store, name: string): string {
  try {
    return window[store].getItem(`hitstop.${name}`) ?? '';
  } catch {
    return '';
  }
}

/** Keeps some text under a name. */
export function remember(store: Store, name: string, text: string): void {
  try {
    window[store].setItem(`hitstop.${name}`, text);
  } catch {
    // Nothing is kept.
  }
}
