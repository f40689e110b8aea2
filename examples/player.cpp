// A whole small game on the C++ wrapper: a room, orders, drawing, events, a rejoin and a replay.
//
//     player host PLAYERS TICKS    opens a skirmish on loopback and prints its invite
//     player join INVITE           joins one, taking the host's rules
//     player rejoin                takes the seat back after a crash, by player.ticket
//
// Once a second it marches its units somewhere else. At the end it draws what its team sees, checks
// its replay, and prints the final hash.

#include <instep.hpp>

#include <iomanip>
#include <iostream>
#include <thread>

using namespace std::chrono_literals;

namespace {

constexpr std::uint32_t TICKS_BETWEEN_ORDERS = 20;

instep::Match host(instep::MatchConfig config, std::uint32_t players, std::uint32_t ticks) {
    const auto rules = instep::Rules::builtin("skirmish");
    config.rules = &rules;
    config.listen = "127.0.0.1:0";
    instep::RoomConfig room;
    room.setup.seats.resize(players);
    room.people = players;
    room.tick_limit = ticks;
    room.countdown = 0s;
    auto match = instep::Match::host(config, room);
    std::cout << "invite: " << match.invite() << std::endl;
    return match;
}

instep::Match enter(const std::vector<std::string> &words) {
    instep::MatchConfig config;
    config.name = "C++";
    config.ticket_path = "player.ticket";
    const auto number = [&](std::size_t at) {
        return static_cast<std::uint32_t>(std::stoi(words[at]));
    };
    if (words.size() == 3 && words[0] == "host") return host(config, number(1), number(2));
    if (words.size() == 2 && words[0] == "join") return instep::Match::join(config, words[1]);
    if (words.size() == 1 && words[0] == "rejoin") return instep::Match::rejoin(config);
    throw std::invalid_argument("usage: player host PLAYERS TICKS | join INVITE | rejoin");
}

// Sends every unit of this seat two tiles to the left or right of the last.
instep::Answer march(instep::Match &match, const instep::MatchState &state) {
    const instep::Fixed stride = (state.tick / TICKS_BETWEEN_ORDERS % 2 ? 2 : -2) * instep::one;
    auto order = instep::Order::move({}, {});
    for (const instep::Unit &unit : match.world().units(state.team)) {
        if (unit.owner != state.seat || has(unit.flags, instep::UnitFlags::building)) continue;
        order.units.push_back(unit.id);
        order.position = {unit.x + stride, unit.y};
    }
    return match.submit(order);
}

// A renderer would hand each batch of transforms to one instanced draw. This one prints a letter.
void draw(const instep::WorldRef &world, const instep::MatchState &state) {
    constexpr std::size_t COLUMNS = 48;
    instep::View view;
    view.team = state.team;
    view.group = instep::Grouping::kind;
    const instep::WorldState map = world.state();
    view.tile_size =
        static_cast<float>(COLUMNS - 1) / static_cast<float>(std::max(map.width, map.height));
    const std::vector<float> floats = world.transforms(view, state.fraction);
    std::vector<std::string> screen(COLUMNS / 4, std::string(COLUMNS, '.'));
    for (const instep::Batch &batch : world.batches(view)) {
        const char letter = world.rules().name(instep::RulesList::kinds, batch.kind).front();
        for (std::size_t row = batch.first; row < batch.first + batch.count; row++) {
            const float *point = &floats[row * view.row_floats()];
            screen[static_cast<std::size_t>(point[1] / 4)][static_cast<std::size_t>(point[0])] =
                letter;
        }
    }
    for (const std::string &line : screen) std::cout << line << '\n';
}

// Returns how many orders were taken.
int play(instep::Match &match) {
    int orders = 0;
    std::uint32_t next_order_tick = 0;
    bool is_ready = false;
    for (;;) {
        match.update(8ms);
        const instep::MatchState state = match.state();
        while (const auto news = match.next_event()) {
            if (news->kind == instep::MatchEventKind::began) std::cout << "began" << std::endl;
        }
        // After a rejoin, the first turns of the replay may still be on their way.
        if (state.ending != instep::Ending::none && state.replay_is_whole) return orders;
        if (state.in_room && !is_ready && match.room().state().phase == instep::RoomPhase::lobby) {
            is_ready = static_cast<bool>(match.room().set_ready());
        }
        if (state.under_way && state.has_world && state.seat && state.tick >= next_order_tick) {
            // A refusal is ordinary: the units may have died, or the AI may hold the seat.
            if (march(match, state)) orders++;
            next_order_tick = state.tick + TICKS_BETWEEN_ORDERS;
        }
        std::this_thread::sleep_for(10ms);
    }
}

std::uint64_t last_hash_of(const instep::Replay &replay) {
    instep::Playback playback(replay);
    playback.seek(replay.info().last_tick);
    playback.update(0s);
    return playback.world().hash();
}

}  // namespace

int main(int count, char **arguments) try {
    instep::Match match = enter({arguments + 1, arguments + count});
    const int orders = play(match);
    const instep::MatchState state = match.state();
    const std::uint64_t hash = match.world().hash();
    draw(match.world(), state);
    const auto replay = instep::Replay::parse(match.replay());
    match.leave();
    std::filesystem::remove("player.ticket");
    if (last_hash_of(replay) != hash) throw std::runtime_error("the replay ends differently");
    std::cout << "orders=" << orders << "\nfinal tick=" << state.tick << " hash=" << std::hex
              << std::setfill('0') << std::setw(16) << hash << '\n';
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
