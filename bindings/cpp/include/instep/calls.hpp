// The header's conventions for arguments, outputs and handles, each written once.
#pragma once

#include <chrono>
#include <filesystem>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <vector>

#include "structs.hpp"

namespace instep {

/// A unit, kind, seat, team, owner or member. They count from 1, and 0 means none.
using Id = std::uint32_t;
/// A number with 16 fractional bits, where `one` is 1.0.
using Fixed = std::int32_t;
using Bytes = std::vector<std::uint8_t>;

/// As a team: the eyes that see through all fog.
inline constexpr Id everyone = 0;

/// An argument that borrows the elements of an array, a vector or any contiguous container.
template <typename Element>
class Span {
public:
    Span() = default;
    Span(const Element *data, std::size_t size) noexcept : data_(data), size_(size) {}
    Span(const std::initializer_list<Element> &list) noexcept : Span(list.begin(), list.size()) {}
    template <typename Container, typename = decltype(std::data(std::declval<const Container &>()))>
    Span(const Container &elements) noexcept : Span(std::data(elements), std::size(elements)) {}

    const Element *data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }

private:
    const Element *data_ = nullptr;
    std::size_t size_ = 0;
};

/// An argument that borrows some memory, or the bytes of a contiguous container's elements.
class ByteSpan {
public:
    ByteSpan() = default;
    ByteSpan(const void *data, std::size_t size) noexcept : data_(data), size_(size) {}
    /// Without its terminating zero.
    ByteSpan(const char *text) noexcept : ByteSpan(std::string_view(text)) {}
    template <typename Container, typename Element = typename Container::value_type,
              typename = std::enable_if_t<std::is_trivially_copyable_v<Element>>>
    ByteSpan(const Container &elements) noexcept
        : ByteSpan(elements.data(), elements.size() * sizeof(Element)) {}

    const void *data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }

private:
    const void *data_ = nullptr;
    std::size_t size_ = 0;
};

