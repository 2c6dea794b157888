// One WebSocket to the server, from its join to its end.

import { causeOf } from '../errors.js';
import { type Join, readServerMessage, type ServerMessage, type Signal } from './messages.js';

const VERSION = 1;
const ID_BYTES = 4;
/** A browser cannot see WebSocket's own pings, so the page sends its own to notice a server that has gone quiet. */
const [PING_SECONDS, SILENCE_SECONDS] = [5, 15];
/** A datagram that would queue behind this much is dropped, as a full link would drop it. */
const MOST_QUEUED_BYTES = 64 * 1024;

/** Why a connection ended. */
export interface Ending {
  /** The server's code for a refusal, or `dropped` if it gave none, or `malformed`. */
  readonly code: string;
  /** A sentence, which may quote the server. */
  readonly text: string;
}

/** What hears a socket. */
export interface Listener {
  message(message: ServerMessage): void;
  datagram(fromId: number, bytes: Uint8Array): void;
  /** It is called once, and nothing follows it. */
  end(ending: Ending): void;
}

/** A connection to one room. */
export class Socket {
  readonly #socket: WebSocket;
  readonly #listener: Listener;
  readonly #host: string;
  #silence = 0;
  #sincePing = 0;

  constructor(url: URL, join: Join, listener: Listener) {
    this.#listener = listener;
    this.#host = url.host;
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = 'arraybuffer';
    let cause = `Cannot reach the server at ${url.host}. Check its address, and that it is running.`;
    this.#socket.onopen = () => {
      cause = `The connection to the server at ${url.host} was lost.`;
      this.#send(JSON.stringify({ type: 'join', version: VERSION, ...join }));
    };
    this.#socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => this.#receive(data);
    this.#socket.onclose = () => this.#end({ code: 'dropped', text: cause });
  }

  /** Keeps watch on the server, `elapsed` seconds after it last did. */
  update(elapsed: number): void {
    this.#silence += elapsed;
    this.#sincePing += elapsed;
    if (this.#silence > SILENCE_SECONDS) {
      this.#end({ code: 'dropped', text: `The server at ${this.#host} does not answer.` });
    } else if (this.#sincePing > PING_SECONDS) {
      this.#sincePing = 0;
      this.#send('{"type":"ping"}');
    }
  }

  /** Passes a signal to a member. */
  signal(toId: number, data: Signal): void {
    this.#send(JSON.stringify({ type: 'signal', to: toId, data }));
  }

  /** Has the server carry a datagram to a member. */
  relay(toId: number, bytes: Uint8Array): void {
    if (this.#socket.bufferedAmount > MOST_QUEUED_BYTES) return;
    const message = new Uint8Array(ID_BYTES + bytes.length);
    new DataView(message.buffer).setUint32(0, toId);
    message.set(bytes, ID_BYTES);
    this.#send(message);
  }

  /** Closes it, after what has been sent. The listener hears no more. */
  close(): void {
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #send(message: string | Uint8Array<ArrayBuffer>): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(message);
  }

  #receive(data: string | ArrayBuffer): void {
    this.#silence = 0;
    if (typeof data !== 'string') {
      if (data.byteLength > ID_BYTES)
        this.#listener.datagram(new DataView(data).getUint32(0), new Uint8Array(data, ID_BYTES));
      return;
    }
    let message: ServerMessage | undefined;
    try {
      message = readServerMessage(data);
    } catch (error) {
      this.#end({
        code: 'malformed',
        text: `The server at ${this.#host} sent a malformed message: ${causeOf(error)}.`,
      });
    }
    if (message?.type === 'refused' && message.closing) {
      this.#end({ code: message.code, text: `The server says: ${message.text}.` });
    } else if (message) {
      this.#listener.message(message);
    }
  }

  #end(ending: Ending): void {
    this.close();
    this.#listener.end(ending);
  }
}
