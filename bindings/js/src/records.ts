// Generated from the Rust by bindings/tools/generate. Do not edit it.

/**
 * What a cue asks for.
 * - `"play"`: Show or sound it.
 * - `"confirmed"`: It really happened.
 * - `"cancelled"`: A rollback undid it: stop it, if it is still going.
 */
export type CueAction =
  | "play"
  | "confirmed"
  | "cancelled";

/** @internal */
export const CUE_ACTION: Record<number, CueAction> = {
  0: "play",
  1: "confirmed",
  2: "cancelled",
};

/**
 * The part of a cue's life.
 * - `"executed"`: A one-shot.
 * - `"active"`: A lasting cue has just started. One that is first seen later skips this.
 * - `"while_active"`: A lasting cue is there. It comes once, however the cue was first seen, and again for each change if the cue has `updates`.
 * - `"removed"`: A lasting cue is over.
 */
export type CuePhase =
  | "executed"
  | "active"
  | "while_active"
  | "removed";

/** @internal */
export const CUE_PHASE: Record<number, CuePhase> = {
  0: "executed",
  1: "active",
  2: "while_active",
  3: "removed",
};

/**
 * What an event reports.
 * - `"custom"`: Something of the game's own, which gives the fields their meaning.
 * - `"spawned"`: An actor came into being.
 * - `"despawned"`: An actor vanished.
 * - `"effect_applied"`: An effect passed every check.
 * - `"effect_refused"`: An effect failed a check, for a reason.
 * - `"effect_executed"`: An effect is executing. The changes that it makes follow.
 * - `"effect_stacked"`: An effect's stack count is now the value.
 * - `"effect_inhibited"`: An effect was switched off, if the value is 1, or on again.
 * - `"effect_removed"`: An effect ended. The value is 1 if it ran out.
 * - `"attribute_changed"`: An attribute went from the previous number to the value.
 * - `"tag_changed"`: A tag's count is now the value.
 * - `"ability_started"`: An ability passed every check.
 * - `"ability_refused"`: An ability failed a check, for a reason.
 * - `"ability_ended"`: An ability stopped running. The value is 1 if it was cut short.
 * - `"sent"`: A gameplay event reached an actor. The subject is its tag, and the value its magnitude.
 * - `"fault"`: The simulation had to skip something, for a reason.
 * - `"hit"`: The player's attack hit. The subject is its ability, and the value its damage.
 * - `"counter_hit"`: As a hit, on a fighter who was starting an attack.
 * - `"blocked"`: As a hit, but it was blocked.
 * - `"absorbed"`: As a hit, but armour took it.
 * - `"thrown"`: As a hit, by a throw.
 * - `"throw_broken"`: A throw was broken, or met another.
 * - `"clash"`: Two projectiles met.
 * - `"round_started"`: The fighters can act. The value is the round, from 1.
 * - `"round_ended"`: A round was decided. The player won it, and the value is 1 if the timer ran out.
 * - `"parried"`: As a hit, but a reaction parried it.
 * - `"reflected"`: As a hit, but a reaction sent the projectile back.
 * - `"member_out"`: A member of the player's team was knocked out, and others are left.
 * - `"tagged"`: Another member of the player's team took over.
 * - `"player_left"`: The player said goodbye, and the rest play on with blank input in its name.
 * - `"player_timed_out"`: The same, for a player who was no longer heard.
 * - `"player_rejoined"`: The player came back.
 */
export type EventKind =
  | "custom"
  | "spawned"
  | "despawned"
  | "effect_applied"
  | "effect_refused"
  | "effect_executed"
  | "effect_stacked"
  | "effect_inhibited"
  | "effect_removed"
  | "attribute_changed"
  | "tag_changed"
  | "ability_started"
  | "ability_refused"
  | "ability_ended"
  | "sent"
  | "fault"
  | "hit"
  | "counter_hit"
  | "blocked"
  | "absorbed"
  | "thrown"
  | "throw_broken"
  | "clash"
  | "round_started"
  | "round_ended"
  | "parried"
  | "reflected"
  | "member_out"
  | "tagged"
  | "player_left"
  | "player_timed_out"
  | "player_rejoined";

