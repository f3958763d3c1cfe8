#pragma once

#include <QByteArray>

namespace gpuperch::k8s {

/// Converts a Protocol Buffers reply to the JSON that the server would have sent, cut down to protobufSchemaOf() and
/// with times as seconds, so that one decoder reads both. Returns any other reply unchanged, and empty bytes for a
/// damaged one. The server writes Protocol Buffers several times as fast as JSON, and most of a list's time is spent in
/// the server.
[[nodiscard]] QByteArray asJson(const QByteArray &reply);

} // namespace gpuperch::k8s
