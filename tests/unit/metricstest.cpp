#include "models/domain/cluster.h"
#include "models/feeds/boardscalarreader.h"
#include "models/feeds/lossfeed.h"
#include "models/feeds/scalaroverlay.h"
#include "models/rules/metrics/axis.h"
#include "models/rules/metrics/losschoice.h"
#include "models/rules/metrics/series.h"
#include "net/networkthread.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QTest>

#include <cmath>

using namespace gpuperch;
using namespace gpuperch::test;
using namespace std::chrono_literals;

namespace {

const PollingPace briskPace{0ms, 1ms};
constexpr auto onlyLoss = "{'.': {'loss': {}}}";

net::NetworkThread &boardNetwork()
{
    static auto *network = new net::NetworkThread;
    return *network;
}

class ScriptedForward : public Forward
{
public:
    explicit ScriptedForward(const ScriptedServer &server) : Forward(boardNetwork()), m_port(server.url().port())
    {
        setStatus({.stage = ForwardStatus::Open, .pathPrefix = "/tb"});
    }

    [[nodiscard]] quint16 localPort() const override { return m_port; }
    void findLogError(QObject *, std::function<void(const Error &)>) override {}
    void findEntry(QObject *, std::function<void(const QString &)>) override {}

private:
    const quint16 m_port;
};

/// Every address leads to the one server.
struct ClusterOfBoards : Cluster, Forwards
{
    ScriptedServer server;
    QList<QPointer<Forward>> opened;
    QStringList addresses;

    ~ClusterOfBoards() override
    {
        if (openCount() > 0)
            qFatal("A forward has outlived its cluster.");
    }

    [[nodiscard]] qsizetype openCount() const { return opened.size() - opened.count(nullptr); }

    void answerRound(const QByteArray &tags, const QByteArrayList &series)
    {
        for (const QByteArray &reply : QByteArrayList{tags} + series)
            server.next().answer(200, json(reply));
    }

    Result<Forward *> toAddress(const QString &address, QObject *) override
    {
        addresses.append(address);
        return opened.emplace_back(new ScriptedForward(server)).data();
    }

    Result<Forward *> toPort(const JobRef &, quint16, quint16, QObject *) override { qFatal("Not for metrics."); }
    Result<Forward *> toBoard(const JobRef &, quint16, QObject *) override { qFatal("Polling starts nothing."); }
    [[nodiscard]] QString defaultNamespace() const override { return {}; }
    void fetchSiteDefaults(const QString &, QObject *, Callback<SiteDefaults>) override {}
    void fetchUser(QObject *, Callback<QString>) override {}
    Jobs &jobs() override { qFatal("Not for metrics."); }
    Forwards *forwards() override { return this; }
};

JobPtr jobWithBoard(const QString &name, JobState state = JobState::Running, const QString &address = "pod")
{
    return std::make_shared<const Job>(Job{.id = name, .name = name, .progress = {state}, .board = {address}});
}

double awkwardNumber(Random &random)
{
    constexpr double largest = std::numeric_limits<double>::max();
    const QList<double> sizes{0, 5e-324, 1e-300, 1e-7, 0.1, 0.3, 1, 1 + 1e-15, 1 + 1e-8, 977, 1e18, 1e308, largest};
    const double size = random.flip() ? sizes[random.below(sizes.size())] : random.below(100'000) / 997.0;
    return random.flip() ? size : -size;
}

ScalarPoints pointsEvery(int seconds, int count)
{
    ScalarPoints points;
    for (int step = 0; step < count; ++step)
        points.append({1.0 * step * seconds, step, 1});
    return points;
}

ScalarReading readingFrom(ScriptedServer &server, const std::function<void()> &answer)
{
    BoardScalarReader reader(new ScriptedForward(server), chooseLoss);
    std::optional<ScalarReading> outcome;
    reader.read([&outcome](const ScalarReading &reading) { outcome = reading; });
    answer();
    return eventually([&outcome] { return outcome.has_value(); }) ? *outcome : ScalarReading();
}

} // namespace

class MetricsTest : public QObject
{
    Q_OBJECT

private slots:
    void readsNumbersThatJsonLacks()
    {
        const ScalarPoints expected{{1.5, 0, -0.25}, {2, 1, qQNaN()}, {3, 2, qInf()}, {4, 3, -qInf()}};
        const QByteArray quoted = "[[1.5, 0, -0.25], [2, 1, 'NaN'], [3, 2, 'Infinity'], [4, 3, '-Infinity']]";
        QCOMPARE(parseScalarPoints(json(quoted)).value(), expected);
        QCOMPARE(parseScalarPoints(QByteArray(quoted).replace('\'', "")).value(), expected);
    }

