/* What record.c and open.c share. Both work in the current folder. */
#ifndef COMPAT_COMMON_H
#define COMPAT_COMMON_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "instep.h"

#define CHECK(call) check((call), #call)
#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition, "does not hold"))

enum { FRAME_MICROSECONDS = 10000, MAX_FRAMES = 100000, SEATS = 4, HOST = 1, GUEST = 2 };

/* With no recipe it is the game "tally", which has a simulation of its own. */
typedef struct {
    const char *name, *recipe;
} Game;

static const Game GAMES[] = {{"skirmish", "-wb"}, {"tug", "-ib-fs-rs"}, {"tally", NULL}};
#define GAME_COUNT (sizeof GAMES / sizeof *GAMES)

static const InstepOwnSimulation TALLY = {.size = sizeof TALLY, .tick_microseconds = 40000};

typedef struct {
    size_t length;
    char bytes[4 << 20];
} Buffer;

/* One machine. `tally` is the whole state of that game: a hash of every input so far. */
typedef struct {
    InstepMatch *match;
    InstepMatchState state;
    uint64_t tally;
} Player;

static inline void fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

static inline void check(InstepResult result, const char *call) {
    char message[1024];
    if (result == INSTEP_OK) return;
    instep_last_error(message, sizeof message, NULL);
    fail(call, message);
}

static inline const char *path_of(const Game *game, const char *ending) {
    static char path[64];
    snprintf(path, sizeof path, "%s.%s", game->name, ending);
    return path;
}

static inline InstepRules *load_rules(const Game *game) {
    InstepRules *plain, *rules;
    CHECK(instep_rules_load(path_of(game, "rules.toml"), &plain));
    CHECK(instep_rules_with_recipe(plain, game->recipe, &rules));
    instep_rules_free(plain);
    return rules;
}

static inline InstepMatchConfig config_of(const Game *game, InstepNetwork *network, uint64_t peer) {
    InstepMatchConfig config = {.size = sizeof config, .peer_id = peer, .manual = 1};
    config.transport = network ? INSTEP_TRANSPORT_SIMULATED : INSTEP_TRANSPORT_CUSTOM;
    config.network = network;
    config.own_simulation = game->recipe ? NULL : &TALLY;
    config.game_id = game->name;
    config.game_version = "1.0";
    config.name = peer == HOST ? "host" : "g\xc3\xa4st";
    return config;
}

static inline uint64_t mix(uint64_t tally, uint64_t value) {
    return (tally ^ value) * 0x100000001b3u + 1;
}

static inline uint64_t tick_tally(uint64_t tally, const InstepInput *inputs, size_t count,
                                  const uint8_t *data) {
    for (size_t row = 0; row < count; row++) {
        uint64_t order;
        CHECK(instep_hash(data + inputs[row].offset, inputs[row].length, &order));
        tally = mix(mix(mix(tally, inputs[row].seat), inputs[row].change), order);
    }
    return mix(tally, 0);
}

/* A match and a playback take the same steps, through calls that differ only in name. */
#define TAKE_STEPS(kind_of_handle, handle, tally)                                                  \
    for (;;) {                                                                                     \
        InstepStep step = {.size = sizeof step};                                                   \
        InstepInput inputs[64];                                                                    \
        uint8_t data[1024];                                                                        \
        size_t count, length;                                                                      \
        CHECK(instep_##kind_of_handle##_next_step(handle, &step));                                 \
        if (step.kind == 0) break;                                                                 \
        CHECK(instep_##kind_of_handle##_step_inputs(handle, inputs, 64, sizeof *inputs, &count));  \
        CHECK(instep_##kind_of_handle##_step_data(handle, data, sizeof data, &length));            \
        if (step.kind == INSTEP_STEP_START) tally = 0;                                             \
        if (step.kind == INSTEP_STEP_TICK) tally = tick_tally(tally, inputs, count, data);         \
        if (step.kind == INSTEP_STEP_HASH)                                                         \
            CHECK(instep_##kind_of_handle##_answer_hash(handle, &tally, 1));                       \
        if (step.kind == INSTEP_STEP_SAVE)                                                         \
            CHECK(instep_##kind_of_handle##_answer_save(handle, &tally, sizeof tally));            \
        if (step.kind == INSTEP_STEP_LOAD) {                                                       \
            memcpy(&tally, data, sizeof tally);                                                    \
            CHECK(instep_##kind_of_handle##_answer_load(handle, length == sizeof tally));          \
        }                                                                                          \
    }

static inline void run_frame(Player *player, uint32_t budget_microseconds) {
    CHECK(instep_match_update(player->match, budget_microseconds));
    TAKE_STEPS(match, player->match, player->tally)
    player->state.size = sizeof player->state;
    CHECK(instep_match_state(player->match, &player->state));
}

static inline uint64_t hash_of_world(const InstepWorld *world) {
    uint64_t hash;
    CHECK(instep_world_hash(world, &hash));
    return hash;
}

static inline uint64_t hash_of_player(const Player *player) {
    InstepWorld *world;
    if (!player->state.has_world) return player->tally;
    CHECK(instep_match_world(player->match, &world));
    return hash_of_world(world);
}

static inline void print_hash(const char *path, uint32_t tick, uint64_t hash) {
    printf("%s tick=%" PRIu32 " hash=%016" PRIx64 "\n", path, tick, hash);
}

#endif
