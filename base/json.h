#pragma once

#include <QAnyStringView>
#include <QStringList>

#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<QString>
{
    static void to_json(json &value, const QString &text) { value = text.toStdString(); }
};

template <>
struct nlohmann::adl_serializer<QLatin1StringView>
{
    static void to_json(json &value, QLatin1StringView text) { value = QString(text).toStdString(); }
};

/// Writes a whole number as 2 and not as 2.0, which a reader that expects an integer refuses.
template <>
struct nlohmann::adl_serializer<double>
{
    static void to_json(json &value, double number);
    static void from_json(const json &value, double &number) { nlohmann::from_json(value, number); }
};

namespace gpuperch {

/// JSON that is built, edited or stored. Large lists from a cluster are read with JsonView instead.
///
/// The library throws or asserts when a value is missing or has another type, and what comes from users and clusters
/// may be anything. So read with the functions below, which take all such values for null, and use the library's own
/// operator[] only to write into an object that our code has made.
using Json = nlohmann::json;
using JsonArray = Json::array_t;

enum class JsonLayout { Compact, Indented };

/// Returns null if the bytes are not JSON, or nest too deeply to be handled safely.
[[nodiscard]] Json parseJson(const QByteArray &bytes);
/// Returns UTF-8, with the keys of each object sorted. The indented layout ends in a line feed.
[[nodiscard]] QByteArray jsonBytes(const Json &value, JsonLayout layout = JsonLayout::Compact);

// Finding a part. A `path` is a chain of keys and positions, such as "spec.containers.0.image"; a key that may contain
// a dot needs memberOf(). Each function returns a reference into its argument or, for a temporary, a copy.

[[nodiscard]] const Json &valueAt(const Json &root, const char *path);
[[nodiscard]] Json valueAt(Json &&root, const char *path);
[[nodiscard]] const Json &objectAt(const Json &root, const char *path);
[[nodiscard]] Json objectAt(Json &&root, const char *path);
[[nodiscard]] const JsonArray &arrayAt(const Json &root, const char *path);
[[nodiscard]] JsonArray arrayAt(Json &&root, const char *path);
[[nodiscard]] const Json &memberOf(const Json &object, QAnyStringView key);
[[nodiscard]] Json memberOf(Json &&object, QAnyStringView key);

// An array would be copied whole, only to be looked into.
void valueAt(const JsonArray &, const char *) = delete;

[[nodiscard]] Json itemOf(const JsonArray &items, qsizetype index);
[[nodiscard]] Json itemOf(const Json &array, qsizetype index);
[[nodiscard]] QString textAt(const Json &root, const char *path);
/// Returns the items of the array at `path`. An item that is not an object becomes an empty object.
[[nodiscard]] QList<Json> objectsAt(const Json &root, const char *path);
[[nodiscard]] bool hasMember(const Json &object, QAnyStringView key);
[[nodiscard]] QStringList keysOf(const Json &object);

// Reading a value. If it has another type, these return the fallback or an empty result.

[[nodiscard]] const Json &asObject(const Json &value);
[[nodiscard]] Json asObject(Json &&value);
[[nodiscard]] const JsonArray &asArray(const Json &value);
[[nodiscard]] JsonArray asArray(Json &&value);
[[nodiscard]] QString asText(const Json &value, const QString &fallback = {});
[[nodiscard]] bool asBool(const Json &value, bool fallback = false);
[[nodiscard]] double asDouble(const Json &value, double fallback = 0);
/// Returns `fallback` also for a number that has a fraction or is out of range.
[[nodiscard]] qint64 asInteger(const Json &value, qint64 fallback = 0);
[[nodiscard]] int asInt(const Json &value, int fallback = 0);
/// Returns a string unchanged, and a number or a boolean as it would be typed.
[[nodiscard]] QString scalarText(const Json &value);
/// Returns the scalarText() of each item of an array, or of a single string.
[[nodiscard]] QStringList asTexts(const Json &value);

// Building and editing. A value along a path that is not an object is replaced with an object.

[[nodiscard]] std::string jsonKey(QAnyStringView key);
[[nodiscard]] JsonArray jsonArrayOf(const QStringList &texts);
/// Builds an object without the fields that are null or empty, so that a preview shows only what the user chose.
[[nodiscard]] Json compact(std::initializer_list<std::pair<QAnyStringView, Json>> fields);
/// Returns `value` if the condition holds, and null otherwise.
[[nodiscard]] Json onlyIf(bool condition, const Json &value = true);
/// Returns an object with only those members of `from` that are named in `keys`.
[[nodiscard]] Json picked(const Json &from, std::initializer_list<QAnyStringView> keys);

/// A null value removes the member.
void setMember(Json &object, QAnyStringView key, Json value);
/// Removes the member and returns it.
Json takeMember(Json &object, QAnyStringView key);
/// A null value removes the value at `path`.
void setAt(Json &root, const char *path, Json value);
void removeAt(Json &root, const char *path);
/// Works like setAt(), but keeps a null, which in a merge patch tells the server to remove the field.
void setInPatch(Json &patch, const char *path, Json value);
void overlay(Json &object, const Json &fields);
/// Adds `fields` to the object at `path`. Does nothing if there are no fields.
void mergeAt(Json &root, const char *path, const Json &fields);
/// Appends `items` to the array at `path`. Does nothing if there are no items.
void appendAt(Json &root, const char *path, const JsonArray &items);

} // namespace gpuperch
