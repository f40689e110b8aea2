// Finding each other: on the stand-in for Steam, and on a server. scripts/check-cpp supplies both.
#include <cstdlib>

#include "support.hpp"

using namespace instep;

namespace {

std::string supplied(const char *name) {
    const char *value = std::getenv(name);
    EXPECT(value != nullptr);
    return value;
}

Match host_in_public(MatchConfig config) {
    config.own_simulation.emplace();
    config.game_id = "tests";
    config.name = "north";
    RoomConfig room;
    room.listed = true;
    return Match::host(config, room);
}

}  // namespace

TEST(a_room_on_steam_is_listed) {
    EXPECT_ERROR(unavailable, "absent.so", Steam::open({SteamRunBy::instep, "absent.so"}));
    Steam steam = Steam::open({SteamRunBy::instep, supplied("STAND_IN")});
    EXPECT(steam.update().user_id != 0 && !steam.next_invite());
    MatchConfig config;
    config.transport = Transport::steam;
    config.steam = &steam;
    Match match = host_in_public(config);
    until([&] {
        match.update();
        if (steam.update().search == SearchStatus::running) return false;
        steam.find_rooms("tests");
        return !steam.rooms().empty();
    });
    EXPECT(steam.rooms().at(0).invite.view() == match.invite() && match.invite_friend());
}

TEST(a_room_on_a_server_is_listed) {
    MatchConfig config;
    config.server = supplied("SERVER");
    Match match = host_in_public(config);
    RoomList list = RoomList::open(config.server, "tests");
    until([&] {
        match.update();
        try {
            return list.update() == SearchStatus::done && !list.rooms().empty();
        } catch (const Error &error) {
            // On a busy machine the first answer may come late, and the list keeps trying.
            if (error.result() != Result::network) throw;
            return false;
        }
    });
    EXPECT(list.rooms().at(0).leader.view() == "north" && list.rooms().at(0).people == 1);
}

TEST(a_visitor_walks_and_talks_in_the_square) {
    Square square = Square::enter({supplied("SERVER"), "ann.key", "tests", "Ann", bytes_of("hat")});
    until([&] { return square.update(), square.state().phase == SquarePhase::present; });
    square.walk(1, 0);
    EXPECT(square.say("hi"));
    until([&] {
        square.update();
        const std::optional<SquareNews> news = square.next_event();
        return news && news->kind == SquareEventKind::chat && news->text == "hi";
    });
    until([&] { return square.update(), square.players().at(0).velocity_x > 0; });
    const Id me = square.state().player;
    EXPECT(square.player_name(me) == "Ann" && square.player_profile(me) == bytes_of("hat"));
    EXPECT(!square.player_identity(me).empty() && std::filesystem::exists("ann.key"));
}
