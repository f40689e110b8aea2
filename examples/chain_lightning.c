/* A rule step that adds an ability which a rules file cannot express. Chain lightning leaps from
 * its target to a random enemy in line of sight, then on from there, weaker each time and never to
 * the same unit twice. Each kill makes that wizard's later bolts leap once more. */
#include <inttypes.h>
#include <string.h>

#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The rules file gives the spell its range, cooldown and button; this program gives its effect. */
static const char RULES[] =
    "version = 1\n"
    "match = { rule_step = true, fog = false }\n"
    "start.units = { wizard = 1 }\n"
    "units.wizard = { abilities = 'lightning' }\n"
    "units.sheep = { health = 50 }\n"
    "abilities.lightning = { aim = 'unit', range = 10, cooldown = 1 }\n";

enum { SLOT_KILLS = 0, EVENT_BOLT = 1 };
enum { FIRST_DAMAGE = 80, FIRST_STRIKES = 3, MOST_STRIKES = 8, FLOCK = 12 };
static const int32_t LEAP = 4 * INSTEP_ONE;

static InstepUnit unit_of(const InstepWorld *world, uint32_t id) {
    InstepUnit unit;
    CHECK(instep_world_unit(world, 0, id, &unit, sizeof unit));
    return unit;
}

static int may_leap(const InstepWorld *world, uint32_t owner, InstepUnit from, InstepUnit to) {
    uint32_t relation, clear;
    CHECK(instep_world_relation(world, owner, to.owner, &relation));
    CHECK(instep_world_line_of_sight(world, from.x, from.y, to.x, to.y, &clear));
    return clear && !(relation & INSTEP_RELATION_ALLIED);
}

/* Team 0 sees everything: a rule step must never depend on whose machine it runs on. */
static uint32_t next_victim(InstepWorld *world, uint32_t owner, const InstepUnit *struck, int count) {
    InstepUnit from = struck[count - 1];
    size_t length;
    CHECK(instep_world_units_within(world, 0, from.x, from.y, LEAP, NULL, 0, 0, &length));
    InstepUnit *near = calloc(length + 1, sizeof *near);
    CHECK(instep_world_units_within(world, 0, from.x, from.y, LEAP, near, length, sizeof *near, &length));

    uint32_t choices = 0, roll = 0;
    for (size_t i = 0; i < length; i++) {
        int is_new = 1;
        for (int earlier = 0; earlier < count; earlier++) is_new &= struck[earlier].id != near[i].id;
        if (is_new && may_leap(world, owner, from, near[i])) near[choices++] = near[i];
    }
    if (choices > 0) CHECK(instep_rule_step_roll(world, choices, &roll));
    uint32_t victim = choices > 0 ? near[roll].id : 0;
    free(near);
    return victim;
}

static void chain_lightning(InstepWorld *world, InstepEvent cast) {
    if (!unit_of(world, cast.unit).id) return;
    int32_t kills, damage = FIRST_DAMAGE;
    CHECK(instep_world_unit_slot(world, cast.unit, SLOT_KILLS, &kills));
    int strikes = FIRST_STRIKES + kills < MOST_STRIKES ? FIRST_STRIKES + kills : MOST_STRIKES;

    InstepUnit struck[MOST_STRIKES];
    uint32_t victim = unit_of(world, cast.other).id;
    for (int count = 0; victim && count < strikes; damage = damage * 3 / 4) {
        struck[count++] = unit_of(world, victim);
        CHECK(instep_rule_step_raise(world, EVENT_BOLT, damage, victim, 0, 0));
        CHECK(instep_rule_step_damage(world, victim, damage, cast.unit));
        kills += !unit_of(world, victim).id;
        victim = next_victim(world, cast.owner, struck, count);
    }
    CHECK(instep_rule_step_set_slot(world, cast.unit, SLOT_KILLS, kills));
}

static void rule_step(InstepWorld *world) {
    size_t length;
    CHECK(instep_rule_step_events(world, NULL, 0, 0, &length));
    InstepEvent *events = calloc(length + 1, sizeof *events);
    CHECK(instep_rule_step_events(world, events, length, sizeof *events, &length));
    for (size_t i = 0; i < length; i++) {
        if (events[i].kind == INSTEP_EVENT_CAST) chain_lightning(world, events[i]);
    }
    free(events);
    CHECK(instep_rule_step_end(world));
}

/* Casts at `target`, runs two seconds and returns how many units the bolt struck. */
static int cast_at(InstepWorld *world, uint32_t wizard, uint32_t lightning, uint32_t target) {
    InstepOrder order = {.size = sizeof order, .kind = INSTEP_ORDER_CAST, .units = &wizard,
                         .unit_count = 1, .id = lightning, .target = target};
    CHECK(instep_world_submit(world, 1, &order));
    for (int tick = 0; tick < 40; tick++) {
        CHECK(instep_world_tick(world));
        rule_step(world);
    }
    InstepEvent events[128];
    size_t length;
    int strikes = 0;
    CHECK(instep_world_take_events(world, 1, events, COUNT(events), sizeof *events, &length));
    for (size_t i = 0; i < length; i++) {
        if (events[i].kind != INSTEP_EVENT_CUSTOM || events[i].detail != EVENT_BOLT) continue;
        printf("tick %" PRIu32 ": lightning strikes unit %" PRIu32 " for %" PRId32 "\n",
               events[i].tick, events[i].unit, events[i].amount);
        strikes++;
    }
    return strikes;
}

int main(void) {
    InstepRules *rules;
    CHECK(instep_rules_parse(RULES, strlen(RULES), "chain_lightning.c", &rules));
    uint32_t sheep, lightning;
    CHECK(instep_rules_find(rules, INSTEP_LIST_KINDS, "sheep", &sheep));
    CHECK(instep_rules_find(rules, INSTEP_LIST_ABILITIES, "lightning", &lightning));
    InstepSeatSetup seats[] = {{.control = INSTEP_CONTROL_PERSON}, {.control = INSTEP_CONTROL_PASSIVE}};
    InstepSetup setup = {.size = sizeof setup, .seed = 3, .seat_count = COUNT(seats),
                         .seats = seats, .seat_stride = sizeof *seats};
    InstepWorld *world;
    CHECK(instep_world_new(rules, &setup, &world));

    /* The first rule step is open now: put a flock beside seat 1's wizard. */
    InstepUnit wizards[2];
    size_t length;
    CHECK(instep_world_units(world, 0, wizards, COUNT(wizards), sizeof *wizards, &length));
    uint32_t flock[FLOCK];
    for (int32_t i = 0; i < FLOCK; i++) {
        int32_t x = wizards[0].x + (2 + i % 3) * INSTEP_ONE, y = wizards[0].y + (i / 3 - 2) * INSTEP_ONE;
        CHECK(instep_rule_step_spawn(world, sheep, INSTEP_OWNER_NEUTRAL, x, y, 0, &flock[i]));
    }
    rule_step(world);

    int first = cast_at(world, wizards[0].id, lightning, flock[0]), survivor = 0;
    while (!unit_of(world, flock[survivor]).id) survivor++;
    int second = cast_at(world, wizards[0].id, lightning, flock[survivor]);
    printf("the first bolt struck %d sheep and killed 2, so the second struck %d\n", first, second);

    instep_world_free(world);
    instep_rules_free(rules);
    return first == FIRST_STRIKES && second == FIRST_STRIKES + 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
