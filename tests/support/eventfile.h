#pragma once

#include <QByteArray>
#include <QtEndian>

namespace gpuperch::test {

// Writes TensorBoard's event files by hand, sharing no code with the reader. tests/torch/run checks real writers.

template <typename T>
[[nodiscard]] QByteArray littleEndian(T value)
{
    QByteArray bytes(sizeof value, 0);
    qToLittleEndian(value, bytes.data());
    return bytes;
}

[[nodiscard]] inline QByteArray varint(quint64 value)
{
    QByteArray bytes;
    for (; value > 127; value >>= 7)
        bytes += static_cast<char>(value | 128);
    return bytes + static_cast<char>(value);
}

[[nodiscard]] inline QByteArray nested(int field, const QByteArray &bytes)
{
    return varint(field << 3 | 2) + varint(bytes.size()) + bytes;
}

[[nodiscard]] inline QByteArray eventRecord(const QByteArray &event)
{
    const auto checksum = [](const QByteArray &bytes) {
        quint32 crc = ~0U;
        for (const char byte : bytes) {
            crc ^= static_cast<uchar>(byte);
            for (int bit = 0; bit < 8; ++bit)
                crc = (crc >> 1) ^ ((crc & 1) * 0x82F63B78U);
        }
        return littleEndian<quint32>((~crc >> 15 | ~crc << 17) + 0xA282EAD8U);
    };
    const QByteArray length = littleEndian<quint64>(event.size());
    return length + checksum(length) + event + checksum(event);
}

[[nodiscard]] inline QByteArray summaryRecord(const QByteArray &value, qint64 step, double time)
{
    return eventRecord('\x09' + littleEndian(time) + '\x10' + varint(step) + nested(5, nested(1, value)));
}

/// As PyTorch and tensorboardX write it.
[[nodiscard]] inline QByteArray plainScalar(const QByteArray &tag, qint64 step, float value, double time = 1000)
{
    return summaryRecord(nested(1, tag) + '\x15' + littleEndian(value), step, time);
}

/// As TensorFlow 2 writes it. Only a tag's first tensor need name its plugin.
[[nodiscard]] inline QByteArray tensorScalar(const QByteArray &tag, qint64 step, float value, const QByteArray &plugin)
{
    const QByteArray tensor = "\x08\x01" + nested(2, {}) + nested(4, littleEndian(value));
    return summaryRecord(nested(1, tag) + nested(8, tensor)
                             + (plugin.isEmpty() ? QByteArray() : nested(9, nested(1, nested(1, plugin)))),
                         step, 1000);
}

} // namespace gpuperch::test
