#include "k8s/api/apiclient.h"
#include "k8s/cache/cache.h"
#include "k8s/cache/informer.h"
#include "k8s/objects/records.h"
#include "net/networkthread.h"
#include "tests/support/await.h"
#include "tests/support/manualclock.h"
#include "tests/support/random.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;
using namespace std::chrono_literals;

namespace {

QByteArray pod(const QString &name, int version = 1)
{
    const QString object = "{'metadata': {'uid': '%1', 'name': '%1', 'resourceVersion': '%2'}}";
    return json(object.arg(name).arg(version).toUtf8());
}

QByteArray page(const QStringList &names, const QByteArray &token = {})
{
    QByteArrayList items;
    for (const QString &name : names)
        items.append(pod(name));
    return json("{'metadata': {'resourceVersion': '10', 'continue': '") + token + json("'}, 'items': [")
           + items.join(',') + "]}";
}

QByteArray change(const QByteArray &type, const QByteArray &object)
{
    return json("{'type': '") + type + json("', 'object': ") + object + "}\n";
}

/// A second kind of record, which shows the version of its object.
struct VersionRecord
{
    QString uid;
    QString version;

    static VersionRecord decode(const JsonView &object)
    {
        return {object["metadata"]["uid"].string(), object["metadata"]["resourceVersion"].string()};
    }
    bool operator==(const VersionRecord &) const = default;
};

QStringList versionsIn(const Store<VersionRecord> &store)
{
    QStringList versions;
    for (const VersionRecord *record : store.records())
        versions.append(record->uid + '@' + record->version);
    versions.sort();
    return versions;
}

struct Fixture
{
    Clock &clock = Clock::system();
    ScriptedServer server;
    net::NetworkThread network;
    ApiClient client{network, Endpoint{.server = server.url()}};
    std::shared_ptr<ListWatch> watch = std::make_shared<ListWatch>(client, "/pods", clock);
    Informer<PodRecord> informer{watch};

    [[nodiscard]] QStringList names() const
    {
        QStringList names;
        std::ranges::transform(informer.records(), std::back_inserter(names), &PodRecord::name);
        names.sort();
        return names;
    }

    /// Answers the list, and returns the watch that follows.
    [[nodiscard]] ScriptedServer::Exchange list(const QStringList &names)
    {
        server.next().answer(200, page(names));
        return server.next();
    }
};

} // namespace

class ListWatchTest : public QObject
{
    Q_OBJECT

private slots:
    void followsPagesEvenPastAnEmptyOne()
    {
        Fixture f;
        f.server.next().answer(200, page({"a"}, "x/y="));
        const auto second = f.server.next();
        VERIFY_CONTAINS(second.target, "continue=x%2Fy%3D");
        QCOMPARE(f.informer.status().state, FeedStatus::Loading);
        second.answer(200, page({}, "z"));

        VERIFY_CONTAINS(f.list({"b"}).target, "resourceVersion=10");
        QCOMPARE(f.names(), (QStringList{"a", "b"}));
        QCOMPARE(f.informer.status().state, FeedStatus::Live);
    }

    void resumesFromABookmarkAndIsStaleMeanwhile()
    {
        Fixture f;
        f.list({"a"}).answer(200, change("BOOKMARK", pod("", 42)) + json("{'type': 'ADDED', 'obj"));
        const auto resumed = f.server.next();
        VERIFY_CONTAINS(resumed.target, "resourceVersion=42");
        QCOMPARE(f.informer.status().state, FeedStatus::Stale);

        resumed.begin();
        resumed.write(change("ADDED", pod("b", 43)));
        QTRY_COMPARE(f.informer.status().state, FeedStatus::Live);
        QCOMPARE(f.names(), (QStringList{"a", "b"}));
    }

