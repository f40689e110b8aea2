#pragma once

#include "config.hpp"
#include "room.hpp"
#include "steps.hpp"

namespace instep {

/// A match's event with what it carries.
struct MatchNews : MatchEvent {
    /// A name, a line of chat or a reason. People's own text: never treat it as markup.
    std::string text;
    /// An ally's order, for `Order::decode`.
    Bytes data;
};

/// For the game to carry, on `Transport::custom`.
struct Packet {
    std::uint64_t peer_id = 0;
    Bytes bytes;
};

/// One machine's part in a room and its games. Destroying it without `leave` keeps the seat for a
/// rejoin.
class Match : public detail::Steps<detail::Owner<InstepMatch, instep_match_free>,
                                   instep_match_next_step, instep_match_step_inputs,
                                   instep_match_step_data, instep_match_answer_save,
                                   instep_match_answer_load, instep_match_answer_hash> {
public:
    using Steps::Steps;

    static Match offline(const MatchConfig &config, const RoomConfig &room = {}) {
        return detail::make<Match>(instep_match_offline, detail::RawMatchConfig(config),
                                   detail::RawRoomConfig(room));
    }
    static Match host(const MatchConfig &config, const RoomConfig &room = {}) {
        return detail::make<Match>(instep_match_host, detail::RawMatchConfig(config),
                                   detail::RawRoomConfig(room));
    }
    /// It does not wait: `update` throws if the room cannot be entered.
    static Match join(const MatchConfig &config, std::string_view invite) {
        return detail::make<Match>(instep_match_join, detail::RawMatchConfig(config),
                                   detail::CText(invite));
    }
    /// With no ticket, it reads the file at the config's `ticket_path`.
    static Match rejoin(const MatchConfig &config, ByteSpan ticket = {}) {
        return detail::make<Match>(instep_match_rejoin, detail::RawMatchConfig(config),
                                   ticket.data(), ticket.size());
    }

    /// Begins a frame, and runs the turns that are due for about `budget` at most (0 is no limit).
    /// An Error means that the match is over; its events and its world can still be read.
    void update(std::chrono::microseconds budget = {}) {
        detail::check(instep_match_update(handle(), detail::count_of(budget)));
    }
    /// The oldest that has not been read.
    std::optional<MatchNews> next_event() {
        const auto event = detail::poll<MatchEvent>(instep_match_next_event, handle());
        if (!event) return std::nullopt;
        return MatchNews{*event, detail::text(instep_match_event_text, handle()),
                         detail::bytes(instep_match_event_data, handle())};
    }
    /// Gives up the seat for good.
    void leave() { detail::check(instep_match_leave(handle())); }

    MatchState state() const { return detail::get<MatchState>(instep_match_state, handle()); }
    Room room() { return Room(handle()); }
    /// It always leads to the present world, and throws while the state lacks `has_world`.
    WorldRef world() { return detail::make<WorldRef>(instep_match_world, handle()); }
    std::string invite() const { return detail::text(instep_match_invite, handle()); }
    /// On Steam. With no id, its overlay asks for some.
    Answer invite_friend(std::uint64_t steam_id = 0) {
        return detail::answer(instep_match_invite_friend(handle(), steam_id));
    }
    /// It holds the seat's secret key.
    Bytes ticket() const { return detail::bytes(instep_match_ticket, handle()); }
    std::vector<Peer> peers(std::vector<Peer> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_match_peers, handle());
    }
    Traffic traffic() const { return detail::get<Traffic>(instep_match_traffic, handle()); }
    /// The latest.
    Desync desync() const { return detail::get<Desync>(instep_match_desync, handle()); }
    /// To attach to a bug report.
    std::string desync_file() const { return detail::text(instep_match_desync_file, handle()); }
    /// A replay file of the current game so far, or of the last one.
    Bytes replay() const { return detail::bytes(instep_match_replay, handle()); }
    /// For `RoomConfig::save`. A game's own simulation passes its state.
    Bytes save(std::string_view label = {}, ByteSpan own_state = {}) {
        return detail::bytes(instep_match_save, handle(), detail::CText(label), own_state.data(),
                             own_state.size());
    }

    // During a game

    void scene_ready() { detail::check(instep_match_scene_ready(handle())); }
    /// For this machine's seat. It runs on every machine a round trip later.
    Answer submit(const Order &order) {
        const InstepOrder c = detail::to_raw(order);
        return detail::answer(instep_match_submit(handle(), &c));
    }
    /// The bytes of an order that has not run yet, counting from 1 for the oldest.
    Bytes pending_order(std::uint32_t number) const {
        return detail::bytes(instep_match_pending_order, handle(), number);
    }
    Answer set_paused(bool paused) {
        return detail::answer(instep_match_set_paused(handle(), paused));
    }
    /// For the leader: from 25 to 800.
    Answer set_speed(std::uint32_t percent) {
        return detail::answer(instep_match_set_speed(handle(), percent));
    }
    Answer vote_surrender(bool yes = true) {
        return detail::answer(instep_match_vote_surrender(handle(), yes));
    }
    Answer team_chat(std::string_view line) {
        return detail::answer(instep_match_team_chat(handle(), detail::CText(line)));
    }
    /// Marks a place for one's teammates.
    Answer ping(MapPoint at, std::uint32_t code = 0) {
        return detail::answer(instep_match_ping(handle(), at.x, at.y, code));
    }

    // For a game's own simulation

    Answer send(ByteSpan order) {
        return detail::answer(instep_match_send(handle(), order.data(), order.size()));
    }
    /// On the leader's machine, for a seat that is empty or lent.
    Answer send_for_bot(Id seat, ByteSpan order) {
        return detail::answer(
            instep_match_send_for_bot(handle(), seat, order.data(), order.size()));
    }
    void eliminate(Id seat) { detail::check(instep_match_eliminate(handle(), seat)); }
    /// With the winning team, or 0 for a draw.
    void finish(Id winner) { detail::check(instep_match_finish(handle(), winner)); }

    // For a game's own transport

    std::optional<Packet> next_packet() {
        Packet packet;
        packet.bytes = detail::bytes(instep_match_next_packet, handle(), &packet.peer_id);
        return packet.bytes.empty() ? std::nullopt : std::optional(std::move(packet));
    }
    void deliver(std::uint64_t peer_id, ByteSpan packet) {
        detail::check(instep_match_deliver(handle(), peer_id, packet.data(), packet.size()));
    }
};

}  // namespace instep
