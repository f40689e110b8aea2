// Copies a sound call's arguments into fenced memory with one change made, and lists the changes that
// can be made.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "changes.h"

// Stands for a pointer to whatever a call fills.
constexpr uint64_t OUTPUT = 1;

// Memory that ends at a page which no one may touch. Past its contents it is zeros that take no room.
class Block {
public:
    Block(std::string contents, size_t size) : contents_(std::move(contents)) {
        auto page = static_cast<size_t>(getpagesize());
        size_t padding = -size % page;
        mapped_ = padding + size + page;
        pages_ = static_cast<char *>(mmap(nullptr, mapped_, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        if (pages_ == MAP_FAILED || mprotect(pages_, padding + contents_.size(), PROT_READ | PROT_WRITE) ||
            mprotect(pages_ + padding + size, page, PROT_NONE)) {
            throw std::system_error(errno, std::generic_category());
        }
        start = pages_ + padding;
        contents_.copy(start, contents_.size());
    }
    Block(const Block &) = delete;
    ~Block() { munmap(pages_, mapped_); }

    bool is_untouched() const { return contents_.compare(0, contents_.size(), start, contents_.size()) == 0; }

    char *start;

private:
    std::string contents_;
    char *pages_;
    size_t mapped_;
};

class Arguments {
public:
    Arguments(const Function &function, std::vector<Word> sound, Change change, std::vector<Change> *possible = nullptr)
        : words(std::move(sound)), change_(std::move(change)), possible_(possible) {
        place(function.parameters, reinterpret_cast<char *>(words.data()), "", function.name);
    }

    // The path of some memory that a call has written to, other than `allowed`; else nothing.
    std::string touched(const std::string &allowed) const {
        for (const auto &[path, block] : blocks_) {
            if (path != allowed && !block.is_untouched()) return path;
        }
        return "";
    }

    std::vector<Word> words;

private:
    static constexpr size_t LARGEST_STRUCT = 4096, LARGEST_ARRAY = size_t{1} << 44;

    static std::string join(const std::string &outer, const std::string &name) {
        return name.empty() ? outer : outer + "." + name;
    }

    static size_t count_of(const Members &members, const Member &array, const char *frame) {
        if (const Member *count = measure_of(members, array, "count")) return read(*count, frame);
        if (array.type == "float") return 3;
        // A map's grids.
        size_t count = 1;
        for (const Member &side : members) {
            if (array.type == "uint8_t" && fits(side.name, "@(width|height)")) count *= read(side, frame);
        }
        return count;
    }

    // `frame` holds the members, and has its pointers led to fenced copies.
    void place(const Members &members, char *frame, const std::string &path, const std::string &owner) {
        if (members.empty()) return;
        const std::string sound(frame, members.back().offset + members.back().size);
        for (const Member &member : members) {
            std::string inner = path + "." + member.name;
            if (possible_) list_changes(members, member, sound.data(), inner, join(owner, member.name), path.empty());
            if (inner == change_.path) change_.bytes.copy(frame + member.offset, change_.bytes.size());
        }
        for (const Member &member : members) {
            std::string inner = path + "." + member.name;
            if (member.stars == 0 && RECORDS.count(member.type)) {
                place(RECORDS.at(member.type).members, frame + member.offset, inner, member.type);
            } else if (is_array(member) && read(member, frame) != 0) {
                char *copy = place_array(members, member, sound.data(), frame, inner, owner);
                memcpy(frame + member.offset, &copy, sizeof copy);
            }
        }
    }

    char *place_array(const Members &members, const Member &array, const char *sound, const char *frame,
                      const std::string &path, const std::string &owner) {
        Record element = element_of(array);
        const char *source = Word{read(array, frame)};
        bool is_output = read(array, frame) == OUTPUT;
        std::string first = is_output ? std::string(element.size, '\xa5') : std::string(source, element.size);
        std::string name = RECORDS.count(array.type) ? array.type : join(owner, array.name);
        if (!is_output) {
            place(element.members, first.data(), path, name);
        } else if (element.begins_with_size()) {
            memcpy(first.data(), &element.size, sizeof(uint32_t));
            place({element.members[0]}, first.data(), path, name);
        }

        // A size that no struct or array can have must be refused unread.
        const Member *given_stride = measure_of(members, array, "stride");
        size_t stride = given_stride                 ? read(*given_stride, frame)
                        : element.begins_with_size() ? read(element.members[0], first.data())
                                                     : element.size;
        if (stride > LARGEST_STRUCT || stride < 4) stride = element.size;
        size_t count = count_of(members, array, frame), rows = count_of(members, array, sound);
        if (count > LARGEST_ARRAY / stride) count = rows;

        std::string contents(std::min(rows, count) * stride, is_output ? '\xa5' : '\0');
        for (size_t row = 0; row < std::min(rows, count) && (row == 0 || !is_output); row++) {
            const char *from = row == 0 ? first.data() : source + row * element.size;
            memcpy(&contents[row * stride], from, std::min(stride, element.size));
        }
        return blocks_.try_emplace(path, std::move(contents), count * stride).first->second.start;
    }

    void list_changes(const Members &members, const Member &member, const char *frame, const std::string &path,
                      const std::string &subject, bool is_parameter) {
        Changes changes(*possible_, path, subject);
        auto measures = [&](const char *measure) {
            return std::any_of(members.begin(), members.end(), [&](const Member &array) {
                return is_array(array) && read(array, frame) != 0 && measure_of(members, array, measure) == &member;
            });
        };
        if (member.stars > 0) {
            bool follows_text = &member >= members.data() + 2 && (&member)[-2].type == "char";
            if (read(member, frame) != 0) changes.null(member, is_parameter, follows_text);
            if (is_text(member)) changes.text();
        } else if (member.type == "char") {
            changes.text_in_place(member.size);
        } else if (member.name == "capacity") {
            changes.capacity(read(member, frame));
        } else if (member.name == "size" || measures("stride")) {
            uint64_t size = read(member, frame);
            member.size == 4 ? changes.size(static_cast<uint32_t>(size)) : changes.size(size);
        } else if (measures("count")) {
            uint64_t count = read(member, frame);
            member.size == 4 ? changes.count(static_cast<uint32_t>(count)) : changes.count(count);
        } else if (!RECORDS.count(member.type) && !fits(member.name, "*_@(stride|length)")) {
            changes.number(member, frame);
        }
    }

    Change change_;
    std::vector<Change> *possible_;
    std::map<std::string, Block> blocks_;
};
