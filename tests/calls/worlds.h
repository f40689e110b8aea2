// Examples for rules, maps, pathfinders and worlds.
#pragma once

#include <fstream>
#include <sstream>

#include "changes.h"
#include "examples.h"
#include "use.h"

constexpr int32_t HERE = 8 * INSTEP_ONE + INSTEP_ONE / 2, CLEARING = 14 * INSTEP_ONE + INSTEP_ONE / 2;

// Seats 1 and 2 are people of team 1, and seat 3 is team 2.
struct Arena {
    InstepRules *rules;
    InstepMap *map;
    InstepSetup setup = sized<InstepSetup>();
    // Of seat 1.
    InstepOrder train = sized<InstepOrder>();

    uint32_t kind(const char *name) const {
        uint32_t id;
        MUST(instep_rules_find(rules, INSTEP_LIST_KINDS, name, &id));
        return id;
    }
};

inline void add_rules(Arena &arena, const char *path) {
    MUST(instep_rules_load(path, &arena.rules));
    examples.add("InstepRules", "the game", arena.rules);
    examples.add("instep_rules_load.path", "the game", path);
    examples.add_bytes("instep_rules_parse.bytes", "the game", (std::stringstream() << std::ifstream(path).rdbuf()).str());
    examples.add("instep_rules_parse.file_name", "a name", "game.toml");
    examples.add("instep_rules_builtin.name", "tug", "tug");
    examples.add("instep_rules_find.name", "worker", "worker");
    examples.add("instep_rules_with_value.key", "health", "units.hall.health");
    examples.add("instep_rules_with_value.value", "9000", "9000");
    examples.add("instep_*_recipe.code", "riches", "-rich");
    examples.add("*.kind", "veteran", arena.kind("veteran"));
}

