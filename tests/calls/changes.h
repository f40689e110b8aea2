// What is done to one argument or field of a sound call, and what must come of it.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "header.h"

enum class Verdict {
    either,
    taken,
    refused,
    // In at least one call, since an order's kind or a config's transport says which fields count.
    refused_somewhere,
};

struct Change {
    // From the parameter down, as in ".room.setup.seed".
    std::string path;
    // The function or the struct, and its member: "InstepSetup.seed".
    std::string subject;
    std::string label, bytes;
    Verdict verdict = Verdict::either;
};

// Where the header lets a pointer be null.
const std::vector<const char *> MAY_BE_NULL = {
    "*_free.*",
    "instep_rules_parse.file_name",
    "instep_match_save.label",
    "instep_@(steam_find_rooms|room_list_open).game_id",
    "InstepMapDefinition.@(name|terrain|heights)",
    "InstepSetup.@(map|seats)",
    "Instep*Config.@(game_id|game_version|name|password|*_path|listen|recipe|library)",
    "InstepMatchConfig.server",
};

// Where every value has a meaning.
const std::vector<const char *> ANY_NUMBER = {
    "*.@(seed|peer_id|stream|drawn|friend_id|steam_lobby|?(*_)microseconds|memory_cap|sections|rgba|bound)",
    "InstepConditions.*_ms",
    "InstepRoomConfig.@(tick_limit|@(absence|countdown|draft_pick|loading|pause_budget)_ms)",
    "instep_playback_@(seek|move_by).tick?(s)",
    "instep_rule_step_@(raise.*|grant.amount|modify.@(add|percent|ticks)|set_slot.value|spawn.facing)",
    "instep_match_ping.*",
    // A question may be about a place off the map.
    "@(InstepMapPoint|instep_view_*|instep_world_*).?(from_|to_)[xy]?([12])",
    // A ray that is no number misses.
    "instep_view_cast_ray.@(origin|direction)",
    // A unit that is not there counts as none.
    "instep_world_unit.unit",
    "instep_rule_step_*.@(attacker|healer|source)",
};

// Where 256 more than a sound value can be sound too.
const std::vector<const char *> OVER_A_BYTE = {
    "InstepMapDefinition.@(width|height)",
    "InstepOwnSimulation.@(faction|perk)_count",
    "*.@(hash_every|footprint)",
    "*_set_speed.percent",
};

// Where 65,536 more can.
const std::vector<const char *> OVER_TWO_BYTES = {
    "*.@(*_ms|unit)",
    "InstepWave.count",
};

// Where only some of the calls that take a struct read its array.
const std::vector<const char *> SELDOM_READ = {
    "InstepView.colour_*",
};

// The id of a unit that is gone, and whose row another unit has taken.
inline uint32_t stale_unit;

// Lists the changes to one member.
class Changes {
public:
    Changes(std::vector<Change> &list, std::string path, std::string subject)
        : list_(list), path_(std::move(path)), subject_(std::move(subject)) {}

    void null(const Member &member, bool is_parameter, bool follows_text_buffer) {
        Verdict refusal = is_parameter ? Verdict::refused : Verdict::refused_somewhere;
        bool is_optional = member.name == "buffer" || (member.name == "length" && follows_text_buffer);
        add("null", nullptr, is_optional ? Verdict::taken : unless(MAY_BE_NULL, refusal));
    }

