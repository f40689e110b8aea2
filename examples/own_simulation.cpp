// A small game with a simulation of its own: collectors race for coins, and the first team to
// pick up twenty wins. Instep gives it the room, the turns, the rejoin and the desync check.
//
// The program first runs the game through the sync test, on a simulated clock. Then three machines
// and a bot play it over the program's own lossy transport, where the host crashes and comes back.

#include <array>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <thread>
#include <type_traits>
#include <vector>

#include <instep.hpp>

using namespace std::chrono_literals;
using instep::MapPoint;
namespace fixed = instep::fixed;

namespace {

// ---- The game, which knows nothing of networks ----

constexpr uint32_t SEATS = 4, FIELD_TILES = 40, WINNING_SCORE = 20;
constexpr int32_t STRIDE = instep::one;

struct Collector {
    MapPoint at, goal;
    uint32_t team, score, has_given_up;
};

// Plain bytes with no padding, so saving is a copy. Every machine must share their byte order.
struct State {
    instep::Dice dice;
    MapPoint coin;
    std::array<Collector, SEATS> collectors;
};
static_assert(std::has_unique_object_representations_v<State>);

int32_t roll_coordinate(instep::Dice &dice) {
    return static_cast<int32_t>(roll(dice, FIELD_TILES * instep::one));
}

// Braces fix the order of the two rolls; a function's arguments would not.
MapPoint roll_point(instep::Dice &dice) { return {roll_coordinate(dice), roll_coordinate(dice)}; }

bool is_on_field(int32_t coordinate) {
    return static_cast<uint32_t>(coordinate) < FIELD_TILES * instep::one;
}

uint32_t winner(const State &state) {
    std::array<uint32_t, instep::max_players + 1> scores{};
    for (const Collector &collector : state.collectors) {
        if (collector.has_given_up) return 3 - collector.team;  // A team surrenders as one.
        if ((scores.at(collector.team) += collector.score) >= WINNING_SCORE) return collector.team;
    }
    return 0;
}

// An order is a point to walk to. Its bytes come from another machine, so they are checked.
void obey(State &state, uint32_t seat, const uint8_t *order, size_t length) {
    MapPoint goal;
    if (length != sizeof goal) return;
    std::memcpy(&goal, order, sizeof goal);
    if (is_on_field(goal.x) && is_on_field(goal.y)) state.collectors.at(seat - 1).goal = goal;
}

void tick(State &state) {
    for (Collector &it : state.collectors) {
        const int32_t x = it.goal.x - it.at.x, y = it.goal.y - it.at.y;
        const uint32_t angle = fixed::atan2(y, x);
        it.at.x += fixed::multiply(fixed::cos(angle), STRIDE);
        it.at.y += fixed::multiply(fixed::sin(angle), STRIDE);
        if (fixed::length(x, y) <= STRIDE) it.at = it.goal;
        if (fixed::length(state.coin.x - it.at.x, state.coin.y - it.at.y) < instep::one) {
            it.score++;
            state.coin = roll_point(state.dice);
        }
    }
}

template <typename Part>
uint64_t hash_of(const Part &part) {
    return instep::hash({&part, sizeof part});
}

// ---- One machine: the game joined to a match ----

struct Machine {
    std::optional<instep::Match> match;
    instep::MatchState status;
    State state{};

    void start() {
        state = State{};
        state.dice.seed = match->room().state().seed;
        state.coin = roll_point(state.dice);
        for (const instep::RoomSeat &seat : match->room().seats()) {
            const MapPoint at = roll_point(state.dice);
            state.collectors.at(seat.seat - 1) = Collector{at, at, seat.team, 0, 0};
        }
    }

    void advance(const instep::Bytes &data) {
        if (winner(state) != 0) return;
        for (const instep::Input &input : match->step_inputs()) {
            if (input.change == instep::SeatChange::none) {
                obey(state, input.seat, data.data() + input.offset, input.length);
            } else if (input.change == instep::SeatChange::surrendered) {
                state.collectors.at(input.seat - 1).has_given_up = 1;
            }
        }
        tick(state);
    }

    void take(instep::StepKind step) {
        const instep::Bytes data = match->step_data();
        if (step == instep::StepKind::start) {
            start();
        } else if (step == instep::StepKind::tick) {
            advance(data);
        } else if (step == instep::StepKind::save) {
            match->answer_save({&state, sizeof state});
        } else if (step == instep::StepKind::load) {
            if (data.size() == sizeof state) std::memcpy(&state, data.data(), data.size());
            match->answer_load(data.size() == sizeof state);
        } else if (step == instep::StepKind::hash) {
            match->answer_hash(
                {hash_of(state.dice), hash_of(state.coin), hash_of(state.collectors)});
        }
        if (winner(state) != 0) match->finish(winner(state));
    }

