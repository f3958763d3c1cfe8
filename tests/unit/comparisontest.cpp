#include "base/json.h"
#include "k8s/boards/standaloneboard.h"
#include "k8s/objects/records.h"
#include "k8s/rows/boardrecord.h"
#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

Json podOn(const QByteArray &node, const QByteArray &claim, const QByteArray &phase = "Running")
{
    return asObject(parseJson(
        json("{'metadata': {'name': 'user'}, 'status': {'phase': '" + phase + "'}, 'spec': {'nodeName': '" + node
             + "', 'securityContext': {'fsGroup': 7}, 'volumes': [{'persistentVolumeClaim': {'claimName': '" + claim
             + "'}}]}}")));
}

Result<Json> compare(const QStringList &sources, AccessMode access, const QList<Json> &pods)
{
    BoardSpec spec{"team"};
    for (const QString &source : sources)
        spec.sources.append(BoardSource::parse(source).value());
    return k8s::standaloneBoard(
        spec, {.cluster = {.consulted = true, .claims = QList<ClaimFacts>{{"a", access, true}, {"b", access, true}}},
               .pods = pods});
}

} // namespace

class ComparisonTest : public QObject
{
    Q_OBJECT

private slots:
    void claimsInUseOnTwoNodesCannotShareAPod()
    {
        const QList<Json> apart{podOn("one", "a"), podOn("two", "b")};
        const Result<Json> refused = compare({"pvc/a", "pvc/b"}, AccessMode::OneNode, apart);
        VERIFY_CONTAINS(errorOf(refused), "only on one, and those of b only on two");
        QCOMPARE(refused.error().kind, Error::Incompatible);
        QVERIFY(compare({"pvc/a", "pvc/b"}, AccessMode::ManyNodes, apart));
        QVERIFY(compare({"pvc/a", "pvc/b"}, AccessMode::OneNode, {podOn("one", "a"), podOn("two", "b", "Succeeded")}));
        VERIFY_CONTAINS(errorOf(compare({"pvc/a"}, AccessMode::OnePod, apart)), "can be used by one pod at a time");
    }

    void aClaimIsMountedOnceAndItsFilesKeepTheirGroup()
    {
        const Json pod = valueAt(compare({"pvc/a:x", "pvc/a:y"}, AccessMode::OneNode, {podOn("one", "a")}).value(),
                                 "spec.template.spec");
        QCOMPARE(std::ssize(arrayAt(pod, "volumes")), 2);
        QCOMPARE(valueAt(pod, "securityContext"), (Json{{"supplementalGroups", JsonArray{7}}}));
    }

    void aBoardIsFoundAgainWhileItHoldsItsClaim()
    {
        Json own = podOn("one", "a");
        own["metadata"] = Json{{"labels", Json{{"gpuperch/type", "viewer"}}}};
        for (const AccessMode access : {AccessMode::OneNode, AccessMode::OnePod})
            QCOMPARE(valueAt(compare({"pvc/a"}, access, {own}).value(), "metadata.name"),
                     valueAt(compare({"pvc/a"}, access, {}).value(), "metadata.name"));
    }

    void manyRunsAreNamedByWhatTheyShare()
    {
        const auto nameOf = [](const QStringList &sources) {
            return textAt(compare(sources, AccessMode::ManyNodes, {}).value(), "metadata.name").chopped(7);
        };
        QCOMPARE(nameOf({"pvc/a:lr-1", "pvc/a:lr-2", "pvc/a:lr-3-b"}), "compare-a-lr");
    }

    void aListOfRunsSuitsTensorBoard1And2()
    {
        // Like TensorBoard 1.14, it exits with 2 on a flag that it does not know.
        const QString old = writeFile("bin/tensorboard", "#!/bin/sh\n[ \"$1\" = --logdir ] || exit 2\necho \"$@\"\n");
        QFile::setPermissions(old, QFile::permissions(old) | QFile::ExeOwner);
        const QStringList words = BoardCommand{"a:/x,b:s3://y"}.words();
        QCOMPARE(Process("env", QStringList{"PATH=" + QDir::homePath() + "/bin:/bin"} + words).finish().out,
                 "--logdir a:/x,b:s3://y --host 127.0.0.1 --port 6006\n");
        QCOMPARE(BoardCommand::recognise(words)->logDir, "a:/x,b:s3://y");
    }

    void otherToolsLayoutsAreRecognised_data()
    {
        QTest::addColumn<QByteArray>("metadata");
        QTest::addColumn<QByteArray>("container");
        QTest::addColumn<QString>("expected");
        QTest::newRow("Tensorboard")
            << QByteArray("'name': 'a', 'ownerReferences': [{'kind': 'Tensorboard'}]")
            << QByteArray(
                   "'command': ['/usr/local/bin/tensorboard'], 'args': ['--logdir=/tensorboard_logs/', '--bind_all']")
            << "Kubeflow 6006 ";
        QTest::newRow("Viewer") << QByteArray("'name': 'a-deployment', 'ownerReferences': [{'kind': 'Viewer'}]")
                                << QByteArray(
                                       "'args': ['tensorboard', '--logdir=gs://b', '--path_prefix=/tensorboard/a/']")
                                << "Kubeflow Pipelines 6006 /tensorboard/a";
        QTest::newRow("Submarine") << QByteArray("'name': 'submarine-tensorboard'")
                                   << QByteArray(
                                          "'command': ['tensorboard', '--logdir=/logs', '--path_prefix=/tensorboard']")
                                   << "Submarine 6006 /tensorboard";
        QTest::newRow("site") << QByteArray("'name': 'boards'")
                              << QByteArray(
                                     "'command': ['python', '-m', 'tensorboard.main', '--logdir', '/l', '--port=80']")
                              << "Other 80 ";
    }

    void otherToolsLayoutsAreRecognised()
    {
        QFETCH(const QByteArray, metadata);
        QFETCH(const QByteArray, container);
        QFETCH(const QString, expected);
        const auto record = k8s::decodeOne<k8s::BoardRecord>(
            json("{'metadata': {" + metadata + "}, 'spec': {'strategy': {}, 'template': {'spec': {'containers': [{"
                 + container + "}]}}}}"));
        QCOMPARE(QString("%1 %2 %3")
                     .arg(record.row.value_or(Board()).origin)
                     .arg(record.command.port)
                     .arg(record.command.pathPrefix),
                 expected);
    }
};

REGISTER_SUITE(ComparisonTest);
#include "comparisontest.moc"