    void listsAgain_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("body");
        const QByteArray expired = json("{'code': 410, 'message': 'too old'}");
        QTest::newRow("410 as an event") << 200 << change("ERROR", expired);
        QTest::newRow("410 as the status") << 410 << expired;
        QTest::newRow("an unreadable event") << 200 << QByteArray("<html>\n");
    }

    void listsAgain()
    {
        QFETCH(const int, status);
        QFETCH(const QByteArray, body);
        Fixture f;
        f.list({"a", "gone"}).answer(status, body);
        VERIFY_CONTAINS(f.list({"a", "new"}).target, "watch=1");
        QCOMPARE(f.names(), (QStringList{"a", "new"}));
    }

    void isStaleWhileAWatchGetsNoAnswerAndThenTriesAnother()
    {
        ManualClock clock;
        Fixture f{clock};
        const auto ignored = f.list({"a"});
        clock.advance(4s);
        QCOMPARE(f.informer.status().state, FeedStatus::Live);
        clock.advance(2s);
        QCOMPARE(f.informer.status().state, FeedStatus::Stale);
        clock.advance(10s);
        const auto answered = f.server.next();
        answered.begin();
        answered.write(change("ADDED", pod("b", 43)));
        QVERIFY(eventually([&] { return f.names().size() == 2; }));
        clock.advance(1s);
        QCOMPARE(f.informer.status().state, FeedStatus::Live);
        QTRY_COMPARE(ignored.socket->state(), QAbstractSocket::UnconnectedState);
    }

    void resumesOnANewConnectionAfterSleep()
    {
        Fixture f;
        const auto silent = f.list({"a"});
        silent.begin();
        silent.write(change("ADDED", pod("b", 43)));
        QVERIFY(eventually([&] { return f.names().size() == 2; }));
        f.network.reconnect();
        VERIFY_CONTAINS(f.server.next().target, "resourceVersion=43");
    }

    void keepsItsConnectionWhenAnotherServerGoesSilent()
    {
        Fixture f;
        const auto watch = f.list({"a"});
        watch.begin();
        watch.write(change("ADDED", pod("b", 43)));
        QVERIFY(eventually([&] { return f.names().size() == 2; }));
        const ScriptedServer other;
        f.network.reconnect(other.url());
        watch.write(change("ADDED", pod("c", 44)));
        QVERIFY(eventually([&] { return f.names().size() == 3; }));
        f.network.reconnect(f.server.url());
        VERIFY_CONTAINS(f.server.next().target, "resourceVersion=44");
    }

    void saysWhenTheServerIsNotKubernetes()
    {
        Fixture f;
        f.server.next().answer(200, "<html>Sign in</html>");
        QTRY_COMPARE(f.informer.status().state, FeedStatus::Unavailable);
        VERIFY_CONTAINS(f.informer.status().error->message, "does not answer as Kubernetes would");
    }

    void aLateReaderGetsAListOfItsOwnThatUndoesNoEvent()
    {
        Fixture f;
        const auto watch = f.list({"changed", "gone", "same"});
        watch.begin();
        const Informer<VersionRecord> late(f.watch);
        const auto ownList = f.server.next();
        QVERIFY(!ownList.target.contains("watch=1"));
        watch.write(change("MODIFIED", pod("changed", 11)) + change("DELETED", pod("gone", 12))
                    + change("ADDED", pod("new", 13)));
        QVERIFY(eventually([&] { return f.names().contains("new"); }));
        QCOMPARE(f.informer.status().state, FeedStatus::Live);
        QCOMPARE(late.status().state, FeedStatus::Loading);

        ownList.answer(200, page({"changed", "gone", "same"}));
        QTRY_COMPARE(late.status().state, FeedStatus::Live);
        QCOMPARE(versionsIn(late), (QStringList{"changed@11", "new@13", "same@1"}));
        QCOMPARE(watch.socket->state(), QAbstractSocket::ConnectedState);
    }

    void aLateReaderWhoseListFailsDisturbsNobodyElse()
    {
        ManualClock clock;
        Fixture f{clock};
        const auto watch = f.list({"a"});
        watch.begin();
        watch.write(change("ADDED", pod("b", 11)));
        QVERIFY(eventually([&] { return f.names().size() == 2; }));
        const Informer<VersionRecord> late(f.watch);
        f.server.next().answer(500, "{}");
        QTRY_COMPARE(late.status().state, FeedStatus::Unavailable);
        clock.advance(6s);
        f.server.next().answer(200, page({"a", "b"}));
        QTRY_COMPARE(late.status().state, FeedStatus::Live);
        QCOMPARE(late.records().size(), 2U);
        QCOMPARE(f.informer.status().state, FeedStatus::Live);
        QCOMPARE(watch.socket->state(), QAbstractSocket::ConnectedState);
    }

    void aNewcomerIsNotToldAnEarlierFailure()
    {
        ScriptedServer server;
        net::NetworkThread network;
        ApiReader reader(network, Endpoint{.server = server.url()});
        Cache cache(reader);
        int status = 403;
        server.serve([&status](const ScriptedServer::Exchange &exchange) {
            exchange.target.contains("watch=1") ? exchange.begin() : exchange.answer(status, page({"a"}));
        });
        const auto refused = cache.store<VersionRecord>("/pods");
        QTRY_COMPARE(refused->status().state, FeedStatus::Unavailable);
        status = 200;
        const auto newcomer = cache.store<VersionRecord>("/pods");
        QList<FeedStatus::State> states;
        connect(newcomer.get(), &StoreBase::statusChanged, this, [&] { states.append(newcomer->status().state); });
        QTRY_COMPARE(states, QList{FeedStatus::Live});
    }

    void storesOfOneCollectionShareAWatchThatEndsWithTheLast()
    {
        ScriptedServer server;
        net::NetworkThread network;
        ApiReader reader(network, Endpoint{.server = server.url()});
        Cache cache(reader);
        auto first = cache.store<VersionRecord>("/pods");
        server.next().answer(200, page({"a"}));
        const auto watch = server.next();
        watch.begin();

        // Nothing answers another request, so this one can only be filled from the first.
        auto second = cache.store<VersionRecord>("/pods");
        QTRY_COMPARE(second->status().state, FeedStatus::Live);
        first.reset();
        watch.write(change("ADDED", pod("b", 11)) + change("DELETED", pod("a", 12)));
        QTRY_COMPARE(versionsIn(*second), QStringList{"b@11"});
        second.reset();
        QTRY_COMPARE(watch.socket->state(), QAbstractSocket::UnconnectedState);
    }

    void anyEventsSplitAnywhereGiveTheFinalList()
    {
        forSeeds(20, [](Random &random) {
            QStringList expected{"last"};
            QByteArray stream;
            for (int version = 11; version < 50; ++version) {
                const QString name = QString::number(random.below(8));
                const bool goes = expected.removeAll(name) > 0 && random.flip();
                if (!goes)
                    expected.append(name);
                stream += change(goes ? "DELETED" : "MODIFIED", pod(name, version));
            }
            stream += change("ADDED", pod("last", 50));
            expected.sort();

            Fixture f;
            const auto watch = f.list({});
            watch.begin();
            for (qsizetype sent = 0, size = 0; sent < stream.size(); sent += size) {
                size = 1 + random.below(300);
                watch.write(stream.mid(sent, size));
                QTest::qWait(1);
            }
            QTRY_VERIFY(f.names().contains("last"));
            QCOMPARE(f.names(), expected);
        });
    }
};

REGISTER_SUITE(ListWatchTest);
#include "listwatchtest.moc"
