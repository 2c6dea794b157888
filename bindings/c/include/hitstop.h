// Hitstop's C API, for C99 and C++11 or later.
//
// - A call returns HITSTOP_CODE_OK and writes its result, or another code and writes nothing.
//   hitstop_error_message then says why.
// - A pointer must be null, or valid for what its type and its count say. Null is an error, but
//   for a list of no items. Strings are UTF-8 and end in a null. The library copies what it keeps.
// - A call whose result is a `const char *` keeps that text until this thread makes another such call.
// - Any value is safe as a handle: one that is null, freed or foreign is an error.
// - Players count from 0. A player or the id of a name is -1 where there is none, and an actor is 0.

#ifndef HITSTOP_H
#define HITSTOP_H

// Generated from the Rust by bindings/tools/generate. Do not edit it.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// It goes up whenever a struct or a function changes.
#define HITSTOP_ABI_VERSION 1

// What sort of failure an error is.
enum HitstopCode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There was none.
  HITSTOP_CODE_OK = 0,
  // An argument is null, out of range or not UTF-8.
  HITSTOP_CODE_ARGUMENT = 1,
  // A handle is null, has been freed, or is of another kind or library.
  HITSTOP_CODE_HANDLE = 2,
  // The content does not load.
  HITSTOP_CODE_CONTENT = 3,
  // The options make no match.
  HITSTOP_CODE_SETUP = 4,
  // The bytes are not a state of this match.
  HITSTOP_CODE_STATE = 5,
  // A replay cannot be read, played or written.
  HITSTOP_CODE_REPLAY = 6,
  // The system refused a file or a socket.
  HITSTOP_CODE_IO = 7,
  // This kind of match does not do that.
  HITSTOP_CODE_UNSUPPORTED = 8,
  // There is no such name, actor, place or saved state.
  HITSTOP_CODE_NOT_FOUND = 9,
  // The match has not started yet.
  HITSTOP_CODE_NOT_READY = 10,
  // There is a fault in Hitstop or in the game's Rust. Free the match.
  HITSTOP_CODE_PANIC = 11,
  // A message is too long, or too many have been sent of late.
  HITSTOP_CODE_LIMIT = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopCode HitstopCode;
#else
typedef uint32_t HitstopCode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a match is in its life.
enum HitstopPhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is nothing to draw yet.
  HITSTOP_PHASE_CONNECTING = 0,
  // The machines are gathering, and there is still nothing to draw.
  HITSTOP_PHASE_LOBBY = 1,
  // This machine has been away, and is running the frames that it missed.
  HITSTOP_PHASE_CATCHING_UP = 2,
  // Frames are running.
  HITSTOP_PHASE_PLAYING = 3,
  // The last frame has run, and the machines are confirming how it ended.
  HITSTOP_PHASE_CLOSING = 4,
  // It has ended.
  HITSTOP_PHASE_OVER = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopPhase HitstopPhase;
#else
typedef uint32_t HitstopPhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a match is over.
enum HitstopEnd
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is not.
  HITSTOP_END_NOT_YET = 0,
  // It reached its outcome, its frame limit, or the end of its replay or stream.
  HITSTOP_END_FINISHED = 1,
  // This machine left.
  HITSTOP_END_STOPPED = 2,
  // Another machine said goodbye.
  HITSTOP_END_LEFT = 3,
  // Another machine went quiet.
  HITSTOP_END_TIMED_OUT = 4,
  // The states differed.
  HITSTOP_END_DESYNC = 5,
  // The other machine never answered.
  HITSTOP_END_ABSENT = 6,
  // The machines cannot play each other.
  HITSTOP_END_REFUSED = 7,
  // Something else went wrong, such as a stream that broke off.
  HITSTOP_END_FAILED = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopEnd HitstopEnd;
#else
typedef uint32_t HitstopEnd;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The part of a round.
enum HitstopRoundPhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The fighters wait for the start.
  HITSTOP_ROUND_PHASE_INTRO = 0,
  // They fight.
  HITSTOP_ROUND_PHASE_FIGHT = 1,
  // The round is decided.
  HITSTOP_ROUND_PHASE_OUTRO = 2,
  // The match is over.
  HITSTOP_ROUND_PHASE_OVER = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopRoundPhase HitstopRoundPhase;
#else
typedef uint32_t HitstopRoundPhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a body is.
enum HitstopBodyKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The fighter that its player controls.
  HITSTOP_BODY_KIND_CHARACTER = 0,
  // A move's plain projectile, which has no actor or state.
  HITSTOP_BODY_KIND_PROJECTILE = 1,
  // Another member of a team.
  HITSTOP_BODY_KIND_PARTNER = 2,
  // What a move has spawned, such as a trap, a puppet or a projectile with moves of its own.
  HITSTOP_BODY_KIND_SPAWNED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopBodyKind HitstopBodyKind;
#else
typedef uint32_t HitstopBodyKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a body holds itself.
enum HitstopStance
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Upright on the ground.
  HITSTOP_STANCE_STANDING = 0,
  // Low on the ground.
  HITSTOP_STANCE_CROUCHING = 1,
  // In the air.
  HITSTOP_STANCE_AIRBORNE = 2,
  // Lying on the ground.
  HITSTOP_STANCE_DOWN = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopStance HitstopStance;
