#include "models/feeds/heartbeat.h"

#include "models/domain/setupchecks.h"
#include "tests/support/manualclock.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;
using namespace std::chrono_literals;

namespace {

struct PingedCluster : SetupChecks
{
    void runChecks(const QString &, QObject *, std::function<void(const CheckResult &)>) override {}
    void ping(QObject *, Callback<void> done) override { pings.append(done); }

    QList<Callback<void>> pings;
};

} // namespace

class HeartbeatTest : public QObject
{
    Q_OBJECT

private slots:
    void aFrozenClusterIsMissedAndNotAskedAgainUntilItAnswers()
    {
        ManualClock clock;
        PingedCluster cluster;
        const Heartbeat heartbeat(cluster, 5s, clock);
        cluster.pings.takeFirst()({});
        clock.advance(Heartbeat::interval + 4s);
        QVERIFY(!heartbeat.isMissing());
        clock.advance(20s);
        QVERIFY(heartbeat.isMissing());
        QCOMPARE(cluster.pings.size(), 1);
        cluster.pings.takeFirst()({});
        QVERIFY(!heartbeat.isMissing());
    }

    void oneLostConnectionIsNoOutageButSeveralAre()
    {
        ManualClock clock;
        PingedCluster cluster;
        const Heartbeat heartbeat(cluster, 5s, clock);
        const auto answer = [&](Error::Kind kind, std::chrono::seconds then) {
            cluster.pings.takeFirst()(failure({kind}));
            clock.advance(then);
        };
        answer(Error::Unreachable, 2s);
        answer(Error::Forbidden, Heartbeat::interval);
        answer(Error::Unreachable, 2s);
        answer(Error::Unreachable, 2s);
        QVERIFY(!heartbeat.isMissing());
        answer(Error::Unreachable, 2s);
        QVERIFY(heartbeat.isMissing());
    }
};

REGISTER_SUITE(HeartbeatTest);
#include "heartbeattest.moc"