/** @internal */
export const EVENT_KIND: Record<number, EventKind> = {
  0: "custom",
  1: "spawned",
  2: "despawned",
  3: "effect_applied",
  4: "effect_refused",
  5: "effect_executed",
  6: "effect_stacked",
  7: "effect_inhibited",
  8: "effect_removed",
  9: "attribute_changed",
  10: "tag_changed",
  11: "ability_started",
  12: "ability_refused",
  13: "ability_ended",
  14: "sent",
  15: "fault",
  16: "hit",
  17: "counter_hit",
  18: "blocked",
  19: "absorbed",
  20: "thrown",
  21: "throw_broken",
  22: "clash",
  23: "round_started",
  24: "round_ended",
  25: "parried",
  26: "reflected",
  27: "member_out",
  28: "tagged",
  29: "player_left",
  30: "player_timed_out",
  31: "player_rejoined",
};

/**
 * What a body is.
 * - `"character"`: The fighter that its player controls.
 * - `"projectile"`: A move's plain projectile, which has no actor or state.
 * - `"partner"`: Another member of a team.
 * - `"spawned"`: What a move has spawned, such as a trap, a puppet or a projectile with moves of its own.
 */
export type BodyKind =
  | "character"
  | "projectile"
  | "partner"
  | "spawned";

/** @internal */
export const BODY_KIND: Record<number, BodyKind> = {
  0: "character",
  1: "projectile",
  2: "partner",
  3: "spawned",
};

/**
 * How a body holds itself.
 * - `"standing"`: Upright on the ground.
 * - `"crouching"`: Low on the ground.
 * - `"airborne"`: In the air.
 * - `"down"`: Lying on the ground.
 */
export type Stance =
  | "standing"
  | "crouching"
  | "airborne"
  | "down";

/** @internal */
export const STANCE: Record<number, Stance> = {
  0: "standing",
  1: "crouching",
  2: "airborne",
  3: "down",
};

/**
 * The part of a move.
 * - `"none"`: There is no move.
 * - `"startup"`: Before the active frames.
 * - `"active"`: The active frames.
 * - `"recovery"`: After them.
 */
export type MovePhase =
  | "none"
  | "startup"
  | "active"
  | "recovery";

/** @internal */
export const MOVE_PHASE: Record<number, MovePhase> = {
  0: "none",
  1: "startup",
  2: "active",
  3: "recovery",
};

/**
 * What a box does.
 * - `"push"`: It keeps other bodies out.
 * - `"hurt"`: It can be hit.
 * - `"hit"`: It strikes.
 * - `"throw"`: It grabs.
 */
export type ShapeKind =
  | "push"
  | "hurt"
  | "hit"
  | "throw";

/** @internal */
export const SHAPE_KIND: Record<number, ShapeKind> = {
  0: "push",
  1: "hurt",
  2: "hit",
  3: "throw",
};

/**
 * The part of a round.
 * - `"intro"`: The fighters wait for the start.
 * - `"fight"`: They fight.
 * - `"outro"`: The round is decided.
 * - `"over"`: The match is over.
 */
export type RoundPhase =
  | "intro"
  | "fight"
  | "outro"
  | "over";

/** @internal */
export const ROUND_PHASE: Record<number, RoundPhase> = {
  0: "intro",
  1: "fight",
  2: "outro",
  3: "over",
};

/**
 * What sort of failure an error is.
 * - `"ok"`: There was none.
 * - `"argument"`: An argument is null, out of range or not UTF-8.
 * - `"handle"`: A handle is null, has been freed, or is of another kind or library.
 * - `"content"`: The content does not load.
 * - `"setup"`: The options make no match.
 * - `"state"`: The bytes are not a state of this match.
 * - `"replay"`: A replay cannot be read, played or written.
 * - `"io"`: The system refused a file or a socket.
 * - `"unsupported"`: This kind of match does not do that.
 * - `"not_found"`: There is no such name, actor, place or saved state.
 * - `"not_ready"`: The match has not started yet.
 * - `"panic"`: There is a fault in Hitstop or in the game's Rust. Free the match.
 * - `"limit"`: A message is too long, or too many have been sent of late.
 */
