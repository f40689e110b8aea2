#pragma once

#include "calls.hpp"

namespace instep {

/// A command for some units. Each `OrderKind` says which fields it reads.
struct Order {
    using Units = std::vector<Id>;

    OrderKind kind{};
    Units units;
    MapPoint position;
    Id target = 0;
    /// A kind, an upgrade, an ability, a resource, a job or a code of your own.
    std::uint32_t id = 0;
    std::int32_t amount = 0;
    Id to_seat = 0;
    /// The bytes of a custom order.
    Bytes data;
    /// Puts it after the units' other tasks.
    bool queued = false;

    Order() = default;
    Order(OrderKind what, Units who, MapPoint where = {}, Id whom = 0, std::uint32_t which = 0)
        : kind(what), units(std::move(who)), position(where), target(whom), id(which) {}

    static Order move(Units who, MapPoint to) { return {OrderKind::move, std::move(who), to}; }
    static Order attack_move(Units who, MapPoint to) {
        return {OrderKind::attack_move, std::move(who), to};
    }
    static Order patrol(Units who, MapPoint to) { return {OrderKind::patrol, std::move(who), to}; }
    static Order stop(Units who) { return {OrderKind::stop, std::move(who)}; }
    static Order hold(Units who) { return {OrderKind::hold, std::move(who)}; }
    static Order attack(Units who, Id enemy) {
        return {OrderKind::attack, std::move(who), {}, enemy};
    }
    static Order gather(Units who, Id deposit) {
        return {OrderKind::gather, std::move(who), {}, deposit};
    }
    static Order repair(Units who, Id building) {
        return {OrderKind::repair, std::move(who), {}, building};
    }
    static Order trade(Units who, Id market) {
        return {OrderKind::trade, std::move(who), {}, market};
    }
    static Order build(Units who, Id building_kind, MapPoint site) {
        return {OrderKind::build, std::move(who), site, 0, building_kind};
    }
    static Order train(Units who, Id unit_kind) {
        return {OrderKind::train, std::move(who), {}, 0, unit_kind};
    }
    static Order research(Units who, Id which) {
        return {OrderKind::research, std::move(who), {}, 0, which};
    }
    static Order upgrade(Units who, Id better_kind) {
        return {OrderKind::upgrade, std::move(who), {}, 0, better_kind};
    }
    /// Job 0 is the last in the queue.
    static Order cancel(Units who, std::uint32_t job = 0) {
        return {OrderKind::cancel, std::move(who), {}, 0, job};
    }
    static Order rally(Units who, MapPoint to, Id deposit = 0) {
        return {OrderKind::rally, std::move(who), to, deposit};
    }
    static Order cast(Units who, Id ability, MapPoint where = {}, Id whom = 0) {
        return {OrderKind::cast, std::move(who), where, whom, ability};
    }
    static Order give(Id seat, Id resource, std::int32_t how_much) {
        Order order(OrderKind::give, {}, {}, 0, resource);
        order.to_seat = seat;
        order.amount = how_much;
        return order;
    }
    /// For the rule step.
    static Order custom(Units who, std::uint32_t code, MapPoint where = {}, Id whom = 0) {
        return {OrderKind::custom, std::move(who), where, whom, code};
    }

    /// Reads a pending order or an ally's, without a custom order's data.
    static Order decode(ByteSpan bytes) {
        auto c = detail::sized<InstepOrder>();
        Units who = detail::list<Id>(instep_order_decode, bytes.data(), bytes.size(), &c);
        Order order(static_cast<OrderKind>(c.kind), std::move(who), {c.x, c.y}, c.target, c.id);
        order.amount = c.amount;
        order.to_seat = c.to_seat;
        order.queued = c.queued != 0;
        return order;
    }
};

/// In English, such as "there is not enough supply".
inline std::string refusal_text(Refusal refusal) {
    return detail::text(instep_refusal_text, detail::code(refusal));
}

namespace detail {

inline InstepOrder to_raw(const Order &order) {
    auto c = sized<InstepOrder>();
    c.kind = code(order.kind);
    lend(order.units, c.units, c.unit_count);
    lend(order.data, c.data, c.data_length);
    c.queued = order.queued;
    c.x = order.position.x;
    c.y = order.position.y;
    c.target = order.target;
    c.id = order.id;
    c.amount = order.amount;
    c.to_seat = order.to_seat;
    return c;
}

}  // namespace detail
}  // namespace instep
