#include "tests/gui/desktop.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDialog>
#include <QDir>
#include <QPointer>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto createdKinds = "jobs,deployments,services,persistentvolumeclaims,secrets,ingresses";

/// What a submission has left in the namespace, without what differs from one to the next: ids, times and addresses.
QString objectsIn(const TestNamespace &space)
{
    JsonArray objects = arrayAt(space.get(createdKinds), "items");
    for (Json &object : objects) {
        Json notes = Json::object();
        for (const QString &key : keysOf(valueAt(object, "metadata.annotations"))) {
            // The cluster's volume controllers add theirs a moment later.
            if (!key.contains("kubernetes.io/"))
                setMember(notes, key, memberOf(valueAt(object, "metadata.annotations"), key));
        }
        setAt(object, "metadata", picked(valueAt(object, "metadata"), {"name", "labels", "ownerReferences"}));
        setAt(object, "metadata.annotations", notes);
        // It names the namespace and the time too.
        if (const QString record = asText(memberOf(valueAt(object, "data"), "run.json")); !record.isEmpty())
            mergeAt(object, "data",
                    {{"run.json", picked(parseJson(QByteArray::fromBase64(record.toUtf8())),
                                         {"code", "command", "image", "name"})}});
        for (const char *path : {"status", "spec.clusterIP", "spec.clusterIPs", "spec.volumeName"})
            removeAt(object, path);
    }
    return QString(jsonBytes(objects, JsonLayout::Indented))
        .replace(space.name(), "NAMESPACE")
        .replace(QRegularExpression("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"), "UID")
        .replace(QRegularExpression("(gpuperch/submission.: .).*"), "\\1")
        .replace(QRegularExpression("\\d{8}-\\d{6}-\\w+"), "STAMP");
}

/// What the samples expect to find.
void prepare(const TestNamespace &space, const QStringList &claims = {"datasets", "sets"})
{
    for (const QString &claim : claims) {
        space.kubectl("create -f -",
                      QString("{kind: PersistentVolumeClaim, apiVersion: v1, metadata: {name: %1}, spec: "
                              "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
                          .arg(claim)
                          .prepend("---\n")
                          .toUtf8());
    }
}

// A TensorBoard must not be a claim's first user.
void prepareUsedClaim(const TestNamespace &space)
{
    prepare(space, {"ada-digits-events"});
    VERIFY_STATUS(
        runGpuperch(QString("submit writer --pvc ada-digits-events:/events") + shellScript + "'mkdir /events/run-12'"),
        0);
    VERIFY_STATUS(runGpuperch("wait writer"), 0);
    space.kubectl("delete job writer --cascade foreground");
}

} // namespace

class SameObjectsTest : public QObject
{
    Q_OBJECT

private slots:
    // The template's original has this class.
    void initTestCase()
    {
        VERIFY_STATUS(clusterCommand({"kubectl", "create", "priorityclass", "low", "--value", "1"}), 0);
    }
    void cleanupTestCase() { clusterCommand({"kubectl", "delete", "priorityclass", "low"}); }

    void theWindowAndTheCommandLineAgree_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("button");
        const QStringList lines = QString(readFile(sourcePath("tests/samples/runai-commands.txt"))).split("\n\n");
        for (qsizetype index = 0; index < lines.size(); ++index)
            QTest::addRow("runai line %lld", index + 1) << lines[index].toUtf8() << "Submit";
        QTest::newRow("a sweep") << QByteArray("gpuperch submit rates -i python --pvc sets:/data --logdir /data/tb "
                                               "--sweep LR=1,2 -e API_TOKEN=hush -- --lr '$LR'")
                                 << "Submit";
        writeFile("code/train.py", "print(1)");
        QTest::newRow("a run") << QByteArray("gpuperch submit mine -i python --pvc sets:/data --code "
                                             + QDir::home().filePath("code").toUtf8() + " --command -- python train.py")
                               << "Submit";
        QTest::newRow("template-v1.json") << readFile(sourcePath("tests/samples/template-v1.json")) << "Submit";
        for (const char *name : {"submarine-experiment.json", "two-claims.yaml", "foreign-job.yaml"})
            QTest::newRow(name) << readFile(sourcePath("tests/samples/") + name) << "Create";
    }

    void theWindowAndTheCommandLineAgree()
    {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, button);
        // The samples name a project or a namespace, which is the test's here.
        const auto fileFor = [&text](const TestNamespace &space) {
            return writeFile("sample",
                             QString(text)
                                 .replace("team-a", space.name())
                                 .replace("\"namespace\": \"default\"", "\"namespace\": \"" + space.name() + '"')
                                 .toUtf8());
        };
        const bool isUnnamed = text.contains("gpuperchTemplate");
        QString fromWindow;
        {
            const TestNamespace space;
            prepare(space);
            Desktop::forgetSettings();
            const Desktop desktop;
            dropFile(desktop.window(), fileFor(space));
            const QPointer dialog = dialogOf(desktop.window());
            if (isUnnamed)
                type(dialog, "Name", "nightly");
            if (button == "Submit") {
                click(dialog, "Review");
                click(dialog, "Show the YAML");
            }
            // Until the project's namespace is known, there is nothing to submit.
            VERIFY_SHOWS(dialog, "apiVersion");
            click(dialog, button);
            const bool hasClosed = eventually([&dialog] { return !dialog || !dialog->isVisible(); });
            QVERIFY2(hasClosed, hasClosed ? "" : qUtf8Printable(visibleText(dialog).right(600)));
            fromWindow = objectsIn(space);
        }

        const TestNamespace space;
        prepare(space);
        const QString before = objectsIn(space);
        Process command(gpuperchPath(), QStringList{"submit", "-f", fileFor(space)}
                                            + (isUnnamed ? QStringList{"nightly"} : QStringList()));
        // A line that forwards a port goes on waiting for its pod.
        VERIFY_CONTAINS(command.nextLine(), "created");
        const QString fromCommandLine = objectsIn(space);
        QVERIFY(fromCommandLine != before);
        QCOMPARE(fromWindow.split('\n'), fromCommandLine.split('\n'));
    }

    void theyAgreeOnAPipelinesTensorBoards()
    {
        const QString file = sourcePath("tests/samples/ui-metadata-volume.json");
        const auto whenMade = [](const TestNamespace &space) {
            return eventually([&space] { return !space.names("jobs,deployments").isEmpty(); }) ? objectsIn(space)
                                                                                               : QString();
        };
        const QString local = sourcePath("tests/samples/ui-metadata-local-path.json");
        const Outcome refused = runGpuperch("tensorboard -f " + local);
        VERIFY_STATUS(refused, 2);
        QString fromWindow;
        {
            const TestNamespace space;
            prepareUsedClaim(space);
            Desktop::forgetSettings();
            const Desktop desktop;
            dropFile(desktop.window(), local);
            VERIFY_SHOWS(desktop.window(), refused.err.section(".json: ", 1).trimmed());
            dropFile(desktop.window(), file);
            click(dialogOf(desktop.window()), "Open");
            fromWindow = whenMade(space);
        }
        const TestNamespace space;
        prepareUsedClaim(space);
        const Process command(gpuperchPath(), {"tensorboard", "-f", file});
        VERIFY_CONTAINS(fromWindow, "run-12");
        QCOMPARE(fromWindow.split('\n'), whenMade(space).split('\n'));
    }
};

REGISTER_SUITE(SameObjectsTest);
#include "sameobjectstest.moc"
