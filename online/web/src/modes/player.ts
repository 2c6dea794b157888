// Playing in a room: its lobby, each match and its result.

import type { Frame, Match, Member, Status } from 'hitstop';
import { byId } from 'viewer/dom.js';

import type { App } from '../app.js';
import { causeOf, sentence } from '../errors.js';
import type { Room } from '../net/room.js';
import { keepVisit, type Visit } from '../net/visit.js';
import { randomSeed } from '../seed.js';
import { addLine, openChat } from '../ui/chat.js';
import { nameOf } from '../ui/hud.js';
import { showInvite } from '../ui/invite.js';
import { showKeys } from '../ui/moves.js';
import { openPanel, setScreen, setText, toast } from '../ui/page.js';
import { showResult } from '../ui/result.js';
import { Select } from '../ui/select.js';
import type { Role } from './rooms.js';

const PLAYERS = [0, 1];
/** How long a match waits for a player who has reloaded, or whose link is down. */
const REJOIN_SECONDS = 60;
/** A match with no result stops after this long, as that of `hitstop peer` does. */
const MOST_SECONDS = 15 * 60;
/** How long the lobby stays shut after a match, for spectators who lack its end. */
const LINGER_SECONDS = 10;

/** What the player is looking at. Behind a result, the session is already back in its lobby. */
type View = 'lobby' | 'match' | 'result';

/** One of a room's two players. */
export class Player implements Role {
  readonly #app: App;
  readonly #room: Room;
  readonly #select: Select;
  #visit: Visit;
  #match: Match;
  #view: View = 'lobby';
  #isReady = false;
  #endedAt = 0;

