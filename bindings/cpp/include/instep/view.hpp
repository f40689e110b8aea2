#pragma once

#include "calls.hpp"

namespace instep {

/// A place or a direction in your scene.
using ScenePoint = std::array<float, 3>;

/// What to draw, and in whose terms. Zero in a number means its default.
struct View {
    /// Whose eyes to use.
    Id team = everyone;
    /// If there are any, each transform is followed by its patron's or its owner's colour.
    std::vector<Colour> colours;
    Subject subject{};
    /// The only kind to show.
    Id kind = 0;
    Grouping group{};
    Layout layout{};
    /// By default, the usual ones for the layout.
    Axes axes{};
    ViewFlags flags{};
    /// The side of a tile in your units; 1 by default.
    float tile_size = 0;
    /// The height of one level of ground, in tiles; 0.5 by default.
    float level_height = 0;
    /// How far above the ground things fly, in tiles; 2 by default.
    float air_height = 0;
    /// Where the corner of the map's first tile is.
    ScenePoint origin{};

    /// How many floats each transform takes.
    std::size_t row_floats() const;
    /// The point of the map under a place in your scene.
    MapPoint to_map(ScenePoint position) const;
};

namespace detail {

inline InstepView to_raw(const View &view) {
    auto c = sized<InstepView>();
    c.team = view.team;
    lend(view.colours, c.colours, c.colour_count, c.colour_stride);
    c.subject = code(view.subject);
    c.kind = view.kind;
    c.group = code(view.group);
    c.layout = code(view.layout);
    c.axes = code(view.axes);
    c.flags = code(view.flags);
    c.tile_size = view.tile_size;
    c.level_height = view.level_height;
    c.air_height = view.air_height;
    std::copy(view.origin.begin(), view.origin.end(), c.origin);
    return c;
}

}  // namespace detail

inline std::size_t View::row_floats() const {
    const InstepView c = detail::to_raw(*this);
    return detail::get<std::size_t>(instep_view_row_floats, &c);
}

inline MapPoint View::to_map(ScenePoint position) const {
    const InstepView c = detail::to_raw(*this);
    return detail::get_point(instep_view_to_map, &c, position.data());
}

}  // namespace instep
