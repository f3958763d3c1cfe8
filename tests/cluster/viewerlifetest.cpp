#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

// TensorBoard must start before its idle time begins, and a busy computer stretches both.
constexpr int viewerPatienceMs = 2 * patienceMs;

void setViewerIdle(const TestNamespace &space, const QString &time)
{
    space.kubectl("create configmap gpuperch --from-literal tensorboardImage=gpuperch.local/trainer:1 --from-literal "
                  "viewerIdle="
                  + time);
}

QStringList viewerPods(const TestNamespace &space, const QString &job)
{
    return space.names("pods --field-selector status.phase=Running -l gpuperch/viewer-of=" + job);
}

bool comesToHaveViewer(const TestNamespace &space, const QString &job)
{
    return eventually([&] { return !viewerPods(space, job).isEmpty(); }, 500);
}

} // namespace

class ViewerLifeTest : public QObject
{
    Q_OBJECT

private slots:
    // Each of the others has been left alone for longer than "unread" by the time that one goes.
    void aViewerGoesOnceNobodyNeedsItAndConnectBringsItBack()
    {
        TestNamespace space;
        setViewerIdle(space, "15s");
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch(QString("submit training --pvc :1Gi:/logs --tensorboard") + sleeper), 0);
        QVERIFY(trainBriefly("shared --pvc :1Gi:/logs --tensorboard"));
        VERIFY_STATUS(runGpuperch("share shared --via nodeport"), 0);
        QVERIFY(trainBriefly("read --pvc :1Gi:/logs --tensorboard"));
        auto reader = std::make_unique<Process>(gpuperchPath(), QStringList{"tensorboard", "read"});
        QVERIFY(getsCurve(QUrl(reader->nextLine())));
        QVERIFY(comesToHaveViewer(space, "training"));
        QVERIFY(comesToHaveViewer(space, "read"));
        const QStringList ofTraining = viewerPods(space, "training");
        const QStringList ofReader = viewerPods(space, "read");

        QVERIFY(trainBriefly("unread --pvc :1Gi:/logs --tensorboard"));
        QVERIFY(comesToHaveViewer(space, "unread"));
        QCOMPARE(memberOf(valueAt(space.get("pods -l gpuperch/viewer-of=unread"), "items.0.metadata.annotations"),
                          "cluster-autoscaler.kubernetes.io/safe-to-evict"),
                 "true");
        QVERIFY(eventually([&] { return space.names("jobs,pods -l gpuperch/viewer-of=unread").isEmpty(); }, 500,
                           viewerPatienceMs));
        QCOMPARE(viewerPods(space, "training"), ofTraining);
        QCOMPARE(viewerPods(space, "read"), ofReader);
        QCOMPARE(viewerPods(space, "shared").size(), 1);
        QCOMPARE(valueAt(listed("jobs", "unread"), "state"), "Succeeded");

