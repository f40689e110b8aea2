// The library, rules, maps, the pathfinder and maths.
#include <cmath>
#include <fstream>

#include "support.hpp"

using namespace instep;

static_assert(!std::is_copy_constructible_v<Rules> && std::is_nothrow_move_constructible_v<Rules>);
static_assert(!std::is_copy_constructible_v<World> && std::is_nothrow_move_assignable_v<World>);
static_assert(!std::is_copy_constructible_v<Match> && std::is_nothrow_move_assignable_v<Match>);

TEST(the_library_says_which_one_it_is) {
    EXPECT(library_abi_version() == abi_version);
    EXPECT(mentions(version(), ".") && version().back() != '\0');
    EXPECT_ERROR(invalid_argument, "threads", selftest(100000));
}

TEST(an_error_carries_its_result_and_its_cause) {
    EXPECT_ERROR(invalid_rules, "mine.toml",
                 Rules::parse("version = 1\nnonsense = 2", "mine.toml"));
    EXPECT_ERROR(io, "absent.toml", Rules::load("absent.toml"));
    EXPECT_ERROR(invalid_argument, "zero byte", Rules::builtin(std::string_view("tug\0s", 5)));

    Rules first = Rules::builtin(std::string_view("tugboat").substr(0, 3));
    const Rules second = std::move(first);
    EXPECT(second.game_name() == "tug");
    EXPECT_ERROR(invalid_argument, "null", first.hash());

    const Rules cooked = second.with_recipe("-NT");
    EXPECT(cooked.recipe() == "-nt" && cooked.hash() != second.hash());
    const Id command = second.find(RulesList::commands, "-nt");
    EXPECT(second.command_title(command) == "No towers" &&
           second.command_about(command).back() == '.');
}

TEST(rules_describe_their_game) {
    const auto path = std::filesystem::path(u8"r\u00e8gles.toml");
    std::ofstream(path) << ARENA_RULES;
    const Rules rules = Rules::load(path).with_value("units.hall.health", "900");
    const Id hall = rules.find(RulesList::kinds, "Hall");
    const Id scout = rules.find(RulesList::kinds, "scout");
    EXPECT(rules.count(RulesList::kinds) == 3 && rules.name(RulesList::kinds, hall) == "hall");
    EXPECT(rules.info().tick_ms == 50 && !rules.info().rule_step &&
           rules.generated_seat_cap() == 8);

    const KindInfo info = rules.kind(hall);
    EXPECT(info.health == 900 && info.cost[0] == 60 && info.domain == Domain::ground);
    EXPECT(has(info.traits, Traits::vital) && !has(info.traits, Traits::vital | Traits::armed));
    EXPECT(rules.kind_offers(hall, Offer::trains) == std::vector{scout});
    const auto needs = rules.requirements(RulesList::kinds, scout);
    EXPECT(needs.size() == 1 && needs[0].list == RulesList::kinds && needs[0].id == hall);
    EXPECT(rules.ability(1).aim == Aim::self && rules.upgrade(1).research_ticks == 20);
    EXPECT(rules.effect(1).duration_ticks == 40);
}

TEST(a_map_reads_back_as_given) {
    MapDefinition given = arena_definition();
    given.name = "Ford";
    given.terrain.assign(32 * 16, Terrain::ground);
    given.terrain[1] = Terrain::water;
    given.heights.assign(32 * 16, 2);
    given.lane_points = {{1, 9}, {30, 9}};
    given.lanes = {{"middle", 0, 2}};
    given.regions = {{"west", owner_teams + 1, {0, 0}, 9, 16}};
    given.waves = {{"ogre", owner_neutral, 1, 5, 1000, 100}};
    std::ofstream("ford.toml") << Map(given).to_text();

    const Map map = Map::parse(Map::load("ford.toml").to_text());
    EXPECT(map.name() == "Ford" && map.info().width == 32 && map.starts().at(1).tile.x == 27);
    EXPECT(map.terrain() == given.terrain && map.heights() == given.heights);
    EXPECT(map.things().at(1).kind.view() == "scout" && map.waves().at(0).count == 5);
    EXPECT(map.lanes().at(0).name.view() == "middle" && map.lane_points().at(1).x == 30);
    EXPECT(map.regions().at(0).width == 9 && map.preview().at(1) == 'P');

    given.heights.pop_back();
    EXPECT_ERROR(invalid_argument, "`heights`", Map(given));
    EXPECT_ERROR(limit_exceeded, "68 bytes", given.things[0].kind = std::string(68, 'x'));
}

TEST(maps_are_generated_and_furnished_for_their_seats) {
    const Rules rules = Rules::builtin("skirmish");
    EXPECT(Map::generate(rules, 7, {1, 2}).starts().size() == 2);
    MapDefinition plain;
    plain.width = plain.height = 64;
    const Id teams[] = {1, 2, 3};
    EXPECT(Map(plain).furnish(rules, 7, teams).starts().size() == 3);
}

TEST(a_pathfinder_goes_round_what_is_blocked) {
    Pathfinder paths{Map(arena_definition())};
    Trip trip;
    trip.from = centre(2, 2);
    trip.to = centre(12, 2);
    EXPECT(paths.is_line_open(trip) && paths.next_leg(trip).end == LegEnd::goal);
    paths.set_blocked({{7, 0}, 1, 15}, true);
    EXPECT(!paths.is_line_open(trip) && paths.route(trip).size() > 2);
    EXPECT(paths.would_cut(trip, {{7, 15}}) && !paths.would_cut(trip, {{20, 7}}));
    paths.set_terrain({7, 15}, Terrain::wall);
    EXPECT(paths.route(trip).empty());
}

TEST(each_function_of_maths_is_the_one_that_it_names) {
    EXPECT(fixed::multiply(3 * one, 2 * one) == 6 * one &&
           fixed::divide(3 * one, 2 * one) == 3 * one / 2);
    EXPECT(fixed::sqrt(9 * one) == 3 * one && fixed::length(3 * one, 4 * one) == 5 * one);
    EXPECT(fixed::sin(turn / 4) == one && fixed::cos(0) == one && fixed::atan2(one, 0) == turn / 4);
    const double x = 0.3, y = 1.7;
    const std::pair<double, double> pairs[] = {
        {doubles::sin(x), std::sin(x)},           {doubles::cos(x), std::cos(x)},
        {doubles::tan(x), std::tan(x)},           {doubles::asin(x), std::asin(x)},
        {doubles::acos(x), std::acos(x)},         {doubles::atan(x), std::atan(x)},
        {doubles::exp(x), std::exp(x)},           {doubles::log(x), std::log(x)},
        {doubles::sqrt(x), std::sqrt(x)},         {doubles::pow(x, y), std::pow(x, y)},
        {doubles::atan2(y, x), std::atan2(y, x)}, {doubles::hypot(x, y), std::hypot(x, y)}};
    for (const auto &[found, wanted] : pairs) EXPECT(std::abs(found - wanted) < 1e-12);

    Dice dice, copy = dice;
    EXPECT(roll(dice, 0) == roll(copy, 0) && roll(dice, 0) != roll(copy, 6));
    EXPECT(hash("abcd") == hash(bytes_of("abcd")) && hash("abcd") != hash("abc"));
    EXPECT(hash(std::vector<std::uint32_t>(2)) == hash(Bytes(8)));
}