#else
typedef uint32_t HitstopStance;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The part of a move.
enum HitstopMovePhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no move.
  HITSTOP_MOVE_PHASE_NONE = 0,
  // Before the active frames.
  HITSTOP_MOVE_PHASE_STARTUP = 1,
  // The active frames.
  HITSTOP_MOVE_PHASE_ACTIVE = 2,
  // After them.
  HITSTOP_MOVE_PHASE_RECOVERY = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopMovePhase HitstopMovePhase;
#else
typedef uint32_t HitstopMovePhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a box does.
enum HitstopShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It keeps other bodies out.
  HITSTOP_SHAPE_KIND_PUSH = 0,
  // It can be hit.
  HITSTOP_SHAPE_KIND_HURT = 1,
  // It strikes.
  HITSTOP_SHAPE_KIND_HIT = 2,
  // It grabs.
  HITSTOP_SHAPE_KIND_THROW = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopShapeKind HitstopShapeKind;
#else
typedef uint32_t HitstopShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a cue asks for.
enum HitstopCueAction
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Show or sound it.
  HITSTOP_CUE_ACTION_PLAY = 0,
  // It really happened.
  HITSTOP_CUE_ACTION_CONFIRMED = 1,
  // A rollback undid it: stop it, if it is still going.
  HITSTOP_CUE_ACTION_CANCELLED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopCueAction HitstopCueAction;
#else
typedef uint32_t HitstopCueAction;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The part of a cue's life.
enum HitstopCuePhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A one-shot.
  HITSTOP_CUE_PHASE_EXECUTED = 0,
  // A lasting cue has just started. One that is first seen later skips this.
  HITSTOP_CUE_PHASE_ACTIVE = 1,
  // A lasting cue is there. It comes once, however the cue was first seen, and again for each
  // change if the cue has `updates`.
  HITSTOP_CUE_PHASE_WHILE_ACTIVE = 2,
  // A lasting cue is over.
  HITSTOP_CUE_PHASE_REMOVED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopCuePhase HitstopCuePhase;
#else
typedef uint32_t HitstopCuePhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event reports.
enum HitstopEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Something of the game's own, which gives the fields their meaning.
  HITSTOP_EVENT_KIND_CUSTOM = 0,
  // An actor came into being.
  HITSTOP_EVENT_KIND_SPAWNED = 1,
  // An actor vanished.
  HITSTOP_EVENT_KIND_DESPAWNED = 2,
  // An effect passed every check.
  HITSTOP_EVENT_KIND_EFFECT_APPLIED = 3,
  // An effect failed a check, for a reason.
  HITSTOP_EVENT_KIND_EFFECT_REFUSED = 4,
  // An effect is executing. The changes that it makes follow.
  HITSTOP_EVENT_KIND_EFFECT_EXECUTED = 5,
  // An effect's stack count is now the value.
  HITSTOP_EVENT_KIND_EFFECT_STACKED = 6,
  // An effect was switched off, if the value is 1, or on again.
  HITSTOP_EVENT_KIND_EFFECT_INHIBITED = 7,
  // An effect ended. The value is 1 if it ran out.
  HITSTOP_EVENT_KIND_EFFECT_REMOVED = 8,
  // An attribute went from the previous number to the value.
  HITSTOP_EVENT_KIND_ATTRIBUTE_CHANGED = 9,
  // A tag's count is now the value.
  HITSTOP_EVENT_KIND_TAG_CHANGED = 10,
  // An ability passed every check.
  HITSTOP_EVENT_KIND_ABILITY_STARTED = 11,
  // An ability failed a check, for a reason.
  HITSTOP_EVENT_KIND_ABILITY_REFUSED = 12,
  // An ability stopped running. The value is 1 if it was cut short.
  HITSTOP_EVENT_KIND_ABILITY_ENDED = 13,
  // A gameplay event reached an actor. The subject is its tag, and the value its magnitude.
  HITSTOP_EVENT_KIND_SENT = 14,
  // The simulation had to skip something, for a reason.
  HITSTOP_EVENT_KIND_FAULT = 15,
  // The player's attack hit. The subject is its ability, and the value its damage.
  HITSTOP_EVENT_KIND_HIT = 16,
  // As a hit, on a fighter who was starting an attack.
  HITSTOP_EVENT_KIND_COUNTER_HIT = 17,
  // As a hit, but it was blocked.
  HITSTOP_EVENT_KIND_BLOCKED = 18,
  // As a hit, but armour took it.
  HITSTOP_EVENT_KIND_ABSORBED = 19,
  // As a hit, by a throw.
  HITSTOP_EVENT_KIND_THROWN = 20,
  // A throw was broken, or met another.
  HITSTOP_EVENT_KIND_THROW_BROKEN = 21,
  // Two projectiles met.
  HITSTOP_EVENT_KIND_CLASH = 22,
  // The fighters can act. The value is the round, from 1.
  HITSTOP_EVENT_KIND_ROUND_STARTED = 23,
  // A round was decided. The player won it, and the value is 1 if the timer ran out.
  HITSTOP_EVENT_KIND_ROUND_ENDED = 24,
  // As a hit, but a reaction parried it.
  HITSTOP_EVENT_KIND_PARRIED = 25,
  // As a hit, but a reaction sent the projectile back.
  HITSTOP_EVENT_KIND_REFLECTED = 26,
  // A member of the player's team was knocked out, and others are left.
  HITSTOP_EVENT_KIND_MEMBER_OUT = 27,
  // Another member of the player's team took over.
  HITSTOP_EVENT_KIND_TAGGED = 28,
  // The player said goodbye, and the rest play on with blank input in its name.
  HITSTOP_EVENT_KIND_PLAYER_LEFT = 29,
  // The same, for a player who was no longer heard.
  HITSTOP_EVENT_KIND_PLAYER_TIMED_OUT = 30,
  // The player came back.
  HITSTOP_EVENT_KIND_PLAYER_REJOINED = 31,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopEventKind HitstopEventKind;
