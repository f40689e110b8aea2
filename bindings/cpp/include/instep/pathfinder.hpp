#pragma once

#include "map.hpp"

namespace instep {

/// A rectangle of tiles.
struct Area {
    /// Its top left tile.
    Tile corner;
    std::int32_t width = 1;
    std::int32_t height = 1;
};

/// Routes across a map for a game's own simulation. It holds nothing that the game must save.
class Pathfinder : public detail::Owner<InstepPathfinder, instep_pathfinder_free> {
public:
    using Owner::Owner;
    explicit Pathfinder(const Map &map)
        : Pathfinder(detail::make<Pathfinder>(instep_pathfinder_new, map.handle())) {}

    void set_blocked(Area area, bool blocked) {
        detail::check(instep_pathfinder_set_blocked(handle(), area.corner.x, area.corner.y,
                                                    area.width, area.height, blocked));
    }
    void set_terrain(Tile tile, Terrain terrain) {
        detail::check(
            instep_pathfinder_set_terrain(handle(), tile.x, tile.y, detail::code(terrain)));
    }

    bool is_line_open(const Trip &trip) const {
        return detail::get<Flag>(instep_pathfinder_is_line_open, handle(), detail::raw(&trip));
    }
    /// The next straight walk. Trips with one goal share the search, so this is the call for
    /// crowds.
    Leg next_leg(const Trip &trip) {
        return detail::get<Leg>(instep_pathfinder_next_leg, handle(), detail::raw(&trip));
    }
    /// The corners of a whole route, ends included; none if there is no way. If `reuse` is too
    /// small, the search runs twice.
    std::vector<MapPoint> route(const Trip &trip, std::vector<MapPoint> reuse = {}) {
        return detail::fill(std::move(reuse), instep_pathfinder_route, handle(),
                            detail::raw(&trip));
    }
    /// Whether blocking the area would cut the trip's last way.
    bool would_cut(const Trip &trip, Area area) const {
        return detail::get<Flag>(instep_pathfinder_would_cut, handle(), detail::raw(&trip),
                                 area.corner.x, area.corner.y, area.width, area.height);
    }
};

}  // namespace instep
