// Prints what the WebAssembly build makes of the golden files, as `golden` does for a native one.
// Usage: node verify.mjs MODULE.wasm

import { readFileSync, readdirSync } from "node:fs";

const folder = new URL("files/", import.meta.url);
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const { memory, buffer, summary } = instance.exports;

function view(length) {
  // The call may grow the memory, so it comes before `memory.buffer` is read.
  const address = buffer(length) >>> 0;
  return new Uint8Array(memory.buffer, address, length);
}

const replays = readdirSync(folder).filter((file) => file.endsWith(".hsr"));
for (const name of replays.map((file) => file.slice(0, -".hsr".length)).sort()) {
  const [replay, state] = ["hsr", "state"].map((kind) => readFileSync(new URL(`${name}.${kind}`, folder)));
  view(replay.length + state.length).set(Buffer.concat([replay, state]));
  console.log(`${name}: ${new TextDecoder().decode(view(summary(replay.length)))}`);
}