#else
typedef uint32_t HitstopEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a replay is worth.
enum HitstopVerdict
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Every frame's hash matches, and the end record is there.
  HITSTOP_VERDICT_VALID = 0,
  // It is cut short, and every whole block matches.
  HITSTOP_VERDICT_INCOMPLETE = 1,
  // It is intact, and a frame's hash differs.
  HITSTOP_VERDICT_DIVERGED = 2,
  // It is damaged, or not a replay.
  HITSTOP_VERDICT_CORRUPT = 3,
  // It is of another game or game version, or not of the pinned rules.
  HITSTOP_VERDICT_OTHER_RULES = 4,
  // It needs a newer build, or is past a limit of size or of work.
  HITSTOP_VERDICT_UNSUPPORTED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopVerdict HitstopVerdict;
#else
typedef uint32_t HitstopVerdict;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A list of names. Records hold ids, which are places in these lists.
enum HitstopNameKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Tags, those of cues among them.
  HITSTOP_NAME_KIND_TAG = 0,
  // Attributes.
  HITSTOP_NAME_KIND_ATTRIBUTE = 1,
  // Effects.
  HITSTOP_NAME_KIND_EFFECT = 2,
  // Abilities, those of a fighter's moves among them.
  HITSTOP_NAME_KIND_ABILITY = 3,
  // Actor templates.
  HITSTOP_NAME_KIND_TEMPLATE = 4,
  // What a player can pick.
  HITSTOP_NAME_KIND_PICK = 5,
  // What bodies are: a fighter's picks, and then the kinds that its moves spawn.
  HITSTOP_NAME_KIND_CHARACTER = 6,
  // The states of bodies.
  HITSTOP_NAME_KIND_STATE = 7,
  // A fighter's buttons. The one with id N is bit 4 + N of an input.
  HITSTOP_NAME_KIND_BUTTON = 8,
  // The reasons for refusals and faults.
  HITSTOP_NAME_KIND_REASON = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HitstopNameKind HitstopNameKind;
#else
typedef uint32_t HitstopNameKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Content that has loaded. Any thread may use it.
typedef struct HitstopGame HitstopGame;

// One match: a session, a stepped match or a playback. One thread at a time may use it.
typedef struct HitstopMatch HitstopMatch;

// A file of content, as its author saved it.
typedef struct HitstopFile {
  // Its name, which ends in `.toml` or `.csv`.
  const char *name;
  // Its bytes.
  const uint8_t *data;
  // How many there are.
  size_t length;
} HitstopFile;

// An error or a warning about content.
typedef struct HitstopDiagnostic {
  // Whether it keeps the content from loading.
  bool is_error;
  // The line, from 1; 0 if it is about a whole file.
  uint32_t line;
  // The column in characters, in the same way.
  uint32_t column;
  // The file; empty if it is about the content as a whole.
  const char *file;
  // What is wrong, as one line.
  const char *message;
  // All of it with its source line, as a compiler prints it.
  const char *text;
} HitstopDiagnostic;

// A list of diagnostics.
typedef struct HitstopDiagnostics {
  // The first of them.
  const struct HitstopDiagnostic *items;
  // How many there are.
  size_t count;
} HitstopDiagnostics;

// A BLAKE3 hash, or a public key.
typedef struct HitstopHash {
  // Its bytes.
  uint8_t bytes[32];
  // The same as 64 hexadecimal digits, and a null.
  char text[65];
} HitstopHash;

// Facts about a game. Its text lasts as long as the game.
typedef struct HitstopGameInfo {
  // Its name in replays and handshakes.
  const char *name;
  // How many players a match has.
  uint32_t players;
  // Ticks a second.
  uint32_t tick_rate;
  // A hash of everything in the content that can affect play.
  struct HitstopHash rules_id;
} HitstopGameInfo;

// A list of names. A name's id is its place.
typedef struct HitstopNames {
  // The first of them.
  const char *const *items;
  // How many there are.
  size_t count;
} HitstopNames;

// What another machine has sent. It is untrusted, and lasts until the next is taken.
typedef struct HitstopMessage {
  // The sender's place.
  uint32_t from;
  // Its bytes, or null if nothing is waiting.
  const uint8_t *data;
  // How many there are: at most 1,024.
  size_t length;
} HitstopMessage;

