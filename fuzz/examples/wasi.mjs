// Runs a program that was built for wasm32-wasip1: node wasi.mjs PROGRAM.wasm [ARGUMENT...]
//
// Importing `node:process` would open standard input without blocking, which the program would
// take for its end.
import { readFile } from 'node:fs/promises';
import { WASI } from 'node:wasi';

const args = process.argv.slice(2);
const wasi = new WASI({ version: 'preview1', args, env: process.env, preopens: { '.': '.' } });
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
const { instance } = await WebAssembly.instantiate(await readFile(args[0]), imports);
process.exitCode = wasi.start(instance);
