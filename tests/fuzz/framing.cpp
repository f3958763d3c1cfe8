#include "base/json.h"
#include "k8s/api/jsonview.h"
#include "k8s/api/linesplitter.h"
#include "k8s/streams/portchannels.h"
#include "net/websockethandshake.h"
#include "tests/fuzz/targets.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QRegularExpression>

namespace gpuperch::fuzz {

namespace {

using k8s::LineSplitter;
using Lines = std::pair<QByteArrayList, LineSplitter::Outcome>;

constexpr qsizetype shortLineLimit = 100;

Lines linesIn(const QByteArrayList &chunks)
{
    LineSplitter splitter(shortLineLimit);
    QByteArrayList lines;
    for (const QByteArray &chunk : chunks) {
        const LineSplitter::Outcome outcome = splitter.read(chunk, [&lines](QByteArrayView line) {
            lines.append(line.toByteArray());
            return lines.last() != "stop";
        });
        if (outcome != LineSplitter::Outcome::Read)
            return {lines, outcome};
    }
    return {lines, LineSplitter::Outcome::Read};
}

Lines expectedLinesIn(const QByteArray &stream)
{
    QByteArrayList lines;
    for (QByteArrayList rest = stream.split('\n'); !rest.isEmpty();) {
        const QByteArray line = rest.takeFirst();
        if (line.size() > shortLineLimit)
            return {lines, LineSplitter::Outcome::TooLong};
        if (!rest.isEmpty() && !line.trimmed().isEmpty())
            lines.append(line.trimmed());
        if (lines.endsWith("stop"))
            return {lines, LineSplitter::Outcome::Stopped};
    }
    return {lines, LineSplitter::Outcome::Read};
}

void checkTime(const k8s::JsonView &view)
{
    static const QRegularExpression form("\\A\\d{4}-\\d\\d-\\d\\dT([01]\\d|2[0-3]):\\d\\d:\\d\\dZ\\z");
    const qint64 seconds = view.time();
    const QDateTime time =
        form.match(view.string()).hasMatch() ? QDateTime::fromString(view.string(), Qt::ISODate) : QDateTime();
    require(!time.isValid() || seconds == time.toSecsSinceEpoch(), "a time is the one that Qt reads");
}

void compareWithOtherParser(const k8s::JsonView &view, const Json &value)
{
    checkTime(view);
    require(view.exists() == !value.is_null() && view.boolean() == asBool(value),
            "nulls and truths agree with nlohmann_json");
    require(view.string() == asText(value) || view.utf8().starts_with("\xef\xbb\xbf"),
            "texts agree with nlohmann_json");
    require(view.integer(-1) == -1 || view.integer() == asInteger(value), "integers agree with nlohmann_json");
    const std::vector<k8s::JsonView> items = view.items();
    require(std::ssize(items) == std::ssize(asArray(value)), "lists agree with nlohmann_json");
    for (qsizetype index = 0; index < std::ssize(items); ++index)
        compareWithOtherParser(items[index], itemOf(value, index));

    const auto fields = view.fields();
    // Of two equal keys each library takes another, and a server sends none.
    if (std::ssize(fields) != std::ssize(asObject(value)))
        return;
    for (const auto &[key, field] : fields) {
        require(view[key].utf8() == field.utf8(), "a field is found by its key");
        std::ignore = view.below(key);
        if (std::ranges::all_of(key, [](char byte) { return static_cast<uchar>(byte) < 0x80; }))
            compareWithOtherParser(field, memberOf(value, QLatin1StringView(key.begin(), key.end())));
    }
}

void checkEvents(const QByteArray &stream)
{
    k8s::JsonParser parser;
    for (const QByteArray &line : stream.split('\n')) {
        const k8s::JsonView event = parser.parse(line);
        if (const Json document = parseJson(line); event.exists() && document.is_object())
            compareWithOtherParser(event, asObject(document));
    }
}

/// Each 0xff ends a message.
void checkChannels(const QByteArray &input)
{
    using k8s::PortChannels;
    const QByteArrayList messages = input.split('\xff');
    PortChannels unopened;
    for (const QByteArray &message : messages)
        require(message.endsWith(unopened.read(message)), "data is the end of its message");

    PortChannels channels;
    require(channels.read({"\0ab", 3}).isEmpty() && channels.read("\1ab").isEmpty(), "the port's number is not data");
    QByteArray errors;
    for (const QByteArray &message : messages) {
        require(channels.read(PortChannels::messageFor(message)).toByteArray() == message, "data arrives unchanged");
        require(channels.read(message).isEmpty() || message.startsWith('\0'), "only channel 0 carries data");
        const QByteArray complaint = message.repeated(3);
        std::ignore = channels.read(QByteArray('\1' + complaint));
        errors += (message.startsWith('\1') ? message.sliced(1) : QByteArray()) + complaint;
    }
    require(channels.error() == errors.left(PortChannels::maxErrorBytes), "errors are kept up to their limit");
}

/// The reply, and the bytes that it leaves for the frames.
std::pair<std::optional<net::Response>, QByteArray> replyIn(const net::WebSocketHandshake &handshake,
                                                            const QByteArrayList &chunks)
{
    std::optional<net::Response> reply;
    QByteArray received;
    for (const QByteArray &chunk : chunks) {
        received += chunk;
        if (!reply)
            reply = handshake.takeReply(received);
    }
    return {reply, received};
}

/// "ACCEPT" in the input stands for the right answer to the handshake's key.
void checkHandshake(const QByteArray &input)
{
    const net::WebSocketHandshake handshake;
    const QByteArray key = QString(handshake.requestBytes({})).section("Key: ", 1).section('\r', 0, 0).toLatin1();
    const QByteArray answer =
        QCryptographicHash::hash(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11", QCryptographicHash::Sha1).toBase64();
    const QByteArray stream = QByteArray(input).replace("ACCEPT", answer);
    const auto [reply, rest] = replyIn(handshake, {stream});
    const auto [again, restAgain] = replyIn(handshake, chunksOf(stream, 9));
    require(reply.has_value() == again.has_value() && rest == restAgain && stream.endsWith(rest),
            "the frames start at the same byte wherever the reply is cut");
    if (!reply)
        return;
    require(reply->status == again->status && reply->headers == again->headers && reply->body == again->body,
            "the reply is the same wherever it is cut");
    require(reply->status != 101 || reply->failure || stream.chopped(rest.size()).contains(answer),
            "a socket opens only on the right answer");
}

} // namespace

void framing(const QByteArray &input)
{
    const Lines expected = expectedLinesIn(input);
    require(linesIn({input}) == expected && linesIn(chunksOf(input, 40)) == expected,
            "the lines are the same wherever the stream is cut");
    checkEvents(input);
    checkChannels(input);
    checkHandshake(input);
}

} // namespace gpuperch::fuzz
