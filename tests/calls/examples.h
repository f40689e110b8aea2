// Sound arguments, by which every function can succeed. A number that has none is 1.
#pragma once

#include <functional>

#include "header.h"

struct Example {
    std::string label;
    Word word;
    // The elements of an array.
    size_t count = 0;
};

using Examples = std::vector<Example>;

// Keeps a value for as long as the program runs.
template <class T> T *kept(T value) { return new T(std::move(value)); }

class Catalogue {
public:
    // `pattern` fits a type, or a function and its parameter, as in "instep_rules_find.name". Of the
    // patterns that fit a parameter, the one that was first given has its examples.
    template <class T> void add(const char *pattern, const std::string &label, T value, size_t count = 0) {
        add_fresh(pattern, label, [=] { return Word::of(value); }, count);
    }

    void add_bytes(const char *pattern, const std::string &label, const std::string &bytes) {
        add(pattern, label, kept(bytes)->c_str(), bytes.size());
    }

    // For a value that is made anew for each function.
    void add_fresh(const char *pattern, const std::string &label, std::function<Word()> make, size_t count = 0) {
        entries_.push_back({pattern, label, std::move(make), count});
    }

    Examples find(const Function &function, const Member &parameter) const {
        Examples found;
        std::string chosen;
        for (const Entry &entry : entries_) {
            bool is_its = fits(function.name + "." + parameter.name, entry.pattern) || parameter.type == entry.pattern;
            if (is_its && chosen.empty()) chosen = entry.pattern;
            if (chosen == entry.pattern) found.push_back({entry.label, entry.make(), entry.count});
        }
        return found;
    }

private:
    struct Entry {
        const char *pattern;
        std::string label;
        std::function<Word()> make;
        size_t count;
    };
    std::vector<Entry> entries_;
};

inline Catalogue examples;