// Where a match stands. Counts run from its start.
typedef struct HitstopStatus {
  // Where it is in its life.
  HitstopPhase phase;
  // Why it is over.
  HitstopEnd end;
  // Frames run, predicted ones included.
  uint32_t frames;
  // Frames that no rollback can change.
  uint32_t final_frames;
  // The frames of the replay that is being played back; otherwise 0.
  uint32_t total_frames;
  // Whether there is a final result.
  bool has_outcome;
  // Whether a spectator still lacks part of the match. Keep updating until none does.
  bool serving_spectators;
  // A bit for each player who won.
  uint32_t winners;
  // A bit for each player of a session who is on this machine. In a lobby it may yet change.
  uint32_t local_players;
  // How many machines an online match needs, once its host has answered; otherwise 0.
  uint32_t machines;
  // An input delay that suits the worst ping, or -1 before there has been one.
  int32_t suggested_delay_ticks;
  // Wrong predictions that were mended.
  uint32_t rollbacks;
  // Frames run again in the latest rollback.
  uint32_t last_rollback_frames;
  // Frames that had to wait for another machine.
  uint32_t stalls;
  // How far this machine runs ahead of the others.
  int32_t frames_ahead;
  // Spectators being served.
  uint32_t spectators;
  // The player whose machine has gone quiet and holds the match up, or -1.
  int32_t waiting_for;
  // How much longer that machine will be waited for.
  double waiting_seconds;
  // The smoothed round trip, or -1 before there has been one.
  double ping_seconds;
  // How long ago the other side was last heard.
  double silence_seconds;
  // How much of the time until the next tick has passed, from 0 to 1.
  double tick_fraction;
} HitstopStatus;

// A place or a distance on the stage.
typedef struct HitstopPoint {
  // To the right.
  double x;
  // Upwards.
  double y;
} HitstopPoint;

// An upright rectangle.
typedef struct HitstopArea {
  // The lower left corner.
  struct HitstopPoint min;
  // The upper right corner.
  struct HitstopPoint max;
} HitstopArea;

// Where a match of rounds stands.
typedef struct HitstopRound {
  // Which round it is, from 1; 0 in a game without rounds.
  uint32_t number;
  // The part of the round.
  HitstopRoundPhase phase;
  // The ticks of this phase so far.
  uint32_t ticks;
  // The timer, or -1 if there is none or a KO has stopped it.
  int32_t seconds_left;
  // Who won this round, or -1.
  int32_t winner;
  // Whether the timer decided it.
  bool timed_out;
  // The stage from wall to wall.
  struct HitstopArea stage;
} HitstopRound;

// Something to draw: a character or a projectile.
typedef struct HitstopBody {
  // The same for as long as it lasts, and across rollbacks. It is below 2 to the 53rd.
  uint64_t id;
  // What it is.
  HitstopBodyKind kind;
  // Its actor, or 0.
  uint32_t actor;
  // Whose it is, or -1.
  int32_t player;
  // Its place in its player's team, or -1 if it is not one of the fighters.
  int32_t member;
  // The name of its character, or of the one whose move launched it; otherwise -1.
  int32_t character;
  // The name of its state, or -1.
  int32_t state;
  // For how many ticks it has been in that state. Animate by this, since it rolls back.
  uint32_t state_frame;
  // How it holds itself.
  HitstopStance stance;
  // The name of the ability of the move that it is doing or came from, or -1.
  int32_t ability;
  // The frame of that move, from 1; 0 without one.
  uint32_t move_frame;
  // The part of that move.
  HitstopMovePhase move_phase;
  // How many hits it has taken in the present combo.
  uint32_t combo;
  // How many rounds it has won.
  uint32_t rounds_won;
  // Whether it faces left.
  bool faces_left;
  // Whether hitstop holds it still.
  bool frozen;
  // Where it is: the point between a character's feet, or a projectile's middle.
  struct HitstopPoint position;
  // Where it was a tick ago. Draw it between the two, by the tick fraction.
  struct HitstopPoint previous;
  // How far a rollback has moved it since the last frame that was read.
  struct HitstopPoint correction;
  // The room that its figure takes.
  struct HitstopArea bounds;
  // Its health.
  double health;
  // The most health that it can have.
  double max_health;
  // What takes damage before its health does.
  double shield;
  // Its meter.
  double meter;
  // The most meter that it can have.
  double max_meter;
} HitstopBody;

// One of a body's boxes.
typedef struct HitstopShape {
  // The id of its body.
  uint64_t body;
  // What it does.
  HitstopShapeKind kind;
  // Where it is.
  struct HitstopArea area;
} HitstopShape;

// Something that has attributes, tags, effects and abilities.
typedef struct HitstopActor {
  // Its number, from 1, which no other actor of the match has.
  uint32_t id;
  // The name of its template.
  int32_t template_id;
  // Whose it is, or -1.
  int32_t player;
} HitstopActor;

