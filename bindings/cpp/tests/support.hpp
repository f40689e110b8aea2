// A runner with no dependencies, and a small game whose every unit a test can name.
#pragma once

#include <instep.hpp>

#include <string>
#include <thread>
#include <vector>

struct Test {
    const char *name;
    void (*run)();
};

inline std::vector<Test> tests;

#define TEST(name)                                                                            \
    static void name();                                                                       \
    [[maybe_unused]] static const Test name##_listed = tests.emplace_back(Test{#name, name}); \
    static void name()

inline void expect(bool holds, const std::string &claim, const char *file, int line) {
    if (!holds) throw std::logic_error(file + (":" + std::to_string(line)) + ": " + claim);
}

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

inline bool mentions(std::string_view text, std::string_view part) {
    return text.find(part) != text.npos;
}

/// The statement must throw this result, with a message that contains `cause`.
#define EXPECT_ERROR(wanted, cause, ...)                                                  \
    try {                                                                                 \
        static_cast<void>(__VA_ARGS__);                                                   \
        expect(false, "no error from " #__VA_ARGS__, __FILE__, __LINE__);                 \
    } catch (const instep::Error &error) {                                                \
        expect(error.result() == instep::Result::wanted && mentions(error.what(), cause), \
               error.what(), __FILE__, __LINE__);                                         \
    }

/// Runs frames in real time.
template <typename Frame>
void until(Frame is_done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!is_done()) {
        EXPECT(std::chrono::steady_clock::now() < deadline);
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

inline instep::Bytes bytes_of(std::string_view text) { return {text.begin(), text.end()}; }

inline instep::MapPoint centre(int column, int row) {
    return {column * instep::one + instep::one / 2, row * instep::one + instep::one / 2};
}

inline bool is_at(instep::MapPoint point, int column, int row) {
    return point.x / instep::one == column && point.y / instep::one == row;
}

inline constexpr std::string_view ARENA_RULES = R"(
version = 1
name = "arena"
[start]
bank = { gold = 100 }
[units.hall]
footprint = 3
health = 500
vital = true
cost = { gold = 60 }
build_time = 1
trains = ["scout"]
researches = ["boots"]
supply_given = 10
[units.scout]
speed = 10
cost = { gold = 30 }
build_time = 1
supply = 1
requires = ["hall"]
builds = ["hall"]
abilities = ["sprint"]
[units.ogre]
[upgrades.boots]
research_time = 1
percent = { speed = 20 }
[effects.quick]
duration = 2
percent = { speed = 10 }
[abilities.sprint]
cooldown = 5
impacts = [{ reach = "self", apply = "quick" }]
)";

/// 32 by 16 open tiles, with a hall and a scout for each of two seats.
inline instep::MapDefinition arena_definition() {
    instep::MapDefinition map;
    map.width = 32;
    map.height = 16;
    map.starts = {{{4, 4}, 0}, {{27, 4}, 0}};
    map.things = {
        {"hall", 1, {4, 4}}, {"scout", 1, {8, 8}}, {"hall", 2, {27, 4}}, {"scout", 2, {27, 8}}};
    return map;
}

inline instep::Setup two_people_on(const instep::Map &map) {
    instep::Setup setup;
    setup.map = &map;
    for (instep::SeatSetup &seat : setup.seats) seat.control = instep::Control::person;
    return setup;
}

/// The owner's first unit of this kind.
inline instep::Id unit_of(const instep::WorldRef &world, instep::Id owner, std::string_view name) {
    const instep::Id kind = world.rules().find(instep::RulesList::kinds, name);
    for (const instep::Unit &unit : world.units(instep::everyone)) {
        if (unit.owner == owner && unit.kind == kind) return unit.id;
    }
    throw std::logic_error("there is no such unit");
}
