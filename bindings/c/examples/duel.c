// Two bots fight over a lossy link that this program carries, and player 0's machine calls the
// match.
//
//     duel REPLAY.hsr [FRAMES]

#include <stdio.h>
#include <stdlib.h>

#include "hitstop.h"

static void check(HitstopCode code) {
    if (code != HITSTOP_CODE_OK) {
        fprintf(stderr, "%s\n", hitstop_error_message());
        exit(1);
    }
}

// Each machine is known by the number of its player.
static HitstopMatch *start(HitstopGame *game, uint32_t player, int32_t frame_limit) {
    HitstopOptions options = hitstop_options_default();
    options.seed = 1;
    options.frame_limit = frame_limit;
    options.simulated_latency_seconds = 0.05;
    options.simulated_jitter_seconds = 0.02;
    options.simulated_loss_percent = 10;
    HitstopRoute host = {.remote_id = 0};
    HitstopMatch *match;
    if (player == 0) {
        check(hitstop_match_host(game, &options, NULL, 2, &player, 1, &match));
    } else {
        check(hitstop_match_join(game, &options, &host, &player, 1, &match));
    }
    check(hitstop_match_set_bot(match, player, player + 1));
    return match;
}

// Steam's networking, or any other, goes here.
static void carry(uint64_t sender, HitstopMatch *from, HitstopMatch *to) {
    HitstopDatagram datagram;
    while (check(hitstop_match_outgoing(from, &datagram)), datagram.data) {
        check(hitstop_match_deliver(to, sender, datagram.data, datagram.length));
    }
}

static void call_cues(const HitstopFrame *frame, HitstopNames tags) {
    static const char *const actions[] = {"play", "confirmed", "cancelled"};
    static const char *const phases[] = {"executed", "active", "while_active", "removed"};
    for (size_t i = 0; i < frame->cue_count; i++) {
        const HitstopCue *cue = &frame->cues[i];
        printf("cue %u %s %s %u %s\n", cue->id, actions[cue->action], phases[cue->phase],
               cue->frame, tags.items[cue->tag]);
    }
}

static void save_replay(HitstopMatch *match, const char *path) {
    HitstopBytes replay;
    check(hitstop_match_replay(match, &replay));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(replay.data, 1, replay.length, file) != replay.length || fclose(file)) {
        perror(path);
        exit(1);
    }
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) {
        fputs("usage: duel REPLAY.hsr [FRAMES]\n", stderr);
        return 2;
    }
    HitstopGame *game;
    check(hitstop_game_built_in(&game));
    HitstopNames tags;
    check(hitstop_game_names(game, HITSTOP_NAME_KIND_TAG, &tags));
    int32_t frame_limit = argc == 3 ? atoi(argv[2]) : -1;
    HitstopMatch *here = start(game, 0, frame_limit), *there = start(game, 1, frame_limit);

    HitstopFrame mine, theirs;
    double now = 0;
    do {
        check(hitstop_match_update(here, now, &mine));
        check(hitstop_match_update(there, now, &theirs));
        call_cues(&mine, tags);
        carry(0, here, there);
        carry(1, there, here);
        now += 1.0 / 60;
    } while (mine.status.phase != HITSTOP_PHASE_OVER || theirs.status.phase != HITSTOP_PHASE_OVER);

    save_replay(here, argv[1]);
    const char *ending;
    check(hitstop_match_end_message(here, &ending));
    printf("%s after %u rollbacks\n", ending, mine.status.rollbacks);
    check(hitstop_match_free(here));
    check(hitstop_match_free(there));
    check(hitstop_game_free(game));
    return mine.status.end != HITSTOP_END_FINISHED;
}