export type Code =
  | "ok"
  | "argument"
  | "handle"
  | "content"
  | "setup"
  | "state"
  | "replay"
  | "io"
  | "unsupported"
  | "not_found"
  | "not_ready"
  | "panic"
  | "limit";

/** @internal */
export const CODE: Record<number, Code> = {
  0: "ok",
  1: "argument",
  2: "handle",
  3: "content",
  4: "setup",
  5: "state",
  6: "replay",
  7: "io",
  8: "unsupported",
  9: "not_found",
  10: "not_ready",
  11: "panic",
  12: "limit",
};

/**
 * A list of names. Records hold ids, which are places in these lists.
 * - `"tag"`: Tags, those of cues among them.
 * - `"attribute"`: Attributes.
 * - `"effect"`: Effects.
 * - `"ability"`: Abilities, those of a fighter's moves among them.
 * - `"template"`: Actor templates.
 * - `"pick"`: What a player can pick.
 * - `"character"`: What bodies are: a fighter's picks, and then the kinds that its moves spawn.
 * - `"state"`: The states of bodies.
 * - `"button"`: A fighter's buttons. The one with id N is bit 4 + N of an input.
 * - `"reason"`: The reasons for refusals and faults.
 */
export type NameKind =
  | "tag"
  | "attribute"
  | "effect"
  | "ability"
  | "template"
  | "pick"
  | "character"
  | "state"
  | "button"
  | "reason";

/** @internal */
export const NAME_KIND: Record<number, NameKind> = {
  0: "tag",
  1: "attribute",
  2: "effect",
  3: "ability",
  4: "template",
  5: "pick",
  6: "character",
  7: "state",
  8: "button",
  9: "reason",
};

/**
 * Where a match is in its life.
 * - `"connecting"`: There is nothing to draw yet.
 * - `"lobby"`: The machines are gathering, and there is still nothing to draw.
 * - `"catching_up"`: This machine has been away, and is running the frames that it missed.
 * - `"playing"`: Frames are running.
 * - `"closing"`: The last frame has run, and the machines are confirming how it ended.
 * - `"over"`: It has ended.
 */
export type Phase =
  | "connecting"
  | "lobby"
  | "catching_up"
  | "playing"
  | "closing"
  | "over";

/** @internal */
export const PHASE: Record<number, Phase> = {
  0: "connecting",
  1: "lobby",
  2: "catching_up",
  3: "playing",
  4: "closing",
  5: "over",
};

/**
 * Why a match is over.
 * - `"not_yet"`: It is not.
 * - `"finished"`: It reached its outcome, its frame limit, or the end of its replay or stream.
 * - `"stopped"`: This machine left.
 * - `"left"`: Another machine said goodbye.
 * - `"timed_out"`: Another machine went quiet.
 * - `"desync"`: The states differed.
 * - `"absent"`: The other machine never answered.
 * - `"refused"`: The machines cannot play each other.
 * - `"failed"`: Something else went wrong, such as a stream that broke off.
 */
export type End =
  | "not_yet"
  | "finished"
  | "stopped"
  | "left"
  | "timed_out"
  | "desync"
  | "absent"
  | "refused"
  | "failed";

/** @internal */
export const END: Record<number, End> = {
  0: "not_yet",
  1: "finished",
  2: "stopped",
  3: "left",
  4: "timed_out",
  5: "desync",
  6: "absent",
  7: "refused",
  8: "failed",
};

/**
 * What a replay is worth.
 * - `"valid"`: Every frame's hash matches, and the end record is there.
 * - `"incomplete"`: It is cut short, and every whole block matches.
 * - `"diverged"`: It is intact, and a frame's hash differs.
 * - `"corrupt"`: It is damaged, or not a replay.
 * - `"other_rules"`: It is of another game or game version, or not of the pinned rules.
 * - `"unsupported"`: It needs a newer build, or is past a limit of size or of work.
 */
export type Verdict =
  | "valid"
  | "incomplete"
  | "diverged"
  | "corrupt"
  | "other_rules"
  | "unsupported";

