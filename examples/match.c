/*
 * Plays one seat of a match from C, against any other peers.
 *
 *     match host PLAYERS TICKS    opens a skirmish on loopback and prints its invite
 *     match join INVITE           joins one, taking the host's rules
 *
 * Once a second it marches its units somewhere else. At the end it prints the final hash.
 */
#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "check.h"
#include "instep.h"

enum { FRAME_BUDGET_MICROSECONDS = 8000, MOST_UNITS = 4096, TICKS_BETWEEN_ORDERS = 20 };

static InstepMatch *host(uint32_t players, uint32_t ticks) {
    InstepRules *rules;
    CHECK(instep_rules_builtin("skirmish", &rules));
    InstepMatchConfig config = {
        .size = sizeof config, .rules = rules, .name = "C", .listen = "127.0.0.1:0"};
    InstepSetup setup = {.size = sizeof setup, .seed = 7, .seat_count = players};
    InstepRoomConfig room = {
        .size = sizeof room, .setup = &setup, .people = players, .tick_limit = ticks,
        .countdown_ms = INSTEP_ZERO};
    InstepMatch *match;
    CHECK(instep_match_host(&config, &room, &match));
    instep_rules_free(rules);

    char invite[INSTEP_INVITE_SIZE];
    CHECK(instep_match_invite(match, invite, sizeof invite, NULL));
    printf("invite: %s\n", invite);
    fflush(stdout);
    return match;
}

static InstepMatch *join(const char *invite) {
    InstepMatchConfig config = {.size = sizeof config, .name = "C"};
    InstepMatch *match;
    CHECK(instep_match_join(&config, invite, &match));
    return match;
}

/* Sends every unit of this seat two tiles to the left or right of the first. */
static int march(InstepMatch *match, const InstepWorld *world, const InstepMatchState *state) {
    static InstepUnit units[MOST_UNITS];
    static uint32_t ids[MOST_UNITS];
    size_t count;
    CHECK(instep_world_units(world, 0, units, MOST_UNITS, sizeof *units, &count));

    InstepOrder order = {.size = sizeof order, .kind = INSTEP_ORDER_MOVE, .units = ids};
    for (size_t i = 0; i < count; i++) {
        if (units[i].owner != state->seat || (units[i].flags & INSTEP_UNIT_BUILDING)) continue;
        if (order.unit_count == 0) {
            order.x = units[i].x + (state->tick / TICKS_BETWEEN_ORDERS % 2 ? 2 : -2) * INSTEP_ONE;
            order.y = units[i].y;
        }
        ids[order.unit_count++] = units[i].id;
    }
    /* A refusal is ordinary: the units may have died, or the AI may hold the seat. */
    return instep_match_submit(match, &order) == INSTEP_OK;
}

/* Returns 1 once the game has ended. */
static int read_events(InstepMatch *match) {
    InstepMatchEvent event = {.size = sizeof event};
    int has_ended = 0;
    for (;;) {
        CHECK(instep_match_next_event(match, &event));
        if (event.kind == 0) return has_ended;
        if (event.kind == INSTEP_MATCH_EVENT_ENDED) has_ended = 1;
    }
}

static void play(InstepMatch *match) {
    InstepWorld *world;
    CHECK(instep_match_world(match, &world));
    InstepMatchState state = {.size = sizeof state};
    int is_ready = 0, orders = 0;
    uint32_t next_order_tick = 0;

    while (!read_events(match)) {
        CHECK(instep_match_update(match, FRAME_BUDGET_MICROSECONDS));
        CHECK(instep_match_state(match, &state));
        if (state.in_room && state.seat && !is_ready) {
            CHECK(instep_room_set_ready(match, 1));
            is_ready = 1;
        }
        if (state.under_way && state.seat && state.tick >= next_order_tick) {
            orders += march(match, world, &state);
            next_order_tick = state.tick + TICKS_BETWEEN_ORDERS;
        }
        /* A game would draw here, between the last two ticks, by state.fraction. */
        nanosleep(&(struct timespec){.tv_nsec = 10 * 1000 * 1000}, NULL);
    }

    uint64_t hash;
    CHECK(instep_world_hash(world, &hash));
    printf("orders=%d\nfinal tick=%" PRIu32 " hash=%016" PRIx64 "\n", orders, state.tick, hash);
}

int main(int count, char **arguments) {
    InstepMatch *match;
    if (count == 4 && strcmp(arguments[1], "host") == 0) {
        match = host((uint32_t)atoi(arguments[2]), (uint32_t)atoi(arguments[3]));
    } else if (count == 3 && strcmp(arguments[1], "join") == 0) {
        match = join(arguments[2]);
    } else {
        fprintf(stderr, "usage: match host PLAYERS TICKS | match join INVITE\n");
        return 2;
    }
    play(match);
    CHECK(instep_match_leave(match));
    instep_match_free(match);
    return 0;
}
