// What the server and the other members say. None of it is trusted, so each message is checked as it is read.

/** One connection to a room. Its seat is its address in a session, and outlasts a reload. */
export interface Member {
  readonly id: number;
  readonly seat: number;
  readonly spectator: boolean;
}

/** What this page asks of the server as it enters. */
export interface Join {
  readonly open: boolean;
  readonly spectator: boolean;
  readonly players: number;
  readonly key: string;
  /** The seat that it had, for a server that has restarted and forgotten the key. */
  readonly seat?: number;
}

/** The server's text messages that this page acts on. */
export type ServerMessage =
  | { type: 'welcome'; room: string; you: Member; members: Member[]; ice_servers: RTCIceServer[] }
  | { type: 'joined' | 'left'; member: Member }
  | { type: 'signal'; from: number; data: unknown }
  | { type: 'refused'; code: string; text: string; closing: boolean };

/** What two members exchange to find a direct path. */
export type Signal =
  | { type: 'offer' | 'answer'; attempt: number; sdp: string }
  | { type: 'candidate'; attempt: number; candidate: string };

type Check = (value: unknown) => boolean;
type Shape = Readonly<Record<string, Check>>;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const isText: Check = value => typeof value === 'string';
const isFlag: Check = value => typeof value === 'boolean';
const isCount: Check = value => typeof value === 'number' && value === value >>> 0;
const isMember: Check = value => isObject(value) && isCount(value.id) && isCount(value.seat) && isFlag(value.spectator);
const isListOf = (check: Check) => (value: unknown) => Array.isArray(value) && value.every(check);

const SERVER_MESSAGES: Record<ServerMessage['type'], Shape> = {
  welcome: { room: isText, you: isMember, members: isListOf(isMember), ice_servers: isListOf(isObject) },
  joined: { member: isMember },
  left: { member: isMember },
  signal: { from: isCount },
  refused: { code: isText, text: isText, closing: isFlag },
};
const SIGNALS: Record<Signal['type'], Shape> = {
  offer: { attempt: isCount, sdp: isText },
  answer: { attempt: isCount, sdp: isText },
  candidate: { attempt: isCount, candidate: isText },
};

/** Reads one of the server's messages. It gives nothing for a type that it does not know, and throws if it is malformed. */
export function readServerMessage(text: string): ServerMessage | undefined {
  return read(JSON.parse(text), SERVER_MESSAGES) as ServerMessage | undefined;
}

/** Reads another member's signal, in the same way. */
export function readSignal(data: unknown): Signal | undefined {
  return read(data, SIGNALS) as Signal | undefined;
}

function read(message: unknown, shapes: Readonly<Record<string, Shape>>): unknown {
  if (!isObject(message) || typeof message.type !== 'string') throw new Error('it has no type');
  if (!Object.hasOwn(shapes, message.type)) return undefined;
  for (const [key, check] of Object.entries(shapes[message.type])) {
    if (!check(message[key])) throw new Error(`its "${key}" is missing or wrong`);
  }
  return message;
}