// A step in the life of something to show or sound.
// A one-shot, or the start of a lasting cue, is played once and then confirmed or cancelled.
typedef struct HitstopCue {
  // The same on a play and its confirmation or cancellation, and on a lasting cue's while-active
  // and removed phases. It means nothing outside this match.
  uint32_t id;
  // What to do with it.
  HitstopCueAction action;
  // Whether it is a one-shot, or which part of a lasting cue's life this is.
  HitstopCuePhase phase;
  // Its name.
  int32_t tag;
  // The frame that raised it.
  uint32_t frame;
  // How many frames have run since. Above 0 on a play, it is late: start it part-way.
  uint32_t age_ticks;
  // The actor that caused it, or 0.
  uint32_t source;
  // The actor that it is on.
  uint32_t target;
  // The stack count of the effect that raised it.
  uint32_t stacks;
  // The level of what raised it.
  double level;
  // How much, such as the damage.
  double magnitude;
  // The level's place in the cue's range of levels, from 0 to 1.
  double normalized;
  // Where it happened.
  struct HitstopPoint point;
  // Which way the surface there faces.
  struct HitstopPoint normal;
} HitstopCue;

// Something that happened. Its kind says what the other fields hold.
typedef struct HitstopGameEvent {
  // What sort of thing.
  HitstopEventKind kind;
  // The frame in which it happened.
  uint32_t frame;
  // The actor that it happened to, or 0.
  uint32_t actor;
  // The actor that caused it, or 0.
  uint32_t source;
  // For the events of a fight or a session, the player that it is about; otherwise -1.
  int32_t player;
  // The name of the effect, attribute, tag or ability that it is about, or -1.
  int32_t subject;
  // For a refusal or a fault, the name of the reason; otherwise -1.
  int32_t reason;
  // A number.
  double value;
  // What that number was before.
  double previous;
} HitstopGameEvent;

// A machine on an online session's connection.
typedef struct HitstopMember {
  // Its place, from 0 for the host.
  uint32_t place;
  // A bit for each player that it claims or, if it claims none, for its share of the rest.
  uint32_t players;
  // Whether it is this machine.
  bool is_local;
  // Whether it is ready for the next match.
  bool is_ready;
  // The smoothed round trip to it, or -1 before there has been one.
  double ping_seconds;
} HitstopMember;

// What to draw and sound. Its lists last until a call moves or frees the match.
typedef struct HitstopFrame {
  // Where the match stands.
  struct HitstopStatus status;
  // Where its round stands.
  struct HitstopRound round;
  // Everything to draw. In the fighter, the first two are those that the players control.
  const struct HitstopBody *bodies;
  // How many bodies there are.
  size_t body_count;
  // The members of teams who are off the stage.
  const struct HitstopBody *bench;
  // How many of those there are.
  size_t bench_count;
  // The bodies' boxes.
  const struct HitstopShape *shapes;
  // How many shapes there are.
  size_t shape_count;
  // Every actor.
  const struct HitstopActor *actors;
  // How many actors there are.
  size_t actor_count;
  // What to start, stop or keep since the last frame, in order.
  const struct HitstopCue *cues;
  // How many cues there are.
  size_t cue_count;
  // What has happened since the last frame. A session reports it once it is final.
  const struct HitstopGameEvent *events;
  // How many events there are.
  size_t event_count;
  // The machines on an online session's connection, from the host on.
  const struct HitstopMember *members;
  // How many members there are.
  size_t member_count;
} HitstopFrame;

// A name and its value.
typedef struct HitstopPair {
  // The name.
  const char *name;
  // The value.
  const char *value;
} HitstopPair;

// How to start a match. Begin with `hitstop_options_default`. A negative number takes Hitstop's
// default, and everything is copied when the match starts.
typedef struct HitstopOptions {
  // Seeds every random draw. Online, that of player 0's machine counts.
  uint64_t seed;
  // Each player's character, or team such as `ember+briar`. Online, each machine picks for its own players.
  const char *const *picks;
  // How many picks there are.
  size_t pick_count;
  // Each player's name in the replay.
  const char *const *names;
  // How many names there are.
  size_t name_count;
  // Settings that the game defines.
  const struct HitstopPair *game_options;
  // How many of those there are.
  size_t game_option_count;
  // What every machine and the replay should know, and play does not, such as a ladder's ticket.
  const struct HitstopPair *labels;
  // How many labels there are.
  size_t label_count;
  // A state to start from, or null.
  const uint8_t *start_state;
  // Its length.
  size_t start_state_length;
  // Shuts out whoever lacks the same secret.
  const uint8_t *secret;
  // Its length.
  size_t secret_length;
  // The text from `hitstop_identity_new`, by whose key the others know this machine. With null,
  // each session makes its own.
  const char *identity;
  // Play on for ever.
  bool endless;
  // Streams the match to spectators.
  bool spectators;
  // For a spectator, lifts the limits on the work and memory of what it is sent.
  bool trusted_host;
  // Waits in the lobby until every machine is ready, and stays connected for a rematch.
  bool lobby;
  // Ends a session after this many frames.
  int32_t frame_limit;
  // How long a local input waits before it acts.
  int32_t delay_ticks;
  // The deepest rollback.
  int32_t window_ticks;
  // The input bits that are not buttons, such as those of an axis or a target.
  uint64_t analogue_bits;
  // How long to wait for a machine that has never answered.
  double connect_timeout_seconds;
  // How long to wait for a machine that has gone quiet.
  double timeout_seconds;
  // Keeps the place of a machine that has gone quiet for this long, and lets a session with the
  // same identity take its own back.
  double rejoin_seconds;
  // For testing, delays each datagram that arrives.
  double simulated_latency_seconds;
  // For testing, delays each by up to this much more.
  double simulated_jitter_seconds;
  // For testing, drops this many in a hundred.
  double simulated_loss_percent;
} HitstopOptions;

