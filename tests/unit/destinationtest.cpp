#include "k8s/rows/destination.h"

#include "k8s/objects/messagerules.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

JobRecord jobIn(JobState state)
{
    return {.uid = "job",
            .row = {.name = "run", .progress = {state}, .hasBoard = true, .logDir = "/logs"},
            .hasViewer = true};
}

PodRecord podIn(const QString &name, JobState state)
{
    return {.uid = name, .name = name, .node = state == JobState::Pending ? "" : "gpu-1", .progress = {state}};
}

} // namespace

class DestinationTest : public QObject
{
    Q_OBJECT

private slots:
    void aViewerThatWaitsForAnEndedTrainerMovesToItsNode()
    {
        const JobRecord job = jobIn(JobState::Succeeded);
        const PodRecord trainer = podIn("trainer", JobState::Succeeded);
        const PodRecord waiting = podIn("viewer", JobState::Pending);
        const ViewerRecord viewer{.logDir = "/logs", .needsTrainer = true};

        const Destination destination = boardDestination({job, {&trainer}, {}, &viewer, {&waiting}});
        QCOMPARE(destination.repair.value().kind, ViewerPlacement::OnNode);
        QCOMPARE(destination.repair.value().node, "gpu-1");
    }

    void aViewerStoppedWhileWatchedStaysStopped()
    {
        const JobRecord job = jobIn(JobState::Pending);
        const ViewerRecord viewer{.logDir = "/logs", .isStopped = true};
        QVERIFY(boardDestination({.job = job, .viewer = &viewer, .mayWakeViewer = true}).repair);
        QCOMPARE(boardDestination({.job = job, .viewer = &viewer}).status.stage, ForwardStatus::Ended);
    }

    void aViewerThatIsStillReadLongAfterTrainingIsFreedFromItsNode()
    {
        const JobRecord job = jobIn(JobState::Succeeded);
        const PodRecord pod = podIn("viewer", JobState::Running);
        const ViewerRecord viewer{.logDir = "/logs", .needsTrainer = true};
        QVERIFY(!boardDestination({.job = job, .viewer = &viewer, .viewerPods = {&pod}, .time = 60}).repair);
        const Destination later = boardDestination({.job = job, .viewer = &viewer, .viewerPods = {&pod}, .time = 600});
        QVERIFY(later.repair);
        QCOMPARE(later.status.stage, ForwardStatus::Open);
    }

    void aViewerMakesWayForAPodOnAnotherNode_data()
    {
        QTest::addColumn<QString>("warning");
        QTest::newRow("multi-attach") << "Multi-Attach error for volume \"v\" Volume is already used by pod(s) viewer";
        QTest::newRow("detach") << "Waiting for detach for volume \"v\" Volume is already used by pod(s) viewer";
    }

    void aViewerMakesWayForAPodOnAnotherNode()
    {
        QFETCH(const QString, warning);
        const JobRecord job = jobIn(JobState::Succeeded);
        const PodRecord pod = podIn("viewer", JobState::Running);
        const PodRecord next{.uid = "next", .node = "gpu-2", .progress = {JobState::Starting}, .claims = {"work"}};
        const EventRecord event{.subject = "next", .problem = readWarning("FailedAttachVolume", warning)};
        const ViewerRecord viewer{.logDir = "/logs", .claims = {"work"}};
        JobSnapshot now{.job = job, .viewer = &viewer, .viewerPods = {&pod}, .pendingPods = {&next}};
        QVERIFY(!boardDestination(now).stopsViewer);
        now.events = {&event};
        QVERIFY(boardDestination(now).stopsViewer);
    }

    void aPullShowsAsItsOwnStage()
    {
        const JobRecord job = jobIn(JobState::Pending);
        const PodRecord pod = podIn("viewer", JobState::Starting);
        const EventRecord pull{.subject = "viewer", .isPull = true};
        const ViewerRecord viewer{.logDir = "/logs"};
        QCOMPARE(boardDestination({job, {}, {}, &viewer, {&pod}}).status.stage, ForwardStatus::Starting);
        QCOMPARE(boardDestination({job, {}, {&pull}, &viewer, {&pod}}).status.stage, ForwardStatus::Pulling);
    }

    void connectionsGoToALivePodIfThereIsOne()
    {
        forSeeds(500, [](Random &random) {
            const QList states{JobState::Pending, JobState::Starting, JobState::Running, JobState::Failed};
            std::array<PodRecord, 3> records;
            Pods pods;
            QStringList live;
            for (PodRecord &pod : records) {
                pod = podIn(QString::number(random.below(1'000'000)), states[random.below(states.size())]);
                pod.isDeleting = random.flip();
                pods.push_back(&pod);
                if (pod.progress.state == JobState::Running && !pod.isDeleting)
                    live.append(pod.name);
            }
            live.sort();

            const JobRecord job = jobIn(JobState::Pending);
            const Destination destination = portDestination({job, pods}, 80);
            QCOMPARE(destination.target.name, live.value(0));
            QCOMPARE(destination.status.stage == ForwardStatus::Open, !live.isEmpty());
        });
    }
};

REGISTER_SUITE(DestinationTest);

#include "destinationtest.moc"
