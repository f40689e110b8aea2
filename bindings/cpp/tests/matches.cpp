// Rooms, matches, saves and replays, on a simulated network.
#include <cstring>

#include "support.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

MatchConfig machine(const Network &network, std::uint64_t peer_id, const char *name) {
    MatchConfig config;
    config.transport = Transport::simulated;
    config.network = &network;
    config.peer_id = peer_id;
    config.name = name;
    config.profile = bytes_of(name);
    config.game_id = "tests";
    config.game_version = "1.4";
    return config;
}

/// The first event of this kind that waits.
MatchNews news_of(Match &match, MatchEventKind kind) {
    while (const std::optional<MatchNews> news = match.next_event()) {
        if (news->kind == kind) return *news;
    }
    throw std::logic_error("the event did not come");
}

/// A host and a guest with no rules of its own, in the lobby.
struct Pair {
    Network network = Network::simulated(1);
    MatchConfig guests_config = machine(network, 2, "south");
    std::optional<Match> host, guest;

    Pair(const Rules &rules, RoomConfig room) {
        Conditions conditions;
        conditions.delay_ms = 30;
        network.set_conditions(conditions);
        MatchConfig config = machine(network, 1, "north");
        config.rules = &rules;
        config.loads_scene = true;
        config.record_path = "pair.replay";
        room.people = 2;
        room.countdown = 0s;
        room.data = bytes_of("rain");
        host = Match::host(config, room);
        guests_config.ticket_path = "south.ticket";
        guest = Match::join(guests_config, host->invite());
        run(1s);
    }

    void run(std::chrono::milliseconds time) {
        for (; time > 0s; time -= 10ms) {
            network.advance(10ms);
            host->update();
            if (guest) guest->update();
        }
    }
};

/// A simulation of its own that adds up the lengths of its orders.
template <typename Driver>
void take_steps(Driver &driver, std::uint64_t &sum) {
    while (const std::optional<Step> step = driver.next_step()) {
        if (step->kind == StepKind::start) sum = 0;
        if (step->kind == StepKind::save) driver.answer_save({&sum, sizeof sum});
        if (step->kind == StepKind::hash) driver.answer_hash({sum, 0});
        for (const Input &input : driver.step_inputs()) sum += input.length;
        if (step->kind == StepKind::load) {
            std::memcpy(&sum, driver.step_data().data(), sizeof sum);
            driver.answer_load(true);
        }
    }
}

}  // namespace

TEST(people_arrange_a_room) {
    Pair pair(Rules::builtin("tug"), {});
    Room leader = pair.host->room(), guest = pair.guest->room();
    EXPECT(leader.set_layout({1, 1, 2, 2}) && leader.set_recipe("-NT"));
    EXPECT(leader.set_ai(4, Strength::hard) && leader.pick_faction(0, 2));
    pair.run(500ms);
    EXPECT(guest.available_factions().at(1) == 3 && mentions(guest.sit(1).reason(), "taken"));
    EXPECT(guest.sit(3) && guest.pick_perk(0, 2) && guest.set_seat_data(0, "blue"));
    EXPECT(guest.chat("hi"));
    EXPECT(guest.chat(std::string(513, 'a')).result() == Result::limit_exceeded);
    EXPECT(pair.guest->submit(Order::stop({})).result() == Result::wrong_state);
    EXPECT_ERROR(invalid_argument, "no perk 99", guest.pick_perk(0, 99));
    pair.run(500ms);

    const std::vector<RoomSeat> seats = leader.seats();
    EXPECT(seats.at(0).faction == 2 && seats.at(2).perk == 2 &&
           seats.at(3).strength == Strength::hard);
    EXPECT(guest.state().phase == RoomPhase::lobby && pair.guest->state().team == 2);
    EXPECT(guest.recipe() == "-nt" && guest.rules().recipe() == "-nt");
    EXPECT(guest.data() == bytes_of("rain") && leader.seat_data(3) == bytes_of("blue"));
    const MatchNews chat = news_of(*pair.host, MatchEventKind::chat);
    EXPECT(chat.text == "hi" && leader.member_name(chat.member) == "south");
    EXPECT(leader.member_profile(chat.member) == bytes_of("south"));
    EXPECT(pair.host->peers().at(1).connected && pair.host->traffic().bytes_sent > 0);
    EXPECT(!guest.kick(1) && leader.kick(chat.member));
    EXPECT_ERROR(refused, "", pair.run(1s));
}

