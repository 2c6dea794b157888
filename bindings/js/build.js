// Builds the package into dist/. Given the path of a game's own module, it packages that instead.

import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = dirname(fileURLToPath(import.meta.url));
const target = resolve(process.env.CARGO_TARGET_DIR ?? join(here, '../../target'));
const [ownModule] = process.argv.slice(2);

/** @type {(program: string, ...args: string[]) => void} */
const run = (program, ...args) => execFileSync(program, args, { cwd: here, stdio: 'inherit' });
/** @type {(command: string, ...args: string[]) => void} */
const cargo = (command, ...args) => run(process.env.CARGO ?? 'cargo', command, '--quiet', '--locked', ...args);

/** @returns {string} the path of the module of the stock games */
function buildStock() {
  const wasm = 'wasm32-unknown-unknown';
  cargo(
    'build',
    '--package=hitstop-wasm',
    '--example=stock',
    '--profile=web',
    '--target',
    wasm,
    '--target-dir',
    target,
  );
  return join(target, wasm, 'web/examples/stock.wasm');
}

const module = ownModule ? resolve(process.env.INIT_CWD ?? '.', ownModule) : buildStock();
const tools = ['--manifest-path=../tools/Cargo.toml', '--target-dir', join(target, 'tools')];
cargo('run', ...tools, '--package=wasm-glue', '--', module, 'glue');

rmSync(join(here, 'dist'), { recursive: true, force: true });
const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
run(process.execPath, join(typescript, 'bin/tsc'));
for (const name of ['hitstop.js', 'hitstop.d.ts', 'hitstop_bg.wasm']) {
  copyFileSync(join(here, 'glue', name), join(here, 'dist', name));
}
for (const name of ['LICENSE-APACHE', 'LICENSE-MIT']) {
  copyFileSync(join(here, '../..', name), join(here, 'dist', name));
}