/** @internal */
export const VERDICT: Record<number, Verdict> = {
  0: "valid",
  1: "incomplete",
  2: "diverged",
  3: "corrupt",
  4: "other_rules",
  5: "unsupported",
};

/** Something that has attributes, tags, effects and abilities. */
export class Actor {
  /** @internal */
  static readonly BYTES = 12;

  /** Its number, from 1, which no other actor of the match has. */
  id = 0;
  /** The name of its template. */
  templateId = 0;
  /** Whose it is, or -1. */
  player = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.id = view.getUint32(at + 0, true);
    this.templateId = view.getInt32(at + 4, true);
    this.player = view.getInt32(at + 8, true);
  }
}

/** An attribute of an actor. */
export class AttributeValue {
  /** @internal */
  static readonly BYTES = 24;

  /** Its name. */
  attribute = 0;
  /** The value with held modifiers. */
  current = 0;
  /** The value without them. */
  base = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.attribute = view.getInt32(at + 0, true);
    this.current = view.getFloat64(at + 8, true);
    this.base = view.getFloat64(at + 16, true);
  }
}

/** A tag that an actor holds. */
export class TagCount {
  /** @internal */
  static readonly BYTES = 8;

  /** Its name. */
  tag = 0;
  /** How many times it is held. */
  count = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.tag = view.getInt32(at + 0, true);
    this.count = view.getUint32(at + 4, true);
  }
}

/** An effect that is on an actor. */
export class ActiveEffect {
  /** @internal */
  static readonly BYTES = 32;

  /** Its name. */
  effect = 0;
  /** The actor that it came from. */
  source = 0;
  /** Its stack count. */
  stacks = 0;
  /** The ticks until it ends, or -1 if it is infinite. */
  remainingTicks = 0;
  /** The ticks that it had at the start, or -1 if it is infinite. */
  durationTicks = 0;
  /** Whether it is switched off for now. */
  inhibited = false;
  /** Its level. */
  level = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.effect = view.getInt32(at + 0, true);
    this.source = view.getUint32(at + 4, true);
    this.stacks = view.getUint32(at + 8, true);
    this.remainingTicks = view.getInt32(at + 12, true);
    this.durationTicks = view.getInt32(at + 16, true);
    this.inhibited = view.getUint8(at + 20) !== 0;
    this.level = view.getFloat64(at + 24, true);
  }
}

/** An ability that an actor has. */
export class GrantedAbility {
  /** @internal */
  static readonly BYTES = 16;

  /** Its name. */
  ability = 0;
  /** Whether it is running. */
  active = false;
  /** The ticks until its cooldown ends: 0 if it is ready, and -1 if that is infinite. */
  cooldownTicks = 0;
  /** The ticks that this cooldown had at the start, in the same way. */
  cooldownTotalTicks = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.ability = view.getInt32(at + 0, true);
    this.active = view.getUint8(at + 4) !== 0;
    this.cooldownTicks = view.getInt32(at + 8, true);
    this.cooldownTotalTicks = view.getInt32(at + 12, true);
  }
}

/** A step in the life of something to show or sound. A one-shot, or the start of a lasting cue, is played once and then confirmed or cancelled. */
export class Cue {
  /** @internal */
  static readonly BYTES = 96;

  /** The same on a play and its confirmation or cancellation, and on a lasting cue's while-active and removed phases. It means nothing outside this match. */
  id = 0;
  /** What to do with it. */
  action: CueAction = "play";
  /** Whether it is a one-shot, or which part of a lasting cue's life this is. */
  phase: CuePhase = "executed";
  /** Its name. */
  tag = 0;
  /** The frame that raised it. */
  frame = 0;
  /** How many frames have run since. Above 0 on a play, it is late: start it part-way. */
  ageTicks = 0;
  /** The actor that caused it, or 0. */
  source = 0;
  /** The actor that it is on. */
  target = 0;
  /** The stack count of the effect that raised it. */
  stacks = 0;
  /** The level of what raised it. */
  level = 0;
  /** How much, such as the damage. */
  magnitude = 0;
  /** The level's place in the cue's range of levels, from 0 to 1. */
  normalized = 0;
  /** Where it happened. */
  readonly point = new Point();
  /** Which way the surface there faces. */
  readonly normal = new Point();

