#include "k8s/api/eventdecoder.h"

#include <QtEndian>

namespace gpuperch::k8s {

namespace {

constexpr qsizetype frameLengthBytes = 4;
constexpr qsizetype maxFrameBytes = LineSplitter::maxLineMebibytes * 1024 * 1024;

} // namespace

EventDecoder::Outcome EventDecoder::read(QByteArrayView chunk, const Handler &take)
{
    if (m_format == Format::Ended)
        return Outcome::Stopped;
    if (chunk.isEmpty())
        return Outcome::Read;
    // The length of a frame that is not too long begins with a zero.
    if (m_format == Format::Unknown)
        m_format = chunk.front() == '\0' ? Format::Protobuf : Format::Json;
    const auto takeLine = [&](QByteArrayView line) {
        const JsonView event = m_jsonParser.parse(line);
        return take(event["type"].utf8(), event["object"]);
    };
    const Outcome outcome = m_format == Format::Json ? m_lines.read(chunk, takeLine) : readFrames(chunk, take);
    if (outcome != Outcome::Read)
        m_format = Format::Ended;
    return outcome;
}

void EventDecoder::reset()
{
    m_format = Format::Unknown;
    m_lines = LineSplitter();
    m_frames.clear();
}

EventDecoder::Outcome EventDecoder::readFrames(QByteArrayView chunk, const Handler &take)
{
    QByteArrayView rest = m_frames.append(chunk);
    while (rest.size() >= frameLengthBytes) {
        const qsizetype size = qFromBigEndian<quint32>(rest.data());
        if (size > maxFrameBytes)
            return Outcome::TooLong;
        if (rest.size() < frameLengthBytes + size)
            break;
        const QByteArrayView event = rest.sliced(frameLengthBytes, size);
        const QByteArrayView type = protobufFieldIn(event, 1);
        const JsonView object = m_protobufParser.parseWrapped(protobufFieldIn(protobufFieldIn(event, 2), 1));
        if (!take({type.begin(), type.end()}, object))
            return Outcome::Stopped;
        rest = rest.sliced(frameLengthBytes + size);
    }
    m_frames.remove(0, m_frames.size() - rest.size());
    return Outcome::Read;
}

} // namespace gpuperch::k8s