inline void add_maps(Arena &arena) {
    static const std::vector<uint8_t> terrain(48 * 24, INSTEP_TERRAIN_GROUND), heights(48 * 24, 1);
    static const InstepStart starts[] = {{{4, 4}, 1}, {{4, 19}, 1}, {{43, 4}, 0}, {{43, 19}, 0}};
    static const InstepThing things[] = {
        {"worker", 1, {8, 8}}, {"hall", 1, {4, 4}},   {"hall", 2, {4, 19}}, {"hall", 3, {14, 4}},
        {"mine", 0, {8, 12}},  {"worker", 2, {4, 16}}, {"hall", 3, {43, 4}},
    };
    static const InstepTile points[] = {{2, 22}, {45, 22}};
    static const InstepLane lane{"south", 0, 2};
    static const InstepRegion region{"west", 1, {0, 0}, 20, 24};
    static const InstepWave wave{"veteran", 0, 1, 1, 60'000, 1000};
    static const InstepMapDefinition definition{
        sizeof definition, 48, 24, 0, "arena", terrain.data(), heights.data(),
        starts, std::size(starts), sizeof *starts, things, std::size(things), sizeof *things,
        &lane, 1, sizeof lane, points, std::size(points), &region, 1, sizeof region, &wave, 1, sizeof wave,
    };
    MUST(instep_map_new(&definition, &arena.map));
    examples.add("InstepMapDefinition", "the arena", &definition);
    examples.add("InstepMap", "the arena", arena.map);
    std::string text = copied(instep_map_to_text, arena.map).c_str();
    std::ofstream("arena.toml") << text;
    examples.add("instep_map_load.path", "the arena", "arena.toml");
    examples.add_bytes("instep_map_parse.bytes", "the arena", text);
    static const uint32_t teams[] = {1, 1, 2};
    examples.add("*.teams", "2v1", &teams[0], std::size(teams));

    InstepPathfinder *pathfinder;
    MUST(instep_pathfinder_new(arena.map, &pathfinder));
    MUST(instep_pathfinder_set_blocked(pathfinder, 10, 2, 1, 20, 1));
    examples.add("InstepPathfinder", "a wall", pathfinder);
    static const InstepTrip trip{sizeof trip, INSTEP_DOMAIN_GROUND, 1, {HERE, HERE}, {CLEARING, CLEARING}, 1};
    examples.add("InstepTrip", "round the wall", &trip);
}

inline void add_orders(Arena &arena, const std::vector<InstepUnit> &units) {
    auto add = [&](const char *label, uint32_t kind, uint32_t id = 0, uint32_t target = 0) {
        InstepOrder order{sizeof order, kind, kept(units[0].id), "data", 1, 4, 0, CLEARING, CLEARING, target, id, 5, 2, 0};
        examples.add("InstepOrder", label, kept(order));
        return order;
    };
    add("move", INSTEP_ORDER_MOVE);
    add("attack-move", INSTEP_ORDER_ATTACK_MOVE);
    add("attack", INSTEP_ORDER_ATTACK, 0, units[3].id);
    add("hold", INSTEP_ORDER_HOLD);
    add("patrol", INSTEP_ORDER_PATROL);
    add("gather", INSTEP_ORDER_GATHER, 0, units[4].id);
    add("build", INSTEP_ORDER_BUILD, arena.kind("hall"));
    add("repair", INSTEP_ORDER_REPAIR, 0, units[1].id);
    arena.train = add("train", INSTEP_ORDER_TRAIN, arena.kind("worker"));
    add("research", INSTEP_ORDER_RESEARCH, 1);
    add("upgrade", INSTEP_ORDER_UPGRADE, arena.kind("veteran"));
    add("cancel", INSTEP_ORDER_CANCEL, 1);
    add("rally", INSTEP_ORDER_RALLY, 0, units[4].id);
    add("cast", INSTEP_ORDER_CAST, 1);
    add("trade", INSTEP_ORDER_TRADE, 0, units[2].id);
    add("give", INSTEP_ORDER_GIVE, 1);
    add("custom", INSTEP_ORDER_CUSTOM, 7, units[1].id);
}

inline void add_views() {
    static const InstepColour colour{1, {1, 0, 0, 1}};
    for (uint32_t subject : {INSTEP_SUBJECT_UNITS, INSTEP_SUBJECT_PROJECTILES, INSTEP_SUBJECT_LAST_SEEN}) {
        InstepView view{sizeof view, 1, &colour, 1, sizeof colour, subject, 0, INSTEP_GROUP_KIND_AND_OWNER,
                        INSTEP_LAYOUT_GODOT_3D, 0, INSTEP_VIEW_FIT | INSTEP_VIEW_CUSTOM_DATA, 2, 0.5, 2, {1, 0, 1}};
        examples.add("InstepView", "subject " + std::to_string(subject), kept(view));
    }
    static const float above[] = {9, 30, 9}, down[] = {0.25, -1, 0.25};
    examples.add("instep_view_@(to_map.position|cast_ray.origin)", "above", &above[0]);
    examples.add("*.direction", "down", &down[0]);
    examples.add("*.fraction", "half", 0.5f);
}

// Ends a rule step, runs a tick, and is in the next step.
inline void step(InstepWorld *world) {
    MUST(instep_rule_step_end(world));
    MUST(instep_world_tick(world));
}

// In a rule step. The worker has a job, an effect and a custom order, and `stale_unit` is gone.
inline InstepWorld *busy_world(Arena &arena, const InstepRules *rules) {
    InstepWorld *world;
    MUST(instep_world_new(rules, &arena.setup, &world));
    MUST(instep_rule_step_spawn(world, arena.kind("worker"), 1, HERE, CLEARING, 0, &stale_unit));
    MUST(instep_rule_step_remove(world, stale_unit));
    for (int tick = 0; tick < 3; tick++) step(world);
    uint32_t heir, worker = *arena.train.units;
    MUST(instep_rule_step_spawn(world, arena.kind("worker"), 1, HERE, CLEARING, 0, &heir));
    MUST(instep_rule_step_apply_effect(world, worker, 1, 0));
    MUST(instep_rule_step_set_blob(world, "blob", 4));
    MUST(instep_rule_step_end(world));
    InstepOrder custom = arena.train;
    custom.kind = INSTEP_ORDER_CUSTOM;
    MUST(instep_world_submit(world, 1, &arena.train));
    MUST(instep_world_submit(world, 1, &custom));
    MUST(instep_world_tick(world));
    return world;
}

inline Arena add_worlds(const char *rules_path) {
    Arena arena;
    add_rules(arena, rules_path);
    add_maps(arena);
    add_views();
    static const InstepSeatSetup seats[] = {
        {INSTEP_CONTROL_PERSON, 0, 1, 1, 1}, {INSTEP_CONTROL_PERSON, 0, 1, 2, 1}, {INSTEP_CONTROL_AI, 0, 2, 1, 1}};
    static const InstepSeatSetup bots[] = {seats[2], seats[0]};
    arena.setup = {sizeof arena.setup, 3, 7, arena.map, seats, sizeof *seats, 1};
    examples.add("InstepSetup", "2v1", kept(arena.setup));
    examples.add("InstepSetup", "an AI first", kept<InstepSetup>({sizeof arena.setup, 2, 7, arena.map, bots, sizeof *bots, 1}));

    InstepWorld *fresh;
    MUST(instep_world_new(arena.rules, &arena.setup, &fresh));
    add_orders(arena, units_of(fresh));
    examples.add_bytes("instep_world_restore.bytes", "a snapshot", copied(instep_world_snapshot, fresh));

    InstepRules *with_step;
    MUST(instep_rules_with_value(arena.rules, "match.rule_step", "true", &with_step));
    InstepWorld *busy = busy_world(arena, with_step), *decided = busy_world(arena, with_step);
    MUST(instep_rule_step_end(busy));
    MUST(instep_rule_step_end_match(decided, 2));
    MUST(instep_rule_step_end(decided));
    examples.add("InstepWorld", "between ticks", busy);
    examples.add("InstepWorld", "in a rule step", busy_world(arena, with_step));
    examples.add("InstepWorld", "decided", decided);
    examples.add_bytes("instep_world_reload.bytes", "a snapshot", copied(instep_world_snapshot, decided));
    examples.add_bytes("instep_@(rule_step_set_blob|hash).bytes", "a blob", "blob");
    examples.add("*.@(unit|attacker|healer|source)", "the worker", *arena.train.units);
    examples.add("instep_@(world|view|rule_step|match)_*.?(from_|to_)[xy]?([12])", "here", HERE);
    examples.add("*.index", "the first", size_t{0});
    examples.add("InstepDice", "dice", kept<InstepDice>({sizeof(InstepDice), 1, 7, 3}));
    return arena;
}