  /** @internal */
  read(view: DataView, at: number): void {
    this.id = view.getUint32(at + 0, true);
    this.action = CUE_ACTION[view.getUint32(at + 4, true)]!;
    this.phase = CUE_PHASE[view.getUint32(at + 8, true)]!;
    this.tag = view.getInt32(at + 12, true);
    this.frame = view.getUint32(at + 16, true);
    this.ageTicks = view.getUint32(at + 20, true);
    this.source = view.getUint32(at + 24, true);
    this.target = view.getUint32(at + 28, true);
    this.stacks = view.getUint32(at + 32, true);
    this.level = view.getFloat64(at + 40, true);
    this.magnitude = view.getFloat64(at + 48, true);
    this.normalized = view.getFloat64(at + 56, true);
    this.point.read(view, at + 64);
    this.normal.read(view, at + 80);
  }
}

/** Something that happened. Its kind says what the other fields hold. */
export class GameEvent {
  /** @internal */
  static readonly BYTES = 48;

  /** What sort of thing. */
  kind: EventKind = "custom";
  /** The frame in which it happened. */
  frame = 0;
  /** The actor that it happened to, or 0. */
  actor = 0;
  /** The actor that caused it, or 0. */
  source = 0;
  /** For the events of a fight or a session, the player that it is about; otherwise -1. */
  player = 0;
  /** The name of the effect, attribute, tag or ability that it is about, or -1. */
  subject = 0;
  /** For a refusal or a fault, the name of the reason; otherwise -1. */
  reason = 0;
  /** A number. */
  value = 0;
  /** What that number was before. */
  previous = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.kind = EVENT_KIND[view.getUint32(at + 0, true)]!;
    this.frame = view.getUint32(at + 4, true);
    this.actor = view.getUint32(at + 8, true);
    this.source = view.getUint32(at + 12, true);
    this.player = view.getInt32(at + 16, true);
    this.subject = view.getInt32(at + 20, true);
    this.reason = view.getInt32(at + 24, true);
    this.value = view.getFloat64(at + 32, true);
    this.previous = view.getFloat64(at + 40, true);
  }
}

/** A place or a distance on the stage. */
export class Point {
  /** @internal */
  static readonly BYTES = 16;

  /** To the right. */
  x = 0;
  /** Upwards. */
  y = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.x = view.getFloat64(at + 0, true);
    this.y = view.getFloat64(at + 8, true);
  }
}

/** An upright rectangle. */
export class Area {
  /** @internal */
  static readonly BYTES = 32;

  /** The lower left corner. */
  readonly min = new Point();
  /** The upper right corner. */
  readonly max = new Point();

  /** @internal */
  read(view: DataView, at: number): void {
    this.min.read(view, at + 0);
    this.max.read(view, at + 16);
  }
}

/** Something to draw: a character or a projectile. */
export class Body {
  /** @internal */
  static readonly BYTES = 184;

