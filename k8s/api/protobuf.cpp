#include "k8s/api/protobuf.h"

#include <protozero/pbf_reader.hpp>

#include <algorithm>

namespace gpuperch::k8s {

namespace {

// An object has at most 1.5 MiB, and a value in memory is far larger than the shortest on the wire.
constexpr size_t maxObjectValues = 1'000'000;

/// One field as it is on the wire.
struct WireField
{
    unsigned number = 0;
    qint64 integer = 0;
    std::string_view bytes;
};

bool takeField(protozero::pbf_reader &message, WireField &field)
{
    if (!message.next())
        return false;
    field = {message.tag()};
    if (message.wire_type() == protozero::pbf_wire_type::varint) {
        field.integer = message.get_int64();
    } else if (message.wire_type() == protozero::pbf_wire_type::length_delimited) {
        const protozero::data_view bytes = message.get_view();
        field.bytes = {bytes.data(), bytes.size()};
    } else {
        message.skip();
    }
    return true;
}

WireField findField(std::string_view message, unsigned number)
{
    protozero::pbf_reader reader(message.data(), message.size());
    for (WireField field; takeField(reader, field);) {
        if (field.number == number)
            return field;
    }
    return {};
}

std::string_view asStdView(QByteArrayView bytes)
{
    return {bytes.begin(), bytes.end()};
}

/// Appends a message's values to a list. It throws protozero::exception if the message is damaged.
class ValueWriter
{
public:
    explicit ValueWriter(std::vector<ProtobufValue> &values) : m_values(values) {}

    void addObject(std::string_view key, std::string_view message, ProtobufSchema schema)
    {
        const size_t object = add({.key = key, .type = ProtobufValue::Object});
        addMembers(message, schema);
        close(object);
    }

private:
    // The server writes the items of a list or a map one after the other.
    void addMembers(std::string_view message, ProtobufSchema schema)
    {
        const ProtobufField *open = nullptr;
        size_t container = 0;
        protozero::pbf_reader reader(message.data(), message.size());
        for (WireField wire; takeField(reader, wire);) {
            const auto known = std::ranges::find(schema, wire.number, &ProtobufField::number);
            if (known == schema.end() || isUnset(*known, wire))
                continue;
            if (known->count == ProtobufField::One) {
                open = nullptr;
                addValue(known->name, *known, wire);
                continue;
            }
            const bool isMap = known->count == ProtobufField::Map;
            if (std::exchange(open, &*known) != &*known)
                container = add({.key = known->name, .type = isMap ? ProtobufValue::Object : ProtobufValue::Array});
            if (isMap)
                addValue(findField(wire.bytes, 1).bytes, *known, findField(wire.bytes, 2));
            else
                addValue({}, *known, wire);
            close(container);
        }
    }

    static bool isUnset(const ProtobufField &field, const WireField &wire)
    {
        return field.count == ProtobufField::One && wire.bytes.empty()
               && (field.type == ProtobufField::Text || field.type == ProtobufField::Time);
    }

    void addValue(std::string_view key, const ProtobufField &field, const WireField &wire)
    {
        switch (field.type) {
        case ProtobufField::Text:
            add({key, wire.bytes});
            break;
        case ProtobufField::Amount:
            add({key, findField(wire.bytes, 1).bytes});
            break;
        case ProtobufField::Integer:
            add({.key = key, .integer = wire.integer, .type = ProtobufValue::Integer});
            break;
        case ProtobufField::Time:
            add({.key = key, .integer = findField(wire.bytes, 1).integer, .type = ProtobufValue::Integer});
            break;
        case ProtobufField::Boolean:
            add({.key = key, .integer = wire.integer, .type = ProtobufValue::Boolean});
            break;
        case ProtobufField::Message:
            addObject(key, wire.bytes, field.fields);
            break;
        case ProtobufField::Inline:
            addMembers(wire.bytes, field.fields);
            break;
        }
    }

    size_t add(const ProtobufValue &value)
    {
        if (m_values.size() == maxObjectValues)
            throw protozero::invalid_length_exception();
        m_values.push_back(value);
        return m_values.size() - 1;
    }

    void close(size_t container) { m_values[container].extent = static_cast<quint32>(m_values.size() - container); }

    std::vector<ProtobufValue> &m_values;
};

} // namespace

JsonView ProtobufParser::parse(QByteArrayView message, ProtobufSchema schema)
{
    m_values.clear();
    try {
        ValueWriter(m_values).addObject({}, asStdView(message), schema);
        return JsonView(m_values.front());
    } catch (const protozero::exception &) {
        return {};
    }
}

JsonView ProtobufParser::parseWrapped(QByteArrayView wrapped)
{
    if (!wrapped.startsWith(protobufMagic))
        return {};
    const QByteArrayView envelope = wrapped.sliced(protobufMagic.size());
    const QByteArrayView kind = protobufFieldIn(protobufFieldIn(envelope, 1), 2);
    const QByteArrayView message = protobufFieldIn(envelope, 2);
    return message.isEmpty() ? JsonView() : parse(message, protobufSchemaOf(asStdView(kind)));
}

QByteArrayView protobufFieldIn(QByteArrayView message, unsigned number)
{
    try {
        return findField(asStdView(message), number).bytes;
    } catch (const protozero::exception &) {
        return {};
    }
}

} // namespace gpuperch::k8s
