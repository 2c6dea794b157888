// A room as a network of seats. Datagrams go through the server from the first moment, and by WebRTC once they can.

import type { Datagram } from 'hitstop';

import { type Address, socketUrl } from './address.js';
import { Link } from './link.js';
import type { Join, Member, ServerMessage } from './messages.js';
import { type Ending, Socket } from './socket.js';

/** How often, and how many times in a row, a lost connection to the server is made again. */
const [RETRY_SECONDS, MOST_RETRIES] = [2, 30];
const PASSING_TROUBLES = ['dropped', 'timed_out', 'shutting_down', 'no_room', 'too_many'];

/** How a room stands with its server. Open WebRTC paths outlive it. */
export type Standing =
  { readonly is: 'entering' | 'entered' } | { readonly is: 'returning' | 'failed'; readonly ending: Ending };

/** This page's place in a room. */
export class Room {
  /** Hears each datagram, with its sender's seat. */
  onDatagram: (seat: number, bytes: Uint8Array) => void = () => {};
  /** Hears of trouble that play can go on through. */
  onWarning: (text: string) => void = () => {};
  #address: Address;
  #join: Join;
  #standing: Standing = { is: 'entering' };
  #socket: Socket | undefined;
  #retries = 0;
  #untilRetry = 0;
  #me: Member | undefined;
  #iceServers: RTCIceServer[] = [];
  /** The others, and the links to them, by seat. */
  readonly #members = new Map<number, Member>();
  readonly #links = new Map<number, Link>();

  /** Starts to enter. It throws if the address is no good. */
  constructor(address: Address, join: Join) {
    this.#address = address;
    this.#join = join;
    this.#connect();
  }

  /** Its address, which has a code once it has been entered. */
  get address(): Address {
    return this.#address;
  }

  /** How it stands with the server. */
  get standing(): Standing {
    return this.#standing;
  }

  /** This page's seat, once it has one. Seat 0 is the host's. */
  get seat(): number | undefined {
    return this.#me?.seat;
  }

  /** The seat to call or to watch: that of the first other player who is there, or else the host's. */
  get contact(): number {
    const seats = [...this.#members.values()].filter(member => !member.spectator).map(member => member.seat);
    return seats.length ? Math.min(...seats) : 0;
  }

  /** Whether the server has someone in a seat. */
  has(seat: number): boolean {
    return this.#members.has(seat);
  }

  /** Whether some path needs no server. */
  get hasOpenLink(): boolean {
    return [...this.#links.values()].some(link => link.isOpen);
  }

  /** Whether datagrams from a seat are coming by WebRTC. */
  isDirect(seat: number): boolean {
    return this.#links.get(seat)?.isLive ?? false;
  }

  /** Keeps up the connection to the server, `elapsed` seconds after it last did. */
  update(elapsed: number): void {
    this.#socket?.update(elapsed);
    this.#untilRetry -= elapsed;
    if (!this.#socket && this.#standing.is === 'returning' && this.#untilRetry <= 0) this.#connect();
  }

  /** Sends a datagram, which may be lost or arrive twice. */
  send({ to, bytes }: Datagram): void {
    const link = this.#links.get(to);
    if (this.has(to)) link?.want();
    if (!link?.send(bytes) || !link.isLive) this.#relay(to, bytes);
  }

  /** Leaves, after a last word. That goes both ways, since only the server is sure to deliver what it holds at the close. */
  close(lastWord: Iterable<Datagram>): void {
    for (const { to, bytes } of lastWord) {
      this.#links.get(to)?.send(bytes);
      this.#relay(to, bytes);
    }
    this.#socket?.close();
    for (const link of this.#links.values()) link.close();
  }

  #relay(seat: number, bytes: Uint8Array): void {
    const member = this.#members.get(seat);
    if (member) this.#socket?.relay(member.id, bytes);
  }

  #connect(): void {
    this.#socket = new Socket(socketUrl(this.#address), this.#join, {
      message: message => this.#hear(message),
      datagram: (id, bytes) => {
        const seat = this.#seatOf(id);
        if (seat === undefined) return;
        this.#links.get(seat)?.want();
        this.onDatagram(seat, bytes);
      },
      end: ending => this.#lose(ending),
    });
  }

  #hear(message: ServerMessage): void {
    if (message.type === 'welcome' && this.#me && message.you.seat !== this.#me.seat) {
      // A session knows its machines by their seats, so it cannot go on from another.
      this.#socket?.close();
      this.#lose({ code: 'seat_taken', text: 'Someone else took your seat while the server was out of reach.' });
    } else if (message.type === 'welcome') {
      this.#standing = { is: 'entered' };
      this.#retries = 0;
      this.#me = message.you;
      this.#iceServers = message.ice_servers;
      this.#address = { ...this.#address, code: message.room };
      // If the server restarts, only the host opens the room again, and everyone asks for their old seat.
      this.#join = { ...this.#join, open: message.you.seat === 0, seat: message.you.seat };
      for (const member of message.members) this.#meet(member);
    } else if (message.type === 'joined') {
      this.#meet(message.member);
    } else if (message.type === 'left') {
      this.#part(message.member);
    } else if (message.type === 'signal') {
      this.#links.get(this.#seatOf(message.from) ?? -1)?.hear(message.data);
    } else if (message.type === 'refused') {
      this.onWarning(`The server says: ${message.text}.`);
    }
  }

  #meet(member: Member): void {
    const { id, seat } = member;
    const link =
      this.#links.get(seat) ??
      new Link({
        iceServers: () => this.#iceServers,
        signal: signal => {
          const to = this.#members.get(seat);
          if (to) this.#socket?.signal(to.id, signal);
        },
        receive: bytes => this.onDatagram(seat, bytes),
        warn: text => this.onWarning(text),
      });
    link.meet((this.#me?.id ?? 0) > id);
    this.#links.set(seat, link);
    this.#members.set(seat, member);
  }

  /** A player's path may outlive their connection to the server. Spectators come and go, so theirs are not kept. */
  #part({ id, seat, spectator }: Member): void {
    if (this.#seatOf(id) !== seat) return;
    this.#members.delete(seat);
    if (!spectator) return;
    this.#links.get(seat)?.close();
    this.#links.delete(seat);
  }

  #lose(ending: Ending): void {
    const isPassing = PASSING_TROUBLES.includes(ending.code);
    const mayReturn = this.#me && isPassing && this.#retries++ < MOST_RETRIES;
    // While it is returning, the first cause is the one that explains it.
    const first = this.#standing.is === 'returning' && isPassing ? this.#standing.ending : ending;
    this.#standing = { is: mayReturn ? 'returning' : 'failed', ending: first };
    this.#socket = undefined;
    this.#untilRetry = RETRY_SECONDS;
    this.#members.clear();
  }

  #seatOf(id: number): number | undefined {
    return [...this.#members.values()].find(member => member.id === id)?.seat;
  }
}
