#include "models/alerts/webhook.h"

#include "net/http.h"

#include <QCryptographicHash>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr auto webhookTimeout = 15s;
constexpr auto sendingLease = webhookTimeout + 5s;
// Slack takes one message a second.
constexpr auto pauseBetweenPosts = 1s;
constexpr auto longestRetryPause = 60s;
constexpr std::chrono::seconds longestAskedPause = 10min;
// Another program may have left alerts behind.
constexpr auto outboxInterval = 10s;

// These blame the message, so it would be refused for ever, and hold up the rest.
bool refusesThisMessage(const net::Response &response)
{
    // Mattermost also answers 400 for an unknown address, and while its database is down.
    if (textAt(parseJson(response.body), "id").startsWith("web.incoming_webhook."_L1))
        return false;
    return !response.failure && (response.status == 400 || response.status == 413 || response.status == 422);
}

// Neither the reply's body nor the library's words are repeated, since either may quote the address.
QString troubleWith(const net::Response &response)
{
    if (response.failure) {
        const auto untrusted = {net::Failure::Untrusted, net::Failure::WrongName};
        return std::ranges::count(untrusted, response.failure->kind) > 0
                   ? Tr::tr("has a certificate that is not trusted")
               : response.failure->kind == net::Failure::UnknownHost ? Tr::tr("is not a known host")
                                                                     : Tr::tr("does not answer");
    }
    const bool isPassing = response.status >= 500 || response.status == 408 || response.status == 429;
    return isPassing ? Tr::tr("answers with HTTP %1").arg(response.status)
                     : Tr::tr("answers with HTTP %1, so check its address").arg(response.status);
}

} // namespace

Result<QUrl> webhookUrlFrom(const QString &text)
{
    const QUrl url(text.trimmed(), QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != u"https" && url.scheme() != u"http"))
        return badInput(Tr::tr("The webhook is not a web address. Give all of it, beginning with https://."));
    return url;
}

QString audienceOf(const QUrl &webhook)
{
    // A password may be short enough to be guessed from a hash.
    const QByteArray address = webhook.toEncoded(QUrl::RemoveUserInfo);
    return "webhook/"_L1 + QString::fromLatin1(QCryptographicHash::hash(address, QCryptographicHash::Sha256).toHex());
}

Webhook::Webhook(QUrl url, AlertLog &log, net::NetworkThread &network)
    : m_url(std::move(url)), m_log(log), m_network(network), m_timer(log.clock(), [this] { sendNext(); })
{
    log.keepOutbox();
    connect(&log, &AlertLog::raised, this, [this] {
        if (m_isWaitingForNews)
            m_timer.start({});
    });
    m_timer.start({});
}

void Webhook::finish(QObject *owner, const Callback<void> &done)
{
    m_timer.stop();
    m_isWaitingForNews = false;
    m_isFinishing = true;
    connect(this, &Webhook::finished, owner, [done] { done({}); }, Qt::QueuedConnection);
    if (!m_isSending)
        emit finished();
}

void Webhook::sendNext()
{
    // Until the file takes the news that an alert was sent, it would hand that one out again.
    if (m_unrecordedId && m_log.endSending(*m_unrecordedId, true))
        m_unrecordedId.reset();
    const std::optional<AlertLog::Entry> entry = m_unrecordedId ? std::nullopt : m_log.beginSending(sendingLease);
    m_isWaitingForNews = !entry;
    if (!entry) {
        m_timer.start(outboxInterval);
        return;
    }
    m_isSending = true;
    net::send(m_network,
              {.method = "POST",
               .url = m_url,
               .headers = {"Content-Type: application/json"},
               .body = jsonBytes(chatMessageOf(entry->alert)),
               .timeout = webhookTimeout,
               .maxBodyBytes = qsizetype(1024) * 1024,
               .logName = u"the webhook"_s},
              this, std::bind_front(&Webhook::conclude, this, *entry));
}

void Webhook::conclude(const AlertLog::Entry &entry, const net::Response &response)
{
    // The status alone says that it was taken, whatever became of the rest of the reply.
    const bool isTaken = response.status >= 200 && response.status < 300;
    const bool isDone = isTaken || refusesThisMessage(response);
    m_isSending = false;
    if (!m_log.endSending(entry.id, isDone) && isDone)
        m_unrecordedId = entry.id;
    m_failures = isDone ? 0 : m_failures + 1;

    const QString trouble = isDone ? QString() : troubleWith(response);
    if (isDone && !isTaken)
        emit warned(Tr::tr("The webhook refused this alert with HTTP %1, so it is left out: %2")
                        .arg(QString::number(response.status), textAt(alertJson(entry.alert), "text")));
    if (std::exchange(m_trouble, trouble) != trouble)
        emit warned(isDone ? Tr::tr("The webhook answers again.")
                           : Tr::tr("The webhook at %1 %2. Its alerts are kept, and will be sent again.")
                                 .arg(m_url.host(), trouble));
    if (m_isFinishing) {
        emit finished();
        return;
    }
    const std::chrono::seconds asked(response.headers.value("retry-after").toInt());
    const auto backOff = std::min(pauseBetweenPosts * (1 << std::min(m_failures / 2, 6)), longestRetryPause);
    m_timer.start(std::max(backOff, std::min(asked, longestAskedPause)));
}

} // namespace gpuperch