        reader.reset();
        space.kubectl("patch job training -p '" + json("{'spec': {'activeDeadlineSeconds': 1}}") + "'");
        reader = std::make_unique<Process>(gpuperchPath(), QStringList{"tensorboard", "unread"});
        QVERIFY(getsCurve(QUrl(reader->nextLine())));
        reader.reset();
        VERIFY_STATUS(runGpuperch("share shared --stop"), 0);
        QVERIFY(eventually([&] { return space.names("all -l gpuperch/viewer-of").isEmpty(); }, 500, viewerPatienceMs));
        QVERIFY(eventually([&] { return space.names("services").isEmpty(); }, 500));
    }

    void aComparisonGoesOnceNobodyReadsIt()
    {
        const TestNamespace space;
        setViewerIdle(space, "8s");
        QVERIFY(trainBriefly("run --pvc :1Gi:/logs -e TENSORBOARD_LOG_DIR=/logs"));
        for (int time = 0; time < 2; ++time) {
            {
                Process reader(gpuperchPath(), {"tensorboard", "pvc/pvc-run-0"});
                QVERIFY(getsCurve(QUrl(reader.nextLine())));
            }
            QVERIFY(eventually([] { return asArray(runGpuperch("list tensorboards -o json").json()).empty(); }, 500,
                               viewerPatienceMs));
            QCOMPARE(space.names("pods --field-selector status.phase=Running"), QStringList());
        }
    }

    void aViewerMakesWayForTheNextJobOnItsClaim()
    {
        const TestNamespace space;
        QVERIFY(trainBriefly("first --new-pvc claimname=work,size=1Gi,path=/logs,accessmode-rwop --tensorboard"));
        {
            Process reader(gpuperchPath(), {"tensorboard", "first"});
            QVERIFY(getsCurve(QUrl(reader.nextLine())));
        }
        QVERIFY(trainBriefly("second --pvc work:/logs"));

        // With a reader, and a job that gpuperch did not submit.
        Process reader(gpuperchPath(), {"tensorboard", "first"});
        QVERIFY(getsCurve(QUrl(reader.nextLine())));
        const Outcome third = runGpuperch(QString("submit third --dry-run --pvc work:/logs") + sleeper);
        VERIFY_STATUS(space.kubectl("create -f -", third.out.toUtf8()), 0);
        QCOMPARE(valueAt(describeWhen("third", "state", "Running"), "state"), "Running");
        VERIFY_CONTAINS(reader.finish().err, "needs its storage (claim)");
    }

    void theViewerOfAJobThatIsStillStartingStays()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch("submit slow --new-pvc claimname=work,size=1Gi,path=/logs --tensorboard -i "
                                  "gpuperch.local/missing:1"),
                      0);
        QVERIFY(comesToHaveViewer(space, "slow"));
        const Outcome next = runGpuperch(QString("submit next --pvc work:/logs") + sleeper);
        VERIFY_STATUS(next, 0);
        QVERIFY2(!next.err.contains("was stopped"), qUtf8Printable(next.err));
    }

    void resumingBringsTheViewerBack()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard") + sleeper), 0);
        QVERIFY(comesToHaveViewer(space, "run"));
        VERIFY_STATUS(runGpuperch("suspend run"), 0);
        space.kubectl("delete jobs -l gpuperch/viewer-of=run --cascade=foreground");
        VERIFY_STATUS(runGpuperch("resume run"), 0);
        QVERIFY(comesToHaveViewer(space, "run"));
    }

    void aQuotaOnServicesDoesNotStopTheJob()
    {
        const TestNamespace space;
        space.kubectl("create quota none --hard services=0");
        QVERIFY(eventually([&] { return valueAt(space.get("quota none"), "status.used").is_object(); }));
        const Outcome submitted = runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard") + sleeper);
        VERIFY_STATUS(submitted, 0);
        VERIFY_CONTAINS(submitted.err, "stops whenever nobody reads it");
        QVERIFY(comesToHaveViewer(space, "run"));
    }

    // The sample is what the first release wrote for such a job.
    void aViewerOfTheFirstFormatStillConnects()
    {
        const TestNamespace space;
        VERIFY_STATUS(space.kubectl("create -f " + sourcePath("tests/samples/job-with-viewer-v1.json")), 0);
        const QByteArray uid = textAt(space.get("job old"), "metadata.uid").toUtf8();
        space.kubectl("patch deployment old-tensorboard -p '"
                      + json("{'metadata': {'ownerReferences': [{'apiVersion': 'batch/v1', 'kind': 'Job', 'name': "
                             "'old', 'uid': '"
                             + uid + "'}]}}")
                      + "'");
        QVERIFY(eventually([] { return valueAt(listed("tensorboards", "old"), "state") == "Running"; }, 300));
        {
            Process reader(gpuperchPath(), {"tensorboard", "--read-only", "old"});
            QVERIFY(getsCurve(QUrl(reader.nextLine())));
        }
        VERIFY_STATUS(runGpuperch("tensorboard old --stop"), 0);
        Process reader(gpuperchPath(), {"tensorboard", "old"});
        QVERIFY(getsCurve(QUrl(reader.nextLine())));
        QCOMPARE(space.names("deployments,jobs -l gpuperch/viewer-of"), QStringList{"job.batch/old-tensorboard"});

        // Its copy gets what new jobs have.
        VERIFY_STATUS(runGpuperch("clone old new"), 0);
        QCOMPARE(valueAt(space.get("job new"), "spec.podFailurePolicy.rules.0.action"), "Count");
        QVERIFY(!runGpuperch("manifest new").out.contains("hf_stored"));
        VERIFY_STATUS(runGpuperch("template save old"), 0);
        const QString file = textAt(runGpuperch("template list -o json").json(), "0.file");
        VERIFY_CONTAINS(readFile(file), "HF_TOKEN");
        QVERIFY(!readFile(file).contains("hf_stored"));
        VERIFY_CONTAINS(runGpuperch("submit -f old").err, "HF_TOKEN was not saved");
        VERIFY_STATUS(runGpuperch("submit -f old -e HF_TOKEN=given"), 0);
    }
};

REGISTER_SUITE(ViewerLifeTest);
#include "viewerlifetest.moc"
