// What a match is opened with. Zero, empty and null mean the default.
#pragma once

#include "network.hpp"
#include "steam.hpp"
#include "world.hpp"

namespace instep {

/// What Instep needs to know of a game's own simulation. A guest's needs only the sections.
struct OwnSimulation {
    /// From 1 ms to 1 s; 50 ms by default.
    std::chrono::microseconds tick{};
    std::uint32_t faction_count = 0;
    std::uint32_t perk_count = 0;
    FactionMode faction_mode{};
    /// Teammates may play the same faction.
    bool shared_factions = false;
    /// The length of a series.
    std::uint32_t best_of = 0;
    /// A name for each hash that answers a hash step. The default is one, called "state".
    std::vector<std::string> section_names;
};

/// This machine's own side of a match.
struct MatchConfig {
    /// A host with other rules refuses this guest. Null takes the host's, or a save's.
    const Rules *rules = nullptr;
    /// In place of `rules`.
    std::optional<OwnSimulation> own_simulation;
    /// It must be the same on every peer.
    std::string game_id;
    /// So must this.
    std::string game_version;
    /// The person's.
    std::string name;
    std::string password;
    /// The game's own blob for this person.
    Bytes profile;
    bool spectate = false;
    /// Picks, gets ready and plays this person's seat with the AI's brain.
    bool autoplay = false;
    /// After `MatchEventKind::loading`, waits for `Match::scene_ready`.
    bool loads_scene = false;
    /// Starts no network thread.
    bool manual = false;
    /// Runs every tick twice, with a save and a load between, and fails if the results differ.
    bool sync_test = false;
    std::uint32_t threads = 0;
    /// A file that is kept current, for `Match::rejoin`.
    std::filesystem::path ticket_path;
    /// A file to write the replay to.
    std::filesystem::path record_path;
    Transport transport{};
    /// Where a UDP host listens, such as "0.0.0.0:7777".
    std::string listen;
    /// On a custom or simulated transport, the number that others reach this machine by.
    std::uint64_t peer_id = 0;
    /// For `Transport::simulated`.
    const Network *network = nullptr;
    /// For `Transport::steam`.
    const Steam *steam = nullptr;
    /// On UDP, hosts the room on a dedicated server: its invite, or several with commas between.
    std::string server;
};

/// What the room's creator chooses. An optional field's zero is a real zero.
struct RoomConfig {
    using Time = std::optional<std::chrono::milliseconds>;

