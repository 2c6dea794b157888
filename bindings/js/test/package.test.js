// Runs in a folder where only the packed package is installed. GOLDEN is the golden files' folder, and HITSTOP the
// native command.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { getHeapSpaceStatistics } from 'node:v8';

import { Game, HitstopError, init, Match, newIdentity, publicKey, verify } from 'hitstop';

import { duel } from '../examples/duel.js';

await init();
const game = Game.builtIn();
const golden = name => readFileSync(`${process.env.GOLDEN}/${name}`);
const goldenHash = name => String(golden('expected.txt')).match(`(?:^|\n)${name}: .* (\\w{64})`)[1];
const fails = (code, message, body) => assert.throws(body, { name: 'HitstopError', code, message });

/** What the native command prints of some files. */
function native(...args) {
  const { stdout } = spawnSync(process.env.HITSTOP, [...args, '--json'], { encoding: 'utf8' });
  return stdout.trim().split('\n').map(JSON.parse);
}

test('a match over a lossy link is left for the check to judge', () => {
  const lines = [];
  writeFileSync(
    'node.hsr',
    duel(line => lines.push(`${line}\n`)),
  );
  writeFileSync('node.log', lines.join(''));
  const { file, ...expected } = native('verify', 'node.hsr')[0];
  assert.deepEqual(game.verify(readFileSync(file)), { ...expected, setup: { ...expected.setup, seed: 1n } });
});

test('a guest picks in the lobby, reloads in the match, and takes its place back before a spectator', () => {
  const options = { lobby: true, rejoinSeconds: 30, frameLimit: 200, spectators: true };
  const identity = newIdentity();
  const room = [game.host(2, [], { ...options, seed: 7 }), game.join(0, [], { ...options, identity }), game.watch(0)];
  let tick = 0;
  const runUntil = isDone => {
    while (!isDone()) {
      assert.ok(++tick < 2000);
      room.forEach((machine, from) => {
        machine.update(tick / 60);
        for (let sent = machine.outgoing(); sent; sent = machine.outgoing()) room[sent.to].deliver(from, sent.bytes);
      });
    }
  };
  const [host, guest, spectator] = room;
  runUntil(() => host.frame.members.length === 2 && guest.frame.status.phase === 'lobby');
  assert.deepEqual([host.key(1), guest.frame.status.localPlayers], [publicKey(identity), 0b10]);
  guest.setPlayers([1]);
  guest.setPick(1, 'wick+gale');
  guest.setName(1, 'Zoë');
  guest.setLabel('__proto__', 'text');
  guest.setDelayTicks(1);
  guest.send('hi');
  guest.setReady(true);
  fails('limit', /1,024/, () => guest.send(new Uint8Array(1025)));
  runUntil(() => host.frame.members.get(1).isReady);
  assert.deepEqual([host.lineup().seed, host.lineup().picks], [null, ['', 'wick+gale']]);
  assert.deepEqual([host.receive(), host.receive()], [{ from: 1, bytes: new TextEncoder().encode('hi') }, undefined]);

  host.setReady(true);
  runUntil(() => host.frame.status.frames > 100);
  guest.free();
  room[1] = game.join(0, [], { ...options, identity });
  runUntil(() => room.every(machine => machine.frame.status.end === 'finished'));
  assert.equal(new Set(room.map(machine => machine.hash())).size, 1);
  const { seed, names, labels } = spectator.lineup();
  assert.deepEqual([seed, names[1], Object.entries(labels)], [7n, 'Zoë', [['__proto__', 'text']]]);
  assert.equal(game.roster().characters[spectator.frame.bench.get(0).character].name, 'gale');
  assert.deepEqual([host.rematch(), host.frame.status.phase, host.frame.bodies.length], [true, 'lobby', 0]);
});

test('the content can be loaded again from its files', () => {
  assert.equal(Game.load(game.files()).rulesId, game.rulesId);
});

test('golden replays of both games reach their hashes', () => {
  for (const name of ['fighter-1', 'generated-3']) {
    const file = golden(`files/${name}.hsr`);
    const { verdict, final_hash } = verify(file);
    assert.deepEqual([verdict, final_hash], ['valid', goldenHash(name)]);
    const playback = Match.playback(file);
    assert.equal(playback.seek(playback.frame.status.totalFrames).status.winners, 1);
    assert.deepEqual([playback.hash(), playback.outcomeReason], [final_hash, 'KO']);
  }
  assert.equal(verify(golden('files/dungeon-1.hsr')).verdict, 'other_rules');
  assert.equal(verify(golden('expected.txt')).verdict, 'corrupt');
});

