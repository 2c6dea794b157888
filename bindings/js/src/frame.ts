// Objects that the WebAssembly module fills again on each frame. It gives the address of a table, which
// has an address and a count for each part, in the order in which they are read here.

import {
  ActiveEffect,
  Actor,
  AttributeValue,
  Body,
  Cue,
  GameEvent,
  GrantedAbility,
  Member,
  Round,
  Shape,
  Status,
  TagCount,
} from './records.js';
import type { Datagram } from './types.js';

const SPAN_BYTES = 8;

interface RecordClass<T> {
  readonly BYTES: number;
  new (): T & { read(view: DataView, at: number): void };
}

/** The module's memory, whose buffer is replaced whenever it grows. */
class Memory {
  readonly #memory: WebAssembly.Memory;
  #view: DataView;

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
    this.#view = new DataView(memory.buffer);
  }

  view(): DataView {
    if (this.#view.buffer !== this.#memory.buffer) {
      this.#view = new DataView(this.#memory.buffer);
    }
    return this.#view;
  }
}

/** A list whose records are used again: copy what must outlast the next frame. `get` makes no garbage. */
export class RecordList<T> implements Iterable<T> {
  readonly #kind: RecordClass<T>;
  readonly #records: InstanceType<RecordClass<T>>[] = [];
  #length = 0;

  /** @internal */
  constructor(kind: RecordClass<T>) {
    this.#kind = kind;
  }

  /** How many records it has. */
  get length(): number {
    return this.#length;
  }

  /** The record at a place. */
  get(index: number): T {
    const record = this.#records[index];
    if (record === undefined || index >= this.#length) {
      throw new RangeError(`a list of ${this.#length} has no place ${index}`);
    }
    return record;
  }

  /** Each record in order. */
  *[Symbol.iterator](): Iterator<T> {
    for (let index = 0; index < this.#length; index++) {
      yield this.get(index);
    }
  }

  /** @internal */
  read(view: DataView, span: number): void {
    const first = view.getUint32(span, true);
    this.#length = view.getUint32(span + 4, true);
    for (let index = 0; index < this.#length; index++) {
      const record = this.#records[index] ?? new this.#kind();
      this.#records[index] = record;
      record.read(view, first + index * this.#kind.BYTES);
    }
  }
}

/** What to draw and sound. Online it is a prediction, but for the events and the outcome. */
export class Frame {
  /** Where the match stands. */
  readonly status: Status = new Status();
  /** Where its round stands. */
  readonly round: Round = new Round();
  /** Everything to draw. In the fighter, the first two are those that the players control. */
  readonly bodies: RecordList<Body> = new RecordList(Body);
  /** The members of teams who are off the stage. */
  readonly bench: RecordList<Body> = new RecordList(Body);
  /** The bodies' boxes. */
  readonly shapes: RecordList<Shape> = new RecordList(Shape);
  /** Every actor. */
  readonly actors: RecordList<Actor> = new RecordList(Actor);
  /** What to start, stop or keep since the last frame, in order. */
  readonly cues: RecordList<Cue> = new RecordList(Cue);
  /** What has happened since the last frame. A session reports it once it is final. */
  readonly events: RecordList<GameEvent> = new RecordList(GameEvent);
  /** The machines on an online session's connection, from the host on. */
  readonly members: RecordList<Member> = new RecordList(Member);
  readonly #memory: Memory;

  /** @internal */
  constructor(memory: WebAssembly.Memory) {
    this.#memory = new Memory(memory);
  }

  /** @internal */
  read(table: number): void {
    const view = this.#memory.view();
    this.status.read(view, view.getUint32(table, true));
    this.round.read(view, view.getUint32(table + SPAN_BYTES, true));
    this.bodies.read(view, table + 2 * SPAN_BYTES);
    this.shapes.read(view, table + 3 * SPAN_BYTES);
    this.actors.read(view, table + 4 * SPAN_BYTES);
    this.cues.read(view, table + 5 * SPAN_BYTES);
    this.events.read(view, table + 6 * SPAN_BYTES);
    this.bench.read(view, table + 7 * SPAN_BYTES);
    this.members.read(view, table + 8 * SPAN_BYTES);
  }
}

/** Everything on one actor. */
export class Sheet {
  /** Its attributes, in id order. */
  readonly attributes: RecordList<AttributeValue> = new RecordList(AttributeValue);
  /** The exact tags that it holds. */
  readonly tags: RecordList<TagCount> = new RecordList(TagCount);
  /** Its effects, oldest first. */
  readonly effects: RecordList<ActiveEffect> = new RecordList(ActiveEffect);
  /** Its abilities, with their cooldowns. */
  readonly abilities: RecordList<GrantedAbility> = new RecordList(GrantedAbility);
  readonly #memory: Memory;

  /** @internal */
  constructor(memory: WebAssembly.Memory) {
    this.#memory = new Memory(memory);
  }

  /** @internal */
  read(table: number): void {
    const view = this.#memory.view();
    this.attributes.read(view, table);
    this.tags.read(view, table + SPAN_BYTES);
    this.effects.read(view, table + 2 * SPAN_BYTES);
    this.abilities.read(view, table + 3 * SPAN_BYTES);
  }
}

/** @internal */
export function datagram(to: number, bytes: Uint8Array<ArrayBuffer>): Datagram {
  return { to, bytes };
}