    void text() {
        static const std::string long_text(100'000, 'x');
        add("empty", &""[0]);
        add("control characters", &"\x1b[2J\r\n\x7f"[0]);
        add("letters of several bytes", &"\xe2\x82\xac\xf0\x9f\x99\x82\xc3\xa9"[0]);
        add("100,000 letters", long_text.c_str());
        add("not UTF-8", &"a\xff\xfe"[0], Verdict::refused_somewhere);
    }

    void text_in_place(size_t size) {
        list_.push_back({path_, subject_, "empty", std::string(size, 0)});
        list_.push_back({path_, subject_, "unterminated", std::string(size, 'x'), Verdict::refused});
        list_.push_back({path_, subject_, "not UTF-8", "\xff", Verdict::refused});
    }

    // A struct's `size`, or an array's stride.
    template <class T> void size(T sound) {
        for (T size : {T{0}, T{3}, T{4097}, ~T{0}}) add(size, refusal_of_measure());
        add(static_cast<T>(sound - 4));
        add(static_cast<T>(sound + 8), Verdict::taken);
    }

    // The array is really as long as each of these says, if any array can be.
    template <class T> void count(T sound) {
        for (T count : {T{0}, T{1}, T(sound / 2), T(sound + 1), T{1 << 30}}) add(count);
        if (sound > 0) add(static_cast<T>(sound - 1));
        add(~T{0}, refusal_of_measure());
    }

    void capacity(size_t needed) {
        if (needed > 0) add(size_t{0}, Verdict::refused), add(needed - 1, Verdict::refused);
        add(SIZE_MAX, Verdict::taken);
    }

    void number(const Member &member, const char *frame) {
        Verdict refusal = unless(ANY_NUMBER, Verdict::refused_somewhere);
        if (member.type == "InstepFlag") {
            for (uint32_t flag : {0u, 1u, UINT32_MAX}) add(flag);
        } else if (member.type == "uint32_t") {
            whole_number(static_cast<uint32_t>(read(member, frame)), refusal);
        } else if (member.type == "int32_t") {
            for (int32_t value : {0, 1, -1, 47, 48, 48 * INSTEP_ONE, INT32_MAX}) add(value);
            add(INT32_MIN, refusal);
        } else if (member.type == "float") {
            for (float value : {0.0f, -1.0f, FLT_TRUE_MIN, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY}) add(value);
            add(NAN, refusal);
        } else if (member.type == "double") {
            for (double value : {0.0, -1.0, DBL_TRUE_MIN, DBL_MAX, HUGE_VAL, -HUGE_VAL, nan("")}) add(value);
        } else if (member.size == 1) {
            add(uint8_t{0});
            add(uint8_t{255}, member.type == "void" ? Verdict::either : refusal);
        } else {
            for (uint64_t value : {uint64_t{0}, uint64_t{1}, uint64_t{1} << 32, UINT64_MAX - 1}) add(value);
            add(UINT64_MAX, refusal);
        }
    }

private:
    void whole_number(uint32_t sound, Verdict refusal) {
        for (uint32_t value : {0u, 1u, 2u, 3u, 4u, 8u, 9u, 129u, 136u, 255u, 65'535u, 1u << 31, UINT32_MAX}) {
            if (value != sound) add(value);
        }
        // The largest is INSTEP_ZERO.
        add(UINT32_MAX - 1, refusal);
        bool is_unit = fits(subject_, "*.@(unit|units|target|attacker|healer|source)");
        add("a dead unit's id", stale_unit, is_unit ? refusal : Verdict::either);
        // A narrowing cast would take these for the sound value.
        add("256 too large", sound + 256, unless(OVER_A_BYTE, unless(OVER_TWO_BYTES, refusal)));
        add("65,536 too large", sound + 65'536, unless(OVER_TWO_BYTES, refusal));
    }

    bool is_among(const std::vector<const char *> &patterns) const {
        return std::any_of(patterns.begin(), patterns.end(), [&](const char *it) { return fits(subject_, it); });
    }

    Verdict unless(const std::vector<const char *> &exceptions, Verdict verdict) const {
        return is_among(exceptions) ? Verdict::either : verdict;
    }

    Verdict refusal_of_measure() const { return is_among(SELDOM_READ) ? Verdict::refused_somewhere : Verdict::refused; }

    template <class T> void add(const std::string &label, T value, Verdict verdict = Verdict::either) {
        list_.push_back({path_, subject_, label, {reinterpret_cast<const char *>(&value), sizeof value}, verdict});
    }

    template <class T> void add(T value, Verdict verdict = Verdict::either) {
        add(std::to_string(value), value, verdict);
    }

    std::vector<Change> &list_;
    std::string path_, subject_;
};
