#pragma once

#include "world_ref.hpp"

namespace instep {

/// A world in its rule step. Each call takes effect at once, and must be made alike on every
/// machine. No destructor ends the step: one cut short by an exception must not pass for whole.
class RuleStep : public WorldRef {
public:
    void end() { detail::check(instep_rule_step_end(handle_)); }

    /// All that this tick and this step have raised so far, whoever saw it.
    std::vector<Event> events(std::vector<Event> reuse = {}) {
        return detail::fill(std::move(reuse), instep_rule_step_events, handle_);
    }
    /// This tick's custom orders.
    std::vector<CustomOrder> orders(std::vector<CustomOrder> reuse = {}) {
        return detail::fill(std::move(reuse), instep_rule_step_orders, handle_);
    }
    std::vector<Id> order_units(std::size_t index) {
        return detail::list<Id>(instep_rule_step_order_units, handle_, index);
    }
    Bytes order_data(std::size_t index) {
        return detail::bytes(instep_rule_step_order_data, handle_, index);
    }
    /// From 0 to `bound - 1`, with the world's dice.
    std::uint32_t roll(std::uint32_t bound) {
        return detail::get<std::uint32_t>(instep_rule_step_roll, handle_, bound);
    }

    Id spawn(Id kind, Id owner, MapPoint at, std::uint32_t facing = 0) {
        return detail::get<Id>(instep_rule_step_spawn, handle_, kind, owner, at.x, at.y, facing);
    }
    void remove(Id id) { detail::check(instep_rule_step_remove(handle_, id)); }
    void place(Id id, MapPoint at) {
        detail::check(instep_rule_step_place(handle_, id, at.x, at.y));
    }
    void damage(Id id, std::int32_t amount, Id attacker = 0) {
        detail::check(instep_rule_step_damage(handle_, id, amount, attacker));
    }
    void heal(Id id, std::int32_t amount, Id healer = 0) {
        detail::check(instep_rule_step_heal(handle_, id, amount, healer));
    }
    /// For `ticks`, or for good if that is 0.
    void modify(Id id, Stat stat, std::int32_t add, std::int32_t percent, std::uint32_t ticks = 0) {
        detail::check(
            instep_rule_step_modify(handle_, id, detail::code(stat), add, percent, ticks));
    }
    void apply_effect(Id id, Id effect, Id source = 0) {
        detail::check(instep_rule_step_apply_effect(handle_, id, effect, source));
    }
    /// Gives an order to units of any owner.
    Answer submit(const Order &order) {
        const InstepOrder c = detail::to_raw(order);
        return detail::answer(instep_rule_step_submit(handle_, &c));
    }
    void change_kind(Id id, Id kind) {
        detail::check(instep_rule_step_change_kind(handle_, id, kind));
    }
    void change_owner(Id id, Id owner) {
        detail::check(instep_rule_step_change_owner(handle_, id, owner));
    }
    void change_tile(Tile tile, Terrain to) {
        detail::check(instep_rule_step_change_tile(handle_, tile.x, tile.y, detail::code(to)));
    }
    /// A negative amount takes away.
    void grant(Id seat, Id resource, std::int32_t amount) {
        detail::check(instep_rule_step_grant(handle_, seat, resource, amount));
    }
    /// Raises `EventKind::custom`: about a unit, or if that is 0 at a point for everybody.
    void raise(std::uint32_t code, std::int32_t amount, Id about, MapPoint at = {}) {
        detail::check(instep_rule_step_raise(handle_, code, amount, about, at.x, at.y));
    }
    /// With a winning team, or 0 for a draw.
    void end_match(Id winner) { detail::check(instep_rule_step_end_match(handle_, winner)); }

    void set_slot(Id id, std::uint32_t slot, std::int32_t value) {
        detail::check(instep_rule_step_set_slot(handle_, id, slot, value));
    }
    void set_blob(ByteSpan bytes) {
        detail::check(instep_rule_step_set_blob(handle_, bytes.data(), bytes.size()));
    }

private:
    friend class WorldRef;
    explicit RuleStep(InstepWorld *handle) noexcept : WorldRef(handle) {}
};

inline RuleStep WorldRef::rule_step() { return RuleStep(handle_); }

}  // namespace instep
