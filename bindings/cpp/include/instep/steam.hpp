#pragma once

#include "calls.hpp"

namespace instep {

/// How to reach Steam.
struct SteamConfig {
    SteamRunBy run_by{};
    /// Valve's library; by default its usual name.
    std::filesystem::path library;
};

/// The Steam client and its user. Its matches keep it alive.
class Steam : public detail::Owner<InstepSteam, instep_steam_free> {
public:
    using Owner::Owner;

    /// Throws `Result::unavailable` wherever Steam is absent.
    static Steam open(const SteamConfig &config = {}) {
        const std::string library = detail::utf8(config.library);
        auto c = detail::sized<InstepSteamConfig>();
        c.run_by = detail::code(config.run_by);
        c.library = detail::c_text_or_null(library);
        return detail::make<Steam>(instep_steam_open, &c);
    }

    /// Once a frame.
    SteamState update() { return detail::get<SteamState>(instep_steam_update, handle()); }
    /// Takes the invite that the person has accepted, for `Match::join`.
    std::optional<std::string> next_invite() {
        std::string invite = detail::text(instep_steam_next_invite, handle());
        return invite.empty() ? std::nullopt : std::optional(std::move(invite));
    }
    /// Starts a search for public rooms.
    void find_rooms(std::string_view game_id = {}) {
        detail::check(instep_steam_find_rooms(handle(), detail::CText(game_id)));
    }
    /// Those of the last search that ended.
    std::vector<RoomListing> rooms(std::vector<RoomListing> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_steam_rooms, handle());
    }
};

}  // namespace instep
