//! What the header's conventions leave open. A new declaration needs an entry here only if the
//! name or the type that it gets by default reads badly.

/// Names for types, families of constants and functions. Several avoid one of UnityEngine's.
pub const NAMES: &[(&str, &str)] = &[
    ("InstepEvent", "WorldEvent"),
    ("InstepInput", "StepInput"),
    ("InstepNetwork", "SimulatedNetwork"),
    ("InstepStart", "MapStart"),
    ("INSTEP_ACTION_", "UnitAction"),
    ("INSTEP_ERROR_", "ErrorCode"),
    ("INSTEP_EVENT_", "WorldEventKind"),
    ("INSTEP_FACTIONS_", "FactionMode"),
    ("INSTEP_GROUP_", "Grouping"),
    ("INSTEP_JOB_", "JobKind"),
    ("INSTEP_LEFT_", "LeaveReason"),
    ("INSTEP_LEG_", "LegEnd"),
    ("INSTEP_LIST_", "RulesList"),
    ("INSTEP_MATCH_EVENT_", "MatchEventKind"),
    ("INSTEP_MOMENT_", "MomentKind"),
    ("INSTEP_OFFERS_", "Offer"),
    ("INSTEP_ORDER_", "OrderKind"),
    ("INSTEP_PHASE_", "RoomPhase"),
    ("INSTEP_SEARCH_", "SearchStatus"),
    ("INSTEP_SEAT_", "SeatChange"),
    ("INSTEP_SERIES_", "SeriesKind"),
    ("INSTEP_SQUARE_EVENT_", "SquareEventKind"),
    ("INSTEP_STATUS_", "MatchStatus"),
    ("INSTEP_STEP_", "StepKind"),
    ("INSTEP_TERRAIN_", "TerrainKind"),
    ("INSTEP_TRAIT_", "Traits"),
    ("INSTEP_UNIT_", "UnitFlags"),
    ("INSTEP_VIEW_", "ViewFlags"),
    ("instep_match_update", "UpdateOnly"),
    ("instep_playback_update", "UpdateOnly"),
    ("instep_rules_count", "Count"),
    ("instep_square_update", "UpdateOnly"),
    ("instep_hash", "Hash"),
    ("instep_world_line_of_sight", "HasLineOfSight"),
];

/// Classes that are not handles, by the prefix of their functions. Anything left is `Library`'s.
pub const CLASSES: &[(&str, &str)] = &[
    ("instep_double_", "PortableMath"),
    ("instep_room_", "Room"),
    ("instep_rule_step_", "RuleStep"),
    ("instep_save_", "Saves"),
    ("instep_view_", "View"),
];

/// Classes that show one side of a handle.
pub const FACETS: &[(&str, &str)] = &[("Room", "InstepMatch"), ("RuleStep", "InstepWorld")];

/// Prefixes of the functions and types that are bound by hand, beside the generated folder.
pub const BY_HAND: &[&str] = &[
    "InstepMapPoint",
    "instep_dice_roll",
    "instep_fixed_",
    "instep_last_error",
    "instep_match_world",
    "instep_order_decode",
    "instep_playback_world",
];

/// A call that returns something is named `Get...`, unless it begins with one of these words.
pub const VERBS: &[&str] = &[
    "cast", "check", "find", "is", "next", "pick", "roll", "save", "spawn", "suggest", "take",
    "to", "update", "would",
];

/// Calls that need no argument, and cost too much to be properties.
pub const COSTLY: &[&str] = &[
    "instep_map_to_text",
    "instep_match_desync_file",
    "instep_playback_report",
    "instep_world_hash",
];

/// Parameters that may be left out.
pub const OPTIONAL: &[(&str, &str)] = &[
    ("instep_match_rejoin", "ticket"),
    ("instep_match_save", "label"),
    ("instep_match_save", "state"),
    ("instep_playback_take_over", "state"),
    ("instep_room_list_open", "game_id"),
    ("instep_rules_parse", "file_name"),
    ("instep_steam_find_rooms", "game_id"),
];

/// Families for the numbers whose own comment names none, by `name` or by `owner.name`.
pub const FAMILIES: &[(&str, &str)] = &[
    ("absence", "INSTEP_SEAT_"),
    ("change", "INSTEP_SEAT_"),
    ("instep_map_terrain.buffer", "INSTEP_TERRAIN_"),
    ("instep_save_text.which", "INSTEP_SAVE_TEXT_"),
    ("instep_world_fog.buffer", "INSTEP_FOG_"),
    ("instep_world_suggest.kind", "INSTEP_ORDER_"),
    ("instep_world_terrain.buffer", "INSTEP_TERRAIN_"),
    ("list", "INSTEP_LIST_"),
    ("offer", "INSTEP_OFFERS_"),
    ("refusal", "INSTEP_REFUSAL_"),
    ("relation", "INSTEP_RELATION_"),
    ("search", "INSTEP_SEARCH_"),
    ("stat", "INSTEP_STAT_"),
    ("strength", "INSTEP_STRENGTH_"),
    ("terrain", "INSTEP_TERRAIN_"),
];

/// Families whose values fill grids of bytes.
pub const BYTE_FAMILIES: &[&str] = &["INSTEP_FOG_", "INSTEP_TERRAIN_"];

/// The `int32_t` fields and parameters that are fixed point, besides pairs of x and y.
pub const FIXED_POINT: &[&str] =
    &["progress", "radius", "range", "sight", "slack", "speed", "splash"];

/// Structs whose x and y are not fixed point.
pub const IN_WHOLE_TILES: &[&str] = &["InstepTile"];

/// Configurations that are made every frame, and so hold spans in place of arrays.
pub const ON_THE_STACK: &[&str] = &["InstepOrder"];

/// Counts that mean something without their array.
pub const PUBLIC_COUNTS: &[&str] = &["InstepSetup.seat_count"];

/// The lengths, in C#, of arrays that have no count beside them.
pub const IMPLIED_LENGTHS: &[(&str, &str)] = &[
    ("InstepMapDefinition.heights", "(ulong)Width * Height"),
    ("InstepMapDefinition.terrain", "(ulong)Width * Height"),
];

pub fn chosen(table: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    table.iter().find(|(name, _)| *name == key).map(|(_, choice)| *choice)
}

pub fn is_by_hand(name: &str) -> bool {
    BY_HAND.iter().any(|prefix| name.starts_with(prefix))
}
