#include "models/alerts/webhook.h"

#include "net/networkthread.h"
#include "tests/support/await.h"
#include "tests/support/manualclock.h"
#include "tests/support/random.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace gpuperch;
using namespace gpuperch::test;
using namespace std::chrono_literals;

namespace {

Alert failureOf(const QString &name, qint64 at)
{
    return {.key = name, .at = at, .context = "lab", .nameSpace = "team", .name = name};
}

/// Moves the clock on, a second at a time, until the server has a request.
ScriptedServer::Exchange nextPost(ScriptedServer &server, ManualClock &clock)
{
    const auto hasArrived = [&] {
        if (!server.hasRequests())
            clock.advance(1s);
        return server.hasRequests();
    };
    return eventually(hasArrived, 2) ? server.next() : ScriptedServer::Exchange();
}

} // namespace

class WebhookTest : public QObject
{
    Q_OBJECT

private slots:
    void whatUsersWroteStaysTextInAChat()
    {
        Alert alert = failureOf("%2 `<!channel>` @all", 1'800'000'000);
        alert.owner = "[me](https://example.org)";
        alert.message = "a & b\n# <https://example.org|*here*>";
        const Json message = chatMessageOf(alert);
        QCOMPARE(textAt(message, "text"),
                 "`%2 '&lt;!channel&gt;' @all` failed (by `[me](https://example.org)` in `team` on `lab`).\n"
                 "`a &amp; b # &lt;https://example.org|*here*&gt;`");
        QCOMPARE(textAt(message, "name"), alert.name);
        QCOMPARE(textAt(message, "event"), "JobFailed");

        forSeeds(200, [](Random &random) {
            Alert any = failureOf("x" + random.awkwardText(), 0);
            any.message = "x" + random.awkwardText();
            const QStringList parts = textAt(chatMessageOf(any), "text").split('`');
            QCOMPARE(parts.size(), 9);
            QCOMPARE(parts[0] + parts[2] + parts[4] + parts[6] + parts[8], " failed (in  on ).\n");
            QVERIFY(!parts.join("").contains('<'));
        });
    }

    void eventsAreReadAsTheyAreTyped()
    {
        QCOMPARE(alertEventsIn(" jobfailed, GPUSIDLE;LossNaN ").value_or(QList<AlertEvent>()),
                 (QList{AlertEvent::JobFailed, AlertEvent::GPUsIdle, AlertEvent::LossNaN}));
        VERIFY_CONTAINS(errorOf(alertEventsIn("failed")), "Choose among JobStarted, JobSucceeded");
        QVERIFY(!errorOf(webhookUrlFrom("hooks.example/secret")).contains("secret"));
        QVERIFY(!webhookUrlFrom("file:///secret"));
    }

    void aWebhookGetsEachAlertInOrderThroughOutagesAndRestarts()
    {
        const QTemporaryDir folder;
        ManualClock clock;
        net::NetworkThread network;
        ScriptedServer server;
        const QUrl url = server.url().resolved(QUrl("/hooks/SECRET"));
        QStringList warnings;
        {
            AlertLog log(folder.filePath("alerts"), audienceOf(url), clock);
            Webhook webhook(url, log, network);
            connect(&webhook, &Webhook::warned, this, [&warnings](const QString &text) { warnings.append(text); });
            for (const QString name : {"a", "refused", "b"})
                log.raise(failureOf(name, clock.secondsSinceEpoch()));
            nextPost(server, clock).answer(503, {});
            nextPost(server, clock)
                .answer(400, json("{'id': 'web.incoming_webhook.invalid.app_error', 'message': 'SECRET'}"));
            nextPost(server, clock).answer(429, {}, "Retry-After: 90\r\n");
            QVERIFY(eventually([&] { return warnings.size() == 3; }));
            const qint64 before = clock.secondsSinceEpoch();
            const ScriptedServer::Exchange first = nextPost(server, clock);
            QVERIFY(clock.secondsSinceEpoch() - before >= 90);
            QCOMPARE(first.method + ' ' + first.target, "POST /hooks/SECRET");
            QCOMPARE(textAt(parseJson(first.body), "name"), "a");

            bool isFinished = false;
            webhook.finish(&webhook, [&isFinished](const Result<void> &) { isFinished = true; });
            QCoreApplication::processEvents();
            QVERIFY(!isFinished);
            first.answer(200, "ok");
            QVERIFY(eventually([&] { return isFinished; }));
            QCOMPARE(log.unsentCount(), 2);
        }
        QVERIFY(!warnings.join(' ').contains("SECRET"));
        QVERIFY(!readFile(folder.filePath("alerts")).contains("SECRET"));

        // Two programs take over, and one of them also sees the first failure again.
        AlertLog log(folder.filePath("alerts"), audienceOf(url), clock);
        AlertLog twin(folder.filePath("alerts"), audienceOf(url), clock);
        const Webhook webhook(url, log, network);
        const Webhook twinsWebhook(url, twin, network);
        twin.raise(failureOf("a", clock.secondsSinceEpoch()));
        QStringList names;
        server.serve([&names](const ScriptedServer::Exchange &post) {
            names.append(textAt(parseJson(post.body), "name"));
            post.answer(names.last() == "refused" ? 400 : 200, {});
        });
        QVERIFY(eventually([&] {
            // Slowly, so that no lease runs out during a request.
            clock.advance(20ms);
            return log.unsentCount() == 0;
        }));
        QCOMPARE(names, (QStringList{"refused", "b"}));
    }

    void anAlertThatAKilledProgramWasSendingGoesToTheNext()
    {
        const QTemporaryDir folder;
        ManualClock clock;
        AlertLog log(folder.filePath("alerts"), "test", clock);
        log.keepOutbox();
        log.raise(failureOf("a", clock.secondsSinceEpoch()));
        QVERIFY(log.beginSending(20s));
        QVERIFY(!log.beginSending(20s));
        clock.advance(20s);
        QCOMPARE(log.beginSending(20s).value_or(AlertLog::Entry()).alert, failureOf("a", 1'800'000'000));
    }
};

REGISTER_SUITE(WebhookTest);
#include "webhooktest.moc"
