// Builds the site into a folder that any static host can serve. The package in bindings/js must have been built.

import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';

import { build } from 'esbuild';

import { Game, init } from '../../bindings/js/dist/node.js';

const here = dirname(fileURLToPath(import.meta.url));
const text = /** @type {const} */ ({ type: 'string' });
const { values } = parseArgs({ options: { out: text, content: text, server: text } });
/** npm runs a script in its package's folder, and says where the user was. */
const given = (/** @type {string} */ path) => resolve(process.env.INIT_CWD ?? '.', path);
const out = values.out ? given(values.out) : join(here, 'dist');

/**
 * A folder or a file of content, as the text that the page loads. Its errors end the build.
 * @param {string} path
 */
async function readContent(path) {
  const [folder, names] = statSync(path).isFile()
    ? [dirname(path), [basename(path)]]
    : [path, readdirSync(path, { recursive: true, encoding: 'utf8' }).map(name => name.replaceAll(sep, '/'))];
  const wanted = names.filter(name => /\.(toml|csv|json|ini)$/.test(name) && !/(^|\/)\./.test(name));
  await init();
  return Game.load(Object.fromEntries(wanted.map(name => [name, readFileSync(join(folder, name))]))).files();
}

/**
 * @param {Error} error
 * @returns {never}
 */
function giveUp({ message }) {
  console.error(message);
  process.exit(1);
}

const content = values.content && (await readContent(given(values.content)).catch(giveUp));
mkdirSync(out, { recursive: true });
await build({
  absWorkingDir: here,
  entryPoints: { main: 'src/main.ts', pulse: 'src/pulse.ts', style: 'style/index.css' },
  outdir: out,
  bundle: true,
  format: 'esm',
  target: 'es2022',
  minify: true,
  sourcemap: true,
  loader: { '.woff2': 'file' },
  assetNames: '[name]',
  logLevel: 'warning',
});
for (const [from, to] of [
  ['index.html', 'index.html'],
  ['../../bindings/js/dist/hitstop_bg.wasm', 'hitstop_bg.wasm'],
  ['node_modules/@fontsource/barlow-condensed/LICENSE', 'barlow-licence.txt'],
]) {
  cpSync(join(here, from), join(out, to));
}
// hitstop-server, like many hosts, sends this to a browser in the module's place.
writeFileSync(join(out, 'hitstop_bg.wasm.gz'), gzipSync(readFileSync(join(out, 'hitstop_bg.wasm'))));
writeFileSync(join(out, 'site.json'), JSON.stringify({ server: values.server, content }));
