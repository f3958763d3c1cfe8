#pragma once

#include <QStringList>

#include <array>
#include <memory>
#include <string_view>
#include <vector>

namespace gpuperch::k8s {

struct ProtobufValue;

/// A read-only value in a parsed document, valid until its JsonParser or ProtobufParser parses again. Whatever is
/// absent or of another type reads as empty, so paths chain without checks.
class JsonView
{
public:
    JsonView() = default;
    explicit JsonView(const ProtobufValue &value) : m_value(&value) {}

    [[nodiscard]] JsonView operator[](std::string_view key) const;
    [[nodiscard]] JsonView at(QLatin1StringView key) const;
    /// Returns the value at a chain of keys, such as "status.state.phase".
    [[nodiscard]] JsonView below(std::string_view path) const;
    [[nodiscard]] std::vector<JsonView> items() const;
    [[nodiscard]] std::vector<std::pair<std::string_view, JsonView>> fields() const;

    [[nodiscard]] bool exists() const { return m_value || m_element[0] != 0; }
    [[nodiscard]] std::string_view utf8() const;
    [[nodiscard]] QString string() const;
    /// Returns string() through sharedText().
    [[nodiscard]] QString sharedString() const;
    [[nodiscard]] QStringList strings() const;
    [[nodiscard]] qint64 integer(qint64 fallback = 0) const;
    [[nodiscard]] bool boolean() const;
    /// Returns an RFC 3339 time in UTC, or one in Protocol Buffers, as seconds since the epoch; 0 if it is absent.
    [[nodiscard]] qint64 time() const;

    /// Returns whether both are the same place in a document.
    bool operator==(const JsonView &) const = default;

private:
    friend struct JsonBridge;

    // simdjson's element, held opaquely so that its large header stays in one file.
    std::array<std::uintptr_t, 2> m_element{};
    const ProtobufValue *m_value = nullptr; ///< Set in place of the element.
};

/// Parses the JSON of lists and watch events, reusing its buffers.
class JsonParser
{
public:
    JsonParser();
    ~JsonParser();
    Q_DISABLE_COPY_MOVE(JsonParser)

    /// Returns the root value, whose exists() is false if `text` is not JSON.
    [[nodiscard]] JsonView parse(QByteArrayView text);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace gpuperch::k8s
