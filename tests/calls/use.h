// Goes on using a handle as a game would, since a bad value that a call took may strike later.
#pragma once

#include <unistd.h>

#include <cstdio>

#include "header.h"

// What is being tried, for the messages.
inline std::string attempt = "setting up";

inline std::string last_error() {
    char message[400];
    instep_last_error(message, sizeof message, nullptr);
    return message;
}

[[noreturn]] inline void give_up(const std::string &why) {
    printf("%s: %s\n", attempt.c_str(), why.c_str());
    _exit(EXIT_FAILURE);
}

#define MUST(call) ((call) == INSTEP_OK ? void() : give_up(#call ": " + last_error()))

// Whether a call succeeded that is free to be refused.
inline bool may(InstepResult result) {
    if (result == INSTEP_ERROR_INTERNAL) give_up(last_error());
    return result == INSTEP_OK;
}

template <class T> T sized() {
    T record{};
    record.size = sizeof record;
    return record;
}

// What a `(..., buffer, capacity, length)` call copies out, or nothing if it is refused.
template <class Call, class... First> std::string copied(Call call, First... first) {
    size_t length = 0;
    if (!may(call(first..., nullptr, 0, &length))) return "";
    std::string bytes(length, 0);
    MUST(call(first..., bytes.data(), length, &length));
    return bytes;
}

inline std::vector<InstepUnit> units_of(const InstepWorld *world) {
    std::vector<InstepUnit> units(100);
    size_t count = 0;
    bool has_units = may(instep_world_units(world, 0, units.data(), units.size(), sizeof units[0], &count));
    units.resize(has_units ? count : 0);
    return units;
}

// Changes whenever the world does, in a rule step too.
inline std::string fingerprint(InstepWorld *world) {
    std::vector<InstepUnit> units = units_of(world);
    size_t events = 0;
    may(instep_rule_step_events(world, nullptr, 0, 0, &events));
    return copied(instep_world_snapshot, world) + copied(instep_world_blob, world) + std::to_string(events) +
           std::string(reinterpret_cast<const char *>(units.data()), units.size() * sizeof units[0]);
}

// The calls by which a match and a playback run a game's own simulation.
template <class Handle> struct Steps {
    InstepResult (*next)(Handle *, InstepStep *);
    InstepResult (*answer_save)(Handle *, const void *, size_t);
    InstepResult (*answer_load)(Handle *, InstepFlag);
    InstepResult (*answer_hash)(Handle *, const uint64_t *, size_t);

    // Takes a frame's steps for a simulation whose state is always `state`. It returns true at the
    // first step of the kind `last`, which it leaves unanswered.
    bool take(Handle *handle, uint32_t last = 0, uint64_t state = 1) const {
        auto step = sized<InstepStep>();
        do {
            may(answer_save(handle, &state, sizeof state));
            may(answer_load(handle, 1));
            may(answer_hash(handle, &state, 1));
        } while (may(next(handle, &step)) && step.kind != 0 && step.kind != last);
        return last != 0 && step.kind == last;
    }
};

constexpr Steps<InstepMatch> MATCH_STEPS{instep_match_next_step, instep_match_answer_save, instep_match_answer_load,
                                         instep_match_answer_hash};
constexpr Steps<InstepPlayback> PLAYBACK_STEPS{instep_playback_next_step, instep_playback_answer_save,
                                               instep_playback_answer_load, instep_playback_answer_hash};

// The simulated network of each match that is on one.
inline std::map<InstepMatch *, InstepNetwork *> networks;

// Runs every match on a network.
inline void run(InstepNetwork *network, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        MUST(instep_network_advance(network, 25'000));
        for (auto [match, its_network] : networks) {
            if (its_network == network && may(instep_match_update(match, 0))) MATCH_STEPS.take(match);
        }
    }
}

inline void use(InstepNetwork *network) { run(network, 12); }

inline void use(InstepWorld *world) {
    for (int tick = 0; tick < 4; tick++) {
        may(instep_rule_step_end(world));
        may(instep_world_tick(world));
    }
    may(instep_rule_step_end(world));
    std::string snapshot = copied(instep_world_snapshot, world);
    if (snapshot.empty()) return;
    InstepRules *rules;
    InstepWorld *copy;
    MUST(instep_world_rules(world, &rules));
    MUST(instep_world_restore(rules, snapshot.data(), snapshot.size(), &copy));
}

inline void use(InstepMap *map) {
    std::string text = copied(instep_map_to_text, map);
    InstepMap *copy;
    MUST(instep_map_parse(text.data(), text.size() - 1, &copy));
}

inline void use(InstepPathfinder *pathfinder) {
    auto trip = sized<InstepTrip>();
    auto leg = sized<InstepLeg>();
    trip.to = {40 * INSTEP_ONE, 20 * INSTEP_ONE};
    may(instep_pathfinder_next_leg(pathfinder, &trip, &leg));
}

inline void use(InstepMatch *match) {
    if (networks.count(match)) use(networks[match]);
    if (may(instep_match_update(match, 0))) MATCH_STEPS.take(match);
    auto state = sized<InstepMatchState>();
    MUST(instep_match_state(match, &state));
    std::string recording = copied(instep_match_replay, match);
    InstepReplay *replay;
    if (!recording.empty()) MUST(instep_replay_parse(recording.data(), recording.size(), &replay));
}

inline void use(InstepPlayback *playback) {
    for (int frame = 0; frame < 2; frame++) {
        if (may(instep_playback_update(playback, 100'000, 0))) PLAYBACK_STEPS.take(playback);
    }
}

inline void use(InstepSquare *square) { may(instep_square_update(square)); }

// The other types of handle never change, or change only by what they hear.
inline void use(const std::string &type, Word handle) {
    if (type == "InstepWorld") use(static_cast<InstepWorld *>(handle));
    if (type == "InstepMap") use(static_cast<InstepMap *>(handle));
    if (type == "InstepPathfinder") use(static_cast<InstepPathfinder *>(handle));
    if (type == "InstepNetwork") use(static_cast<InstepNetwork *>(handle));
    if (type == "InstepMatch") use(static_cast<InstepMatch *>(handle));
    if (type == "InstepPlayback") use(static_cast<InstepPlayback *>(handle));
    if (type == "InstepSquare") use(static_cast<InstepSquare *>(handle));
}