    Setup setup;
    /// How many people the start waits for.
    std::uint32_t people = 0;
    /// The first recipe's code; by default that of the config's rules.
    std::optional<std::string> recipe;
    /// The game's own blob for the match.
    Bytes data;
    /// From `Match::save`, in place of setup, recipe and data.
    Bytes save;
    /// The tick at which an undecided game ends as a draw.
    std::uint32_t tick_limit = 0;
    /// From everyone being ready to the start; 3 s by default.
    Time countdown;
    /// For each pick of a draft; 20 s by default.
    Time draft_pick;
    /// How long a loading player is waited for; 45 s by default.
    Time loading;
    /// How long an absent duellist or a lost host is waited for; 150 s by default.
    Time absence;
    /// How long each player may pause in one game; 120 s by default.
    Time pause_budget;
    /// The least time from an order to its turn; 50 ms by default.
    Time min_delay;
    /// 4 by default.
    std::optional<std::uint32_t> max_spectators;
    std::chrono::milliseconds spectator_delay{};
    HostLoss host_loss{};
    OnDesync on_desync{};
    /// Guests do not learn each other's addresses, so no successor can be elected.
    bool no_direct_links = false;
    /// Ticks between hashes; 1 by default.
    std::uint32_t hash_every = 0;
    /// Shows the room in the public list, Steam's or a server's.
    bool listed = false;
    /// A lobby that the game has made and owns, in place of a new one.
    std::uint64_t steam_lobby = 0;
};

namespace detail {

/// The C config, with what it points to that the C++ one does not hold.
class RawMatchConfig {
public:
    explicit RawMatchConfig(const MatchConfig &config)
        : ticket_path_(utf8(config.ticket_path)), record_path_(utf8(config.record_path)) {
        c.rules = handle_or_null(config.rules);
        c.own_simulation = config.own_simulation ? keep(*config.own_simulation) : nullptr;
        c.game_id = c_text_or_null(config.game_id);
        c.game_version = c_text_or_null(config.game_version);
        c.name = c_text_or_null(config.name);
        c.password = c_text_or_null(config.password);
        lend(config.profile, c.profile, c.profile_length);
        c.spectate = config.spectate;
        c.autoplay = config.autoplay;
        c.loads_scene = config.loads_scene;
        c.manual = config.manual;
        c.sync_test = config.sync_test;
        c.threads = config.threads;
        c.ticket_path = c_text_or_null(ticket_path_);
        c.record_path = c_text_or_null(record_path_);
        c.transport = code(config.transport);
        c.listen = c_text_or_null(config.listen);
        c.peer_id = config.peer_id;
        c.network = handle_or_null(config.network);
        c.steam = handle_or_null(config.steam);
        c.server = c_text_or_null(config.server);
    }
    RawMatchConfig(const RawMatchConfig &) = delete;
    operator const InstepMatchConfig *() const noexcept { return &c; }

private:
    const InstepOwnSimulation *keep(const OwnSimulation &own) {
        for (const std::string &name : own.section_names) sections_.push_back(c_text(name));
        own_.tick_microseconds = count_of(own.tick);
        own_.faction_count = own.faction_count;
        own_.perk_count = own.perk_count;
        own_.faction_mode = code(own.faction_mode);
        own_.shared_factions = own.shared_factions;
        own_.best_of = own.best_of;
        lend(sections_, own_.section_names, own_.section_count);
        return &own_;
    }

    std::string ticket_path_, record_path_;
    std::vector<const char *> sections_;
    InstepOwnSimulation own_ = sized<InstepOwnSimulation>();
    InstepMatchConfig c = sized<InstepMatchConfig>();
};

/// Likewise.
class RawRoomConfig {
public:
    explicit RawRoomConfig(const RoomConfig &room) : setup_(to_raw(room.setup)) {
        c.setup = &setup_;
        c.people = room.people;
        c.recipe = room.recipe ? c_text(*room.recipe) : nullptr;
        lend(room.data, c.data, c.data_length);
        lend(room.save, c.save, c.save_length);
        c.tick_limit = room.tick_limit;
        c.countdown_ms = chosen(room.countdown);
        c.draft_pick_ms = chosen(room.draft_pick);
        c.loading_ms = chosen(room.loading);
        c.absence_ms = chosen(room.absence);
        c.pause_budget_ms = chosen(room.pause_budget);
        c.min_delay_ms = chosen(room.min_delay);
        c.max_spectators = room.max_spectators ? chosen(*room.max_spectators) : 0;
        c.spectator_delay_ms = count_of(room.spectator_delay);
        c.host_loss = code(room.host_loss);
        c.on_desync = code(room.on_desync);
        c.no_direct_links = room.no_direct_links;
        c.hash_every = room.hash_every;
        c.listed = room.listed;
        c.steam_lobby = room.steam_lobby;
    }
    RawRoomConfig(const RawRoomConfig &) = delete;
    operator const InstepRoomConfig *() const noexcept { return &c; }

private:
    static std::uint32_t chosen(std::uint32_t value) noexcept { return value == 0 ? zero : value; }
    static std::uint32_t chosen(RoomConfig::Time time) {
        return time ? chosen(count_of(*time)) : 0;
    }

    InstepSetup setup_;
    InstepRoomConfig c = sized<InstepRoomConfig>();
};

}  // namespace detail
}  // namespace instep
