#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/logins.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// Runs a command, and kills it once it has made this many changes in the cluster. Returns whether it wanted more.
bool killedAfter(int changes, const TestNamespace &space, const QString &line, const QByteArray &input = {})
{
    const QUrl server(space.kubectl("config view -o jsonpath={..server}").out);
    Process proxy("python3", {sourcePath("tests/programs/stallproxy.py"), sharedFolder() + "/../pki",
                              QString::number(server.port()), QString::number(changes)});
    const QString file =
        writeFile("stalling", kubeconfigWith("server: 'http://127.0.0.1:" + proxy.nextLine() + "'", {}, space.name()));
    const Process client(gpuperchPath(), wordsIn("--kubeconfig " + file + ' ' + line), input);
    return proxy.nextLine() == "stalled";
}

QList<Outcome> runAtOnce(const QStringList &lines)
{
    std::vector<std::unique_ptr<Process>> processes;
    for (const QString &line : lines)
        processes.push_back(std::make_unique<Process>(gpuperchPath(), wordsIn(line)));
    QList<Outcome> outcomes;
    for (const auto &process : processes)
        outcomes.append(process->finish());
    return outcomes;
}

} // namespace

class InterruptionTest : public QObject
{
    Q_OBJECT

private slots:
    void nothingStartsUntilAllOfItExistsAndTheSameCommandCompletesIt()
    {
        const TestNamespace space;
        // The Job, its claim, its Secret, its Service and its master's Job; after the last, nothing is released yet.
        QStringList lines;
        for (int changes = 1; changes <= 5; ++changes) {
            lines.append(QString("submit a%1 --workers 1 --master --pvc :1Gi:/data -e API_KEY=k").arg(changes)
                         + sleeper);
            QVERIFY(killedAfter(changes, space, lines.last()));
        }
        const JsonArray halves = asArray(runGpuperch("list -o json").json());
        QCOMPARE(std::ssize(halves), lines.size());
        for (const Json &half : halves)
            QCOMPARE(valueAt(half, "reason"), "Incomplete");
        VERIFY_CONTAINS(runGpuperch("resume a5").err, "same command again");
        VERIFY_STATUS(runGpuperch(QString(lines.last()).replace("submit", "submit --dry-run=server")), 0);
        QCOMPARE(space.names("pods"), QStringList());

        const Json claim = valueAt(space.get("pvc pvc-a5-0"), "metadata.uid");
        for (const Outcome &outcome : runAtOnce(lines))
            VERIFY_STATUS(outcome, 0);
        for (int changes = 1; changes <= 5; ++changes) {
            const QString name = "a" + QString::number(changes);
            QCOMPARE(std::ssize(arrayAt(describeWhen(name, "state", "Running"), "pods")), 2);
        }
        QCOMPARE(space.names("services,secrets,pvc").size(), 3 * lines.size());
        QCOMPARE(valueAt(space.get("pvc pvc-a5-0"), "metadata.uid"), claim);
        VERIFY_STATUS(runGpuperch(lines.first()), 1);
    }

    void theAttemptThatCompletesItMayBeInterruptedToo()
    {
        const TestNamespace space;
        const auto lineFor = [](int changes) {
            return QString("submit b%1 -g 64 --pvc :1Gi:/data").arg(changes) + sleeper;
        };
        // It takes the old Job over, labels the claim, removes that Job, creates its own, and removes the label.
        for (int changes = 1; changes <= 5; ++changes)
            QVERIFY(killedAfter(2, space, lineFor(changes)));
        for (int changes = 1; changes <= 5; ++changes)
            QVERIFY(killedAfter(changes, space, lineFor(changes)));
        QCOMPARE(space.names("jobs").size(), 4);

        QStringList lines;
        for (int changes = 1; changes <= 5; ++changes)
            lines.append(lineFor(changes));
        for (const Outcome &outcome : runAtOnce(lines))
            VERIFY_STATUS(outcome, 0);
        QCOMPARE(space.names("jobs,pvc").size(), 10);
        QCOMPARE(space.names("jobs,pvc -l gpuperch/incomplete"), QStringList());

        // From now on the claim may hold what the job wrote.
        VERIFY_STATUS(runGpuperch("delete b3"), 0);
        VERIFY_CONTAINS(runGpuperch(lineFor(3)).err, "A claim pvc-b3-0 already exists");
    }

    void anUnnamedJobAndAManifestAreCompletedToo()
    {
        const TestNamespace space;
        const QString unnamed = QString("submit --workers 2 --pvc :1Gi:/data") + sleeper;
        const QString file = writeFile(
            "both.yaml", "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: file}, spec: {template: {metadata: "
                         "{labels: {app: file}}, spec: {restartPolicy: Never, containers: [{name: c, image: "
                         "'gpuperch.local/busybox:1', command: ['true']}]}}}}\n"
                         "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: one}}\n"
                         "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: two}}\n");
        QVERIFY(killedAfter(2, space, unnamed));
        QVERIFY(killedAfter(2, space, "submit -f " + file));
        QCOMPARE(space.names("pods"), QStringList());

        for (const Outcome &outcome : runAtOnce({unnamed, "submit -f " + file}))
            VERIFY_STATUS(outcome, 0);
        QCOMPARE(space.names("jobs"), (QStringList{"job.batch/file", "job.batch/job-0"}));
        QCOMPARE(valueAt(describeWhen("file", "state", "Succeeded"), "state"), "Succeeded");
        QCOMPARE(valueAt(space.get("job file"), "metadata.labels.app"), "file");
        QCOMPARE(space.names("configmaps one two").size(), 2);
        QCOMPARE(valueAt(describeWhen("job-0", "state", "Running"), "state"), "Running");
    }

    void everyUnnamedSubmissionGetsAName()
    {
        const TestNamespace space;
        // A claim outlives its job, and so takes that job's name.
        VERIFY_STATUS(runGpuperch(QString("submit -g 64 --pvc :1Gi:/data") + sleeper), 0);
        VERIFY_STATUS(runGpuperch("delete job-0"), 0);

        QStringList lines(10, QString("submit -g 64") + sleeper);
        lines += QStringList(10, QString("submit -g 64 --pvc :1Gi:/data") + sleeper);
        for (const Outcome &outcome : runAtOnce(lines))
            VERIFY_STATUS(outcome, 0);
        QCOMPARE(space.names("jobs").size(), 20);
        QCOMPARE(space.names("jobs -l gpuperch/incomplete"), QStringList());
        QCOMPARE(space.names("pvc").size(), 11);
    }

    void aRoleThatMayOnlyCreateStillSubmits()
    {
        TestNamespace space;
        space.becomeUserWith("- {apiGroups: ['', batch], resources: [jobs, pods, services], verbs: [get, list, watch, "
                             "create]}\n");
        VERIFY_STATUS(runGpuperch(QString("submit run --workers 2") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
    }
};

REGISTER_SUITE(InterruptionTest);
#include "interruptiontest.moc"