  /** The same for as long as it lasts, and across rollbacks. It is below 2 to the 53rd. */
  id = 0;
  /** What it is. */
  kind: BodyKind = "character";
  /** Its actor, or 0. */
  actor = 0;
  /** Whose it is, or -1. */
  player = 0;
  /** Its place in its player's team, or -1 if it is not one of the fighters. */
  member = 0;
  /** The name of its character, or of the one whose move launched it; otherwise -1. */
  character = 0;
  /** The name of its state, or -1. */
  state = 0;
  /** For how many ticks it has been in that state. Animate by this, since it rolls back. */
  stateFrame = 0;
  /** How it holds itself. */
  stance: Stance = "standing";
  /** The name of the ability of the move that it is doing or came from, or -1. */
  ability = 0;
  /** The frame of that move, from 1; 0 without one. */
  moveFrame = 0;
  /** The part of that move. */
  movePhase: MovePhase = "none";
  /** How many hits it has taken in the present combo. */
  combo = 0;
  /** How many rounds it has won. */
  roundsWon = 0;
  /** Whether it faces left. */
  facesLeft = false;
  /** Whether hitstop holds it still. */
  frozen = false;
  /** Where it is: the point between a character's feet, or a projectile's middle. */
  readonly position = new Point();
  /** Where it was a tick ago. Draw it between the two, by the tick fraction. */
  readonly previous = new Point();
  /** How far a rollback has moved it since the last frame that was read. */
  readonly correction = new Point();
  /** The room that its figure takes. */
  readonly bounds = new Area();
  /** Its health. */
  health = 0;
  /** The most health that it can have. */
  maxHealth = 0;
  /** What takes damage before its health does. */
  shield = 0;
  /** Its meter. */
  meter = 0;
  /** The most meter that it can have. */
  maxMeter = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.id = view.getUint32(at + 0, true) + view.getUint32(at + 0 + 4, true) * 2 ** 32;
    this.kind = BODY_KIND[view.getUint32(at + 8, true)]!;
    this.actor = view.getUint32(at + 12, true);
    this.player = view.getInt32(at + 16, true);
    this.member = view.getInt32(at + 20, true);
    this.character = view.getInt32(at + 24, true);
    this.state = view.getInt32(at + 28, true);
    this.stateFrame = view.getUint32(at + 32, true);
    this.stance = STANCE[view.getUint32(at + 36, true)]!;
    this.ability = view.getInt32(at + 40, true);
    this.moveFrame = view.getUint32(at + 44, true);
    this.movePhase = MOVE_PHASE[view.getUint32(at + 48, true)]!;
    this.combo = view.getUint32(at + 52, true);
    this.roundsWon = view.getUint32(at + 56, true);
    this.facesLeft = view.getUint8(at + 60) !== 0;
    this.frozen = view.getUint8(at + 61) !== 0;
    this.position.read(view, at + 64);
    this.previous.read(view, at + 80);
    this.correction.read(view, at + 96);
    this.bounds.read(view, at + 112);
    this.health = view.getFloat64(at + 144, true);
    this.maxHealth = view.getFloat64(at + 152, true);
    this.shield = view.getFloat64(at + 160, true);
    this.meter = view.getFloat64(at + 168, true);
    this.maxMeter = view.getFloat64(at + 176, true);
  }
}

/** One of a body's boxes. */
export class Shape {
  /** @internal */
  static readonly BYTES = 48;

  /** The id of its body. */
  body = 0;
  /** What it does. */
  kind: ShapeKind = "push";
  /** Where it is. */
  readonly area = new Area();

  /** @internal */
  read(view: DataView, at: number): void {
    this.body = view.getUint32(at + 0, true) + view.getUint32(at + 0 + 4, true) * 2 ** 32;
    this.kind = SHAPE_KIND[view.getUint32(at + 8, true)]!;
    this.area.read(view, at + 16);
  }
}

/** Where a match of rounds stands. */
export class Round {
  /** @internal */
  static readonly BYTES = 56;

  /** Which round it is, from 1; 0 in a game without rounds. */
  number = 0;
  /** The part of the round. */
  phase: RoundPhase = "intro";
  /** The ticks of this phase so far. */
  ticks = 0;
  /** The timer, or -1 if there is none or a KO has stopped it. */
  secondsLeft = 0;
  /** Who won this round, or -1. */
  winner = 0;
  /** Whether the timer decided it. */
  timedOut = false;
  /** The stage from wall to wall. */
  readonly stage = new Area();

  /** @internal */
  read(view: DataView, at: number): void {
    this.number = view.getUint32(at + 0, true);
    this.phase = ROUND_PHASE[view.getUint32(at + 4, true)]!;
    this.ticks = view.getUint32(at + 8, true);
    this.secondsLeft = view.getInt32(at + 12, true);
    this.winner = view.getInt32(at + 16, true);
    this.timedOut = view.getUint8(at + 20) !== 0;
    this.stage.read(view, at + 24);
  }
}

/** Where a match stands. Counts run from its start. */
export class Status {
  /** @internal */
  static readonly BYTES = 96;

