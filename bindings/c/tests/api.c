// Uses and misuses the C API, and prints the hash that a golden replay ends on.
//
//     api REPLAY.hsr

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hitstop.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define GIVES(code, call) EXPECT((call) == HITSTOP_CODE_##code)
#define SAYS(words) EXPECT(strstr(hitstop_error_message(), words))

static void expect(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "api.c:%d: %s (last error: %s)\n", line, text, hitstop_error_message());
        exit(1);
    }
}

static void plays_a_golden_replay(const char *path) {
    static uint8_t replay[1 << 20];
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    size_t length = fread(replay, 1, sizeof replay, file);
    EXPECT(fclose(file) == 0);
    HitstopReport report;
    GIVES(OK, hitstop_verify(replay, length, &report));
    EXPECT(report.summary.verdict == HITSTOP_VERDICT_VALID && strstr(report.json, "\"valid\""));

    HitstopMatch *playback;
    HitstopFrame frame;
    HitstopHash hash;
    GIVES(OK, hitstop_match_playback(replay, length, &playback));
    GIVES(OK, hitstop_match_seek(playback, UINT32_MAX, &frame));
    GIVES(OK, hitstop_match_hash(playback, &hash));
    EXPECT(frame.status.winners == report.summary.winners);
    EXPECT(memcmp(hash.bytes, report.final_hash.bytes, sizeof hash.bytes) == 0);
    GIVES(OK, hitstop_match_free(playback));
    puts(hash.text);

    GIVES(OK, hitstop_verify(replay, 200, &report));
    EXPECT(report.summary.verdict == HITSTOP_VERDICT_INCOMPLETE && *report.message);
    GIVES(REPLAY, hitstop_match_playback(replay + 1, 200, &playback));
}

static void steps_and_restores(HitstopGame *game) {
    const char *picks[] = {"ember", "briar"};
    HitstopPair distance = {"distance", "300"};
    HitstopOptions options = hitstop_options_default();
    options.picks = picks, options.pick_count = 2;
    options.game_options = &distance, options.game_option_count = 1;
    HitstopMatch *match;
    GIVES(OK, hitstop_match_stepped(game, &options, &match));

    uint64_t inputs[] = {2, 0};
    HitstopFrame frame;
    HitstopHash first, again;
    HitstopBytes state;
    GIVES(OK, hitstop_match_state(match, &state));
    GIVES(OK, hitstop_match_save(match, 0));
    GIVES(OK, hitstop_match_step(match, inputs, 2, &frame));
    GIVES(OK, hitstop_match_hash(match, &first));
    GIVES(OK, hitstop_match_restore(match, 0, &frame));
    GIVES(OK, hitstop_match_load_state(match, state.data, state.length, &frame));
    GIVES(OK, hitstop_match_resimulate(match, inputs, 2));
    GIVES(OK, hitstop_match_hash(match, &again));
    EXPECT(strcmp(first.text, again.text) == 0);

    HitstopBody right = frame.bodies[1];
    int32_t health;
    double value;
    HitstopSheet sheet;
    EXPECT(frame.body_count == 2 && right.faces_left && right.position.x == 150);
    GIVES(OK, hitstop_game_find(game, HITSTOP_NAME_KIND_ATTRIBUTE, "Health", &health));
    GIVES(OK, hitstop_match_attribute(match, right.actor, health, &value));
    GIVES(OK, hitstop_match_sheet(match, right.actor, &sheet));
    EXPECT(value == right.max_health && sheet.attribute_count > 0 && sheet.ability_count > 0);

    GIVES(ARGUMENT, hitstop_match_step(match, inputs, 1, &frame));
    GIVES(ARGUMENT, hitstop_match_step(match, NULL, 2, &frame));
    GIVES(ARGUMENT, hitstop_match_step(match, inputs, SIZE_MAX, &frame));
    GIVES(STATE, hitstop_match_load_state(match, state.data, state.length / 2, &frame));
    GIVES(NOT_FOUND, hitstop_match_restore(match, 7, &frame));
    GIVES(NOT_FOUND, hitstop_match_sheet(match, 99, &sheet));
    GIVES(NOT_FOUND, hitstop_match_attribute(match, right.actor, -1, &value));
    GIVES(UNSUPPORTED, hitstop_match_update(match, 0, &frame));
    GIVES(UNSUPPORTED, hitstop_lobby_set_ready(match, true));
    GIVES(OK, hitstop_match_bot_input(match, 0, 1, inputs));
    GIVES(OK, hitstop_match_free(match));
}

