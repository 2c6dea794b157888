#include <stdio.h>
#include <stdlib.h>

#include "hitstop.h"

static void check(HitstopCode code) {
    if (code != HITSTOP_CODE_OK) {
        fprintf(stderr, "%s\n", hitstop_error_message());
        exit(1);
    }
}

int main(void) {
    HitstopGame *game;
    check(hitstop_game_built_in(&game)); // or hitstop_game_read("content", &game)
    int32_t hit;
    check(hitstop_game_find(game, HITSTOP_NAME_KIND_TAG, "GameplayCue.Hit", &hit));
    HitstopOptions options = hitstop_options_default();
    options.seed = 1;
    options.frame_limit = 600;
    HitstopMatch *match;
    check(hitstop_match_offline(game, &options, &match));
    check(hitstop_match_set_bot(match, 1, 1));

    HitstopFrame frame;
    check(hitstop_match_frame(match, &frame));
    for (double seconds = 0; frame.status.phase != HITSTOP_PHASE_OVER; seconds += 1.0 / 144) {
        check(hitstop_match_set_input(match, 0, 2)); // hold right
        check(hitstop_match_update(match, seconds, &frame));
        for (size_t i = 0; i < frame.body_count; i++) {
            const HitstopBody *body = &frame.bodies[i];
            double moved = (body->position.x - body->previous.x) * frame.status.tick_fraction;
            printf("draw %llu at %.1f\n", (unsigned long long)body->id, body->previous.x + moved);
        }
        for (size_t i = 0; i < frame.cue_count; i++) {
            bool is_hit;
            check(hitstop_game_is_under(game, frame.cues[i].tag, hit, &is_hit));
            if (frame.cues[i].action == HITSTOP_CUE_ACTION_PLAY && is_hit) {
                printf("hit for %g\n", frame.cues[i].magnitude);
            }
        }
    }
    check(hitstop_match_free(match));
    check(hitstop_game_free(game));
}
