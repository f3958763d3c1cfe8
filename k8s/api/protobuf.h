#pragma once

#include "k8s/api/jsonview.h"
#include "k8s/api/protobufschema.h"

namespace gpuperch::k8s {

/// What a reply in Protocol Buffers begins with.
inline constexpr QByteArrayView protobufMagic("k8s\0", 4);

/// One value of a parsed message. Those that it contains follow it, in the order of the wire.
struct ProtobufValue
{
    enum Type : quint8 { Text, Integer, Boolean, Object, Array };

    std::string_view key;
    std::string_view text; ///< Points into the message.
    qint64 integer = 0;
    quint32 extent = 1; ///< The number of values that it takes, with all that it contains.
    Type type = Text;
};

/// Parses one object in Protocol Buffers, so that it reads as the JSON that the server would have sent, cut down to its
/// schema and with times as seconds. One decoder thus serves both. The server writes Protocol Buffers several times as
/// fast as JSON, and most of a list's time is spent in the server.
///
/// A view is valid until the next parse, and for as long as the bytes are. It does not exist if they are damaged.
class ProtobufParser
{
public:
    [[nodiscard]] JsonView parse(QByteArrayView message, ProtobufSchema schema);
    /// Parses an object that comes with `protobufMagic` and its kind.
    [[nodiscard]] JsonView parseWrapped(QByteArrayView wrapped);

private:
    std::vector<ProtobufValue> m_values;
};

/// Returns the first field with this number that holds a text or a message. Returns no bytes if there is none.
[[nodiscard]] QByteArrayView protobufFieldIn(QByteArrayView message, unsigned number);

} // namespace gpuperch::k8s