// Updates a host and its guest until the guest is in a phase and has heard of both.
static void pump(HitstopMatch *pair[2], HitstopPhase until, HitstopFrame *frame) {
    static int tick;
    do {
        EXPECT(++tick < 1000);
        for (int i = 0; i < 2; i++) {
            HitstopDatagram sent;
            GIVES(OK, hitstop_match_update(pair[i], tick / 60.0, frame));
            while (GIVES(OK, hitstop_match_outgoing(pair[i], &sent)), sent.data) {
                GIVES(OK, hitstop_match_deliver(pair[sent.to], i, sent.data, sent.length));
            }
        }
    } while (frame->status.phase != until || frame->member_count != 2);
}

static void meets_in_a_lobby(HitstopGame *game) {
    HitstopOptions options = hitstop_options_default();
    options.lobby = true, options.frame_limit = 10;
    HitstopRoute host = {.remote_id = 0};
    HitstopMatch *pair[2];
    HitstopHash key, shown;
    GIVES(OK, hitstop_match_join(game, &options, &host, NULL, 0, &pair[1]));
    GIVES(OK, hitstop_identity_new(&options.identity));
    GIVES(OK, hitstop_identity_key(options.identity, &key));
    GIVES(OK, hitstop_match_host(game, &options, NULL, 2, NULL, 0, &pair[0]));

    HitstopFrame frame;
    pump(pair, HITSTOP_PHASE_LOBBY, &frame);
    EXPECT(frame.members[1].is_local && frame.status.local_players == 2);
    GIVES(OK, hitstop_lobby_key(pair[1], 0, &shown));
    EXPECT(strcmp(key.text, shown.text) == 0);
    static const uint8_t long_message[1025];
    uint32_t first = 0;
    GIVES(LIMIT, hitstop_lobby_send(pair[0], long_message, sizeof long_message));
    GIVES(OK, hitstop_lobby_send(pair[0], (const uint8_t *)"hi", 2));
    GIVES(OK, hitstop_lobby_set_players(pair[0], &first, 1));
    GIVES(OK, hitstop_lobby_set_pick(pair[0], 0, "wick+gale"));
    GIVES(OK, hitstop_lobby_set_name(pair[0], 0, "Ada"));
    GIVES(OK, hitstop_lobby_set_label(pair[0], "stage", "dojo"));
    GIVES(OK, hitstop_lobby_set_seed(pair[0], 7));
    GIVES(OK, hitstop_lobby_set_delay_ticks(pair[0], 1));
    GIVES(OK, hitstop_lobby_set_ready(pair[0], true));
    GIVES(OK, hitstop_lobby_set_ready(pair[1], true));
    pump(pair, HITSTOP_PHASE_OVER, &frame);

    HitstopLineup lineup;
    HitstopMessage message;
    const char *roster;
    GIVES(OK, hitstop_match_lineup(pair[1], &lineup));
    EXPECT(lineup.seed == 7 && lineup.player_count == 2 && strcmp(lineup.names[0], "Ada") == 0);
    EXPECT(lineup.label_count == 1 && strcmp(lineup.labels[0].value, "dojo") == 0);
    EXPECT(frame.bench_count == 1 && frame.bench[0].member == 1);
    GIVES(OK, hitstop_lobby_receive(pair[1], &message));
    EXPECT(message.from == 0 && message.length == 2 && memcmp(message.data, "hi", 2) == 0);
    GIVES(OK, hitstop_game_roster(game, &roster));
    EXPECT(strstr(roster, "\"wick\""));
    GIVES(OK, hitstop_match_rematch(pair[1], &frame));
    EXPECT(frame.status.phase == HITSTOP_PHASE_LOBBY && frame.body_count == 0);
    GIVES(OK, hitstop_match_free(pair[0]));
    GIVES(OK, hitstop_match_free(pair[1]));
}

