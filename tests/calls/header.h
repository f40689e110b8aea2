// include/instep.h as data. describe.awk writes the tables.
#pragma once

#include <fnmatch.h>
#include <instep.h>

#include <cstring>
#include <map>
#include <set>
#include <string>
#include <vector>

// One argument of any type.
struct Word {
    uint64_t bits = 0;

    template <class T> static Word of(T value) {
        Word word;
        memcpy(&word.bits, &value, sizeof value);
        return word;
    }

    template <class T> operator T() const {
        T value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
};

// A parameter of a function, or a field of a struct.
struct Member {
    std::string name, type;
    int stars;
    bool is_const;
    // Where it is in its struct, or in a call's Words.
    size_t offset, size;
};

using Members = std::vector<Member>;

struct Record {
    size_t size;
    Members members;

    bool begins_with_size() const { return members[0].name == "size"; }
};

struct Function {
    std::string name, returns;
    Members parameters;
    // Gives INSTEP_OK for a function that returns no InstepResult.
    InstepResult (*call)(const Word *);
};

extern const std::set<std::string> HANDLES;
extern const std::map<std::string, Record> RECORDS;
extern const std::vector<Function> FUNCTIONS;

inline bool fits(const std::string &text, const char *pattern) {
    return fnmatch(pattern, text.c_str(), FNM_EXTMATCH) == 0;
}

inline bool is_handle(const Member &member) { return member.stars == 1 && HANDLES.count(member.type); }
inline bool is_new_handle(const Member &member) { return member.stars == 2 && HANDLES.count(member.type); }
inline bool is_text(const Member &member) { return member.stars == 1 && member.is_const && member.type == "char"; }

// Whether it leads to memory of the caller's whose length the caller gives or the type says.
inline bool is_array(const Member &member) { return member.stars > 0 && !is_handle(member) && !is_text(member); }

inline uint64_t read(const Member &member, const char *frame) {
    uint64_t value = 0;
    memcpy(&value, frame + member.offset, member.size);
    return value;
}

// What an array holds. An element that is no struct is given as a struct of one nameless field.
inline Record element_of(const Member &array) {
    if (array.stars == 1 && RECORDS.count(array.type)) return RECORDS.at(array.type);
    bool is_wide = array.stars > 1 || fits(array.type, "@(size_t|uint64_t|double)");
    size_t size = is_wide ? 8 : fits(array.type, "@(void|char|uint8_t)") ? 1 : 4;
    return {size, {{"", array.type, array.stars - 1, array.is_const, 0, size}}};
}

// The member that gives an array's "count" or "stride". Among parameters it follows the array; among
// fields it shares the start of the array's name, as `lane_point_count` does with `lane_points`.
inline const Member *measure_of(const Members &members, const Member &array, const std::string &measure) {
    const char *pattern = measure == "stride" ? "?(*_)stride" : "@(capacity|?(*_)length|?(*_)count)";
    const Member *found = nullptr;
    if (members[0].name != "size") {
        for (const Member *next = &array + 1; next != members.data() + members.size(); next++) {
            if (next->stars > 0 || next->type != "size_t") break;
            if (fits(next->name, pattern)) return next;
        }
        return nullptr;
    }
    for (const Member &other : members) {
        std::string stem = other.name.substr(0, other.name.rfind('_'));
        bool is_its = fits(other.name, pattern) && array.name.rfind(stem, 0) == 0;
        if (is_its && (!found || other.name.size() > found->name.size())) found = &other;
    }
    return found;
}
