// What the site was built with: its content, and the server that it offers.

import { Game, init } from 'hitstop';

import { Cast } from './cast.js';

/** What `site.json` holds. */
interface Settings {
  readonly server?: string;
  /** Content's files by name. Without it, the built-in fighter is played. */
  readonly content?: Readonly<Record<string, string>>;
}

/** The loaded site. */
export interface Site {
  readonly game: Game;
  readonly cast: Cast;
  /** The one that it was built to name, or else whichever served the page. */
  readonly server: string;
}

/** Fetches the WebAssembly module and the settings, both from beside the page. */
export async function loadSite(): Promise<Site> {
  const [response] = await Promise.all([fetch('site.json'), init('hitstop_bg.wasm')]);
  if (!response.ok) throw new Error(`site.json could not be fetched: status ${response.status}`);
  const { server, content }: Settings = await response.json();
  const game = content ? Game.load(content) : Game.builtIn();
  const cast = new Cast(game);
  if (cast.playable.length === 0)
    throw new Error('the content has no characters, and this page plays only fighting games');
  return { game, cast, server: server ?? new URL('.', location.href).href.replace(/\/$/, '') };
}