// A datagram for the program to send. It lasts until the next is taken.
typedef struct HitstopDatagram {
  // The number of the machine that it is for.
  uint64_t to;
  // Its bytes, or null if nothing is waiting.
  const uint8_t *data;
  // How many there are: at most 1,200.
  size_t length;
} HitstopDatagram;

// An attribute of an actor.
typedef struct HitstopAttributeValue {
  // Its name.
  int32_t attribute;
  // The value with held modifiers.
  double current;
  // The value without them.
  double base;
} HitstopAttributeValue;

// A tag that an actor holds.
typedef struct HitstopTagCount {
  // Its name.
  int32_t tag;
  // How many times it is held.
  uint32_t count;
} HitstopTagCount;

// An effect that is on an actor.
typedef struct HitstopActiveEffect {
  // Its name.
  int32_t effect;
  // The actor that it came from.
  uint32_t source;
  // Its stack count.
  uint32_t stacks;
  // The ticks until it ends, or -1 if it is infinite.
  int32_t remaining_ticks;
  // The ticks that it had at the start, or -1 if it is infinite.
  int32_t duration_ticks;
  // Whether it is switched off for now.
  bool inhibited;
  // Its level.
  double level;
} HitstopActiveEffect;

// An ability that an actor has.
typedef struct HitstopGrantedAbility {
  // Its name.
  int32_t ability;
  // Whether it is running.
  bool active;
  // The ticks until its cooldown ends: 0 if it is ready, and -1 if that is infinite.
  int32_t cooldown_ticks;
  // The ticks that this cooldown had at the start, in the same way.
  int32_t cooldown_total_ticks;
} HitstopGrantedAbility;

// Everything on one actor. Its lists last until the match's next sheet is read, or it is freed.
typedef struct HitstopSheet {
  // Its attributes, in id order.
  const struct HitstopAttributeValue *attributes;
  // How many attributes there are.
  size_t attribute_count;
  // The exact tags that it holds.
  const struct HitstopTagCount *tags;
  // How many tags there are.
  size_t tag_count;
  // Its effects, oldest first.
  const struct HitstopActiveEffect *effects;
  // How many effects there are.
  size_t effect_count;
  // Its abilities, with their cooldowns.
  const struct HitstopGrantedAbility *abilities;
  // How many abilities there are.
  size_t ability_count;
} HitstopSheet;

// Bytes that belong to the library.
typedef struct HitstopBytes {
  // The first of them.
  const uint8_t *data;
  // How many there are.
  size_t length;
} HitstopBytes;

// The picks, names and labels of a match. Other machines wrote some of them. It lasts until this
// thread asks for another.
typedef struct HitstopLineup {
  // The seed, or 0 until the match has started.
  uint64_t seed;
  // One for each player. An empty one is the game's default.
  const char *const *picks;
  // One for each player, which may be empty.
  const char *const *names;
  // How many players there are.
  size_t player_count;
  // Every machine's labels.
  const struct HitstopPair *labels;
  // How many labels there are.
  size_t label_count;
} HitstopLineup;

// How a session reaches the machine that it calls: through UDP if there is a `remote` address, and
// otherwise through the program, which pumps datagrams.
typedef struct HitstopRoute {
  // For UDP, the address to listen on, such as `0.0.0.0:7000`; null takes any free port.
  const char *bind;
  // For UDP, the other machine's address or host name, and port.
  const char *remote;
  // For pumping, the number by which every machine of the match knows that one, such as a Steam id.
  uint64_t remote_id;
} HitstopRoute;

// The gist of verifying a replay.
typedef struct HitstopSummary {
  // What it is worth.
  HitstopVerdict verdict;
  // How many frames matched.
  uint32_t frames;
  // Whether playing it reached a result.
  bool has_outcome;
  // A bit for each player who won.
  uint32_t winners;
} HitstopSummary;

// What verifying a replay found. Its text lasts until this thread verifies another.
typedef struct HitstopReport {
  // The verdict and the result.
  struct HitstopSummary summary;
  // The hash of the state after the frames that matched; zeros if not even the start did.
  struct HitstopHash final_hash;
  // Why it is not valid, or empty. It may quote the file.
  const char *message;
  // All of it, as `hitstop verify --json` prints it.
  const char *json;
} HitstopReport;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The ABI version that the library was built with, which must be the header's.
uint32_t hitstop_abi_version(void);

// The message of this thread's last failure. It lasts until the next, and is never null.
const char *hitstop_error_message(void);

// Loads the content that is built into the library.
HitstopCode hitstop_game_built_in(struct HitstopGame **game);

// Loads a folder or a file of content.
HitstopCode hitstop_game_read(const char *path, struct HitstopGame **game);

// Loads content from memory, such as an engine's assets.
HitstopCode hitstop_game_load(const struct HitstopFile *files,
                              size_t count,
                              struct HitstopGame **game);

