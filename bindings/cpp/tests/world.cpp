// A world of one's own: orders, queries, drawing and the rule step.
#include "support.hpp"

using namespace instep;

namespace {

World arena(const Rules &rules = Rules::parse(ARENA_RULES)) {
    const Map map(arena_definition());
    return World(rules, two_people_on(map));
}

void run(World &world, int ticks) {
    while (ticks-- > 0) world.tick();
}

}  // namespace

TEST(a_snapshot_carries_on_alike) {
    World world = arena();
    world.set_threads(2);
    world.change_seat(2, SeatChange::lent_to_ai);
    world.tick();
    EXPECT(world.seats().at(1).absence == SeatChange::lent_to_ai);
    const Bytes saved = world.snapshot();
    World copy = World::restore(world.rules(), saved);
    world.tick();
    EXPECT(copy.state().tick == 1 && copy.hash() != world.hash());
    world.reload(saved);
    EXPECT(copy.hash() == world.hash());

    world = std::move(copy);
    EXPECT(world.map().info().width == 32);
    EXPECT_ERROR(invalid_argument, "null", copy.tick());
}

TEST(a_refused_order_is_an_answer_and_a_wrong_one_an_error) {
    World world = arena();
    const Order theirs = Order::stop({unit_of(world, 2, "scout")});
    const Answer answer = world.submit(1, theirs);
    EXPECT(!answer && mentions(answer.reason(), refusal_text(Refusal::not_yours)));
    EXPECT(world.check(1, theirs) == Refusal::not_yours && world.check(2, theirs) == Refusal::none);
    EXPECT_ERROR(invalid_argument, "seat 9", world.submit(9, theirs));
    EXPECT(has(world.relation(1, 1), Relation::may_command) &&
           world.relation(1, 2) == Relation::none);
}

TEST(orders_show_in_the_queries) {
    World world = arena();
    const Id hall = unit_of(world, 1, "hall"), scout = unit_of(world, 1, "scout");
    const std::int32_t speed = world.unit_stat(scout, Stat::speed);
    const std::optional<Order> click = world.suggest(1, {hall}, centre(12, 2));
    EXPECT(click && click->kind == OrderKind::rally && world.submit(1, *click));
    EXPECT(!world.suggest(2, {hall}, centre(12, 2)));
    EXPECT(world.submit(1, Order::research({hall}, 1)));
    EXPECT(world.submit(1, Order::train({hall}, world.unit(1, scout)->kind)));
    EXPECT(world.submit(1, Order::cast({scout}, 1)));
    Order walk = Order::move({scout}, centre(12, 10));
    walk.queued = true;
    EXPECT(world.submit(1, walk));
    run(world, 5);

    EXPECT(world.unit_jobs(hall).at(1).kind == JobKind::train && world.bank(1) == std::vector{70});
    EXPECT(is_at(world.unit_rally(hall), 12, 2) && world.unit_stat(scout, Stat::speed) > speed);
    EXPECT(world.unit_cooldowns(scout).at(0).ticks_left > 90);
    EXPECT(world.unit_effects(scout).at(0).stacks == 1);
    run(world, 25);
    EXPECT(world.upgrade_levels(1).at(0) == 1 &&
           world.take_events(1).back().kind == EventKind::researched);
    EXPECT(world.take_events(1).empty());
    EXPECT(world.pick(1, centre(12, 10), one) == scout);
    EXPECT(world.pick_box(1, centre(10, 9), centre(14, 11)).at(0).id == scout);
    EXPECT(has(world.units_within(1, centre(4, 2), one).at(0).flags, UnitFlags::building));
    EXPECT(!world.unit(2, hall) && world.fog(1).at(4 * 32 + 4) == Fog::visible);
    EXPECT(world.line_of_sight(centre(1, 9), centre(30, 9)) && world.possible_kinds().size() == 2);
    EXPECT(world.site_centre(world.unit(1, hall)->kind, {5 * one, 9 * one}).y == centre(5, 9).y);
}

TEST(a_view_fills_the_same_memory_each_frame) {
    World world = arena();
    View view;
    view.layout = Layout::godot_3d;
    view.group = Grouping::kind;
    view.flags = ViewFlags::custom_data | ViewFlags::fit;
    view.colours = {{1, {0.25f, 0, 0, 1}}};
    view.tile_size = 2;
    view.origin = {100, 0, 0};
    std::vector<float> floats = world.transforms(view, 1);
    EXPECT(view.row_floats() == 20 && floats.size() == 80 && floats[3] == 109 &&
           floats[12] == 0.25f);
    EXPECT(world.batches(view).at(1).first == 2 && world.units(view).at(1).owner == 2);

    const float *memory = floats.data();
    for (const Id team : {1u, everyone}) {
        view.team = team;
        floats = world.transforms(view, 1, std::move(floats));
        EXPECT(floats.data() == memory && floats.size() == (team == 1 ? 40 : 80));
    }

    const ScenePoint place = world.to_scene(view, centre(3, 7));
    EXPECT(place == ScenePoint{107, 0, 15} && is_at(view.to_map(place), 3, 7));
    EXPECT(is_at(world.cast_ray(view, {107, 10, 5}, {0, -1, 1}).value(), 3, 7));
    EXPECT(!world.cast_ray(view, {107, 10, 5}, {0, 1, 0}));
}

TEST(a_rule_step_changes_the_world) {
    const Rules rules = Rules::parse(std::string(ARENA_RULES) + "[match]\nrule_step = true");
    World world = arena(rules);
    const Id scout = unit_of(world, 1, "scout"), ogre = rules.find(RulesList::kinds, "ogre");
    RuleStep step = world.rule_step();
    const Id made = step.spawn(world.unit(1, scout)->kind, owner_neutral, centre(16, 3), 99);
    step.damage(made, 50);
    step.heal(made, 20);
    step.place(made, centre(16, 12));
    step.change_owner(made, 2);
    step.change_kind(made, ogre);
    const Unit unit = step.unit(everyone, made).value();
    EXPECT(unit.health == 70 && unit.facing == 99 && unit.owner == 2 && unit.kind == ogre);
    EXPECT(is_at({unit.x, unit.y}, 16, 12) && step.submit(Order::hold({made})));
    step.modify(made, Stat::armour, 4, 50);
    step.apply_effect(made, 1);
    EXPECT(step.unit_stat(made, Stat::armour) == 6 && step.unit_effects(made).size() == 1);
    step.remove(made);
    step.change_tile({2, 1}, Terrain::water);
    step.grant(2, 1, -30);
    step.raise(77, -5, scout);
    EXPECT(step.events().back().detail == 77 && step.roll(6) < 6);
    step.set_slot(scout, 3, 41);
    step.set_blob("memo");
    step.end();
    EXPECT(!world.unit(everyone, made) && world.terrain().at(32 + 2) == Terrain::water);
    EXPECT(world.bank(2).at(0) == 70 && world.unit_slot(scout, 3) == 41);
    EXPECT(world.blob() == bytes_of("memo"));
    EXPECT_ERROR(wrong_state, "during the rule step", step.roll(6));

    Order spell = Order::custom({scout}, 5);
    spell.data = bytes_of("blink");
    EXPECT(world.submit(1, spell));
    world.tick();
    EXPECT(step.orders().at(0).id == 5 && step.order_units(0) == spell.units);
    EXPECT(step.order_data(0) == spell.data);
    step.end_match(2);
    step.end();
    EXPECT(world.state().decided && world.state().winner == 2);
}
