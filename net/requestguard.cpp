#include "net/requestguard.h"

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace gpuperch::net {
namespace {

// As much as Chromium sends.
constexpr qsizetype maxHeadBytes = 2 * 1024 * 1024;

bool isTokenByte(char byte)
{
    return byte > ' ' && byte < '\x7f' && !QByteArrayView("\"(),/:;<=>?@[\\]{}").contains(byte);
}

// Any port will do, so that a relay such as `ssh -L` may stand before ours. Nobody else can give these names a meaning.
bool namesThisComputer(const QByteArray &host)
{
    static const QRegularExpression loopback(uR"(\A(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?\z)"_s);
    return loopback.match(QString::fromLatin1(host)).hasMatch();
}

QByteArrayList valuesOf(const QByteArray &name, const QByteArrayList &headers)
{
    QByteArrayList values;
    for (const QByteArray &header : headers) {
        if (const qsizetype colon = header.indexOf(':'); header.left(colon).trimmed() == name)
            values.append(header.sliced(colon + 1).trimmed());
    }
    return values;
}

/// Negative unless it is only digits.
qint64 lengthIn(const QByteArray &digits, int base)
{
    bool isNumber = false;
    const qint64 length = digits.toLongLong(&isNumber, base);
    const auto isDigit = [](char byte) { return QByteArrayView("0123456789abcdef").contains(byte); };
    return isNumber && std::ranges::all_of(digits, isDigit) ? length : -1;
}

} // namespace

QByteArray RequestGuard::admit(QByteArrayView fromClient)
{
    QByteArray admitted;
    while (!fromClient.isEmpty() && m_state != State::Refused) {
        qsizetype size = fromClient.size();
        if (m_state == State::RequestLine) {
            size = readRequestLine(fromClient);
        } else if (m_state == State::Body || m_state == State::ChunkData) {
            size = std::min<qint64>(size, m_left);
            m_left -= size;
            if (m_left == 0)
                m_state = m_state == State::Body ? State::RequestLine : State::ChunkSize;
        } else if (m_state != State::Unread) {
            size = readLine(fromClient);
        }
        m_held.append(fromClient.first(size));
        fromClient = fromClient.sliced(size);
        // The first line is not held while it is incomplete, since a client of another protocol may await an answer.
        const bool isHeld = m_state == State::Headers || (m_state == State::RequestLine && m_isHttp && m_spaces > 0);
        if (m_held.size() > maxHeadBytes && isHeld)
            m_state = State::Refused;
        if (!isHeld && m_state != State::Refused)
            admitted += std::exchange(m_held, {});
    }
    return admitted;
}

void RequestGuard::observe(QByteArrayView fromServer)
{
    m_awaitsReply = false;
    if (!m_awaitsUpgrade)
        return;
    constexpr qsizetype statusEnd = 12;
    m_replyStart.append(fromServer.first(std::min(fromServer.size(), statusEnd - m_replyStart.size())));
    if (m_replyStart.size() < statusEnd)
        return;
    if (m_replyStart.startsWith("HTTP/1.") && m_replyStart.endsWith(" 101") && m_state == State::RequestLine)
        m_state = State::Unread;
    m_awaitsUpgrade = false;
}

QByteArray RequestGuard::refusal() const
{
    const QByteArray text = "gpuperch serves this port only as localhost, 127.0.0.1 or [::1], and not to other sites' "
                            "pages. For a plain pipe, use gpuperch port-forward.\n";
    const QByteArray head = "HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\nConnection: close\r\n";
    return m_awaitsReply ? QByteArray()
                         : head + "Content-Length: " + QByteArray::number(text.size()) + "\r\n\r\n" + text;
}

// Only the version is kept, so that no length of a method or target makes a request pass for another protocol.
qsizetype RequestGuard::readRequestLine(QByteArrayView bytes)
{
    for (qsizetype index = 0; index < bytes.size(); ++index) {
        const char byte = bytes[index];
        bool fits = true;
        if (m_spaces == 2 && byte == '\n') {
            fits = m_line.size() >= 8;
        } else if (m_spaces == 2) {
            m_line += byte;
            fits = QByteArrayView("HTTP/1.1\r").startsWith(m_line) || QByteArrayView("HTTP/1.0\r").startsWith(m_line);
        } else if (byte == ' ') {
            ++m_spaces;
        } else {
            fits = m_spaces == 1 ? byte != '\n' : isTokenByte(byte) || byte == '\r' || byte == '\n';
        }
        if (!fits || (m_spaces == 2 && byte == '\n')) {
            m_state = fits ? State::Headers : m_isHttp ? State::Refused : State::Unread;
            m_isHttp |= fits;
            m_spaces = 0;
            m_line.clear();
            return index + 1;
        }
    }
    return bytes.size();
}

qsizetype RequestGuard::readLine(QByteArrayView bytes)
{
    const qsizetype end = bytes.indexOf('\n');
    const qsizetype size = end < 0 ? bytes.size() : end + 1;
    if (m_line.append(bytes.first(size)).size() > maxHeadBytes)
        m_state = State::Refused;
    else if (end >= 0)
        endLine(std::exchange(m_line, {}).trimmed().toLower());
    return size;
}

void RequestGuard::endLine(const QByteArray &line)
{
    if (m_state == State::Headers) {
        line.isEmpty() ? endHeaders() : m_headers.append(line);
    } else if (m_state == State::Trailers) {
        m_state = line.isEmpty() ? State::RequestLine : State::Trailers;
    } else if (!line.isEmpty()) {
        // The empty line that is passed over here is the end of the chunk before.
        m_left = lengthIn(line.split(';').first().trimmed(), 16);
        m_state = m_left < 0 ? State::Refused : m_left == 0 ? State::Trailers : State::ChunkData;
    }
}

void RequestGuard::endHeaders()
{
    const QByteArrayList headers = std::exchange(m_headers, {});
    const QByteArrayList hosts = valuesOf("host", headers);
    const auto isOwnOrigin = [&hosts](const QByteArray &origin) {
        const QByteArray host = origin.mid(7);
        const auto portOf = [](const QByteArray &name) {
            return name.mid(name.lastIndexOf(']') + 1).split(':').value(1);
        };
        return origin.startsWith("http://") && namesThisComputer(host) && portOf(host) == portOf(hosts.value(0));
    };
    const QByteArrayList lengths = valuesOf("content-length", headers);
    const QByteArrayList codings = valuesOf("transfer-encoding", headers);
    m_left = lengths.isEmpty() ? 0 : lengthIn(lengths.first(), 10);
    // Where the server might find the end of the body elsewhere, a request could hide in it.
    const bool hasClearEnd =
        lengths.size() + codings.size() <= 1 && m_left >= 0 && (codings.isEmpty() || codings.first() == "chunked");
    if (!hasClearEnd || !std::ranges::all_of(hosts, namesThisComputer)
        || !std::ranges::all_of(valuesOf("origin", headers), isOwnOrigin)) {
        m_state = State::Refused;
        return;
    }
    m_state = !codings.isEmpty() ? State::ChunkSize : m_left > 0 ? State::Body : State::RequestLine;
    m_awaitsReply = true;
    m_awaitsUpgrade = !valuesOf("upgrade", headers).isEmpty();
    m_replyStart.clear();
}

} // namespace gpuperch::net
