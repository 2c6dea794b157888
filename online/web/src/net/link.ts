// The WebRTC path to one seat: an unreliable, unordered data channel, with one datagram in each message.

import { causeOf } from '../errors.js';
import { readSignal, type Signal } from './messages.js';

/** SCTP would deliver a backlog late, so past this a datagram goes another way. */
const MOST_QUEUED_BYTES = 2048;
/** A channel that has brought nothing for this long is not relied on. */
const QUIET_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 5000;
/** Answers count against this page's rate at the server, so another member must not be able to order many. */
const ANSWER_GAP_MILLISECONDS = 4000;

/** What a link needs of its room. */
export interface Surroundings {
  iceServers(): RTCIceServer[];
  signal(signal: Signal): void;
  receive(bytes: Uint8Array): void;
  warn(text: string): void;
}

/** Finds a path when there is something to send, and finds another if that fails. */
export class Link {
  readonly #room: Surroundings;
  #path: { connection: RTCPeerConnection; channel: RTCDataChannel } | undefined;
  #makesOffers = false;
  /** The number of the latest offer between the two present connections to the room, or 0. */
  #attempt = 0;
  #attemptedAt = 0;
  #heardAt = -Infinity;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(room: Surroundings) {
    this.#room = room;
  }

  /** Whether there is a channel. */
  get isOpen(): boolean {
    return this.#path?.channel.readyState === 'open' && this.#path.connection.connectionState === 'connected';
  }

  /** Whether datagrams are arriving on it. */
  get isLive(): boolean {
    return performance.now() - this.#heardAt < QUIET_MILLISECONDS;
  }

  /** Starts over, since one end has a new connection to the room. The old path stays until an offer replaces it. */
  meet(makesOffers: boolean): void {
    clearTimeout(this.#retry);
    this.#makesOffers = makesOffers;
    this.#attempt = 0;
  }

  /** Makes the first offer, if that is for this end to do and no older path still works. */
  want(): void {
    if (this.#makesOffers && this.#attempt === 0 && !this.isOpen) this.#offer();
  }

  /** Sends a datagram, and says whether the channel took it. */
  send(bytes: Uint8Array<ArrayBuffer>): boolean {
    const channel = this.#path?.channel;
    if (channel?.readyState !== 'open' || channel.bufferedAmount > MOST_QUEUED_BYTES) return false;
    channel.send(bytes);
    return true;
  }

  /** Takes a signal from the other end. A connection queues its operations, so they keep their order. */
  hear(data: unknown): void {
    void this.#guard(async () => {
      const signal = readSignal(data);
      const isDue = this.#attempt === 0 || performance.now() - this.#attemptedAt >= ANSWER_GAP_MILLISECONDS;
      if (signal?.type === 'offer' && isDue && !this.#makesOffers && signal.attempt > this.#attempt) {
        const connection = this.#connect(signal.attempt);
        await connection.setRemoteDescription(signal);
        await this.#describe(connection, 'answer', signal.attempt);
      } else if (signal?.type === 'answer' && signal.attempt === this.#attempt) {
        await this.#path?.connection.setRemoteDescription(signal);
      } else if (signal?.type === 'candidate' && signal.attempt === this.#attempt) {
        await this.#path?.connection.addIceCandidate({ candidate: signal.candidate, sdpMLineIndex: 0 });
      }
    }, 'Another member sent malformed signalling');
  }

  /** Ends the path. */
  close(): void {
    clearTimeout(this.#retry);
    // A closed channel still hands over what it had queued.
    if (this.#path) this.#path.channel.onmessage = null;
    this.#path?.connection.close();
    this.#path = undefined;
  }

  #offer(): void {
    const attempt = this.#attempt + 1;
    void this.#guard(() => this.#describe(this.#connect(attempt), 'offer', attempt), 'WebRTC could not start');
  }

  #connect(attempt: number): RTCPeerConnection {
    this.close();
    this.#attempt = attempt;
    this.#attemptedAt = performance.now();
    const connection = new RTCPeerConnection({ iceServers: this.#room.iceServers() });
    const channel = connection.createDataChannel('hitstop', {
      negotiated: true,
      id: 0,
      ordered: false,
      maxRetransmits: 0,
    });
    channel.binaryType = 'arraybuffer';
    channel.onmessage = ({ data }: MessageEvent<unknown>) => {
      if (!(data instanceof ArrayBuffer)) return;
      this.#heardAt = performance.now();
      this.#room.receive(new Uint8Array(data));
    };
    connection.onicecandidate = ({ candidate }) => {
      if (candidate?.candidate) this.#room.signal({ type: 'candidate', attempt, candidate: candidate.candidate });
    };
    connection.onconnectionstatechange = () => {
      if (connection.connectionState === 'failed' && this.#makesOffers) {
        this.#retry = setTimeout(() => this.#offer(), RETRY_MILLISECONDS);
      }
    };
    this.#path = { connection, channel };
    return connection;
  }

  async #describe(connection: RTCPeerConnection, type: 'offer' | 'answer', attempt: number): Promise<void> {
    await connection.setLocalDescription();
    this.#room.signal({ type, attempt, sdp: connection.localDescription?.sdp ?? '' });
  }

  async #guard(work: () => Promise<void>, heading: string): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.#room.warn(`${heading}: ${causeOf(error)}. The server relays instead.`);
    }
  }
}