// The errors and warnings of this thread's last load, whether or not it failed. They last until
// the next.
HitstopCode hitstop_diagnostics(struct HitstopDiagnostics *diagnostics);

// Frees a game. Its matches go on.
HitstopCode hitstop_game_free(struct HitstopGame *game);

// A game's name, players, tick rate and rules id.
HitstopCode hitstop_game_info(struct HitstopGame *game, struct HitstopGameInfo *info);

// The names of one `HitstopNameKind`. They last as long as the game.
HitstopCode hitstop_game_names(struct HitstopGame *game, uint32_t kind, struct HitstopNames *names);

// The id of a name of one `HitstopNameKind`.
HitstopCode hitstop_game_find(struct HitstopGame *game,
                              uint32_t kind,
                              const char *name,
                              int32_t *id);

// A fighter's characters with their moves and `presentation` tables, as JSON; otherwise null.
HitstopCode hitstop_game_roster(struct HitstopGame *game, const char **json);

// Whether a tag is another or below it.
HitstopCode hitstop_game_is_under(struct HitstopGame *game,
                                  int32_t tag,
                                  int32_t ancestor,
                                  bool *is_under);

// Makes a secret identity, as the text of an identity file.
HitstopCode hitstop_identity_new(const char **identity);

// The public key by which others know an identity.
HitstopCode hitstop_identity_key(const char *identity, struct HitstopHash *key);

// Says whether this machine is ready. It is not, once a match has started.
HitstopCode hitstop_lobby_set_ready(struct HitstopMatch *handle, bool is_ready);

// Claims these players. With none, this machine takes a share of those that nobody claims.
HitstopCode hitstop_lobby_set_players(struct HitstopMatch *handle,
                                      const uint32_t *players,
                                      size_t count);

// Sets a player's pick, which counts if the player is this machine's.
HitstopCode hitstop_lobby_set_pick(struct HitstopMatch *handle, uint32_t player, const char *pick);

// Sets a player's name, which counts if the player is this machine's.
HitstopCode hitstop_lobby_set_name(struct HitstopMatch *handle, uint32_t player, const char *name);

// Sets a label. Of two machines' with one name, that of the earlier place is kept.
HitstopCode hitstop_lobby_set_label(struct HitstopMatch *handle,
                                    const char *name,
                                    const char *value);

// Sets the seed, which counts if this machine has player 0.
HitstopCode hitstop_lobby_set_seed(struct HitstopMatch *handle, uint64_t seed);

// Sets how long this machine's input waits before it acts, from the next match on.
HitstopCode hitstop_lobby_set_delay_ticks(struct HitstopMatch *handle, uint32_t ticks);

// Sends up to 1,024 bytes, and 4 KiB a second, to every other machine, in a match too. Each gets
// them once and in order.
HitstopCode hitstop_lobby_send(struct HitstopMatch *handle, const uint8_t *data, size_t length);

// Takes the next message from another machine.
HitstopCode hitstop_lobby_receive(struct HitstopMatch *handle, struct HitstopMessage *message);

// The public key of the machine in a place.
HitstopCode hitstop_lobby_key(struct HitstopMatch *handle, uint32_t place, struct HitstopHash *key);

// Goes back to the lobby for another match, and forgets this one and its replay. The frame is
// still in the phase that it had if the session is not over, lacks the option `lobby`, or has left.
HitstopCode hitstop_match_rematch(struct HitstopMatch *handle, struct HitstopFrame *frame);

// The default options.
struct HitstopOptions hitstop_options_default(void);

// Sets what a local player of a session holds from now on.
HitstopCode hitstop_match_set_input(struct HitstopMatch *handle, uint32_t player, uint64_t input);

// Hands a local player of a session to the game's bot, until the next input is set.
HitstopCode hitstop_match_set_bot(struct HitstopMatch *handle, uint32_t player, uint64_t seed);

// Runs the ticks of a session or a playback that are due, which may be none or several. The time
// counts from any fixed moment.
HitstopCode hitstop_match_update(struct HitstopMatch *handle,
                                 double now_seconds,
                                 struct HitstopFrame *frame);

// Says goodbye, and ends a session and its replay.
HitstopCode hitstop_match_leave(struct HitstopMatch *handle, struct HitstopFrame *frame);

// Gives a pumped session a datagram from the machine with this number.
HitstopCode hitstop_match_deliver(struct HitstopMatch *handle,
                                  uint64_t from,
                                  const uint8_t *data,
                                  size_t length);

// Takes the next datagram that a pumped session wants sent.
HitstopCode hitstop_match_outgoing(struct HitstopMatch *handle, struct HitstopDatagram *datagram);

// Runs one tick of a stepped match, with one input for each player.
HitstopCode hitstop_match_step(struct HitstopMatch *handle,
                               const uint64_t *inputs,
                               size_t count,
                               struct HitstopFrame *frame);

// Runs a tick again during the host's own rollback, with no frame, cues or events.
HitstopCode hitstop_match_resimulate(struct HitstopMatch *handle,
                                     const uint64_t *inputs,
                                     size_t count);

// Copies a stepped match's state into a slot, from 0 to 1,023.
HitstopCode hitstop_match_save(struct HitstopMatch *handle, uint32_t slot);

