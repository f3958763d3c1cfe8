#include "k8s/api/jsonview.h"

#include "k8s/api/protobuf.h"
#include "k8s/api/sharedtext.h"

#include <simdjson.h>

#include <bit>
#include <chrono>

namespace gpuperch::k8s {

using Element = simdjson::dom::element;

struct JsonBridge
{
    static JsonView wrap(Element element)
    {
        JsonView view;
        if (!element.is_null())
            view.m_element = std::bit_cast<decltype(view.m_element)>(element);
        return view;
    }

    template <typename T>
    static bool read(const JsonView &view, T &value)
    {
        return view.m_element[0] != 0 && std::bit_cast<Element>(view.m_element).get(value) == simdjson::SUCCESS;
    }
};

namespace {

/// Calls `take` with each value that lies directly in `whole`, if that is of the given type.
template <typename Take>
void forEachPart(const ProtobufValue *whole, ProtobufValue::Type type, const Take &take)
{
    if (!whole || whole->type != type)
        return;
    for (const ProtobufValue *part = whole + 1; part != whole + whole->extent; part += part->extent)
        take(*part);
}

} // namespace

JsonView JsonView::operator[](std::string_view key) const
{
    if (m_value) {
        const ProtobufValue *end = m_value + (m_value->type == ProtobufValue::Object ? m_value->extent : 1);
        for (const ProtobufValue *member = m_value + 1; member != end; member += member->extent) {
            if (member->key == key)
                return JsonView(*member);
        }
        return {};
    }
    simdjson::dom::object object;
    Element value;
    const bool found = JsonBridge::read(*this, object) && object.at_key(key).get(value) == simdjson::SUCCESS;
    return found ? JsonBridge::wrap(value) : JsonView();
}

JsonView JsonView::at(QLatin1StringView key) const
{
    return (*this)[std::string_view(key.begin(), key.end())];
}

JsonView JsonView::below(std::string_view path) const
{
    const size_t dot = path.find('.');
    return dot == std::string_view::npos ? (*this)[path] : (*this)[path.substr(0, dot)].below(path.substr(dot + 1));
}

std::vector<JsonView> JsonView::items() const
{
    std::vector<JsonView> views;
    forEachPart(m_value, ProtobufValue::Array, [&views](const ProtobufValue &item) { views.emplace_back(item); });
    if (simdjson::dom::array array; JsonBridge::read(*this, array)) {
        for (const Element item : array)
            views.push_back(JsonBridge::wrap(item));
    }
    return views;
}

std::vector<std::pair<std::string_view, JsonView>> JsonView::fields() const
{
    std::vector<std::pair<std::string_view, JsonView>> views;
    forEachPart(m_value, ProtobufValue::Object,
                [&views](const ProtobufValue &member) { views.emplace_back(member.key, JsonView(member)); });
    if (simdjson::dom::object object; JsonBridge::read(*this, object)) {
        for (const auto [key, value] : object)
            views.emplace_back(key, JsonBridge::wrap(value));
    }
    return views;
}

std::string_view JsonView::utf8() const
{
    if (m_value)
        return m_value->text;
    std::string_view text;
    return JsonBridge::read(*this, text) ? text : std::string_view();
}

QString JsonView::string() const
{
    const std::string_view text = utf8();
    return text.empty() ? QString() : QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString JsonView::sharedString() const
{
    return sharedText(utf8());
}

QStringList JsonView::strings() const
{
    QStringList texts;
    for (const JsonView &item : items())
        texts.append(item.string());
    return texts;
}

qint64 JsonView::integer(qint64 fallback) const
{
    if (m_value)
        return m_value->type == ProtobufValue::Integer ? m_value->integer : fallback;
    int64_t value = 0;
    return JsonBridge::read(*this, value) ? value : fallback;
}

bool JsonView::boolean() const
{
    if (m_value)
        return m_value->type == ProtobufValue::Boolean && m_value->integer != 0;
    bool value = false;
    return JsonBridge::read(*this, value) && value;
}

// The server writes "2026-01-05T09:00:00Z" and nothing else; QDateTime would cost more than the rest of a pod.
qint64 JsonView::time() const
{
    const QByteArrayView text(utf8());
    if (text.size() < 20)
        return integer();
    using namespace std::chrono;
    const auto pair = [text](qsizetype position) { return text.sliced(position, 2).toUInt(); };
    const sys_days date = year(text.first(4).toInt()) / month(pair(5)) / day(pair(8));
    return (date + hours(pair(11)) + minutes(pair(14)) + seconds(pair(17))).time_since_epoch().count();
}

struct JsonParser::State
{
    simdjson::dom::parser parser;
};

JsonParser::JsonParser() : m_state(std::make_unique<State>()) {}

JsonParser::~JsonParser() = default;

JsonView JsonParser::parse(QByteArrayView text)
{
    Element root;
    if (text.isEmpty() || m_state->parser.parse(text.data(), static_cast<size_t>(text.size())).get(root))
        return {};
    return JsonBridge::wrap(root);
}

} // namespace gpuperch::k8s