  /** Where it is in its life. */
  phase: Phase = "connecting";
  /** Why it is over. */
  end: End = "not_yet";
  /** Frames run, predicted ones included. */
  frames = 0;
  /** Frames that no rollback can change. */
  finalFrames = 0;
  /** The frames of the replay that is being played back; otherwise 0. */
  totalFrames = 0;
  /** Whether there is a final result. */
  hasOutcome = false;
  /** Whether a spectator still lacks part of the match. Keep updating until none does. */
  servingSpectators = false;
  /** A bit for each player who won. */
  winners = 0;
  /** A bit for each player of a session who is on this machine. In a lobby it may yet change. */
  localPlayers = 0;
  /** How many machines an online match needs, once its host has answered; otherwise 0. */
  machines = 0;
  /** An input delay that suits the worst ping, or -1 before there has been one. */
  suggestedDelayTicks = 0;
  /** Wrong predictions that were mended. */
  rollbacks = 0;
  /** Frames run again in the latest rollback. */
  lastRollbackFrames = 0;
  /** Frames that had to wait for another machine. */
  stalls = 0;
  /** How far this machine runs ahead of the others. */
  framesAhead = 0;
  /** Spectators being served. */
  spectators = 0;
  /** The player whose machine has gone quiet and holds the match up, or -1. */
  waitingFor = 0;
  /** How much longer that machine will be waited for. */
  waitingSeconds = 0;
  /** The smoothed round trip, or -1 before there has been one. */
  pingSeconds = 0;
  /** How long ago the other side was last heard. */
  silenceSeconds = 0;
  /** How much of the time until the next tick has passed, from 0 to 1. */
  tickFraction = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.phase = PHASE[view.getUint32(at + 0, true)]!;
    this.end = END[view.getUint32(at + 4, true)]!;
    this.frames = view.getUint32(at + 8, true);
    this.finalFrames = view.getUint32(at + 12, true);
    this.totalFrames = view.getUint32(at + 16, true);
    this.hasOutcome = view.getUint8(at + 20) !== 0;
    this.servingSpectators = view.getUint8(at + 21) !== 0;
    this.winners = view.getUint32(at + 24, true);
    this.localPlayers = view.getUint32(at + 28, true);
    this.machines = view.getUint32(at + 32, true);
    this.suggestedDelayTicks = view.getInt32(at + 36, true);
    this.rollbacks = view.getUint32(at + 40, true);
    this.lastRollbackFrames = view.getUint32(at + 44, true);
    this.stalls = view.getUint32(at + 48, true);
    this.framesAhead = view.getInt32(at + 52, true);
    this.spectators = view.getUint32(at + 56, true);
    this.waitingFor = view.getInt32(at + 60, true);
    this.waitingSeconds = view.getFloat64(at + 64, true);
    this.pingSeconds = view.getFloat64(at + 72, true);
    this.silenceSeconds = view.getFloat64(at + 80, true);
    this.tickFraction = view.getFloat64(at + 88, true);
  }
}

/** A machine on an online session's connection. */
export class Member {
  /** @internal */
  static readonly BYTES = 24;

  /** Its place, from 0 for the host. */
  place = 0;
  /** A bit for each player that it claims or, if it claims none, for its share of the rest. */
  players = 0;
  /** Whether it is this machine. */
  isLocal = false;
  /** Whether it is ready for the next match. */
  isReady = false;
  /** The smoothed round trip to it, or -1 before there has been one. */
  pingSeconds = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.place = view.getUint32(at + 0, true);
    this.players = view.getUint32(at + 4, true);
    this.isLocal = view.getUint8(at + 8) !== 0;
    this.isReady = view.getUint8(at + 9) !== 0;
    this.pingSeconds = view.getFloat64(at + 16, true);
  }
}

/** The gist of verifying a replay. */
export class Summary {
  /** @internal */
  static readonly BYTES = 16;

  /** What it is worth. */
  verdict: Verdict = "valid";
  /** How many frames matched. */
  frames = 0;
  /** Whether playing it reached a result. */
  hasOutcome = false;
  /** A bit for each player who won. */
  winners = 0;

  /** @internal */
  read(view: DataView, at: number): void {
    this.verdict = VERDICT[view.getUint32(at + 0, true)]!;
    this.frames = view.getUint32(at + 4, true);
    this.hasOutcome = view.getUint8(at + 8) !== 0;
    this.winners = view.getUint32(at + 12, true);
  }
}