// Returns a stepped match to the state in a slot.
HitstopCode hitstop_match_restore(struct HitstopMatch *handle,
                                  uint32_t slot,
                                  struct HitstopFrame *frame);

// Starts a stepped match again from the bytes of a state, at frame 0 and with empty slots.
HitstopCode hitstop_match_load_state(struct HitstopMatch *handle,
                                     const uint8_t *state,
                                     size_t length,
                                     struct HitstopFrame *frame);

// Takes a playback to where this many frames have been played, or to its end.
HitstopCode hitstop_match_seek(struct HitstopMatch *handle,
                               uint32_t frames,
                               struct HitstopFrame *frame);

// What the last call that moved the match left to draw.
HitstopCode hitstop_match_frame(struct HitstopMatch *handle, struct HitstopFrame *frame);

// Everything on an actor.
HitstopCode hitstop_match_sheet(struct HitstopMatch *handle,
                                uint32_t actor,
                                struct HitstopSheet *sheet);

// An attribute's current value, or 0 if the actor lacks it.
HitstopCode hitstop_match_attribute(struct HitstopMatch *handle,
                                    uint32_t actor,
                                    int32_t attribute,
                                    double *value);

// Whether an actor holds a tag, or one below it.
HitstopCode hitstop_match_has_tag(struct HitstopMatch *handle,
                                  uint32_t actor,
                                  int32_t tag,
                                  bool *has_tag);

// A player's input in the last tick.
HitstopCode hitstop_match_input(struct HitstopMatch *handle, uint32_t player, uint64_t *input);

// The hash of the present state.
HitstopCode hitstop_match_hash(struct HitstopMatch *handle, struct HitstopHash *hash);

// The present state, as bytes that mean the same on every machine. They last until this is called
// again, or the match is freed.
HitstopCode hitstop_match_state(struct HitstopMatch *handle, struct HitstopBytes *state);

// The replay so far, which is whole once the match is over. It lasts until this is called again,
// or a call moves or frees the match.
HitstopCode hitstop_match_replay(struct HitstopMatch *handle, struct HitstopBytes *replay);

// A new handle to the content in play, for its names. Free it like any game.
HitstopCode hitstop_match_game(struct HitstopMatch *handle, struct HitstopGame **game);

// What the game's bot would give as a player's next input. Ask once for each tick.
HitstopCode hitstop_match_bot_input(struct HitstopMatch *handle,
                                    uint32_t player,
                                    uint64_t seed,
                                    uint64_t *input);

// Who plays, and as what. In a lobby, it is the next match as things stand.
HitstopCode hitstop_match_lineup(struct HitstopMatch *handle, struct HitstopLineup *lineup);

// Why the match is over, as a sentence, or null. It may quote another machine.
HitstopCode hitstop_match_end_message(struct HitstopMatch *handle, const char **message);

// What decided the match, such as `KO`, or null.
HitstopCode hitstop_match_outcome_reason(struct HitstopMatch *handle, const char **reason);

// Starts a session with every player on this machine.
HitstopCode hitstop_match_offline(struct HitstopGame *game,
                                  const struct HitstopOptions *options,
                                  struct HitstopMatch **started);

// Starts a session that waits for guests until there are that many machines: on UDP at an address
// such as `0.0.0.0:7000` or, if that is null, on queues that the program pumps. With no local
// players, it takes a share of those that nobody claims.
HitstopCode hitstop_match_host(struct HitstopGame *game,
                               const struct HitstopOptions *options,
                               const char *bind,
                               uint32_t machines,
                               const uint32_t *locals,
                               size_t local_count,
                               struct HitstopMatch **started);

// Starts a session that joins a host. Two machines that join each other need no host.
HitstopCode hitstop_match_join(struct HitstopGame *game,
                               const struct HitstopOptions *options,
                               const struct HitstopRoute *route,
                               const uint32_t *locals,
                               size_t local_count,
                               struct HitstopMatch **started);

// Starts a session that watches a match of this game. Its content comes with the stream, so take
// names from `hitstop_match_game`.
HitstopCode hitstop_match_watch(struct HitstopGame *game,
                                const struct HitstopOptions *options,
                                const struct HitstopRoute *route,
                                struct HitstopMatch **started);

// Starts a match that the host steps, saves and restores, for netcode of its own.
HitstopCode hitstop_match_stepped(struct HitstopGame *game,
                                  const struct HitstopOptions *options,
                                  struct HitstopMatch **started);

// Opens a replay at its start. The bytes are copied.
HitstopCode hitstop_match_playback(const uint8_t *replay,
                                   size_t length,
                                   struct HitstopMatch **started);

// Frees a match. A session on UDP says goodbye first.
HitstopCode hitstop_match_free(struct HitstopMatch *handle);

// Verifies a replay under the rules inside it. A bad replay is a verdict, not a failure.
HitstopCode hitstop_verify(const uint8_t *replay, size_t length, struct HitstopReport *report);

// Verifies a replay by playing it with this game's content, whatever it holds itself.
HitstopCode hitstop_game_verify(struct HitstopGame *game,
                                const uint8_t *replay,
                                size_t length,
                                struct HitstopReport *report);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HITSTOP_H */
