#pragma once

#include "map.hpp"
#include "order.hpp"
#include "view.hpp"

namespace instep {

class RuleStep;

/// Any world, for reading. It must not outlive the World, Match or Playback that it came from.
///
/// A call with `reuse` fills that vector and returns it, so a frame need not allocate:
/// `units = world.units(team, std::move(units))`.
class WorldRef {
public:
    explicit WorldRef(InstepWorld *handle) noexcept : handle_(handle) {}

    /// For calls to the C interface.
    InstepWorld *handle() const noexcept { return handle_; }

    WorldState state() const { return detail::get<WorldState>(instep_world_state, handle_); }
    std::uint64_t hash() const { return detail::get<std::uint64_t>(instep_world_hash, handle_); }
    Bytes snapshot(Bytes reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_snapshot, handle_);
    }
    Rules rules() const { return detail::make<Rules>(instep_world_rules, handle_); }
    /// As it was at tick 0.
    Map map() const { return detail::make<Map>(instep_world_map, handle_); }
    /// Every kind whose art this match needs.
    std::vector<Id> possible_kinds() const {
        return detail::list<Id>(instep_world_possible_kinds, handle_);
    }
    /// Takes the waiting events that `team` may know of, and drops the rest.
    std::vector<Event> take_events(Id team, std::vector<Event> reuse = {}) {
        return detail::fill(std::move(reuse), instep_world_take_events, handle_, team);
    }
    /// The step that is open at the start and after each tick, under rules that have one.
    RuleStep rule_step();
    /// What the rule step keeps with the world.
    Bytes blob(Bytes reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_blob, handle_);
    }

    // Seats

    std::vector<SeatState> seats(std::vector<SeatState> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_seats, handle_);
    }
    /// Resource `id` is at index `id - 1`.
    std::vector<std::int32_t> bank(Id seat, std::vector<std::int32_t> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_bank, handle_, seat);
    }
    /// Upgrade `id` is at index `id - 1`.
    std::vector<std::uint32_t> upgrade_levels(Id seat,
                                              std::vector<std::uint32_t> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_upgrade_levels, handle_, seat);
    }
    Relation relation(Id owner, Id other) const {
        return detail::get<Relation>(instep_world_relation, handle_, owner, other);
    }

    // Orders, without giving them

    /// `Refusal::none` if the order would be taken now.
    Refusal check(Id seat, const Order &order) const {
        const InstepOrder c = detail::to_raw(order);
        return detail::get<Refusal>(instep_world_check, handle_, seat, &c);
    }
    /// The order that a right click on a point, and on the unit there if any, stands for.
    std::optional<Order> suggest(Id seat, Order::Units selection, MapPoint at,
                                 Id target = 0) const {
        Order order(OrderKind::none, std::move(selection), at, target);
        const InstepOrder c = detail::to_raw(order);
        order.kind = detail::get<OrderKind>(instep_world_suggest, handle_, seat, &c);
        return order.kind != OrderKind::none ? std::optional(std::move(order)) : std::nullopt;
    }
    /// Where to draw the ghost of a building that would be ordered at this point.
    MapPoint site_centre(Id kind, MapPoint at) const {
        return detail::get_point(instep_world_site_centre, handle_, kind, at.x, at.y);
    }

    // Units

    /// Nothing if it is dead, or `team` cannot see it.
    std::optional<Unit> unit(Id team, Id id) const {
        Unit row;
        detail::check(instep_world_unit(handle_, team, id, detail::raw(&row), sizeof row));
        return row.id != 0 ? std::optional(row) : std::nullopt;
    }
    std::vector<Unit> units(Id team, std::vector<Unit> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_units, handle_, team);
    }
    std::vector<Unit> units_within(Id team, MapPoint centre, Fixed radius,
                                   std::vector<Unit> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_units_within, handle_, team, centre.x,
                            centre.y, radius);
    }
    std::vector<Unit> pick_box(Id team, MapPoint corner, MapPoint opposite,
                               std::vector<Unit> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_pick_box, handle_, team, corner.x,
                            corner.y, opposite.x, opposite.y);
    }
    /// The unit under a point, or 0.
    Id pick(Id team, MapPoint at, Fixed slack = 0) const {
        return detail::get<Id>(instep_world_pick, handle_, team, at.x, at.y, slack);
    }
    std::int32_t unit_stat(Id id, Stat stat) const {
        return detail::get<std::int32_t>(instep_world_unit_stat, handle_, id, detail::code(stat));
    }
    std::int32_t unit_slot(Id id, std::uint32_t slot) const {
        return detail::get<std::int32_t>(instep_world_unit_slot, handle_, id, slot);
    }
    MapPoint unit_rally(Id id) const {
        return detail::get_point(instep_world_unit_rally, handle_, id);
    }
    std::vector<Job> unit_jobs(Id id, std::vector<Job> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_unit_jobs, handle_, id);
    }
    std::vector<Cooldown> unit_cooldowns(Id id, std::vector<Cooldown> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_unit_cooldowns, handle_, id);
    }
    std::vector<ActiveEffect> unit_effects(Id id, std::vector<ActiveEffect> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_unit_effects, handle_, id);
    }

    // The ground, row by row

    std::vector<Fog> fog(Id team, std::vector<Fog> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_fog, handle_, team);
    }
    std::vector<Terrain> terrain(std::vector<Terrain> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_world_terrain, handle_);
    }
    bool line_of_sight(MapPoint from, MapPoint to) const {
        return detail::get<Flag>(instep_world_line_of_sight, handle_, from.x, from.y, to.x, to.y);
    }

    // Drawing

    /// `view.row_floats()` for each row, `fraction` of the way through the last tick.
    std::vector<float> transforms(const View &view, float fraction,
                                  std::vector<float> reuse = {}) const {
        const InstepView c = detail::to_raw(view);
        return detail::fill(std::move(reuse), instep_view_transforms, handle_, &c, fraction);
    }
    /// What each transform shows, row for row.
    std::vector<Unit> units(const View &view, std::vector<Unit> reuse = {}) const {
        const InstepView c = detail::to_raw(view);
        return detail::fill(std::move(reuse), instep_view_units, handle_, &c);
    }
    /// The runs of rows that one draw call can take.
    std::vector<Batch> batches(const View &view, std::vector<Batch> reuse = {}) const {
        const InstepView c = detail::to_raw(view);
        return detail::fill(std::move(reuse), instep_view_batches, handle_, &c);
    }
    /// A point of the ground, in your scene.
    ScenePoint to_scene(const View &view, MapPoint at) const {
        const InstepView c = detail::to_raw(view);
        ScenePoint position{};
        detail::check(instep_view_to_scene(handle_, &c, at.x, at.y, position.data()));
        return position;
    }
    /// Where a ray in your scene first meets the ground.
    std::optional<MapPoint> cast_ray(const View &view, ScenePoint origin,
                                     ScenePoint direction) const {
        const InstepView c = detail::to_raw(view);
        MapPoint at;
        const bool hit = detail::get<Flag>(instep_view_cast_ray, handle_, &c, origin.data(),
                                           direction.data(), &at.x, &at.y);
        return hit ? std::optional(at) : std::nullopt;
    }

private:
    friend class RuleStep;
    friend class World;

    InstepWorld *handle_;
};

}  // namespace instep
