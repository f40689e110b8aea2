/*
 * Plays each game and stores all that a user can: two people and two AIs on a lossy network, where
 * the guest crashes and rejoins. It prints the hash of each state as it stores it.
 */
#include "common.h"

enum { CRASH_TICK = 300, REJOIN_TICK = 450, SAVE_TICK = 4000, LAST_TICK = 5000 };

static Buffer buffer;
static InstepNetwork *network;
static Player players[2];

static void store(const Game *game, const char *ending) {
    FILE *file = fopen(path_of(game, ending), "wb");
    EXPECT(file && fwrite(buffer.bytes, 1, buffer.length, file) == buffer.length);
    EXPECT(fclose(file) == 0);
}

static void store_text(const Game *game, const char *ending) {
    buffer.length--;
    store(game, ending);
}

static void store_state(const Game *game, const char *ending) {
    store(game, ending);
    print_hash(path_of(game, ending), players[0].state.tick, hash_of_player(&players[0]));
}

static void run_frames(const Game *game, uint32_t frame) {
    EXPECT(frame < MAX_FRAMES);
    CHECK(instep_network_advance(network, FRAME_MICROSECONDS));
    for (Player *player = players; player < players + 2 && player->match; player++) {
        run_frame(player, 0);
        /* An order is refused while its seat is lent. */
        if (!game->recipe && frame % 50 == 0) instep_match_send(player->match, &frame, 3);
    }
}

static void play_until(const Game *game, uint32_t tick) {
    for (uint32_t frame = 0; players[0].state.tick < tick; frame++) run_frames(game, frame);
}

static void play_to_the_end(const Game *game) {
    const InstepMatchState *host = &players[0].state;
    for (uint32_t frame = 0; !host->ending || !host->replay_is_whole; frame++) run_frames(game, frame);
}

static InstepMap *make_map(const Game *game, const InstepRules *rules, const uint32_t *teams) {
    InstepMap *map;
    CHECK(instep_map_generate(rules, 7, teams, SEATS, &map));
    CHECK(instep_map_to_text(map, buffer.bytes, sizeof buffer.bytes, &buffer.length));
    store_text(game, "map.toml");
    return map;
}

static void open_room(const Game *game) {
    const uint32_t teams[SEATS] = {1, 2, 1, 2};
    InstepSeatSetup seats[SEATS] = {{0}};
    for (size_t seat = 0; seat < SEATS; seat++) seats[seat].team = teams[seat];
    InstepRules *rules = game->recipe ? load_rules(game) : NULL;
    InstepMap *map = rules ? make_map(game, rules, teams) : NULL;
    InstepSetup setup = {.size = sizeof setup, .seat_count = SEATS, .seed = 7, .map = map};
    setup.seats = seats;
    setup.seat_stride = sizeof *seats;
    InstepRoomConfig room = {.size = sizeof room, .people = 2, .setup = &setup};
    room.tick_limit = LAST_TICK;
    room.data = "the match's blob";
    room.data_length = strlen(room.data);
    InstepMatchConfig config = config_of(game, network, HOST);
    config.rules = rules;
    config.autoplay = 1;
    config.profile = "the host's profile";
    config.profile_length = strlen(config.profile);
    CHECK(instep_match_host(&config, &room, &players[0].match));
    instep_map_free(map);
    instep_rules_free(rules);
}

static void store_save_and_snapshot(const Game *game) {
    const Player *host = &players[0];
    const size_t state_length = game->recipe ? 0 : sizeof host->tally;
    CHECK(instep_match_save(host->match, "before the end", state_length ? &host->tally : NULL,
                            state_length, buffer.bytes, sizeof buffer.bytes, &buffer.length));
    store_state(game, "save");
    if (!game->recipe) return;
    InstepWorld *world;
    CHECK(instep_match_world(host->match, &world));
    CHECK(instep_world_snapshot(world, buffer.bytes, sizeof buffer.bytes, &buffer.length));
    store_state(game, "snapshot");
}

static void record(const Game *game) {
    const InstepConditions lossy = {.size = sizeof lossy, .delay_ms = 30, .loss_percent = 2};
    CHECK(instep_network_new(7, &network));
    CHECK(instep_network_set_conditions(network, &lossy));
    memset(players, 0, sizeof players);
    open_room(game);
    CHECK(instep_match_invite(players[0].match, buffer.bytes, sizeof buffer.bytes, &buffer.length));
    store_text(game, "invite");
    InstepMatchConfig guest = config_of(game, network, GUEST);
    guest.autoplay = 1;
    CHECK(instep_match_join(&guest, buffer.bytes, &players[1].match));

    play_until(game, CRASH_TICK);
    CHECK(instep_match_ticket(players[1].match, buffer.bytes, sizeof buffer.bytes, &buffer.length));
    store(game, "ticket");
    instep_match_free(players[1].match);
    players[1].match = NULL;
    play_until(game, REJOIN_TICK);
    CHECK(instep_match_rejoin(&guest, buffer.bytes, buffer.length, &players[1].match));

    play_until(game, SAVE_TICK);
    EXPECT(players[1].state.status == INSTEP_STATUS_LIVE);
    store_save_and_snapshot(game);
    play_to_the_end(game);
    CHECK(instep_match_replay(players[0].match, buffer.bytes, sizeof buffer.bytes, &buffer.length));
    store_state(game, "replay");
    instep_match_free(players[0].match);
    instep_match_free(players[1].match);
    instep_network_free(network);
}

int main(void) {
    EXPECT(instep_abi_version() >= INSTEP_ABI_VERSION);
    for (size_t index = 0; index < GAME_COUNT; index++) record(&GAMES[index]);
    return 0;
}
