/* Opens all that record.c stored, plays on from it, and prints what it finds. */
#include "common.h"

enum { FURTHER_TICKS = 200 };

static Buffer buffer;

static void fetch(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) fail(path, "cannot be read");
    buffer.length = fread(buffer.bytes, 1, sizeof buffer.bytes - 1, file);
    buffer.bytes[buffer.length] = 0;
    fclose(file);
}

static void run_ticks(InstepWorld *world) {
    for (uint32_t tick = 0; tick < FURTHER_TICKS; tick++) CHECK(instep_world_tick(world));
}

static void play_on(const char *path, InstepWorld *world) {
    InstepWorldState state = {.size = sizeof state};
    CHECK(instep_world_state(world, &state));
    print_hash(path, state.tick, hash_of_world(world));
    run_ticks(world);
    print_hash(path, state.tick + FURTHER_TICKS, hash_of_world(world));
    instep_world_free(world);
}

static void print_part(const char *path, const char *part, const void *rows, size_t count,
                       size_t stride) {
    uint64_t hash;
    CHECK(instep_hash(rows, count * stride, &hash));
    printf("%s %s=%zu hash=%016" PRIx64 "\n", path, part, count, hash);
}

/* The arguments after `Row` follow the call's capacity. */
#define PRINT_PART(part, Row, ...)                                                                 \
    do {                                                                                           \
        static Row rows[1 << 16];                                                                  \
        size_t count;                                                                              \
        CHECK(instep_map_##part(map, rows, sizeof rows / sizeof *rows, __VA_ARGS__));              \
        print_part(path, #part, rows, count, sizeof *rows);                                        \
    } while (0)

/* A new world takes the newest simulation revision, so it is the map's own parts that are hashed. */
static void open_map(const char *path, const InstepRules *rules, uint32_t seat_count) {
    InstepMap *map;
    CHECK(instep_map_load(path, &map));
    PRINT_PART(name, char, &count);
    PRINT_PART(terrain, uint8_t, &count);
    PRINT_PART(heights, uint8_t, &count);
    PRINT_PART(starts, InstepStart, sizeof *rows, &count);
    PRINT_PART(things, InstepThing, sizeof *rows, &count);
    PRINT_PART(lanes, InstepLane, sizeof *rows, &count);
    PRINT_PART(lane_points, InstepTile, &count);
    PRINT_PART(regions, InstepRegion, sizeof *rows, &count);
    PRINT_PART(waves, InstepWave, sizeof *rows, &count);

    InstepWorld *world;
    const InstepSetup setup = {.size = sizeof setup, .seat_count = seat_count, .map = map};
    CHECK(instep_world_new(rules, &setup, &world));
    instep_map_free(map);
    run_ticks(world);
    instep_world_free(world);
}

static void open_rules_map_and_snapshot(const Game *game) {
    InstepRules *rules = load_rules(game);
    uint64_t hash;
    CHECK(instep_rules_hash(rules, &hash));
    printf("%s hash=%016" PRIx64 "\n", path_of(game, "rules.toml"), hash);
    open_map(path_of(game, "map.toml"), rules, SEATS);
    InstepWorld *world;
    fetch(path_of(game, "snapshot"));
    CHECK(instep_world_restore(rules, buffer.bytes, buffer.length, &world));
    play_on(path_of(game, "snapshot"), world);
    instep_rules_free(rules);
}

static void describe_replay(const char *path, const InstepReplay *replay) {
    char text[256];
    size_t length, count;
    InstepRoomSeat seats[SEATS];
    CHECK(instep_replay_data(replay, text, sizeof text, &length));
    printf("%s data=%.*s\n", path, (int)length, text);
    CHECK(instep_replay_seats(replay, seats, SEATS, sizeof *seats, &count));
    for (const InstepRoomSeat *seat = seats; seat < seats + count; seat++) {
        CHECK(instep_replay_seat_name(replay, seat->seat, text, sizeof text, NULL));
        printf("%s seat=%" PRIu32 " team=%" PRIu32 " faction=%" PRIu32 " name=%s", path, seat->seat,
               seat->team, seat->faction, text);
        CHECK(instep_replay_seat_profile(replay, seat->seat, text, sizeof text, &length));
        printf(" profile=%.*s\n", (int)length, text);
    }
    InstepHandover handovers[16];
    CHECK(instep_replay_handovers(replay, handovers, 16, sizeof *handovers, &count));
    for (const InstepHandover *it = handovers; it < handovers + count; it++) {
        printf("%s tick=%" PRIu32 " seat=%" PRIu32 " change=%" PRIu32 "\n", path, it->tick, it->seat,
               it->change);
    }
}

/* A playback checks every fingerprint on its way. */
static void open_replay(const Game *game) {
    const char *path = path_of(game, "replay");
    InstepReplay *replay;
    InstepPlayback *playback;
    InstepPlaybackConfig config = {.size = sizeof config, .game_id = game->name};
    config.game_version = "1.0";
    CHECK(instep_replay_load(path, &replay));
    describe_replay(path, replay);
    CHECK(instep_playback_new(replay, &config, &playback));
    instep_replay_free(replay);

    InstepPlaybackState state = {.size = sizeof state};
    uint64_t hash = 0;
    CHECK(instep_playback_seek(playback, UINT32_MAX));
    for (uint32_t frame = 0; frame == 0 || state.seeking || state.tick < state.last_tick; frame++) {
        EXPECT(frame < MAX_FRAMES);
        CHECK(instep_playback_update(playback, FRAME_MICROSECONDS, 0));
        TAKE_STEPS(playback, playback, hash)
        CHECK(instep_playback_state(playback, &state));
    }
    if (state.has_world) {
        InstepWorld *world;
        CHECK(instep_playback_world(playback, &world));
        hash = hash_of_world(world);
    }
    print_hash(path, state.tick, hash);
    instep_playback_free(playback);
}

/* The least budget runs one turn a frame, so no tick is passed over. */
static void play_to(const char *path, Player *player, InstepNetwork *network, uint32_t tick) {
    for (uint32_t frame = 0; player->state.tick < tick; frame++) {
        EXPECT(frame < MAX_FRAMES);
        CHECK(instep_network_advance(network, FRAME_MICROSECONDS));
        run_frame(player, 1);
        /* It is refused once the countdown is over. */
        if (frame % 100 == 0 && player->state.in_room) instep_room_set_ready(player->match, 1);
    }
    print_hash(path, player->state.tick, hash_of_player(player));
}

static void open_save(const Game *game) {
    const char *path = path_of(game, "save");
    char label[64], name[65];
    uint32_t team;
    InstepSaveHeader header = {.size = sizeof header};
    fetch(path);
    CHECK(instep_save_header(buffer.bytes, buffer.length, &header));
    CHECK(instep_save_text(buffer.bytes, buffer.length, INSTEP_SAVE_TEXT_LABEL, label, sizeof label,
                           NULL));
    CHECK(instep_save_seat(buffer.bytes, buffer.length, 2, &team, name, sizeof name, NULL));
    printf("%s label=%s seat=2 team=%" PRIu32 " name=%s\n", path, label, team, name);

    InstepNetwork *network;
    CHECK(instep_network_new(1, &network));
    const InstepMatchConfig config = config_of(game, network, HOST);
    const InstepRoomConfig room = {
        .size = sizeof room, .save = buffer.bytes, .save_length = buffer.length};
    Player player = {0};
    CHECK(instep_match_host(&config, &room, &player.match));
    play_to(path, &player, network, header.tick);
    play_to(path, &player, network, header.tick + FURTHER_TICKS);
    instep_match_free(player.match);
    instep_network_free(network);
}

/* The room is long gone, so a way in shows only whom it knocks for, besides its owner's last run.
 * No packet is sent on. */
static void print_first_knock(const char *path, InstepMatch *match) {
    uint8_t packet[INSTEP_MAX_PACKET_BYTES];
    uint64_t peer = 0;
    size_t length = 0;
    for (uint32_t frame = 0; length == 0 || peer == GUEST; frame++) {
        EXPECT(frame < MAX_FRAMES);
        CHECK(instep_match_update(match, 0));
        CHECK(instep_match_next_packet(match, &peer, packet, sizeof packet, &length));
    }
    printf("%s peer=%" PRIu64 "\n", path, peer);
    instep_match_free(match);
}

static void open_invite_and_ticket(const Game *game) {
    const InstepMatchConfig config = config_of(game, NULL, GUEST);
    InstepMatch *match;
    fetch(path_of(game, "invite"));
    CHECK(instep_match_join(&config, buffer.bytes, &match));
    print_first_knock(path_of(game, "invite"), match);
    fetch(path_of(game, "ticket"));
    CHECK(instep_match_rejoin(&config, buffer.bytes, buffer.length, &match));
    print_first_knock(path_of(game, "ticket"), match);
}

int main(void) {
    for (const Game *game = GAMES; game < GAMES + GAME_COUNT; game++) {
        if (game->recipe) open_rules_map_and_snapshot(game);
        open_replay(game);
        open_save(game);
        open_invite_and_ticket(game);
    }
    InstepRules *rules = load_rules(&GAMES[0]);
    open_map("version-1.map.toml", rules, 2);
    open_map("version-2.map.toml", rules, 2);
    instep_rules_free(rules);
    return 0;
}
