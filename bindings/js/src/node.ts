// Node's entry, since its `fetch` cannot read a file.

import { readFile } from 'node:fs/promises';

import { init as initFrom, type ModuleSource } from './index.js';

export * from './index.js';

/** Loads the WebAssembly module, by default from beside this file. Await it before anything else. */
export async function init(source?: ModuleSource): Promise<void> {
  await initFrom(source ?? (await readFile(new URL('./hitstop_bg.wasm', import.meta.url))));
}
