#include "models/curves/eventparser.h"

#include "base/text.h"

#include <QFloat16>
#include <QtEndian>

#include <isa-l/crc.h>
#include <protozero/pbf_reader.hpp>

#include <bit>

namespace gpuperch {

namespace {

// A record is its length in 8 bytes, that length's checksum, an Event of tensorflow/core/util/event.proto, and the
// Event's checksum.
constexpr qsizetype recordHeaderBytes = 12;
constexpr qsizetype recordFramingBytes = 16;
// Only graphs, images and videos are larger.
constexpr quint64 largestRecordRead = 16 * 1024 * 1024;
constexpr quint64 largestRecord = quint64{1} << 32;
constexpr qsizetype longestTag = 1000;

using protozero::tag_and_type;
using Wire = protozero::pbf_wire_type;

// The values of tensorflow/core/framework/types.proto.
enum class TensorType {
    Float = 1,
    Double = 2,
    Int32 = 3,
    Uint8 = 4,
    Int16 = 5,
    Int8 = 6,
    Int64 = 9,
    Bool = 10,
    Bfloat16 = 14,
    Uint16 = 17,
    Half = 19,
    Uint32 = 22,
    Uint64 = 23
};

bool hasChecksum(QByteArrayView bytes, const char *stored)
{
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it only reads.
    auto *data = reinterpret_cast<uchar *>(const_cast<char *>(bytes.data()));
    const quint32 crc = ~crc32_iscsi(data, static_cast<int>(bytes.size()), ~quint32{0});
    return std::rotr(crc, 15) + 0xa282ead8 == qFromLittleEndian<quint32>(stored);
}

QByteArrayView bytesOfField(protozero::pbf_reader &reader)
{
    const protozero::data_view view = reader.get_view();
    return {view.data(), static_cast<qsizetype>(view.size())};
}

protozero::pbf_reader readerOf(QByteArrayView message)
{
    return {message.data(), static_cast<size_t>(message.size())};
}

std::optional<double> numberFromBits(TensorType type, quint64 bits)
{
    using enum TensorType;
    switch (type) {
    case Float:
        return std::bit_cast<float>(static_cast<quint32>(bits));
    case Double:
        return std::bit_cast<double>(bits);
    case Half:
        return static_cast<float>(std::bit_cast<qfloat16>(static_cast<quint16>(bits)));
    case Bfloat16:
        return std::bit_cast<float>(static_cast<quint32>(bits << 16));
    case Int8:
        return static_cast<qint8>(bits);
    case Int16:
        return static_cast<qint16>(bits);
    case Int32:
        return static_cast<qint32>(bits);
    case Int64:
        return static_cast<double>(static_cast<qint64>(bits));
    case Bool:
    case Uint8:
    case Uint16:
    case Uint32:
    case Uint64:
        return static_cast<double>(bits);
    }
    return std::nullopt;
}

// The one value is in tensor_content (4), or in the list for its type, which may be packed or not.
std::optional<double> numberInTensor(QByteArrayView message)
{
    TensorType type{};
    quint64 bits = 0;
    for (protozero::pbf_reader tensor = readerOf(message); tensor.next();) {
        const quint32 field = tensor.tag();
        const bool isInteger = field == 7 || field == 10 || field == 11 || field == 13 || field == 16 || field == 17;
        if (tensor.tag_and_type() == tag_and_type(1, Wire::varint)) {
            type = static_cast<TensorType>(tensor.get_enum());
        } else if (field >= 4 && field <= 6 && tensor.wire_type() == Wire::length_delimited) {
            const QByteArrayView content = bytesOfField(tensor);
            std::array<char, sizeof bits> padded{};
            if (content.size() > std::ssize(padded))
                return std::nullopt;
            std::ranges::copy(content, padded.begin());
            bits = qFromLittleEndian<quint64>(padded.data());
        } else if (tensor.tag_and_type() == tag_and_type(5, Wire::fixed32)) {
            bits = tensor.get_fixed32();
        } else if (tensor.tag_and_type() == tag_and_type(6, Wire::fixed64)) {
            bits = tensor.get_fixed64();
        } else if (isInteger && tensor.wire_type() == Wire::varint) {
            bits = tensor.get_uint64();
        } else if (isInteger && tensor.wire_type() == Wire::length_delimited) {
            const auto values = tensor.get_packed_uint64();
            bits = values.empty() ? 0 : values.front();
        } else {
            tensor.skip();
        }
    }
    return numberFromBits(type, bits);
}

/// Returns the last field with this number that holds bytes or a message.
QByteArrayView innerField(QByteArrayView message, quint32 number)
{
    QByteArrayView found;
    for (protozero::pbf_reader reader = readerOf(message); reader.next(number, Wire::length_delimited);)
        found = bytesOfField(reader);
    return found;
}

bool isSessionStart(QByteArrayView sessionLog)
{
    protozero::pbf_reader reader = readerOf(sessionLog);
    return reader.next(1, Wire::varint) && reader.get_enum() == 1;
}

} // namespace

EventParser::EventParser(const EventFileState &state, const QStringList &scalarTags) : m_state(state)
{
    for (const QString &tag : scalarTags)
        m_points.insert(tag.toUtf8(), {});
}

void EventParser::feed(QByteArrayView bytes)
{
    if (m_isDamaged)
        return;
    if (m_partial.isEmpty())
        m_partial = bytes.sliced(takeRecords(bytes)).toByteArray();
    else
        m_partial.remove(0, takeRecords(m_partial.append(bytes)));
}

QHash<QString, ScalarPoints> EventParser::takePoints()
{
    QHash<QString, ScalarPoints> taken;
    for (auto [tag, points] : m_points.asKeyValueRange()) {
        if (!points.isEmpty())
            taken[textFromUtf8(tag)] += std::exchange(points, {});
    }
    m_pointCount = 0;
    return taken;
}

qsizetype EventParser::takeRecords(QByteArrayView bytes)
{
    QByteArrayView rest = bytes;
    for (;;) {
        const auto skipped = static_cast<qsizetype>(std::min(m_leftToSkip, static_cast<quint64>(rest.size())));
        rest = rest.sliced(skipped);
        m_leftToSkip -= static_cast<quint64>(skipped);
        if (m_leftToSkip == 0)
            m_state.offset += static_cast<qint64>(std::exchange(m_skippedSize, 0));
        if (rest.size() < recordHeaderBytes)
            break;
        const auto length = qFromLittleEndian<quint64>(rest.data());
        m_isDamaged = !hasChecksum(rest.first(8), rest.data() + 8) || length > largestRecord;
        if (m_isDamaged)
            break;
        if (length > largestRecordRead) {
            m_skippedSize = m_leftToSkip = length + recordFramingBytes;
            continue;
        }
        const qsizetype size = static_cast<qsizetype>(length) + recordFramingBytes;
        if (rest.size() < size)
            break;
        const QByteArrayView event = rest.sliced(recordHeaderBytes, static_cast<qsizetype>(length));
        m_isDamaged = !hasChecksum(event, event.data() + event.size());
        if (m_isDamaged)
            break;
        try {
            takeEvent(event);
        } catch (const protozero::exception &) { // NOLINT(bugprone-empty-catch)
            // A whole record that is no Event is passed over.
        }
        m_state.offset += size;
        rest = rest.sliced(size);
    }
    return bytes.size() - rest.size();
}

void EventParser::takeEvent(QByteArrayView event)
{
    ScalarPoint point;
    QByteArrayView summary;
    bool isRestart = false;
    for (protozero::pbf_reader reader = readerOf(event); reader.next();) {
        switch (reader.tag_and_type()) {
        case tag_and_type(1, Wire::fixed64):
            point.wallTime = reader.get_double();
            break;
        case tag_and_type(2, Wire::varint):
            point.step = reader.get_int64();
            break;
        case tag_and_type(5, Wire::length_delimited):
            summary = bytesOfField(reader);
            break;
        case tag_and_type(7, Wire::length_delimited):
            isRestart = isSessionStart(bytesOfField(reader));
            break;
        default:
            reader.skip();
        }
    }
    // Later arithmetic on times must stay clear of overflow.
    point.wallTime = point.wallTime >= 0 && point.wallTime <= 1e12 ? point.wallTime : 0;
    m_state.startedAt = m_state.startedAt > 0 ? m_state.startedAt : point.wallTime;
    if (isRestart && !m_state.restartStep)
        m_state.restartStep = point.step;
    for (protozero::pbf_reader values = readerOf(summary); values.next(1, Wire::length_delimited);)
        takeValue(bytesOfField(values), point);
}

void EventParser::takeValue(QByteArrayView message, ScalarPoint point)
{
    QByteArrayView tag;
    std::optional<double> plain;
    std::optional<QByteArrayView> tensor;
    QByteArrayView plugin;
    for (protozero::pbf_reader reader = readerOf(message); reader.next();) {
        switch (reader.tag_and_type()) {
        case tag_and_type(1, Wire::length_delimited):
            tag = bytesOfField(reader);
            break;
        case tag_and_type(2, Wire::fixed32):
            plain = reader.get_float();
            break;
        case tag_and_type(8, Wire::length_delimited):
            tensor = bytesOfField(reader);
            break;
        case tag_and_type(9, Wire::length_delimited):
            plugin = innerField(innerField(bytesOfField(reader), 1), 1);
            break;
        default:
            reader.skip();
        }
    }
    auto known = m_points.find(QByteArray::fromRawData(tag.data(), tag.size()));
    const bool isScalarTensor = tensor && (plugin.isEmpty() ? known != m_points.end() : plugin == "scalars");
    const std::optional<double> value = isScalarTensor ? numberInTensor(*tensor) : plain;
    if (!value || tag.isEmpty() || tag.size() > longestTag)
        return;
    if (known == m_points.end())
        known = m_points.insert(tag.toByteArray(), {});
    point.value = *value;
    known->append(point);
    ++m_pointCount;
}

} // namespace gpuperch
