#include "base/steps.h"

#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

class StepsTest : public QObject
{
    Q_OBJECT

private slots:
    void whatRanBeforeAFailureIsUndoneInReverse()
    {
        forSeeds(50, [](Random &random) {
            const int count = 1 + random.below(8);
            const int failing = random.below(count);
            const int stuck = random.below(count);
            Steps steps;
            QList<int> trace;
            for (int number = 0; number < count; ++number) {
                steps.add([&, number](const Callback<void> &next) {
                    if (number == failing) {
                        next(badInput("No."));
                        return;
                    }
                    trace.append(number);
                    steps.addUndo([&, number](const Callback<void> &undone) {
                        QCOMPARE(trace.takeLast(), number);
                        undone(number == stuck ? badInput("It stays.") : Result<void>());
                    });
                    next({});
                });
            }
            const Result<void> outcome = await<void>([&](QObject *, const auto &done) { steps.run(done); });
            QCOMPARE(trace.size(), failing);
            const Result<void> undone = await<void>([&](QObject *, const auto &done) {
                steps.undo(outcome.error(), [done](const Error &error) { done(failure(error)); });
            });
            QCOMPARE(trace, {});
            QCOMPARE(errorOf(undone), stuck < failing ? "No. It stays." : "No.");
        });
    }

    void cancellingLetsTheStepUnderWayEnd()
    {
        Steps steps;
        QStringList trace;
        steps.add([&](const Callback<void> &next) {
            steps.cancel({Error::Cancelled, "Stopped."});
            trace.append("first");
            next({});
        });
        steps.add([&](const Callback<void> &) { trace.append("second"); });
        QCOMPARE(errorOf(await<void>([&](QObject *, const auto &done) { steps.run(done); })), "Stopped.");
        QCOMPARE(trace, QStringList{"first"});
    }

    void manyStepsThatEndAtOnceNeedNoDeepStack()
    {
        int sum = 0;
        const auto add = [&sum](int item, const Callback<void> &next) {
            sum += item;
            next({});
        };
        QVERIFY(await<void>(
            [&](QObject *owner, const auto &done) { forEachInTurn(QList<int>(50'000, 1), owner, add, done); }));
        QCOMPARE(sum, 50'000);
    }
};

REGISTER_SUITE(StepsTest);
#include "stepstest.moc"
