#include "k8s/rows/jobrow.h"

#include "k8s/objects/podrequest.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

template <typename Read>
auto parsed(const QByteArray &text, const Read &read)
{
    JsonParser parser;
    return read(parser.parse(json(text)));
}

QByteArray podWith(const QByteArray &status)
{
    return "{'spec': {'nodeName': 'n', 'containers': [{'name': 'main', 'image': 'i:1', "
           "'resources': {'limits': {'memory': '2Gi'}}}]}, 'status': {"
           + status + "}}";
}

QByteArray failedWith(const QByteArray &exit)
{
    return podWith("'phase': 'Failed', 'containerStatuses': [{'name': 'main', 'state': {'terminated': {" + exit
                   + "}}}]");
}

Job rowOf(const QByteArray &job, const QByteArrayList &podObjects)
{
    std::vector<PodRecord> records;
    for (const QByteArray &pod : podObjects)
        records.push_back(parsed(pod, PodRecord::decode));
    Pods pods;
    for (const PodRecord &record : records)
        pods.push_back(&record);
    return jobRow(parsed(job, JobRecord::decode), &pods, {lookupIn({})});
}

constexpr auto failedJob = "{'status': {'conditions': [{'type': 'Failed', 'status': 'True'}]}}";

} // namespace

// States that the demo cluster cannot produce, having no cgroups, or only for an instant. The rest: cluster/jobstate.
class JobRowTest : public QObject
{
    Q_OBJECT

private slots:
    void tellsAKillFromRunningOutOfMemory()
    {
        const Progress outOfMemory = rowOf(failedJob, {failedWith("'exitCode': 137, 'reason': 'OOMKilled'")}).progress;
        QCOMPARE(outOfMemory.reason, Reason::OutOfMemory);
        QCOMPARE(outOfMemory.message, "Out of memory (limit 2Gi; not GPU memory).");

        const Progress killed = rowOf(failedJob, {failedWith("'exitCode': 137, 'reason': 'Error'")}).progress;
        QCOMPARE(killed.reason, Reason::ExitCode);
        VERIFY_CONTAINS(killed.message, "perhaps out of memory");
    }

    void aFailedPodWithRetriesLeftIsNoFailure()
    {
        const Progress progress = rowOf("{'spec': {'backoffLimit': 3}}", {failedWith("'exitCode': 2")}).progress;
        QCOMPARE(progress.state, JobState::Pending);
        QCOMPARE(progress.message, "Will try again. Ended with exit status 2.");
    }

    void anEvictionIsNoFailure()
    {
        const Job row = rowOf("{'spec': {'backoffLimit': 0}}", {podWith("'phase': 'Failed', 'reason': 'Evicted'")});
        QCOMPARE(row.progress.state, JobState::Pending);
        QCOMPARE(row.progress.reason, Reason::Evicted);
    }

    void aJobIsAsFarAsItsSlowestPod()
    {
        const QByteArray stuck = "{'spec': {'nodeName': 'n', 'initContainers': [{'name': 'fetch'}]}, 'status': "
                                 "{'phase': 'Pending', 'initContainerStatuses': "
                                 "[{'name': 'fetch', 'state': {'waiting': {'reason': 'ImagePullBackOff'}}}]}}";
        const Progress progress = rowOf("{'status': {'active': 2}}", {podWith("'phase': 'Running'"), stuck}).progress;
        QCOMPARE(progress.state, JobState::Starting);
        QCOMPARE(progress.reason, Reason::ImagePull);
    }

    void aSuspendedJobInAQueueIsQueued()
    {
        QCOMPARE(rowOf("{'spec': {'suspend': true}}", {}).progress.state, JobState::Suspended);
        const Job row =
            rowOf("{'metadata': {'labels': {'kueue.x-k8s.io/queue-name': 'q'}}, 'spec': {'suspend': true}}", {});
        QCOMPARE(row.progress.state, JobState::Queued);
    }

    void countsGpusAsTheSchedulerDoes()
    {
        const auto container = [](const char *gpus, const QByteArray &more = {}) {
            return "{" + more + "'resources': {'limits': {'nvidia.com/gpu': '" + gpus + "'}}}";
        };
        const auto gpus = [&](const QByteArrayList &init) {
            return parsed("{'containers': [" + container("2") + "], 'initContainers': [" + init.join(',') + "]}",
                          gpusOf);
        };
        const QByteArray sidecar = container("1", "'restartPolicy': 'Always', ");
        QCOMPARE(gpus({container("1")}), 2);
        QCOMPARE(gpus({sidecar}), 3);
        QCOMPARE(gpus({sidecar, container("4")}), 5);
        QCOMPARE(gpus({container("4"), sidecar}), 4);
    }

    void recognisesTensorBoardInACommand()
    {
        QCOMPARE(
            BoardCommand::recognise({"sh", "-c", "pip list && tensorboard --logdir=/l --port 80 --path_prefix /t/"}),
            (BoardCommand{"/l", 80, "/t"}));
        QCOMPARE(BoardCommand::recognise({"python", "-m", "tensorboard.main", "--logdir", "/l"}), BoardCommand{"/l"});
        QVERIFY(!BoardCommand::recognise({"train.py", "--report_to", "tensorboard", "--logdir", "runs"}));
    }
};

REGISTER_SUITE(JobRowTest);
#include "jobrowtest.moc"
