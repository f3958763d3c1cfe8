#pragma once

#include "k8s/api/linesplitter.h"
#include "k8s/api/protobuf.h"

#include <functional>

namespace gpuperch::k8s {

/// Decodes the stream of a watch, which has either a line of JSON for each event, or Protocol Buffers behind a length.
class EventDecoder
{
public:
    using Outcome = LineSplitter::Outcome;
    /// Receives an event, which is valid only during the call. A damaged one has no object.
    using Handler = std::function<bool(std::string_view type, const JsonView &object)>;

    /// Calls `take` with each event that is now whole, until it returns false. After any outcome but Read, it ignores
    /// the rest of the stream.
    [[nodiscard]] Outcome read(QByteArrayView chunk, const Handler &take);
    /// Returns whether the objects have only the fields of protobufSchemaOf().
    [[nodiscard]] bool isCompact() const { return m_format == Format::Protobuf; }
    /// Prepares for a new stream.
    void reset();

private:
    enum class Format { Unknown, Json, Protobuf, Ended };

    [[nodiscard]] Outcome readFrames(QByteArrayView chunk, const Handler &take);

    Format m_format = Format::Unknown;
    LineSplitter m_lines;
    JsonParser m_jsonParser;
    QByteArray m_frames;
    ProtobufParser m_protobufParser;
};

} // namespace gpuperch::k8s
