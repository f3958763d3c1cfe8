#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

/// Needs `with-yarn kerberos`: see tests/yarn/run.
class KerberosTest : public QObject
{
    Q_OBJECT

    static Outcome onYarn(const QString &line) { return runGpuperch("--yarn localhost:28088,localhost:18088 " + line); }

    static Outcome signIn(const QString &lifetime)
    {
        return Process("kinit", {"-l", lifetime, "-k", "-t",
                                 qEnvironmentVariable("GPUPERCH_TEST_YARN") + "/student.keytab", "student"})
            .finish();
    }

private slots:
    void initTestCase() { QVERIFY2(qEnvironmentVariableIsSet("GPUPERCH_TEST_YARN"), "Use tests/yarn/run."); }

    void withoutATicketItSaysToGetOne()
    {
        const Outcome list = onYarn("list");
        VERIFY_STATUS(list, 1);
        VERIFY_CONTAINS(list.err, "Run kinit");
    }

    void anExpiredTicketIsNamed()
    {
        VERIFY_STATUS(signIn("5s"), 0);
        VERIFY_STATUS(onYarn("list"), 0);
        QVERIFY(eventually([] { return onYarn("list").err.contains("has expired"); }, 500));
    }

    void aTicketSubmitsReadsLogsAndDeletes()
    {
        VERIFY_STATUS(signIn("1h"), 0);
        VERIFY_CONTAINS(onYarn("doctor").out, "You are student, by your Kerberos ticket");
        VERIFY_STATUS(onYarn("submit secure --memory 512Mi --command -- echo let in"), 0);
        VERIFY_CONTAINS(onYarn("logs -f secure").out, "let in");
        QCOMPARE(valueAt(onYarn("describe secure -o json").json(), "owner"), "student");
        VERIFY_STATUS(onYarn("delete secure"), 0);
    }
};

REGISTER_SUITE(KerberosTest);
#include "kerberostest.moc"
