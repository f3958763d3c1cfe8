#include "base/json.h"

#include "base/jsonlimits.h"
#include "base/text.h"

#include <QLocale>
#include <QRegularExpression>

#include <charconv>
#include <cmath>

namespace gpuperch {

namespace {

// The library copies, compares and writes by recursion.
constexpr int maxParsedLevels = 512;
// Beyond this, a double no longer holds every whole number.
constexpr double maxExactInteger = 9007199254740992.0;

const Json &absent()
{
    static const Json null;
    return null;
}

bool isWholeNumber(double number)
{
    return std::trunc(number) == number && std::abs(number) <= maxExactInteger;
}

// JSON allows half of a surrogate pair, and the library does not. Python writes one for each byte of a file's name
// that is not UTF-8, and Qt wrote one for a text that was cut within a character.
QByteArray withoutLoneSurrogates(const QByteArray &bytes)
{
    static const QRegularExpression loneHalf(
        uR"((?:\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)(*SKIP)(*FAIL)|\\u[dD][89a-fA-F]\w\w)"_s);
    if (!bytes.contains("\\ud") && !bytes.contains("\\uD"))
        return bytes;
    return QString::fromLatin1(bytes).replace(loneHalf, u"\\ufffd"_s).toLatin1();
}

const Json &partOf(const Json &whole, std::string_view step)
{
    if (size_t index = 0; whole.is_array())
        return std::from_chars(step.begin(), step.end(), index).ec == std::errc() && index < whole.size() ? whole[index]
                                                                                                          : absent();
    const auto found = whole.find(step);
    return found == whole.end() ? absent() : *found;
}

/// The object that has the path's last key, made if need be, and that key.
std::pair<Json &, std::string> parentAt(Json &root, std::string_view path)
{
    if (!root.is_object())
        root = Json::object();
    const size_t dot = path.find('.');
    if (dot == std::string_view::npos)
        return {root, std::string(path)};
    return parentAt(root[std::string(path.substr(0, dot))], path.substr(dot + 1));
}

} // namespace

Json parseJson(const QByteArray &bytes)
{
    if (!checkJsonLimits(bytes, bytes.size(), maxParsedLevels))
        return {};
    const QByteArray text = withoutLoneSurrogates(bytes);
    Json value = Json::parse(text.constData(), text.constData() + text.size(), nullptr, false);
    return value.is_discarded() ? Json() : std::move(value);
}

QByteArray jsonBytes(const Json &value, JsonLayout layout)
{
    const bool isIndented = layout == JsonLayout::Indented;
    const std::string text = value.dump(isIndented ? 4 : -1, ' ', false, Json::error_handler_t::replace);
    return QByteArray::fromStdString(text).append(isIndented ? "\n" : "");
}

const Json &valueAt(const Json &root, const char *path)
{
    const Json *part = &root;
    for (std::string_view rest = path; !rest.empty();) {
        const std::string_view step = rest.substr(0, rest.find('.'));
        part = &partOf(*part, step);
        rest.remove_prefix(std::min(step.size() + 1, rest.size()));
    }
    return *part;
}

Json valueAt(Json &&root, const char *path)
{
    return valueAt(std::as_const(root), path);
}

const Json &objectAt(const Json &root, const char *path)
{
    return asObject(valueAt(root, path));
}

Json objectAt(Json &&root, const char *path)
{
    return objectAt(std::as_const(root), path);
}

const JsonArray &arrayAt(const Json &root, const char *path)
{
    return asArray(valueAt(root, path));
}

JsonArray arrayAt(Json &&root, const char *path)
{
    return arrayAt(std::as_const(root), path);
}

const Json &memberOf(const Json &object, QAnyStringView key)
{
    return object.is_object() ? partOf(object, jsonKey(key)) : absent();
}

Json memberOf(Json &&object, QAnyStringView key)
{
    return memberOf(std::as_const(object), key);
}

Json itemOf(const JsonArray &items, qsizetype index)
{
    return index >= 0 && index < std::ssize(items) ? items[static_cast<size_t>(index)] : Json();
}

Json itemOf(const Json &array, qsizetype index)
{
    return itemOf(asArray(array), index);
}

QString textAt(const Json &root, const char *path)
{
    return asText(valueAt(root, path));
}

QList<Json> objectsAt(const Json &root, const char *path)
{
    QList<Json> objects;
    for (const Json &item : arrayAt(root, path))
        objects.append(asObject(item));
    return objects;
}

bool hasMember(const Json &object, QAnyStringView key)
{
    return object.contains(jsonKey(key));
}

QStringList keysOf(const Json &object)
{
    QStringList keys;
    for (const auto &member : asObject(object).items())
        keys.append(textFromUtf8(member.key()));
    return keys;
}

const Json &asObject(const Json &value)
{
    static const Json empty = Json::object();
    return value.is_object() ? value : empty;
}

Json asObject(Json &&value)
{
    return asObject(std::as_const(value));
}

const JsonArray &asArray(const Json &value)
{
    static const JsonArray empty;
    return value.is_array() ? value.get_ref<const JsonArray &>() : empty;
}

JsonArray asArray(Json &&value)
{
    return asArray(std::as_const(value));
}

QString asText(const Json &value, const QString &fallback)
{
    return value.is_string() ? textFromUtf8(value.get_ref<const std::string &>()) : fallback;
}

bool asBool(const Json &value, bool fallback)
{
    return value.is_boolean() ? value.get<bool>() : fallback;
}

double asDouble(const Json &value, double fallback)
{
    return value.is_number() ? value.get<double>() : fallback;
}

qint64 asInteger(const Json &value, qint64 fallback)
{
    if (value.is_number_float())
        return isWholeNumber(value.get<double>()) ? value.get<qint64>() : fallback;
    if (value.is_number_unsigned())
        return std::in_range<qint64>(value.get<quint64>()) ? value.get<qint64>() : fallback;
    return value.is_number() ? value.get<qint64>() : fallback;
}

int asInt(const Json &value, int fallback)
{
    const qint64 number = asInteger(value, fallback);
    return std::in_range<int>(number) ? static_cast<int>(number) : fallback;
}

QString scalarText(const Json &value)
{
    if (value.is_number_float())
        return QString::number(value.get<double>(), 'g', QLocale::FloatingPointShortest);
    return value.is_number() || value.is_boolean() ? QString::fromStdString(value.dump()) : asText(value);
}

QStringList asTexts(const Json &value)
{
    QStringList texts;
    std::ranges::transform(asArray(value), std::back_inserter(texts), scalarText);
    return value.is_string() ? QStringList{asText(value)} : texts;
}

std::string jsonKey(QAnyStringView key)
{
    return key.toString().toStdString();
}

JsonArray jsonArrayOf(const QStringList &texts)
{
    return JsonArray(texts.begin(), texts.end()); // NOLINT(modernize-return-braced-init-list): braces would list them.
}

Json compact(std::initializer_list<std::pair<QAnyStringView, Json>> fields)
{
    Json object = Json::object();
    for (const auto &[key, value] : fields) {
        if (value.is_string() ? !value.get_ref<const std::string &>().empty() : !value.empty())
            object[jsonKey(key)] = value;
    }
    return object;
}

Json onlyIf(bool condition, const Json &value)
{
    return condition ? value : Json();
}

Json picked(const Json &from, std::initializer_list<QAnyStringView> keys)
{
    Json object = Json::object();
    for (const QAnyStringView key : keys)
        setMember(object, key, memberOf(from, key));
    return object;
}

void setMember(Json &object, QAnyStringView key, Json value)
{
    if (!object.is_object())
        object = Json::object();
    if (value.is_null())
        object.erase(jsonKey(key));
    else
        object[jsonKey(key)] = std::move(value);
}

Json takeMember(Json &object, QAnyStringView key)
{
    Json taken = memberOf(object, key);
    if (object.is_object())
        object.erase(jsonKey(key));
    return taken;
}

void setAt(Json &root, const char *path, Json value)
{
    if (value.is_null())
        removeAt(root, path);
    else
        setInPatch(root, path, std::move(value));
}

void removeAt(Json &root, const char *path)
{
    const std::string_view key = std::string_view(path).substr(0, std::string_view(path).find('.'));
    const auto found = root.find(key);
    if (found == root.end())
        return;
    if (path[key.size()] == '.')
        removeAt(*found, path + key.size() + 1);
    else
        root.erase(found);
}

void setInPatch(Json &patch, const char *path, Json value)
{
    const auto [parent, key] = parentAt(patch, path);
    parent[key] = std::move(value);
}

void overlay(Json &object, const Json &fields)
{
    if (!object.is_object())
        object = Json::object();
    object.update(asObject(fields));
}

// This and the next copy what they add, which may be part of what they change.
void mergeAt(Json &root, const char *path, const Json &fields)
{
    if (fields.empty())
        return;
    const auto [parent, key] = parentAt(root, path);
    overlay(parent[key], Json(fields));
}

void appendAt(Json &root, const char *path, const JsonArray &items)
{
    if (items.empty())
        return;
    const auto [parent, key] = parentAt(root, path);
    Json &array = parent[key];
    if (!array.is_array())
        array = Json::array();
    for (Json &item : JsonArray(items))
        array.push_back(std::move(item));
}

} // namespace gpuperch

void nlohmann::adl_serializer<double>::to_json(json &value, double number)
{
    if (gpuperch::isWholeNumber(number))
        value = static_cast<qint64>(number);
    else
        nlohmann::to_json(value, number);
}
