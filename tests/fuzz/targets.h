#pragma once

#include <QByteArrayList>

#include <stdexcept>

/// Properties that hold for any input. libFuzzer searches for one that breaks them, and unit/fuzzseeds replays seeds/.
namespace gpuperch::fuzz {

void quantity(const QByteArray &input);
void commandline(const QByteArray &input);
void yaml(const QByteArray &input);
void framing(const QByteArray &input);
void escapes(const QByteArray &input);
void events(const QByteArray &input);
void protobuf(const QByteArray &input);
void streams(const QByteArray &input);

struct BrokenProperty : std::logic_error
{
    using std::logic_error::logic_error;
};

inline void require(bool holds, const char *property)
{
    if (!holds)
        throw BrokenProperty(property);
}

/// `bytes` in pieces of 1 to `longest` bytes, whose sizes follow from their own first bytes.
[[nodiscard]] inline QByteArrayList chunksOf(const QByteArray &bytes, int longest)
{
    QByteArrayList chunks;
    for (qsizetype start = 0; start < bytes.size(); start += chunks.last().size())
        chunks.append(bytes.mid(start, 1 + static_cast<uchar>(bytes[start]) % longest));
    return chunks;
}

} // namespace gpuperch::fuzz