test('a golden state plays on through rollbacks', () => {
  const playback = Match.playback(golden('files/fighter-1.hsr'));
  const total = playback.frame.status.totalFrames;
  const match = playback.game().stepped({ seed: 1, picks: ['briar', 'ember'] });
  match.loadState(golden('files/fighter-1.state'));
  for (let frames = (total >> 1) + 1; frames <= total; frames++) {
    playback.seek(frames);
    match.save(0);
    match.resimulate([16, 32]);
    match.restore(0);
    match.step([playback.input(0), playback.input(1)]);
  }
  assert.equal(match.hash(), goldenHash('fighter-1'));
  assert.deepEqual(match.state(), playback.state());
});

test('a seed keeps all 64 bits, and every option reaches the replay', () => {
  const seed = 2n ** 64n - 1n;
  const setup = { seed, picks: ['ember'], endless: true, labels: { stage: 'dojo' } };
  const match = game.offline({ ...setup, gameOptions: { distance: '300' }, names: ['Zoë'], frameLimit: 3 });
  match.update(0);
  assert.equal(match.update(0.2).status.end, 'finished');
  const report = verify(match.replay());
  assert.deepEqual(report.setup, { ...setup, options: { distance: '300' } });
  assert.deepEqual([report.players[0], report.frames], ['Zoë', 3]);
  assert.notEqual(game.stepped({ seed }).hash(), game.stepped({ seed: seed - 1n }).hash());
  for (const lossy of [2 ** 53, seed + 1n, -1n, -1, 0.5, '1']) {
    fails('argument', /`seed` must be a bigint/, () => game.offline({ seed: lossy }));
  }
});

test('records are read where the module has them, also after its memory grows', () => {
  const match = game.stepped();
  verify(new Uint8Array(64 << 20));
  const { bodies, shapes, actors, round, status } = match.step([0, 0]);
  const [left, right] = bodies;
  assert.deepEqual([left.player, left.facesLeft, right.player, right.facesLeft], [0, false, 1, true]);
  assert.deepEqual([right.kind, right.position.x], ['character', -left.position.x]);
  assert.deepEqual([round.number, round.phase, status.frames, status.tickFraction], [1, 'intro', 1, 1]);
  assert.deepEqual([actors.length, shapes.get(shapes.length - 1).body], [2, right.id]);
  const health = game.find('attribute', 'Health');
  assert.equal(match.attribute(right.actor, health), right.maxHealth);
  assert.equal([...match.sheet(right.actor).attributes].find(it => it.attribute === health).current, right.health);
  assert.throws(() => bodies.get(2), RangeError);
});

test('bad content has diagnostics', () => {
  assert.throws(
    () => Game.load({ 'game.toml': '[effect.stun]\nduraton = 30' }),
    error => {
      const { file, line, column, suggestion } = error.diagnostics.find(it => it.severity === 'error');
      assert.deepEqual([error.code, file, line, column, suggestion], ['content', 'game.toml', 2, 1, 'duration']);
      return error instanceof HitstopError;
    },
  );
});

test('misuse throws, and the match goes on', () => {
  const match = game.offline();
  fails('argument', /player 2/, () => match.setInput(2, 0));
  fails('argument', /a player must be a whole number/, () => match.setInput(undefined, 0));
  fails('argument', /wider than/, () => match.setInput(0, 1 << 16));
  fails('argument', /NaN/, () => match.update(Number.NaN));
  fails('argument', /`sead` is unknown/, () => game.offline({ sead: 1 }));
  fails('argument', /Uint8Array/, () => verify(new ArrayBuffer(8)));
  fails('unsupported', /stepped/, () => match.save(0));
  fails('not_found', /did you mean `Health`/, () => game.find('attribute', 'Helth'));
  fails('setup', /unknown character/, () => game.offline({ picks: ['nobody'] }));
  assert.equal(match.update(0).status.frames, 1);
  match.free();
  assert.throws(() => match.update(1));
});

test('a frame makes next to no garbage', () => {
  const young = () => getHeapSpaceStatistics().find(space => space.space_name === 'new_space').space_used_size;
  const match = game.offline({ endless: true });
  match.setBot(1, 1);
  const grown = [];
  for (let tick = 0; grown.length < 100; ) {
    const before = young();
    for (const end = tick + 1000; tick < end; tick++) {
      match.setInput(0, 2);
      match.update(tick / 60);
    }
    grown.push(young() - before);
  }
  // A batch in which the collector ran says nothing. What is left is the time, which is boxed, and the measuring.
  const least = Math.min(...grown.filter(bytes => bytes >= 0));
  assert.ok(least < 24_000, `${least} bytes in 1,000 frames`);
});
