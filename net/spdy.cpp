#include "net/spdy.h"

#include <QtEndian>

namespace gpuperch::net::spdy {
namespace {

enum FrameType : quint32 { SynStream = 1, SynReply = 2, RstStream = 3, PingType = 6, GoAwayType = 7 };

constexpr qsizetype headerBytes = 8;
constexpr qsizetype wordBytes = 4;
constexpr quint32 controlMark = 0x8003'0000;
constexpr quint32 finFlag = 0x0100'0000;
constexpr quint32 lengthBits = 0x00ff'ffff;
constexpr quint32 streamBits = 0x7fff'ffff;
constexpr quint32 cancelStatus = 5;

QByteArray word(qint64 value)
{
    QByteArray bytes(wordBytes, Qt::Uninitialized);
    qToBigEndian(static_cast<quint32>(value), bytes.data());
    return bytes;
}

quint32 wordAt(const QByteArray &bytes, qsizetype index)
{
    return qFromBigEndian<quint32>(bytes.constData() + index * wordBytes);
}

QByteArray controlFrame(FrameType type, const QByteArray &body)
{
    return word(controlMark | type) + word(body.size()) + body;
}

// Headers must be in a zlib stream, which may hold them as they are (RFC 1951, section 3.2.4).
QByteArray storedBlock(const QByteArray &bytes)
{
    QByteArray head(5, '\0');
    qToLittleEndian(static_cast<quint16>(bytes.size()), head.data() + 1);
    qToLittleEndian(static_cast<quint16>(~bytes.size()), head.data() + 3);
    return head + bytes;
}

} // namespace

std::optional<QList<Event>> Reader::read(QByteArrayView bytes)
{
    QList<Event> events;
    while (!bytes.isEmpty() && !m_isBroken) {
        const bool isInHeader = m_head.size() < headerBytes;
        const QByteArrayView part =
            bytes.first(std::min(bytes.size(), isInHeader ? headerBytes - m_head.size() : m_left));
        bytes = bytes.sliced(part.size());
        if (isInHeader) {
            if (m_head.append(part).size() < headerBytes)
                break;
            m_left = wordAt(m_head, 1) & lengthBits;
            m_isBroken = isControl() && wordAt(m_head, 0) >> 16 != controlMark >> 16;
        } else {
            m_left -= part.size();
            if (isControl())
                m_head.append(part.first(std::min(part.size(), headerBytes + wordBytes - m_head.size())));
            else
                events.append({Event::Data, wordAt(m_head, 0), part});
        }
        if (m_left == 0 && !m_isBroken) {
            m_isBroken = !endFrame(events);
            m_head.clear();
        }
    }
    return m_isBroken ? std::nullopt : std::optional(events);
}

bool Reader::isControl() const
{
    return wordAt(m_head, 0) > streamBits;
}

bool Reader::endFrame(QList<Event> &events)
{
    const bool isLast = wordAt(m_head, 1) & finFlag;
    if (!isControl()) {
        if (isLast)
            events.append({Event::Finished, wordAt(m_head, 0)});
        return true;
    }
    const quint32 type = wordAt(m_head, 0) - controlMark;
    if (type != SynReply && type != RstStream && type != PingType && type != GoAwayType)
        return true;
    if (m_head.size() < headerBytes + wordBytes)
        return false;
    const quint32 id = wordAt(m_head, 2);
    if (type == PingType)
        events.append({Event::Ping, id});
    else
        events.append({type == SynReply    ? Event::Accepted
                       : type == RstStream ? Event::Reset
                                           : Event::GoAway,
                       id & streamBits});
    if (type == SynReply && isLast)
        events.append({Event::Finished, id & streamBits});
    return true;
}

void forEachJoined(const QList<Event> &events, const std::function<void(const Event &)> &take)
{
    for (auto first = events.begin(); first != events.end();) {
        const auto last = std::find_if(first + 1, events.end(), [&first](const Event &event) {
            return first->kind != Event::Data || event.kind != Event::Data || event.id != first->id;
        });
        if (last == first + 1) {
            take(*first++);
            continue;
        }
        const quint32 stream = first->id;
        QByteArray data;
        // They all point into the same bytes.
        data.reserve((last - 1)->data.end() - first->data.begin());
        for (; first != last; ++first)
            data.append(first->data);
        take({Event::Data, stream, data});
    }
}

StreamOpener::Opening StreamOpener::open(const Headers &headers)
{
    QByteArray block = word(headers.size());
    for (const auto &[name, value] : headers)
        block += word(name.size()) + name + word(value.size()) + value;
    const quint32 id = std::exchange(m_nextId, m_nextId + 2);
    const QByteArray zlibStart = id == 1 ? "\x78\x01" : "";
    // No associated stream, and the highest priority. The empty block has the server's zlib hand over what it holds.
    return {id,
            controlFrame(SynStream, word(id) + QByteArray(6, '\0') + zlibStart + storedBlock(block) + storedBlock({}))};
}

QByteArray dataFrame(quint32 stream, QByteArrayView data)
{
    return QByteArray(word(stream) + word(data.size())).append(data);
}

QByteArray finishFrame(quint32 stream)
{
    return word(stream) + word(finFlag);
}

QByteArray resetFrame(quint32 stream)
{
    return controlFrame(RstStream, word(stream) + word(cancelStatus));
}

QByteArray pingFrame(quint32 id)
{
    return controlFrame(PingType, word(id));
}

} // namespace gpuperch::net::spdy
