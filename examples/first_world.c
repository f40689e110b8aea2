/* Runs eight AIs for a moment, copies the world through a snapshot, and shows that the copy keeps
 * step. docs/c-api.md says how to build it. */
#include <inttypes.h>

#include "check.h"

static uint64_t hash_after(InstepWorld *world, int ticks) {
    uint64_t hash;
    while (ticks-- > 0) CHECK(instep_world_tick(world));
    CHECK(instep_world_hash(world, &hash));
    return hash;
}

int main(void) {
    InstepRules *rules;
    CHECK(instep_rules_builtin("skirmish", &rules));
    InstepSetup setup = {.size = sizeof setup, .seed = 7, .seat_count = 8};
    InstepWorld *world;
    CHECK(instep_world_new(rules, &setup, &world));
    printf("after 20 ticks: %016" PRIx64 "\n", hash_after(world, 20));

    size_t length;
    CHECK(instep_world_snapshot(world, NULL, 0, &length));
    void *bytes = malloc(length);
    CHECK(instep_world_snapshot(world, bytes, length, &length));
    InstepWorld *copy;
    CHECK(instep_world_restore(rules, bytes, length, &copy));
    free(bytes);

    uint64_t hash = hash_after(world, 20), copied = hash_after(copy, 20);
    printf("final tick=40 hash=%016" PRIx64 "\n", hash);

    instep_world_free(copy);
    instep_world_free(world);
    instep_rules_free(rules);
    return hash == copied ? EXIT_SUCCESS : EXIT_FAILURE;
}