namespace detail {

template <typename Value, typename = void>
struct RawOf {
    using Type = Value;
};
template <typename Struct>
struct RawOf<Struct, std::void_t<typename Struct::Raw>> {
    using Type = typename Struct::Raw;
};
template <typename Enum>
struct RawOf<Enum, std::enable_if_t<std::is_enum_v<Enum>>> {
    using Type = std::underlying_type_t<Enum>;
};
template <>
struct RawOf<Flag> {
    using Type = InstepFlag;
};

/// The same memory under its C type. Only the library reads or writes through the result.
template <typename Value>
auto *raw(Value *value) noexcept {
    using Raw = typename RawOf<std::remove_const_t<Value>>::Type;
    return reinterpret_cast<std::conditional_t<std::is_const_v<Value>, const Raw, Raw> *>(value);
}

template <typename Enum>
constexpr auto code(Enum value) noexcept {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

/// Points a C struct's fields at a vector. A count too large for its field becomes the largest,
/// which the library refuses.
template <typename Element, typename Pointer, typename Count, typename... Stride>
void lend(const std::vector<Element> &rows, Pointer &first, Count &count, Stride &...stride) {
    first = raw(rows.empty() ? nullptr : rows.data());
    count = static_cast<Count>((std::min)(rows.size(), std::size_t{static_cast<Count>(-1)}));
    ((stride = sizeof(Element)), ...);
}

/// The address of a temporary, which is good until the end of the statement.
template <typename Raw>
const Raw *address(const Raw &value) noexcept {
    return &value;
}

/// A time in the unit that the library takes. The largest count would stand for `zero`.
template <typename Duration>
std::uint32_t count_of(Duration time) {
    if (time.count() < 0 || time.count() >= zero) {
        throw Error(Result::invalid_argument, "the time is negative or too long");
    }
    return static_cast<std::uint32_t>(time.count());
}

/// Text for the library, which would take a zero byte inside it for the end.
inline const char *c_text(const std::string &text) {
    if (text.find('\0') != std::string::npos) {
        throw Error(Result::invalid_argument, "the text has a zero byte in it");
    }
    return text.c_str();
}

inline const char *c_text_or_null(const std::string &text) {
    return text.empty() ? nullptr : c_text(text);
}

/// A copy of an argument with a terminating zero, which lasts until the end of the statement.
class CText {
public:
    explicit CText(std::string_view text) : text_(text) {}
    operator const char *() const { return c_text(text_); }

private:
    std::string text_;
};

inline std::string utf8(const std::filesystem::path &path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

template <typename Struct>
Struct sized() noexcept {
    Struct value{};
    value.size = sizeof value;
    return value;
}

/// Calls `function(arguments..., &value)`.
template <typename Value, typename Function, typename... Arguments>
Value get(Function function, const Arguments &...arguments) {
    Value value{};
    check(function(arguments..., raw(&value)));
    return value;
}

/// Calls `function(arguments..., &x, &y)`.
template <typename Function, typename... Arguments>
MapPoint get_point(Function function, const Arguments &...arguments) {
    MapPoint point;
    check(function(arguments..., &point.x, &point.y));
    return point;
}

/// Calls `function(arguments..., &item)` for an item whose kind is 0 when there are no more.
template <typename Item, typename Function, typename... Arguments>
std::optional<Item> poll(Function function, const Arguments &...arguments) {
    const Item item = get<Item>(function, arguments...);
    return code(item.kind) != 0 ? std::optional(item) : std::nullopt;
}

/// Calls `function(arguments..., buffer, capacity, &length)`, with a stride if it takes one, and
/// again with a larger buffer while that is too small.
template <typename Buffer, typename Function, typename... Arguments>
Buffer fill(Buffer buffer, Function function, const Arguments &...arguments) {
    using Raw = decltype(raw(buffer.data()));
    buffer.resize(buffer.capacity());
    for (;;) {
        std::size_t length = 0;
        const std::size_t capacity = buffer.size();
        InstepResult result;
        if constexpr (std::is_invocable_v<Function, Arguments..., Raw, std::size_t,
                                          std::size_t *>) {
            result = function(arguments..., raw(buffer.data()), capacity, &length);
        } else {
            result =
                function(arguments..., raw(buffer.data()), capacity, sizeof buffer[0], &length);
        }
        if (result != INSTEP_ERROR_BUFFER_TOO_SMALL) check(result);
        buffer.resize(length);
        if (length <= capacity) return buffer;
    }
}

template <typename Element, typename Function, typename... Arguments>
std::vector<Element> list(Function function, const Arguments &...arguments) {
    return fill(std::vector<Element>(), function, arguments...);
}

template <typename Function, typename... Arguments>
Bytes bytes(Function function, const Arguments &...arguments) {
    return fill(Bytes(), function, arguments...);
}

template <typename Function, typename... Arguments>
std::string text(Function function, const Arguments &...arguments) {
    std::string terminated = fill(std::string(), function, arguments...);
    terminated.pop_back();
    return terminated;
}

/// The one owner of a handle. After a move it holds null, on which every call throws.
template <typename Raw, void (*release)(Raw *)>
class Owner {
public:
    /// Takes over a handle from the C interface.
    explicit Owner(Raw *handle) noexcept : handle_(handle) {}

    /// For calls to the C interface.
    Raw *handle() const noexcept { return handle_.get(); }

private:
    struct Free {
        void operator()(Raw *handle) const noexcept { release(handle); }
    };
    std::unique_ptr<Raw, Free> handle_;
};

/// Calls `function(arguments..., &handle)`.
template <typename Handle, typename Function, typename... Arguments>
Handle make(Function function, const Arguments &...arguments) {
    return Handle(get<decltype(std::declval<Handle>().handle())>(function, arguments...));
}

template <typename Handle>
auto *handle_or_null(const Handle *owner) noexcept {
    return owner ? owner->handle() : nullptr;
}

}  // namespace detail
}  // namespace instep