static void reports_bad_content(void) {
    const char *text = "[effect.stun]\nduraton = 30";
    HitstopFile file = {"game.toml", (const uint8_t *)text, strlen(text)};
    HitstopGame *game = NULL;
    HitstopDiagnostics found;
    GIVES(CONTENT, hitstop_game_load(&file, 1, &game));
    SAYS("did you mean `duration`");
    GIVES(OK, hitstop_diagnostics(&found));
    EXPECT(!game && found.count == 1 && found.items[0].is_error && found.items[0].line == 2);
    EXPECT(strcmp(found.items[0].file, "game.toml") == 0);
    GIVES(IO, hitstop_game_read("no such folder", &game));
}

static void refuses_bad_arguments(HitstopGame *game) {
    HitstopOptions options = hitstop_options_default();
    HitstopMatch *match;
    HitstopFrame frame;
    HitstopNames names;
    HitstopHash hash;
    int32_t id;
    GIVES(ARGUMENT, hitstop_game_built_in(NULL));
    GIVES(ARGUMENT, hitstop_game_names(game, 99, &names));
    GIVES(ARGUMENT, hitstop_game_find(game, HITSTOP_NAME_KIND_TAG, NULL, &id));
    GIVES(ARGUMENT, hitstop_game_find(game, HITSTOP_NAME_KIND_TAG, "\xff", &id));
    GIVES(ARGUMENT, hitstop_match_offline(game, NULL, &match));
    GIVES(ARGUMENT, hitstop_match_offline(game, &options, NULL));
    GIVES(ARGUMENT, hitstop_match_watch(game, &options, NULL, &match));

    uint32_t player = 0;
    HitstopRoute route = {.remote = "127.0.0.1"};
    GIVES(IO, hitstop_match_join(game, &options, &route, &player, 1, &match));
    route.remote = NULL;
    GIVES(SETUP, hitstop_match_host(game, &options, NULL, 9, NULL, 0, &match));
    GIVES(ARGUMENT, hitstop_identity_key("a public key", &hash));
    GIVES(OK, hitstop_match_join(game, &options, &route, &player, 1, &match));
    GIVES(NOT_READY, hitstop_match_hash(match, &hash));
    GIVES(ARGUMENT, hitstop_match_set_input(match, 2, 0));
    GIVES(ARGUMENT, hitstop_match_update(match, NAN, &frame));
    GIVES(ARGUMENT, hitstop_match_update(match, -1, &frame));
    GIVES(ARGUMENT, hitstop_match_update(match, 0, NULL));
    GIVES(OK, hitstop_match_deliver(match, 0, (const uint8_t *)"noise", 5));
    GIVES(OK, hitstop_match_update(match, 0, &frame));
    GIVES(OK, hitstop_match_free(match));
}

static void refuses_bad_handles(HitstopGame *game) {
    HitstopOptions options = hitstop_options_default();
    HitstopMatch *stale, *live;
    HitstopFrame frame;
    GIVES(OK, hitstop_match_offline(game, &options, &stale));
    GIVES(OK, hitstop_match_free(stale));
    GIVES(OK, hitstop_match_offline(game, &options, &live));
    HitstopMatch *bad[] = {NULL, stale, (HitstopMatch *)game, (HitstopMatch *)&frame};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        GIVES(HANDLE, hitstop_match_update(bad[i], 0, &frame));
        GIVES(HANDLE, hitstop_match_free(bad[i]));
    }
    GIVES(HANDLE, hitstop_game_free((HitstopGame *)live));
    GIVES(OK, hitstop_game_free(game));
    GIVES(HANDLE, hitstop_match_offline(game, &options, &stale));
    SAYS("freed");
    GIVES(OK, hitstop_match_update(live, 0, &frame));
    GIVES(OK, hitstop_match_free(live));
}

int main(int argc, char **argv) {
    EXPECT(argc == 2 && hitstop_abi_version() == HITSTOP_ABI_VERSION);
    HitstopGame *game;
    GIVES(OK, hitstop_game_built_in(&game));
    plays_a_golden_replay(argv[1]);
    steps_and_restores(game);
    meets_in_a_lobby(game);
    reports_bad_content();
    refuses_bad_arguments(game);
    refuses_bad_handles(game);
}