TEST(a_game_is_played_rejoined_saved_and_watched) {
    const Rules rules = Rules::parse(ARENA_RULES);
    const Map map(arena_definition());
    RoomConfig room;
    room.setup = two_people_on(map);
    Pair pair(rules, room);
    Match &host = *pair.host;
    WorldRef world = host.world();
    EXPECT_ERROR(wrong_state, "no world", world.hash());
    EXPECT(host.room().set_seat_data(0, "red") && host.room().set_ready() &&
           pair.guest->room().set_ready());
    pair.run(1s);
    EXPECT(!host.state().under_way);
    host.scene_ready();
    pair.run(1s);

    const Order walk = Order::move({unit_of(world, 1, "scout")}, centre(12, 10));
    EXPECT(host.submit(walk) && !pair.guest->submit(walk));
    const Order pending = Order::decode(host.pending_order(1));
    EXPECT(pending.kind == walk.kind && pending.units == walk.units);
    EXPECT(is_at(pending.position, 12, 10));
    EXPECT(host.team_chat("go") && host.ping(centre(3, 4), 9) && host.set_speed(200));
    EXPECT(news_of(host, MatchEventKind::ping).value == 9 && host.set_paused(true));
    pair.run(500ms);
    EXPECT(pair.guest->state().paused_by == 1 && pair.guest->state().speed_percent == 200);
    EXPECT(host.set_paused(false));

    pair.guest.reset();
    pair.run(3s);
    pair.guest = Match::rejoin(pair.guests_config);
    pair.run(3s);
    const Bytes ticket = pair.guest->ticket();
    pair.guest.reset();
    pair.guest = Match::rejoin(machine(pair.network, 2, "south"), ticket);
    pair.run(3s);
    const Bytes save = host.save("noon");
    EXPECT(save_header(save).tick == host.state().tick &&
           save_text(save, SaveText::label) == "noon");
    EXPECT(save_seat(save, 2).name == "south" && save_seat(save, 2).team == 2);
    EXPECT(pair.guest->vote_surrender());
    pair.run(3s);
    EXPECT(host.state().ending == Ending::confirmed && pair.guest->world().hash() == world.hash());
    EXPECT_ERROR(wrong_state, "no desync", host.desync());
    EXPECT_ERROR(wrong_state, "no desync", host.desync_file());

    const Replay replay = Replay::load("pair.replay");
    EXPECT(replay.game_id() == "tests" && replay.game_version() == "1.4");
    EXPECT(replay.rules().hash() == rules.hash() && replay.data() == bytes_of("rain"));
    EXPECT(replay.seats().size() == 2 && replay.seat_name(2) == "south");
    EXPECT(replay.seat_profile(2) == bytes_of("south") && replay.seat_data(1) == bytes_of("red"));
    EXPECT(replay.handovers().back().change == SeatChange::surrendered);
    Playback playback(replay);
    playback.update(0s);
    playback.set_speed(200);
    playback.update(100ms);
    const std::uint32_t shown = playback.state().tick - 1;
    playback.move_by(-1);
    playback.update(0s);
    EXPECT(shown >= 3 && playback.state().tick == shown);
    EXPECT(playback.state().paused && playback.state().has_world);
    playback.set_paused(false);

    MatchConfig alone;
    alone.game_id = "tests";
    alone.game_version = "1.4";
    RoomConfig resumed;
    resumed.save = playback.take_over(2);
    Match offline = Match::offline(alone, resumed);
    until([&] { return offline.update(), offline.state().in_room; });
    EXPECT(save_header(resumed.save).tick == shown && offline.room().state().resuming);

    playback.seek(replay.info().last_tick);
    playback.update(0s);
    EXPECT(playback.world().hash() == world.hash());
    Series bank;
    bank.kind = SeriesKind::bank;
    bank.seat = 1;
    EXPECT(playback.series(bank).at(0).value == 100 && playback.zone_count() == 9);
    EXPECT(!playback.zone_name(1).empty() && playback.moments().back().kind == MomentKind::decided);
    EXPECT(!playback.highlights().empty() && mentions(playback.report(), "south"));

    EXPECT(!pair.guest->room().rematch() && host.room().reopen());
    pair.guest->leave();
    pair.run(1s);
    EXPECT(news_of(host, MatchEventKind::left).text == "south");
}

TEST(a_simulation_of_ones_own_takes_the_same_steps_live_and_in_a_replay) {
    Network network = Network::simulated();
    MatchConfig config = machine(network, 1, "north");
    config.own_simulation.emplace().section_names = {"sum", "nothing"};
    config.own_simulation->tick = 10ms;
    config.autoplay = config.sync_test = true;
    RoomConfig room;
    room.countdown = 0s;
    room.setup.seats.resize(3);
    Match match = Match::host(config, room);
    std::uint64_t sum = 0;
    const auto run = [&] {
        for (int frame = 0; frame < 50; frame++) {
            network.advance(10ms);
            match.update();
            take_steps(match, sum);
        }
    };
    run();
    EXPECT(match.send("abc") && match.send_for_bot(2, "de"));
    match.eliminate(3);
    run();
    EXPECT(sum == 5 && match.room().seats().at(2).is_out);
    match.finish(1);
    run();
    EXPECT(match.state().winner == 1);

    PlaybackConfig watching;
    watching.game_id = "tests";
    watching.game_version = "1.4";
    Playback playback(Replay::parse(match.replay()), watching);
    for (const std::uint32_t tick : {match.state().tick, 1u}) {
        playback.seek(tick);
        playback.update(0s);
        take_steps(playback, sum);
        EXPECT(sum == (tick == 1 ? 0 : 5));
    }
}

TEST(a_game_carries_its_own_packets) {
    MatchConfig config;
    config.own_simulation.emplace();
    config.transport = Transport::custom;
    config.manual = true;
    config.peer_id = 11;
    Match host = Match::host(config);
    config.peer_id = 22;
    Match guest = Match::join(config, host.invite());
    until([&] {
        host.update();
        guest.update();
        while (const auto packet = host.next_packet()) guest.deliver(11, packet->bytes);
        while (const auto packet = guest.next_packet()) {
            EXPECT(packet->peer_id == 11);
            host.deliver(22, packet->bytes);
        }
        return guest.state().in_room;
    });
    EXPECT_ERROR(invalid_argument, "negative", host.update(-1ms));
}
