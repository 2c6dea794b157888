// The plain objects that go in and come out.

import type { Verdict } from './records.js';

/** Up to 64 bits. A number must be whole and below 2^53, so that none is lost. */
export type Bits = bigint | number;

/** How to start a match. */
export interface Options {
  /** Seeds every random draw. Online, that of player 0's machine counts. */
  seed?: Bits;
  /** Each player's character, or team such as `ember+briar`. Online, each machine picks for its own players. */
  picks?: readonly string[];
  /** Each player's name in the replay. */
  names?: readonly string[];
  /** Settings that the game defines. */
  gameOptions?: Readonly<Record<string, string>>;
  /** What every machine and the replay should know, and play does not, such as a ladder's ticket. */
  labels?: Readonly<Record<string, string>>;
  /** Play on for ever. */
  endless?: boolean;
  /** Ends a session after this many frames. */
  frameLimit?: number;
  /** A state to start from. */
  startState?: Uint8Array;
  /** How long a local input waits before it acts: 2 online and 0 offline, unless set. */
  delayTicks?: number;
  /** The deepest rollback; 8 unless set. */
  windowTicks?: number;
  /** The input bits that are not buttons, such as those of an axis or a target. */
  analogueBits?: Bits;
  /** Shuts out whoever lacks the same secret. */
  secret?: string | Uint8Array;
  /** Streams the match to spectators. */
  spectators?: boolean;
  /** For a spectator, lifts the limits on the work and memory of what it is sent. */
  trustedHost?: boolean;
  /** Waits in the lobby until every machine is ready, and stays connected after the match, for a rematch. */
  lobby?: boolean;
  /** What `newIdentity` gave. Without one, each session makes its own. */
  identity?: string;
  /** Keeps the place of a machine that has gone quiet, and lets a session with the same identity take its own back. */
  rejoinSeconds?: number;
  /** How long to wait for a machine that has never answered; 20 unless set. */
  connectTimeoutSeconds?: number;
  /** How long to wait for a machine that has gone quiet; 5 unless set. */
  timeoutSeconds?: number;
  /** For testing, delays each datagram that arrives. */
  simulatedLatencySeconds?: number;
  /** For testing, delays each by up to this much more. */
  simulatedJitterSeconds?: number;
  /** For testing, drops this many in a hundred. */
  simulatedLossPercent?: number;
}

