#pragma once

#include <span>
#include <string_view>

namespace gpuperch::k8s {

/// A field of a message in Kubernetes' Protocol Buffers, and what it is called in JSON.
struct ProtobufField
{
    enum Type { Text, Integer, Boolean, Time, Amount, Message, Inline };
    enum Count { One, List, Map };

    unsigned number;
    std::string_view name;
    Type type = Text;
    Count count = One;
    /// The members of a Message, or of an Inline, whose members JSON puts in its parent.
    std::span<const ProtobufField> fields;
};

using ProtobufSchema = std::span<const ProtobufField>;

/// Returns the fields that gpuperch reads from an object of this kind, or none for an unknown kind.
[[nodiscard]] ProtobufSchema protobufSchemaOf(std::string_view kind);

} // namespace gpuperch::k8s
