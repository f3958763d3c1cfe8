#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

// It prints what it was given backwards, so that no log holds the secret.
QString telling()
{
    return QString(shellScript) + "'echo \"$HF_TOKEN|$INDEX|$HEADER\" | rev'";
}

QString toldBy(const QString &job)
{
    std::ignore = describeWhen(job, "state", "Succeeded");
    QString told = runGpuperch("logs " + job).out.trimmed();
    std::ranges::reverse(told);
    return told;
}

} // namespace

class SecretsTest : public QObject
{
    Q_OBJECT

private slots:
    void aSecretVariableReachesOnlyTheProgramAndEachCopyKeepsIt()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const QString flags = "submit k -e 'HF_TOKEN=s3cr$$t' -e INDEX=https://me:s3cr@host/simple "
                              "-e 'HEADER=Bearer $(HF_TOKEN)' -e MAX_TOKENS=512";
        const QString expected = "s3cr$$t|https://me:s3cr@host/simple|Bearer s3cr$$t";
        QVERIFY(!runGpuperch(flags + " --dry-run" + telling()).out.contains("s3cr"));
        VERIFY_STATUS(runGpuperch(flags + telling()), 0);
        QCOMPARE(toldBy("k"), expected);
        VERIFY_CONTAINS(runGpuperch("manifest k").out, "512");

        VERIFY_STATUS(runGpuperch("template save k"), 0);
        VERIFY_STATUS(runGpuperch("submit saved -f k"), 0);
        VERIFY_STATUS(runGpuperch("clone k copy"), 0);
        VERIFY_STATUS(runGpuperch("clone k other -e HF_TOKEN=new"), 0);
        QVERIFY(!space.kubectl("get jobs,pods,events -o json").out.contains("s3cr"));
        QVERIFY(!readFile(textAt(runGpuperch("template list -o json").json(), "0.file")).contains("s3cr"));

        VERIFY_STATUS(runGpuperch("delete k"), 0);
        QVERIFY(eventually([&] { return !space.names("secrets").contains("secret/k-credentials"); }, 300));
        VERIFY_STATUS(runGpuperch("clone copy last"), 0);
        for (const QString name : {"saved", "copy", "last"})
            QCOMPARE(toldBy(name), expected);
        QCOMPARE(toldBy("other"), "new|https://me:s3cr@host/simple|Bearer new");

        const Outcome orphan = runGpuperch("submit late -f k");
        VERIFY_STATUS(orphan, 1);
        VERIFY_CONTAINS(orphan.err, "-e HF_TOKEN=VALUE");
        VERIFY_STATUS(runGpuperch("submit late -f k -e HF_TOKEN=a -e INDEX=b"), 0);
        QCOMPARE(toldBy("late"), "a|b|Bearer a");
    }

    void aCopyHasItsOwnLoginForARepository()
    {
        const TestNamespace space;
        VERIFY_STATUS(
            runGpuperch(QString("submit run --git-sync source=https://git.example/a.git,username=me,password=pw")
                        + sleeper),
            0);
        VERIFY_STATUS(runGpuperch("clone run copy"), 0);
        VERIFY_STATUS(runGpuperch("delete run"), 0);
        QVERIFY(eventually([&] { return space.names("secrets") == QStringList{"secret/copy-credentials"}; }, 300));
        QCOMPARE(valueAt(space.get("secret copy-credentials"), "data.volume-0-password"),
                 QString(QByteArray("pw").toBase64()));
        QVERIFY(!runGpuperch("manifest copy").out.contains("run-credentials"));
    }

    void whoeverMayNotReadSecretsIsAskedForTheValue()
    {
        TestNamespace space;
        space.becomeUserWith(
            documentedRules().replace("[secrets], verbs: [get, create]", "[secrets], verbs: [create]"));
        VERIFY_STATUS(runGpuperch("submit k -e HF_TOKEN=abc" + telling()), 0);
        VERIFY_CONTAINS(runGpuperch("clone k copy").err, "-e HF_TOKEN=VALUE");
        VERIFY_STATUS(runGpuperch("clone k copy -e HF_TOKEN=abc"), 0);
        QCOMPARE(toldBy("copy"), "abc||");
    }
};

REGISTER_SUITE(SecretsTest);
#include "secretstest.moc"