/** A datagram for the program to send. It may be lost, repeated or reordered on the way. */
export interface Datagram {
  /** The number of the machine that it is for. */
  readonly to: number;
  /** At most 1,200. */
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** What another machine has sent through the lobby. */
export interface Message {
  /** The sender's place. */
  readonly from: number;
  /** They are untrusted. */
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** The picks, names and labels of a match. Other machines wrote some of them: show them as text. */
export interface Lineup {
  /** The seed, once the match has started. */
  readonly seed: bigint | null;
  /** One for each player. An empty one is the game's default. */
  readonly picks: readonly string[];
  /** One for each player, which may be empty. */
  readonly names: readonly string[];
  /** Every machine's labels. */
  readonly labels: Readonly<Record<string, string>>;
}

/** What a fighter's content says of its characters. */
export interface Roster {
  /** How many rounds win a match. */
  readonly rounds: number;
  /** By the id that a body has in `character`. */
  readonly characters: readonly Character[];
}

/** A character, or a kind of body that moves spawn. */
export interface Character {
  /** Its name. */
  readonly name: string;
  /** Whether a player can pick it. */
  readonly playable: boolean;
  /** The health that it starts with. */
  readonly health: number;
  /** Its body's width. */
  readonly width: number;
  /** Its body's height. */
  readonly height: number;
  /** Its height when crouching. */
  readonly crouch_height: number;
  /** Whatever its table holds for a renderer. */
  readonly presentation: Readonly<Record<string, unknown>>;
  /** Its moves, in name order. */
  readonly moves: readonly Move[];
}

/** A move, as its table has it. */
export interface Move {
  /** The id that a body has in `ability`. */
  readonly ability: number;
  /** Its name. */
  readonly name: string;
  /** Its first input in numpad notation, or empty. */
  readonly input: string;
  /** What sort of move it is. */
  readonly kind: 'normal' | 'throw' | 'special' | 'super' | 'movement' | 'recovery';
  /** The first active frame. */
  readonly startup: number;
  /** How many frames are active. */
  readonly active: number;
  /** How many frames follow those. */
  readonly recovery: number;
  /** Where it first strikes or grabs, from the feet of a body that faces right. */
  readonly hitbox: Readonly<Record<'min' | 'max', { readonly x: number; readonly y: number }>> | null;
  /** Whatever its table holds for a renderer. */
  readonly presentation: Readonly<Record<string, unknown>>;
}

/** An error or a warning about content. */
export interface Diagnostic {
  /** Whether it keeps the content from loading. */
  readonly severity: 'error' | 'warning';
  /** What is wrong, as one line. */
  readonly message: string;
  /** The file, unless it is about the content as a whole. */
  readonly file?: string;
  /** The line, from 1, unless it is about a whole file. */
  readonly line?: number;
  /** The column in characters, from 1. */
  readonly column?: number;
  /** The text of that line. */
  readonly source?: string;
  /** The nearest match to a misspelt name or key. */
  readonly suggestion?: string;
  /** Further lines. */
  readonly notes?: readonly string[];
}

/** What, beside the rules, decided a match before its first input. */
export interface Setup {
  /** The seed, with all of its bits. */
  readonly seed: bigint;
  /** Each player's character. */
  readonly picks: readonly string[];
  /** Whether it played on for ever. */
  readonly endless: boolean;
  /** Settings that the game defines. */
  readonly options: Readonly<Record<string, string>>;
  /** Its labels, if it has any. */
  readonly labels?: Readonly<Record<string, string>>;
}

/**
 * What verifying a replay found, with the keys of `hitstop verify --json`. As there, players count from 1. Its text may
 * quote the file.
 */
export interface Report {
  /** What the replay is worth. */
  readonly verdict: Verdict;
  /** Why it is not valid. */
  readonly message?: string;
  /** How many frames matched. */
  readonly frames: number;
  /** The hash of the state after those frames. */
  readonly final_hash: string | null;
  /** The game's name. This and the next four are null if the header could not be read. */
  readonly game: string | null;
  /** The rules that it was played by. */
  readonly rules_id: string | null;
  /** How it was set up. */
  readonly setup: Setup | null;
  /** The players' names. */
  readonly players: readonly string[] | null;
  /** Whether it began from a saved state. */
  readonly declared_start: boolean | null;
  /** Why the file says that it ended. */
  readonly ended: 'result' | 'stopped' | 'left' | 'timed_out' | 'desync' | null;
  /** Who left or timed out. */
  readonly ended_by?: number;
  /** The outcome that playing it reached. */
  readonly result: { readonly winners: readonly number[]; readonly reason: string } | null;
  /** The frame that decided it. */
  readonly decided_frame: number | null;
  /** Its setup's labels. */
  readonly labels: Readonly<Record<string, string>> | null;
  /** The same in every machine's replay of one signed match. */
  readonly match_id: string | null;
  /** Each player's key, and how many frames it signed. */
  readonly signers: readonly { readonly key: string; readonly frames: number }[];
  /** The key of the machine that finished this file. */
  readonly sealed_by: string | null;
  /** Who left or came back, and when. */
  readonly notes: readonly { readonly kind: string; readonly player: number; readonly frame: number }[];
  /** The first frame that differs, if it diverged. */
  readonly frame?: number;
}

/** What a ladder accepts beside legal picks and default options. */
export interface Allowances {
  /** Picks, in any case. */
  picks?: readonly string[];
  /** Game options, each with one value or, for null, with any. */
  gameOptions?: Readonly<Record<string, string | null>>;
  /** Lifts the limit on the work of a match that is longer than an hour. */
  trusted?: boolean;
}

/** Something that keeps a match from being ranked. */
export interface Refusal {
  /** One word for it. */
  readonly reason:
    | 'invalid'
    | 'undecided'
    | 'unsigned'
    | 'forged'
    | 'declared_start'
    | 'behaviour'
    | 'pick'
    | 'option'
    | 'disputed';
  /** A sentence, which may quote the file. */
  readonly message: string;
}

/** What a match's uploads prove together, with the keys of `hitstop verify --ranked --json`. */
export interface Ruling extends Report {
  /** The upload that proves most, which the report is of. */
  readonly file: string;
  /** Whether its result counts. Compare its signers and labels with those that you expect. */
  readonly ranked: boolean;
  /** Why not. */
  readonly refusals: readonly Refusal[];
  /** Whether another upload tells another story. */
  readonly disagree: boolean;
  /** Every upload of the match. */
  readonly uploads: readonly {
    readonly file: string;
    readonly verdict: Verdict;
    readonly agrees: boolean;
    readonly refusals: readonly Refusal[];
  }[];
}
