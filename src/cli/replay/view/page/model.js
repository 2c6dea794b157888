// The data that `timeline.rs` wrote, as the page reads it.

import { byId, clamp, tint } from './dom.js';
import { Attribute, Track } from './track.js';

/**
 * @typedef {[left: number, bottom: number, right: number, top: number]} Corners
 * @typedef {[kind: string, rect: Corners, owner: number | null, facesLeft: boolean, label: string]} ShapeValue
 * @typedef {[name: string, source: string, level: string, stacks: number, endsAt: number | null, inhibited: boolean]} Effect
 * @typedef {[name: string, active: boolean, readyAt: number | null, started: boolean]} Ability
 * @typedef {[frame: number, kind: string, text: string, fault: boolean]} GameEvent
 * @typedef {[frame: number, kind: string, text: string]} Mark
 */

/**
 * What `verify --json` says of the replay.
 * @typedef {object} Report
 * @property {string} file
 * @property {string} verdict
 * @property {number} frames
 * @property {string} game
 * @property {string} rules_id
 * @property {{ picks: string[] }} setup
 * @property {string[]} players
 * @property {boolean} declared_start
 * @property {{ winners: number[], reason: string } | null} result
 * @property {({ key: string, frames: number } | null)[] | null} [signers]
 * @property {Record<string, string> | null} [labels]
 * @property {number} [frame] Where it diverges.
 * @property {{ field: string, here: string | null, there: string | null }[]} [fields]
 * @property {number | null} [fields_frame]
 * @property {string} [message]
 */

/**
 * The value of each kind of track.
 * @typedef {object} Values
 * @property {string} input
 * @property {string} notation
 * @property {Corners} bounds
 * @property {string} caption
 * @property {ShapeValue[]} shapes
 * @property {import('./track.js').AttributeValue} attribute
 * @property {[name: string, count: number][]} tags
 * @property {Effect[]} effects
 * @property {Ability[]} abilities
 * @typedef {{ [K in keyof Values]: { kind: K, owner: string, name: string, changes: [number, Values[K] | null][] } }[keyof Values]} TrackData
 */

/**
 * @typedef {object} Data
 * @property {Report} report
 * @property {string} ending Why the match has no result.
 * @property {number} replay_frames
 * @property {{ frame: number, player: number, kind: string }[]} notes Who left or came back, from player 1.
 * @property {number} tick_rate
 * @property {string} idle_input
 * @property {object} timeline
 * @property {number} timeline.first
 * @property {number} timeline.end
 * @property {string} timeline.hashes
 * @property {GameEvent[]} timeline.events
 * @property {[frame: number, text: string][]} timeline.milestones
 * @property {Record<string, number>} timeline.owners Each actor's player, from 0.
 * @property {Record<string, Record<string, string>>} timeline.initial By actor and attribute.
 * @property {TrackData[]} timeline.tracks
 */

/** One actor over the whole page. */
export class Actor {
  /** @type {Attribute[]} */
  attributes = [];
  /** @type {Track<Values['tags']>} */
  tags = new Track();
  /** @type {Track<Effect[]>} */
  effects = new Track();
  /** @type {Track<Ability[]>} */
  abilities = new Track();

  /**
   * @param {string} name
   * @param {number | null} player
   * @param {string} colour
   */
  constructor(name, player, colour) {
    this.name = name;
    this.player = player;
    this.colour = colour;
  }

  /** The attribute that stands for it in the bars and the overview. */
  get health() {
    return this.attributes.find(({ name }) => /^(.*\.)?(health|hp|life)$/i.test(name));
  }

  /**
   * Whether it is in the match on this frame.
   * @param {number} frame
   */
  isPresent(frame) {
    return this.tags.at(frame) !== null;
  }

  /**
   * How full its health is, from 0 to 1: of its stated maximum, or else of the most that it has had.
   * @param {number} frame
   */
  healthShare(frame) {
    const now = this.health?.at(frame) ?? null;
    const most = this.attributes.find(({ name }) => /^(.*\.)?max_?(health|hp|life)$/i.test(name))?.at(frame);
    return clamp((most ? Number(now?.[0]) / Number(most[0]) : this.health?.share(now)) || 0, 0, 1);
  }
}

