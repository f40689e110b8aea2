// Examples for UDP, a dedicated server and Steam. No handle here has a thread, so each survives a fork.
#pragma once

#include "matches.h"

inline void add_server(const Arena &arena, const char *invite) {
    attempt = "setting up the server";
    InstepMatchConfig config = config_on(nullptr, 0);
    config.transport = INSTEP_TRANSPORT_UDP;
    config.rules = arena.rules;
    config.listen = "127.0.0.1:0";
    config.ticket_path = "ticket";
    config.record_path = "recorded.replay";
    examples.add("InstepMatchConfig", "UDP", kept(config));
    config.ticket_path = config.record_path = config.listen = nullptr;
    config.server = invite;
    examples.add("InstepMatchConfig", "a server", kept(config));
    examples.add("*.servers", "the server", invite);
    examples.add("*.game_id", "an id", "calls");

    // Forked copies use up a connection, so each function gets its own.
    examples.add_fresh("InstepRoomList", "of the server", [=] {
        InstepRoomList *list;
        MUST(instep_room_list_open(invite, "calls", &list));
        for (uint32_t search = 0; search != INSTEP_SEARCH_DONE; usleep(2000)) MUST(instep_room_list_update(list, &search));
        return Word::of(list);
    });
    static const InstepSquareConfig visitor{sizeof visitor, 0, invite, "identity", "calls", "name", "profile", 7};
    static auto state = sized<InstepSquareState>();
    examples.add("InstepSquareConfig", "a visitor", &visitor);
    examples.add_fresh("InstepSquare", "present", [] {
        InstepSquareConfig stranger = visitor;
        stranger.identity_path = nullptr;
        InstepSquare *square;
        MUST(instep_square_enter(&stranger, &square));
        do {
            usleep(2000);
            MUST(instep_square_update(square));
            MUST(instep_square_state(square, &state));
        } while (copied(instep_square_player_name, square, state.player).empty());
        return Word::of(square);
    });
    examples.add_fresh("InstepSquare", "connecting", [] {
        InstepSquare *square;
        MUST(instep_square_enter(&visitor, &square));
        return Word::of(square);
    });
    examples.add_fresh("*.player", "this one", [] { return Word::of(state.player); });
}

inline void add_steam(const Arena &arena, const char *stand_in) {
    attempt = "setting up Steam";
    static const InstepSteamConfig run_by_instep{sizeof run_by_instep, INSTEP_STEAM_RUN_BY_INSTEP, stand_in};
    static const InstepSteamConfig run_by_game{sizeof run_by_game, INSTEP_STEAM_RUN_BY_GAME, stand_in};
    InstepSteam *steam;
    MUST(instep_steam_open(&run_by_instep, &steam));
    MUST(instep_steam_find_rooms(steam, "calls"));
    for (auto state = sized<InstepSteamState>(); state.search != INSTEP_SEARCH_DONE; usleep(2000)) {
        MUST(instep_steam_update(steam, &state));
    }
    examples.add("InstepSteamConfig", "run by the game", &run_by_game);
    examples.add("InstepSteam", "the stand-in", steam);

    InstepMatchConfig config = config_on(nullptr, 0);
    config.transport = INSTEP_TRANSPORT_STEAM;
    config.rules = arena.rules;
    config.steam = steam;
    examples.add("InstepMatchConfig", "Steam", kept(config));
    InstepRoomConfig room = room_of(arena.setup);
    InstepMatch *host;
    MUST(instep_match_host(&config, &room, &host));
    for (; !may(instep_match_invite_friend(host, 0)); usleep(2000)) MUST(instep_match_update(host, 0));
    examples.add("InstepMatch", "on Steam", host);
    examples.add("*.friend_id", "the overlay's choice", uint64_t{0});
}
