#pragma once

#include "rules.hpp"

namespace instep {

/// A match's room, once its state says `in_room`. It must not outlive the match.
///
/// A request that is taken has its effect a round trip later. Seat 0 is one's own.
class Room {
public:
    RoomState state() const { return detail::get<RoomState>(instep_room_state, match_); }
    std::vector<RoomSeat> seats() const {
        return detail::list<RoomSeat>(instep_room_seats, match_);
    }
    /// Those that would not clash with a teammate's.
    std::vector<Id> available_factions(Id seat = 0) const {
        return detail::list<Id>(instep_room_available_factions, match_, seat);
    }
    /// The person's own text: never treat it as markup.
    std::string member_name(Id member) const {
        return detail::text(instep_room_member_name, match_, member);
    }
    Bytes member_profile(Id member) const {
        return detail::bytes(instep_room_member_profile, match_, member);
    }
    Bytes seat_data(Id seat = 0) const {
        return detail::bytes(instep_room_seat_data, match_, seat);
    }
    Bytes data() const { return detail::bytes(instep_room_data, match_); }
    std::string recipe() const { return detail::text(instep_room_recipe, match_); }
    /// Under the present recipe.
    Rules rules() const { return detail::make<Rules>(instep_room_rules, match_); }

    Answer sit(Id seat) { return detail::answer(instep_room_sit(match_, seat)); }
    /// Faction 0 leaves it to the dice.
    Answer pick_faction(Id seat, Id faction) {
        return detail::answer(instep_room_pick_faction(match_, seat, faction));
    }
    Answer pick_perk(Id seat, Id perk) {
        return detail::answer(instep_room_pick_perk(match_, seat, perk));
    }
    Answer set_seat_data(Id seat, ByteSpan bytes) {
        return detail::answer(instep_room_set_seat_data(match_, seat, bytes.data(), bytes.size()));
    }
    Answer set_ready(bool ready = true) {
        return detail::answer(instep_room_set_ready(match_, ready));
    }
    Answer chat(std::string_view line) {
        return detail::answer(instep_room_chat(match_, detail::CText(line)));
    }

    // For the leader

    Answer set_ai(Id seat, Strength strength) {
        return detail::answer(instep_room_set_ai(match_, seat, detail::code(strength)));
    }
    /// The team of each seat.
    Answer set_layout(Span<Id> teams) {
        return detail::answer(instep_room_set_layout(match_, teams.data(), teams.size()));
    }
    Answer set_recipe(std::string_view code) {
        return detail::answer(instep_room_set_recipe(match_, detail::CText(code)));
    }
    Answer kick(Id member) { return detail::answer(instep_room_kick(match_, member)); }
    Answer rematch() { return detail::answer(instep_room_rematch(match_)); }
    Answer reopen() { return detail::answer(instep_room_reopen(match_)); }

private:
    friend class Match;
    explicit Room(InstepMatch *match) noexcept : match_(match) {}

    InstepMatch *match_;
};

}  // namespace instep