/** All that the page knows. */
export class Model {
  /**
   * Each player's input as it was given.
   * @type {Track<string>[]}
   */
  inputs = [];
  /**
   * The same, as that player's move list has it.
   * @type {Track<string>[]}
   */
  notation = [];
  /** @type {Track<Corners>} */
  bounds = new Track();
  /** @type {Track<string>} */
  caption = new Track();
  /** @type {Track<ShapeValue[]>} */
  shapes = new Track();

  /** @param {Data} data */
  constructor({ timeline, ...data }) {
    this.report = data.report;
    this.ending = data.ending;
    this.replayFrames = data.replay_frames;
    this.tickRate = data.tick_rate;
    this.idleInput = data.idle_input;
    this.first = timeline.first;
    /** One after the last frame. */
    this.end = timeline.end;
    this.hashes = timeline.hashes;
    this.events = timeline.events;
    this.actors = this.#readTracks(timeline);
    /**
     * Who left and came back, in the whole replay.
     * @type {Mark[]}
     */
    this.absences = data.notes.map(({ frame, player, kind }) => [
      frame,
      'absence',
      `${this.report.players[player - 1]} ${kind.replace('_', ' ')}`,
    ]);
    /** The frames that are marked on the bar. */
    this.marks = [
      ...timeline.milestones.map(([frame, text]) => /** @type {Mark} */ ([frame, 'milestone', text])),
      ...this.absences,
    ]
      .filter(([frame]) => frame >= this.first && frame < this.end)
      .sort((a, b) => a[0] - b[0]);
  }

  /** Whether the game has a stage to draw. */
  get hasStage() {
    return this.shapes.changes.length > 0;
  }

  /**
   * A player's actors, with the one that they began with first.
   * @param {number} slot
   */
  teamOf(slot) {
    return this.actors.filter(actor => actor.player === slot);
  }

  /**
   * Frames as `m:ss.cc`.
   * @param {number} frames
   */
  clock(frames) {
    const hundredths = Math.floor((frames * 100) / this.tickRate);
    const two = (/** @type {number} */ number) => String(Math.floor(number)).padStart(2, '0');
    return `${Math.floor(hundredths / 6000)}:${two((hundredths / 100) % 60)}.${two(hundredths % 100)}`;
  }

  /**
   * Keeps the game's own tracks, and returns the actors with theirs.
   * @param {Data['timeline']} timeline
   */
  #readTracks({ tracks, owners, initial }) {
    const players = new Map(Object.entries(owners));
    /** @type {Map<string, Actor>} */
    const actors = new Map();
    const actor = (/** @type {string} */ name) => {
      const player = players.get(name) ?? null;
      const found = actors.get(name) ?? new Actor(name, player, tint(player ?? actors.size));
      actors.set(name, found);
      return found;
    };
    for (const { kind, owner, name, changes } of tracks) {
      if (kind === 'input') this.inputs.push(new Track(changes));
      else if (kind === 'notation') this.notation.push(new Track(changes));
      else if (kind === 'bounds') this.bounds = new Track(changes);
      else if (kind === 'caption') this.caption = new Track(changes);
      else if (kind === 'shapes') this.shapes = new Track(changes);
      else if (kind === 'tags') actor(owner).tags = new Track(changes);
      else if (kind === 'effects') actor(owner).effects = new Track(changes);
      else if (kind === 'abilities') actor(owner).abilities = new Track(changes);
      else actor(owner).attributes.push(new Attribute(name, changes, Number(initial[owner]?.[name]) || 0));
    }
    return [...actors.values()];
  }
}

/** Unpacks the data inside the page. */
export async function loadModel() {
  const packed = Uint8Array.from(atob(byId('data').textContent ?? ''), letter => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Model(await new Response(stream).json());
}
