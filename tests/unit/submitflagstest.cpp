#include "models/formats/flags/submitflags.h"

#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/randomspec.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class SubmitFlagsTest : public QObject
{
    Q_OBJECT

private slots:
    void readsVolumes_data()
    {
        QTest::addColumn<Volume>("volume");
        QTest::newRow("-v /a:/b") << Volume{Volume::HostPath, "/a", "/b"};
        QTest::newRow("--volume=/a:/b:ro") << Volume{Volume::HostPath, "/a", "/b", true};
        QTest::newRow("-v /a:/b::nas") << Volume{Volume::Nfs, "/a", "/b", false, "nas"};
        QTest::newRow("-v /a:/b --nfs-server nas") << Volume{Volume::Nfs, "/a", "/b", false, "nas"};
        QTest::newRow("--pvc data:/b:ro") << Volume{Volume::Claim, "data", "/b", true};
        QTest::newRow("--pvc :5Gi:/b") << Volume{.kind = Volume::NewClaim, .mountPath = "/b", .size = "5Gi"};
        QTest::newRow("--pvc ssd:5Gi:/b:ro") << Volume{Volume::NewClaim, {}, "/b", true, {}, "5Gi", "ssd"};
        QTest::newRow("--pvc-exists claimname=data,path=/b") << Volume{Volume::Claim, "data", "/b"};
        QTest::newRow("--new-pvc claimname=c,size=1G,path=/b,accessmode-rwm")
            << Volume{Volume::NewClaim, "c", "/b", false, {}, "1G", {}, AccessMode::ManyNodes};
    }

    void readsVolumes()
    {
        QFETCH(const Volume, volume);
        QCOMPARE(specFromText(QTest::currentDataTag()).value().volumes, {volume});
    }

    void keepsValuesWhole()
    {
        const JobSpec spec = specFromText("a -e OPTS=a=b -e EMPTY= -e T=SECRET:hub,token -- --lr 1 -- -i").value();
        QCOMPARE(spec.environment, (QList<Variable>{{"OPTS", "a=b"}, {"EMPTY", ""}}));
        QCOMPARE(spec.secretEnvironment, (QList<SecretVariable>{{"T", "hub", "token"}}));
        QCOMPARE(spec.words, (QStringList{"--lr", "1", "--", "-i"}));
        QVERIFY(!spec.replacesEntrypoint);
    }

    void namesTheFlagThatIsMalformed()
    {
        VERIFY_CONTAINS(errorOf(specFromText("a -v /only")), "-v: Write “/only” as SOURCE:PATH");
        VERIFY_CONTAINS(errorOf(specFromText("a --pvc data")), "--pvc: ");
        VERIFY_CONTAINS(errorOf(specFromText("a --new-pvc sise=1G")), "“sise” is not an option");
        VERIFY_CONTAINS(errorOf(specFromText("a -e NOVALUE")), "NAME=VALUE");
        VERIFY_CONTAINS(errorOf(specFromText("a python train.py")), "A command goes after --");
    }

    void anExportedCommandGivesTheSameSpec()
    {
        forSeeds(1000, [](Random &random) {
            const JobSpec spec = randomSpec(random);
            const QString command = commandFor(spec);
            QVERIFY2(specFromText(command.section(' ', 2)) == spec, qUtf8Printable(command));
        });
    }
};

REGISTER_SUITE(SubmitFlagsTest);
#include "submitflagstest.moc"