    void passesOverWhatIsNotAPoint()
    {
        QCOMPARE(parseScalarPoints("[[], 7, [1, 2], [1, null, 3], [1, 2, null], [1, 2, 3]]")->size(), 1);
        QVERIFY(parseScalarPoints("[[1, 1e300, 3]]")->first().step > 0);
        QVERIFY(!parseScalarPoints("<html>"));
        QVERIFY(!parseScalarKeys("[]"));
    }

    void boundsThePoints()
    {
        const ScalarPoints points = *parseScalarPoints('[' + QByteArray("[1,1,1],").repeated(20'000) + "[2,2,9]]");
        QVERIFY(points.size() <= maxScalarPoints);
        QCOMPARE(points.last().value, 9);
    }

    void anyNameSurvivesTheQuery()
    {
        forSeeds(300, [](Random &random) {
            const ScalarKey key{random.awkwardText() + "+%41", random.awkwardText()};
            QUrl url;
            url.setQuery(scalarQuery(key));
            QStringList decoded;
            for (QByteArray field : url.query(QUrl::FullyEncoded).toLatin1().split('&'))
                decoded.append(QUrl::fromPercentEncoding(field.replace('+', ' ')));
            QCOMPARE(decoded, (QStringList{"run=" + key.run, "tag=" + key.tag}));
        });
    }

    void choosesTheLoss_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("chosen");
        QTest::newRow("plain") << ".:accuracy,.:loss,.:val_loss" << ".:loss";
        QTest::newRow("PyTorch") << ".:Loss/test,.:Loss/train" << ".:Loss/train";
        QTest::newRow("Keras") << "validation:epoch_loss,train:epoch_loss" << "train:epoch_loss";
        QTest::newRow("Transformers") << "a:eval/loss,a:train/train_loss,a:train/loss" << "a:train/loss";
        QTest::newRow("Lightning") << "v_9:loss_step,v_10:loss_step,v_10:loss_epoch" << "v_10:loss_step,v_9:loss_step";
        QTest::newRow("the whole before a part") << ".:train/box_loss,.:totalLoss" << ".:totalLoss";
        QTest::newRow("Megatron") << ".:loss-scale,.:lm loss vs samples,.:lm loss" << ".:lm loss";
        QTest::newRow("a run called test") << "test:eval/loss,test:train/loss" << "test:train/loss";
        QTest::newRow("only validation") << ".:lr,.:val_loss" << ".:val_loss";
        QTest::newRow("none") << "loss:glossary,.:loss_scale,.:lossless,.:lr" << "";
    }

    void choosesTheLoss()
    {
        QFETCH(const QString, keys);
        QFETCH(const QString, chosen);
        const auto keysIn = [](const QString &text) {
            QList<ScalarKey> list;
            for (const QString &key : text.split(',', Qt::SkipEmptyParts))
                list.append({key.section(':', 0, 0), key.section(':', 1)});
            return list;
        };
        QList<ScalarKey> offered = keysIn(keys);
        QCOMPARE(chooseLoss(offered), keysIn(chosen));
        std::ranges::reverse(offered);
        QCOMPARE(chooseLoss(offered), keysIn(chosen));
    }

    void downsamplingKeepsEndsSpikesAndNan()
    {
        forSeeds(300, [](Random &random) {
            ScalarPoints points = pointsEvery(1, 3 + random.below(2000));
            for (const double value : {1e308, -7.0, qQNaN()})
                points[random.below(points.size())].value = value;
            const qsizetype limit = 5 + random.below(200);
            const ScalarPoints kept = downsampled(points, limit);
            QVERIFY(kept.size() <= limit);
            QVERIFY(std::ranges::includes(points, kept, {}, &ScalarPoint::step, &ScalarPoint::step));
            for (const ScalarPoint &point : std::as_const(points))
                QVERIFY(kept.contains(point) || (point.value == 1 && point.step % (points.size() - 1) != 0));
        });
    }

    void smoothingStaysWithinTheValues()
    {
        forSeeds(300, [](Random &random) {
            ScalarPoints points = pointsEvery(1, 20);
            for (ScalarPoint &point : points)
                point.value = awkwardNumber(random);
            const auto [low, high] = std::ranges::minmax(points, {}, &ScalarPoint::value);
            points[5].value = qQNaN();
            for (const ScalarPoint &point : smoothed(points, 0.9))
                QVERIFY(point.step == 5 ? std::isnan(point.value)
                                        : point.value >= low.value && point.value <= high.value);
        });
    }

    void tellsSilenceFromSlowness()
    {
        Job job{.progress = {JobState::Running}};
        QVERIFY(!hasStoppedWriting(job, pointsEvery(1, 100), 99 + 240));
        QVERIFY(hasStoppedWriting(job, pointsEvery(1, 100), 99 + 360));
        QVERIFY(!hasStoppedWriting(job, pointsEvery(3600, 3), 5 * 3600));
        QVERIFY(hasStoppedWriting(job, pointsEvery(3600, 3), 8 * 3600));
        QVERIFY(!hasStoppedWriting(job, pointsEvery(1, 1), 100'000));
        job.createdAt = 99'990;
        QVERIFY(!hasStoppedWriting(job, pointsEvery(1, 100), 100'000));
        QVERIFY(!hasStoppedWriting({.progress = {JobState::Succeeded}}, pointsEvery(1, 100), 100'000));
    }

    void ticksAreRound()
    {
        const auto labelsOf = [](const Axis &axis) {
            QStringList labels;
            std::ranges::transform(axis.ticks(), std::back_inserter(labels), &Axis::Tick::label);
            return labels.join(' ');
        };
        QCOMPARE(labelsOf(Axis::linear(0.23, 2.3, 5)), "0 0.5 1 1.5 2 2.5");
        QCOMPARE(labelsOf(Axis::logarithmic(0.0007, 3, 5)), "0.001 0.01 0.1 1");
        QCOMPARE(labelsOf(Axis::ofSteps(0, 41'000, 5)), "0 10k 20k 30k 40k");
        QCOMPARE(labelsOf(Axis::ofSteps(0, 2, 10)), "0 1 2");
        QCOMPARE(labelsOf(Axis::ofSteps(7, 7, 10)), "7");
    }

    void anyBoundsMakeAnAxis()
    {
        forSeeds(3000, [](Random &random) {
            const bool isLogarithmic = random.flip();
            const auto draw = [&] {
                const double number = awkwardNumber(random);
                return isLogarithmic ? std::max(std::abs(number), 5e-324) : number;
            };
            const auto [low, high] = std::minmax({draw(), draw()});
            const Axis axis = (isLogarithmic ? Axis::logarithmic : Axis::linear)(low, high, random.below(9));
            QVERIFY(axis.fractionOf(low) >= 0 && axis.fractionOf(low) <= axis.fractionOf(high));
            QVERIFY(!axis.ticks().isEmpty() && axis.ticks().size() <= 12);
            QStringList labels;
            for (const auto &[value, label] : axis.ticks()) {
                QVERIFY(axis.canShow(value));
                labels.append(label);
            }
            QCOMPARE(labels.removeDuplicates(), 0);
        });
    }

    void followsNoRedirectAndNoEndlessReply()
    {
        ScriptedServer server;
        const ScalarReading redirected = readingFrom(server, [&server] {
            server.next().write("HTTP/1.1 302 Found\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n");
        });
        QCOMPARE(redirected.error.value().httpStatus, 302);

        const ScalarReading flooded = readingFrom(server, [&server] {
            server.next().answer(200, json(onlyLoss));
            const auto endless = server.next();
            endless.begin();
            endless.write(QByteArray(20'000'000, ' '));
        });
        VERIFY_CONTAINS(flooded.error.value().message, "8 MiB");
        QCOMPARE(flooded.keys.size(), 1);
    }

    void feedShowsTheRunThatWroteLastAndKeepsItThroughAFault()
    {
        const auto cluster = std::make_shared<ClusterOfBoards>();
        LossFeed feed(nullptr, briskPace);
        feed.follow(cluster, {jobWithBoard("a")});
        cluster->server.next().answer(200, json("{'a+b': {'train/loss': {}}, 'old1': {'train/loss': {}}}"));
        cluster->server.next().answer(200, "[[1, 900, 5]]");
        const auto newer = cluster->server.next();
        QCOMPARE(newer.target, "/tb/data/plugin/scalars/scalars?run=a%2Bb&tag=train%2Floss");
        newer.answer(200, "[[10, 1, NaN], [11, 2, 0.23141]]");
        cluster->server.next().answer(500, {});
        cluster->answerRound("{}", {});
        QVERIFY(cluster->server.next().socket);

        const LossCurve *curve = feed.curveOf("a");
        QVERIFY(curve && curve->hasNan && !curve->isNan && curve->isStalled);
        QCOMPARE(curve->text(), "0.231");
        VERIFY_CONTAINS(curve->toolTip(), "First NaN at step 1.");
        feed.follow(cluster, {jobWithBoard("a", JobState::Failed, {})});
        QVERIFY(!feed.curveOf("a")->isStalled);
        feed.follow(nullptr, {});
        QVERIFY(!feed.curveOf("a"));
    }

    void feedShowsNoPointOfAnotherJob()
    {
        const auto cluster = std::make_shared<ClusterOfBoards>();
        LossFeed feed(nullptr, briskPace);
        Job job = *jobWithBoard("a");
        job.createdAt = 100;
        job.finishedAt = 200;
        feed.follow(cluster, {std::make_shared<const Job>(job)});
        cluster->answerRound(onlyLoss, {"[[98, 1, NaN], [99, 2, 7]]"});
        const auto secondRound = cluster->server.next();
        QVERIFY(!feed.curveOf("a"));

        secondRound.answer(200, json("{'.': {'loss': {}}, 'copy/20260101-000000-abcdef/train': {'loss': {}}}"));
        cluster->server.next().answer(200, "[[98, 1, NaN], [99, 2, 7], [101, 1, 3], [300, 2, 1]]");
        QVERIFY(eventually([&feed] { return feed.curveOf("a") != nullptr; }));
        QCOMPARE(feed.curveOf("a")->points.size(), 1);
        QCOMPARE(feed.curveOf("a")->key.run, ".");
        QVERIFY(!feed.curveOf("a")->hasNan);
    }

    void feedHoldsForwardsOnlyForRowsThatStayOnScreen()
    {
        const auto cluster = std::make_shared<ClusterOfBoards>();
        LossFeed feed(nullptr, briskPace);
        feed.follow(cluster, {jobWithBoard("passed", JobState::Running, "passed")});
        feed.follow(cluster, {jobWithBoard("a"), jobWithBoard("asleep", JobState::Running, {})});
        QVERIFY(cluster->server.next().socket);
        feed.follow(cluster, {jobWithBoard("a", JobState::Running, "moved")});
        QCOMPARE(cluster->openCount(), 0);
        QVERIFY(cluster->server.next().socket);
        QCOMPARE(cluster->addresses, (QStringList{"pod", "moved"}));

        feed.follow(cluster, {jobWithBoard("b"), jobWithBoard("c"), jobWithBoard("d"), jobWithBoard("e")});
        for (int request = 0; request < 3; ++request)
            QVERIFY(cluster->server.next().socket);
        QCOMPARE(cluster->openCount(), 3);
        feed.follow(cluster, {});
        QCOMPARE(cluster->openCount(), 0);
    }

    void feedLeavesAnEndedJobAloneOnceItsDataRests()
    {
        const auto cluster = std::make_shared<ClusterOfBoards>();
        LossFeed feed(nullptr, briskPace);
        const JobPtr ended = jobWithBoard("a", JobState::Succeeded);
        feed.follow(cluster, {ended});
        cluster->answerRound(onlyLoss, {"[[1, 1, 2]]"});
        for (int round = 0; round < 4; ++round)
            cluster->answerRound(onlyLoss, {"[[1, 1, 2], [2, 2, NaN]]"});
        QVERIFY(eventually([&cluster] { return cluster->openCount() == 0; }));

        feed.follow(cluster, {});
        feed.follow(cluster, {ended, jobWithBoard("b", JobState::Running, "other")});
        QVERIFY(cluster->server.next().socket);
        QCOMPARE(cluster->addresses, (QStringList{"pod", "other"}));
        QVERIFY(feed.curveOf("a")->isNan);
    }

    void overlayOffersTheLossFirstAndFollowsTheChoice()
    {
        const auto cluster = std::make_shared<ClusterOfBoards>();
        const QByteArray tags = "{'train': {'acc': {}, 'loss': {}}, 'validation': {'loss': {}}}";
        ScalarOverlay overlay({0ms, 1h});
        overlay.follow(cluster, {jobWithBoard("a")}, true);
        cluster->answerRound(tags, {"[[1, 1, 2]]", "[[1, 1, 3]]"});
        QVERIFY(eventually([&overlay] { return overlay.series().size() == 2; }));
        QCOMPARE(overlay.tags(), (QStringList{"loss", "acc"}));
        QCOMPARE(overlay.series().last().name, "validation");

        overlay.choose("acc");
        QVERIFY(overlay.series().isEmpty());
        cluster->answerRound(tags, {"[[1, 1, 0.5]]"});
        QVERIFY(eventually([&overlay] { return overlay.series().size() == 1; }));
        overlay.follow(cluster, {jobWithBoard("a")}, false);
        QCOMPARE(cluster->openCount(), 0);
        QCOMPARE(overlay.series().first().points.first().value, 0.5);
    }
};

REGISTER_SUITE(MetricsTest);
#include "metricstest.moc"