    // Everybody chases the coin, and the leader's machine also moves the seats without a person.
    // An order may be refused while a seat changes hands; the next one will do.
    void give_orders() {
        const instep::ByteSpan order(&state.coin, sizeof state.coin);
        match->send(order);
        for (const instep::RoomSeat &seat : match->room().seats()) {
            const bool needs_bot = seat.member == 0 || seat.lent;
            if (status.is_leader && needs_bot) match->send_for_bot(seat.seat, order);
        }
    }

    void frame() {
        const uint32_t tick_before = status.tick;
        match->update();
        while (const auto step = match->next_step()) take(step->kind);
        status = match->state();
        if (status.under_way && status.tick / 5 != tick_before / 5) give_orders();
    }

    bool has_ended() const { return status.ending != instep::Ending::none; }
};

// ---- The demonstration ----

instep::MatchConfig config_of(uint64_t peer_id) {
    instep::MatchConfig config;
    config.own_simulation.emplace().section_names = {"dice", "coin", "collectors"};
    config.own_simulation->tick = 20ms;
    config.game_id = "coins";
    config.transport = instep::Transport::custom;
    config.peer_id = peer_id;
    config.manual = true;
    config.autoplay = true;  // For a game's own simulation this only gets the person ready.
    return config;
}

instep::Match host(const instep::MatchConfig &config, uint32_t people) {
    instep::RoomConfig room;
    room.setup.seed = 7;
    room.setup.seats.resize(SEATS);
    for (uint32_t index = 0; index < SEATS; index++) room.setup.seats[index].team = 1 + index / 2;
    room.people = people;
    room.countdown = 0s;
    room.tick_limit = 5000;
    return instep::Match::host(config, room);
}

// Whether the machine saw a team win, with the confirmation of its people.
bool report(const char *title, const Machine &machine) {
    std::printf("%s: seat %" PRIu32 " saw team %" PRIu32 " win, hash=%016" PRIx64 "\n", title,
                machine.status.seat, machine.status.winner, hash_of(machine.state));
    return machine.status.ending == instep::Ending::confirmed && machine.status.winner != 0;
}

bool passes_sync_test() {
    auto network = instep::Network::simulated();
    instep::MatchConfig config = config_of(1);
    config.transport = instep::Transport::simulated;
    config.network = &network;
    config.sync_test = true;
    Machine machine;
    machine.match = host(config, 1);
    while (!machine.has_ended()) {
        network.advance(10ms);
        machine.frame();
    }
    return report("sync test", machine);
}

// Three machines, whose peer ids are 1 to 3, and the transport between them.
struct Party {
    std::array<Machine, 3> machines;
    uint32_t packets = 0;

    // A real game would hand each packet to its relay or platform service. This one loses 1 in 20.
    void carry_packets_of(uint64_t from) {
        while (const auto packet = machines[from - 1].match->next_packet()) {
            auto &receiver = machines.at(packet->peer_id - 1).match;
            if (receiver && ++packets % 20 != 0) receiver->deliver(from, packet->bytes);
        }
    }

    template <typename Condition>
    void run_until(Condition is_done) {
        while (!is_done()) {
            for (uint64_t id = 1; id <= machines.size(); id++) {
                if (!machines[id - 1].match) continue;
                machines[id - 1].frame();
                carry_packets_of(id);
            }
            std::this_thread::sleep_for(2ms);
        }
    }
};

bool survives_a_crash_online() {
    Party party;
    auto &[first, second, third] = party.machines;
    first.match = host(config_of(1), 3);
    second.match = instep::Match::join(config_of(2), first.match->invite());
    third.match = instep::Match::join(config_of(3), first.match->invite());
    party.run_until([&] { return party.machines[1].status.tick >= 100; });

    const instep::Bytes ticket = first.match->ticket();
    first = Machine{};
    party.run_until([&] { return party.machines[1].status.tick >= 150; });
    first.match = instep::Match::rejoin(config_of(1), ticket);

    bool agree = true;
    for (const Machine &machine : party.machines) {
        party.run_until([&] { return machine.has_ended(); });
        agree =
            report("online", machine) && agree && hash_of(machine.state) == hash_of(first.state);
    }
    return agree;
}

}  // namespace

int main() { return passes_sync_test() && survives_a_crash_online() ? 0 : 1; }
