#pragma once

#include "calls.hpp"

namespace instep {

/// The public rooms of one or more dedicated servers, as one list that renews itself.
class RoomList : public detail::Owner<InstepRoomList, instep_room_list_free> {
public:
    using Owner::Owner;

    /// `servers` is a server's invite, or several with commas between them.
    static RoomList open(std::string_view servers, std::string_view game_id = {}) {
        return detail::make<RoomList>(instep_room_list_open, detail::CText(servers),
                                      detail::CText(game_id));
    }

    /// Once a frame. It throws while no server at all answers, and keeps trying.
    SearchStatus update() { return detail::get<SearchStatus>(instep_room_list_update, handle()); }
    std::vector<RoomListing> rooms(std::vector<RoomListing> reuse = {}) const {
        return detail::fill(std::move(reuse), instep_room_list_rooms, handle());
    }
};

}  // namespace instep
