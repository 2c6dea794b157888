// What the page needs to know of some content: its characters, and the names behind a frame's numbers.

import type { Body, Game } from 'hitstop';

type Roster = NonNullable<ReturnType<Game['roster']>>;
/** A fighter, or a body that one spawns. */
export type Character = Roster['characters'][number];
/** One of a character's moves. */
export type Move = Character['moves'][number];

/** A game's names and characters, as plain data that outlasts its handle. */
export class Cast {
  readonly characters: readonly Character[];
  readonly buttons: readonly string[];
  readonly roundsToWin: number;
  readonly tickRate: number;
  readonly #tags: readonly string[];
  readonly #states: readonly string[];

  constructor(game: Game) {
    const roster = game.roster();
    this.characters = roster?.characters ?? [];
    this.buttons = game.names('button');
    this.roundsToWin = roster?.rounds ?? 0;
    this.tickRate = game.tickRate;
    this.#tags = game.names('tag');
    this.#states = game.names('state');
  }

  /** The characters that can be picked. */
  get playable(): Character[] {
    return this.characters.filter(character => character.playable);
  }

  /** The character who starts for a pick, which may be a team's, or empty for that player's default. */
  leader(pick: string, player: number): Character {
    const { playable } = this;
    const name = pick.split('+')[0].trim().toLowerCase();
    return playable.find(character => character.name.toLowerCase() === name) ?? playable[player % playable.length];
  }

  /** The name of a body's state, such as `hitstun`. */
  stateOf(body: Body): string {
    return this.#states[body.state] ?? '';
  }

  /** The move that a body is doing. */
  moveOf(body: Body): Move | undefined {
    return this.characters[body.character]?.moves.find(move => move.ability === body.ability);
  }

  /** A cue's tag in lower case and without `GameplayCue.`, such as `hit.counter`. */
  cueName(tag: number): string {
    return this.#tags[tag].toLowerCase().replace(/^gameplaycue\./, '');
  }
}

/** A table's entry for a cue's name, or else for its nearest ancestor. */
export function forCue<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  if (Object.hasOwn(table, name)) return table[name];
  return name.includes('.') ? forCue(table, name.slice(0, name.lastIndexOf('.'))) : undefined;
}

/** A number that follows from a name, for giving new content a look and a sound of its own. */
export function numberOf(name: string): number {
  return [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 7);
}
