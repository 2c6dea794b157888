import instantiate from './hitstop.js';

export { HitstopError } from './error.js';
export type { Frame, RecordList, Sheet } from './frame.js';
export { Game, Match, newIdentity, publicKey, verify } from './hitstop.js';
export type * from './records.js';
export type * from './types.js';

/** Where the WebAssembly module is, or the module itself. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** Loads the WebAssembly module, by default from beside this file. Await it before anything else. */
export async function init(source?: ModuleSource): Promise<void> {
  await instantiate(source === undefined ? undefined : { module_or_path: source });
}