  constructor(app: App, room: Room, visit: Visit) {
    this.#app = app;
    this.#room = room;
    this.#visit = visit;
    this.#match = this.#connect();
    this.#select = new Select(app.site.cast, (_, pick) => this.#choose(pick));
    app.on('go', 'click', () => this.#showLobby(!this.#isReady));
    app.on('rematch', 'click', () => this.#showLobby(true));
    app.on('reselect', 'click', () => this.#showLobby(false));
    showInvite(app, room.address);
    showKeys(app.controls.keyboard, 1, app.site.cast.buttons);
    openChat(app, text => this.#say(text));
    this.#showLobby(false);
  }

  get match(): Match {
    return this.#match;
  }

  hold(): void {
    const { localPlayers } = this.#match.frame.status;
    const me = PLAYERS.find(player => localPlayers === 1 << player);
    if (this.#view === 'match' && me !== undefined) this.#match.setInput(me, this.#app.inputs(1)[0]);
  }

  update(seconds: number, elapsed: number): string | undefined {
    const frame = this.#match.update(seconds);
    const { phase, end, servingSpectators } = frame.status;
    this.#hearChat(frame);
    if (end === 'refused') return sentence(this.#match.endMessage ?? '');
    if (this.#view !== 'match' && ['catching_up', 'playing', 'closing'].includes(phase)) this.#begin();
    if (this.#view === 'match') {
      this.#follow(frame, elapsed);
      this.#endedAt = seconds;
    } else if (phase !== 'over') {
      this.#gather(frame);
    } else if (!servingSpectators || seconds > this.#endedAt + LINGER_SECONDS) {
      this.#reopen();
    }
    return undefined;
  }

  strand(cause: string): boolean {
    if (this.#view === 'match') {
      this.#match.leave();
      this.#finish(cause);
    }
    return this.#view === 'result';
  }

  #connect(): Match {
    const { game } = this.#app.site;
    const { pick, name, identity } = this.#visit;
    // Which player is this machine's is not known yet, and only that one's pick and name count.
    const options = {
      seed: randomSeed(),
      picks: [pick, pick],
      names: [name, name],
      identity,
      lobby: true,
      spectators: true,
      rejoinSeconds: REJOIN_SECONDS,
      frameLimit: MOST_SECONDS * game.tickRate,
    };
    if (this.#room.seat !== 0) return game.join(this.#room.contact, [], options);
    return game.host(PLAYERS.length, [], { ...options, connectTimeoutSeconds: 3600 });
  }

  /** Goes back to the session's lobby, or starts a new session if the old one has lost its host. */
  #reopen(): void {
    if (this.#match.rematch()) return;
    const isIgnored = this.#match.frame.status.end === 'absent' && this.#room.seat !== 0 && this.#room.has(0);
    if (isIgnored) toast('The host is in the room, but does not answer. Calling again…');
    const old = this.#match;
    this.#match = this.#connect();
    old.free();
  }

  #choose(pick: string): void {
    this.#visit = { ...this.#visit, pick };
    keepVisit(this.#visit);
    for (const player of PLAYERS) this.#match.setPick(player, pick);
  }

  #showLobby(isReady: boolean): void {
    this.#view = 'lobby';
    this.#isReady = isReady;
    this.#app.show.clear();
    setScreen('menus');
    openPanel('select');
  }

  #gather({ members, status }: Frame): void {
    const [local, other] = [true, false].map(isLocal => [...members].find(member => member.isLocal === isLocal));
    // The delay is fixed for the match, so it is chosen as late as can be: once there is a ping to go by.
    const isReady = this.#isReady && status.suggestedDelayTicks >= 0 && other !== undefined;
    if (local && local.isReady !== isReady) {
      if (isReady) this.#match.setDelayTicks(Math.max(status.suggestedDelayTicks, 1));
      this.#match.setReady(isReady);
    }
    this.#showSeats(local, other);
  }

  #showSeats(local: Member | undefined, other: Member | undefined): void {
    const { names, picks } = this.#match.lineup();
    const me = local ? firstPlayer(local.players) : Math.min(this.#room.seat ?? 0, 1);
    const seats = PLAYERS.map(player => {
      if (player === me) {
        const name = this.#visit.name || nameOf([], me);
        return { name, pick: this.#visit.pick, isLocal: !this.#isReady, status: this.#isReady ? 'Ready' : 'You' };
      }
      if (!other)
        return {
          name: me === 0 ? 'Send a friend the link' : 'Waiting for the host',
          pick: undefined,
          isLocal: false,
          status: '',
        };
      return {
        name: nameOf(names, player),
        pick: picks[player] ?? '',
        isLocal: false,
        status: other.isReady ? 'Ready' : 'Choosing',
      };
    });
    this.#select.show(seats, this.#isReady ? 'Not ready' : 'Ready');
    setText('network', other && other.pingSeconds >= 0 ? this.#describeLink(other.pingSeconds) : '');
    const opponent = nameOf(names, 1 - me);
    setText(
      'result-note',
      !other ? 'Your opponent has left the room.' : other.isReady ? `${opponent} wants a rematch.` : '',
    );
  }

  #begin(): void {
    this.#view = 'match';
    this.#isReady = false;
    this.#app.show.begin(this.#match);
    byId('chat-text').blur();
    setScreen('play');
    openPanel(undefined);
  }

  #follow(frame: Frame, elapsed: number): void {
    const { phase, pingSeconds, rollbacks, lastRollbackFrames, spectators } = frame.status;
    this.#app.show.take(frame, elapsed);
    const figures = [
      this.#describeLink(pingSeconds),
      `${rollbacks} ${rollbacks === 1 ? 'rollback' : 'rollbacks'}${rollbacks ? `, last ${lastRollbackFrames}f` : ''}`,
      ...(spectators ? [`${spectators} watching`] : []),
    ];
    setText('network', figures.join(' · '));
    setText('notice', this.#notice(frame.status));
    if (phase === 'over') this.#finish();
  }

  #finish(cause?: string): void {
    this.#view = 'result';
    setText('notice', '');
    showResult(this.#match, cause);
  }

  #notice({ phase, frames, waitingFor, waitingSeconds }: Status): string {
    if (phase === 'catching_up') return `Rejoining: frame ${frames}`;
    if (waitingFor < 0) return '';
    return `Waiting ${Math.ceil(waitingSeconds)} s for ${nameOf(this.#match.lineup().names, waitingFor)}`;
  }

  #describeLink(pingSeconds: number): string {
    const path = this.#room.isDirect(this.#room.contact) ? 'WebRTC' : 'relayed';
    return `${path} · ping ${pingSeconds < 0 ? '…' : Math.round(pingSeconds * 1000)} ms`;
  }

  #say(text: string): boolean {
    const members = [...this.#match.frame.members];
    const local = members.find(member => member.isLocal);
    try {
      if (!local || members.length < 2) throw new Error('nobody else is here yet');
      this.#match.send(text);
    } catch (error) {
      toast(sentence(causeOf(error)));
      return false;
    }
    this.#addLine(local.players, text);
    return true;
  }

  #hearChat({ members }: Frame): void {
    for (let message = this.#match.receive(); message; message = this.#match.receive()) {
      const { from, bytes } = message;
      const sender = [...members].find(member => member.place === from);
      if (sender) this.#addLine(sender.players, new TextDecoder().decode(bytes));
    }
  }

  #addLine(players: number, text: string): void {
    const player = firstPlayer(players);
    addLine(player, nameOf(this.#match.lineup().names, player), text);
  }
}

/** The first of a mask of players. */
function firstPlayer(mask: number): number {
  return mask & 1 ? 0 : 1;
}
