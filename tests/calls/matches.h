// Examples for matches in each of their states, and for their saves and replays.
#pragma once

#include "worlds.h"

inline InstepMatchConfig config_on(InstepNetwork *network, uint64_t peer_id) {
    auto config = sized<InstepMatchConfig>();
    config.transport = INSTEP_TRANSPORT_SIMULATED;
    config.network = network;
    config.peer_id = peer_id;
    config.manual = 1;
    config.game_id = "calls";
    config.game_version = "1";
    config.name = "name";
    config.password = "sesame";
    config.profile = "profile";
    config.profile_length = 7;
    return config;
}

inline InstepRoomConfig room_of(const InstepSetup &setup) {
    auto room = sized<InstepRoomConfig>();
    room.setup = kept(setup);
    room.countdown_ms = INSTEP_ZERO;
    room.data = "data";
    room.data_length = 4;
    return room;
}

inline const InstepOwnSimulation *own_simulation() {
    static const char *const sections[] = {"all"};
    static const InstepOwnSimulation own{sizeof own, 50'000, 2, 1, INSTEP_FACTIONS_CHOSEN, 0, 1, 1, sections};
    return &own;
}

// A host and a guest on a network of their own.
struct Pair {
    enum Game { world, own, own_with_sync_test };

    Pair(const Arena &arena, Game game) {
        MUST(instep_network_new(1, &network));
        config = config_on(network, 1);
        config.rules = game == world ? arena.rules : nullptr;
        config.own_simulation = game == world ? nullptr : own_simulation();
        config.sync_test = game == own_with_sync_test;
        InstepRoomConfig room = room_of(arena.setup);
        MUST(instep_match_host(&config, &room, &host));
        config.peer_id = 2;
        MUST(instep_match_join(&config, copied(instep_match_invite, host).c_str(), &guest));
        networks[host] = networks[guest] = network;
    }

    Pair &gather() {
        run(network, 20);
        return *this;
    }

    Pair &start() {
        gather();
        MUST(instep_room_set_ready(host, 1));
        MUST(instep_room_set_ready(guest, 1));
        run(network, 60);
        return *this;
    }

    Pair &finish() {
        MUST(instep_match_vote_surrender(host, 1));
        MUST(instep_match_vote_surrender(guest, 1));
        run(network, 60);
        return *this;
    }

    // Plays on until the host has taken a step of this kind.
    Pair &stop_at(uint32_t kind) {
        do {
            MUST(instep_network_advance(network, 25'000));
            MUST(instep_match_update(guest, 0));
            MATCH_STEPS.take(guest);
            MUST(instep_match_update(host, 0));
        } while (!MATCH_STEPS.take(host, kind));
        return *this;
    }

    InstepNetwork *network;
    InstepMatchConfig config;
    InstepMatch *host, *guest;
};

inline void add_lent_world(const char *label, InstepMatch *match) {
    InstepWorld *world;
    MUST(instep_match_world(match, &world));
    examples.add("InstepWorld", label, world);
}

inline InstepPlayback *watch(const std::string &recording, const char *label = nullptr) {
    static const InstepPlaybackConfig config{sizeof config, 1, 1 << 20, "calls", "1"};
    InstepReplay *replay;
    InstepPlayback *playback;
    MUST(instep_replay_parse(recording.data(), recording.size(), &replay));
    MUST(instep_playback_new(replay, &config, &playback));
    if (label) {
        examples.add("InstepReplay", label, replay);
        examples.add("InstepPlaybackConfig", label, &config);
    }
    return playback;
}

inline void add_replays(const std::string &of_world, const std::string &of_own) {
    std::ofstream("game.replay") << of_world;
    examples.add("instep_replay_load.path", "a replay", "game.replay");
    examples.add_bytes("instep_replay_parse.bytes", "a replay", of_world);
    InstepPlayback *playing = watch(of_world, "of a world"), *own = watch(of_own, "of its own simulation");
    use(playing);
    use(own);
    examples.add("InstepPlayback", "playing", playing);
    examples.add("InstepPlayback", "playing its own simulation", own);
    examples.add("InstepPlayback", "not begun", watch(of_world));
    for (uint32_t kind : {INSTEP_STEP_TICK, INSTEP_STEP_SAVE, INSTEP_STEP_LOAD, INSTEP_STEP_HASH}) {
        attempt = "bringing a playback to step " + std::to_string(kind);
        InstepPlayback *playback = watch(of_own);
        for (uint32_t frame = 0; !PLAYBACK_STEPS.take(playback, kind); frame++) {
            MUST(instep_playback_seek(playback, frame % 2 * UINT32_MAX));
            MUST(instep_playback_update(playback, 0, 0));
        }
        examples.add("InstepPlayback", "in step " + std::to_string(kind), playback);
    }
    InstepWorld *world;
    MUST(instep_playback_world(playing, &world));
    examples.add("InstepWorld", "lent by a playback", world);
    examples.add("instep_playback_set_speed.percent", "double", 200);
    for (uint32_t kind : {INSTEP_SERIES_BANK, INSTEP_SERIES_CONTROL}) {
        InstepSeries series{sizeof series, kind, 1, 1, 1, 1};
        examples.add("InstepSeries", "series " + std::to_string(kind), kept(series));
    }
}

inline void add_ways_in(const Arena &arena, const Pair &playing, const std::string &save) {
    InstepMatchConfig config = playing.config;
    config.peer_id = 3;
    config.spectate = 1;
    examples.add("instep_match_join.config", "a spectator", kept(config));
    examples.add_bytes("*.invite", "an invite", copied(instep_match_invite, playing.host));
    examples.add("instep_match_rejoin.config", "the guest", kept(playing.config));
    examples.add_bytes("*.ticket", "a ticket", copied(instep_match_ticket, playing.guest));

    InstepNetwork *network;
    MUST(instep_network_new(1, &network));
    config = config_on(network, 1);
    config.autoplay = 1;
    config.own_simulation = own_simulation();
    InstepMatchConfig with_rules = config;
    with_rules.own_simulation = nullptr;
    with_rules.rules = arena.rules;
    examples.add("InstepMatchConfig", "rules", kept(with_rules));
    examples.add("InstepMatchConfig", "its own simulation", kept(config));

    auto alone = sized<InstepSetup>();
    alone.map = arena.map;
    InstepRoomConfig room = room_of(alone);
    room.recipe = "";
    examples.add("InstepRoomConfig", "a new game", kept(room));
    room = sized<InstepRoomConfig>();
    room.save = kept(save)->data();
    room.save_length = save.size();
    examples.add("InstepRoomConfig", "a saved game", kept(room));
}

inline void add_custom_transport(const Arena &arena) {
    InstepMatchConfig config = config_on(nullptr, 1);
    config.transport = INSTEP_TRANSPORT_CUSTOM;
    config.rules = arena.rules;
    InstepRoomConfig room = room_of(arena.setup);
    InstepMatch *host, *guest;
    MUST(instep_match_host(&config, &room, &host));
    config.peer_id = 2;
    std::string invite = copied(instep_match_invite, host);
    MUST(instep_match_join(&config, invite.c_str(), &guest));
    MUST(instep_match_update(guest, 0));
    uint64_t to;
    examples.add_bytes("*.packet", "a greeting", copied(instep_match_next_packet, guest, &to));
    MUST(instep_match_join(&config, invite.c_str(), &guest));
    MUST(instep_match_update(guest, 0));
    examples.add("InstepMatch", "a host on a custom transport", host);
    examples.add("InstepMatch", "a guest with a packet to send", guest);
    examples.add("instep_match_deliver.peer_id", "the guest", uint64_t{2});
}

inline void add_matches(const Arena &arena) {
    Pair playing = Pair(arena, Pair::world).start();
    std::string save = copied(instep_match_save, playing.host, "label", nullptr, size_t{0});
    MUST(instep_match_submit(playing.host, &arena.train));
    auto event = sized<InstepMatchEvent>();
    while (event.kind != INSTEP_MATCH_EVENT_JOINED) MUST(instep_match_next_event(playing.host, &event));
    examples.add("InstepMatch", "playing", playing.host);
    examples.add("InstepNetwork", "with a match on it", playing.network);
    examples.add("InstepConditions", "rough", kept<InstepConditions>({sizeof(InstepConditions), 30, 10, 5, 5}));
    examples.add_bytes("instep_order_decode.bytes", "an order", copied(instep_match_pending_order, playing.host, 1u));
    examples.add_bytes("*.save", "a save", save);
    add_lent_world("lent by a match", playing.host);
    add_ways_in(arena, playing, save);

    Pair over = Pair(arena, Pair::world).start().finish(), left = Pair(arena, Pair::world).start();
    MUST(instep_match_leave(left.guest));
    run(left.network, 100);
    InstepMatch *connecting = Pair(arena, Pair::world).guest;
    examples.add("InstepMatch", "in the lobby", Pair(arena, Pair::world).gather().host);
    examples.add("InstepMatch", "over", over.host);
    examples.add("InstepMatch", "closed", left.guest);
    examples.add("InstepMatch", "connecting", connecting);
    add_lent_world("lent by a closed match", left.guest);
    add_lent_world("lent by a match that has none", connecting);

    Pair desynced = Pair(arena, Pair::own).start();
    for (auto desync = sized<InstepDesync>(); !may(instep_match_desync(desynced.host, &desync));) {
        MUST(instep_network_advance(desynced.network, 25'000));
        for (InstepMatch *match : {desynced.host, desynced.guest}) {
            MUST(instep_match_update(match, 0));
            MATCH_STEPS.take(match, 0, match == desynced.host);
        }
    }
    examples.add("InstepMatch", "its own simulation", Pair(arena, Pair::own).start().host);
    examples.add("InstepMatch", "desynced", desynced.host);
    for (uint32_t kind : {INSTEP_STEP_TICK, INSTEP_STEP_SAVE, INSTEP_STEP_LOAD, INSTEP_STEP_HASH}) {
        Pair pair = Pair(arena, Pair::own_with_sync_test).start().stop_at(kind);
        examples.add("InstepMatch", "in step " + std::to_string(kind), pair.host);
    }
    add_custom_transport(arena);
    // Long enough to have a fingerprint.
    Pair own = Pair(arena, Pair::own).start();
    run(own.network, 400);
    add_replays(copied(instep_match_replay, over.host), copied(instep_match_replay, own.finish().host));

    examples.add("instep_@(room_sit|room_set_ai|match_send_for_bot).seat", "the AI's", 3);
    examples.add("instep_room_kick.member", "the guest", 2);
    examples.add("instep_match_set_speed.percent", "double", 200);
    examples.add("*.@(line|label)", "words", "words");
    examples.add_bytes("instep_@(match_send*.order|room_*.data)", "bytes", "bytes");
    examples.add_bytes("instep_*_@(save|take_over).state", "a state", "12345678");
    examples.add("*.sections", "a hash", kept<uint64_t>(1), 1);
}
