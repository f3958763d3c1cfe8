#include "tests/support/yarnreplay.h"

#include "base/json.h"
#include "tests/support/logins.h"
#include "tests/support/process.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

class YarnReplayTest : public QObject
{
    Q_OBJECT

    [[nodiscard]] Outcome onYarn(const QString &line) const
    {
        return runGpuperch("--yarn student@" + m_yarn.standby.url().authority() + " --yarn "
                           + m_yarn.active.url().toString() + ' ' + line);
    }

    YarnReplay m_yarn;

private slots:
    void listsTrueOutcomes()
    {
        const Outcome list = onYarn("list -o json");
        VERIFY_STATUS(list, 0);
        QStringList rows;
        for (const Json &job : asArray(list.json()))
            rows.append(QStringList{textAt(job, "name"), textAt(job, "state"), textAt(job, "queue"),
                                    textAt(job, "owner"), QString::number(asInt(valueAt(job, "gpus")))}
                            .join(' '));
        QCOMPARE(rows, QStringList({"bad Failed default student 0", "busy Running research student 3",
                                    "good Succeeded default student 0", "greedy Queued default student 2",
                                    "paused Suspended default student 0"}));
    }

    void explainsAFailureAndReadsALog()
    {
        const Json bad = onYarn("describe bad -o json").json();
        QCOMPARE(valueAt(bad, "message"), "worker-0 exited with code 3.");
        VERIFY_CONTAINS(textAt(bad, "evidence"), "out of luck");
        QCOMPARE(valueAt(onYarn("describe busy -o json").json(), "logdir"), "/tmp/none");
        QCOMPARE(onYarn("logs good").out, "finished\n");
    }

    void showsNodesAndQueues()
    {
        const Outcome gpus = onYarn("gpus");
        VERIFY_STATUS(gpus, 0);
        QVERIFY2(gpus.out.contains(QRegularExpression("localhost.* 4 +0 +3 +1")), qUtf8Printable(gpus.out));
        const Outcome queues = onYarn("queues");
        VERIFY_CONTAINS(queues.out, "research");
        VERIFY_CONTAINS(queues.out, "greedy");
        VERIFY_STATUS(onYarn("doctor"), 0);
    }

    void standsBesideClustersThatAreSilentOrSigningIn()
    {
        const ScriptedServer silent;
        const QString config =
            "{clusters: [{name: c, cluster: {server: '%1'}}, {name: s, cluster: {server: 'https://%2'}}], "
            "users: [{name: u, user: {%3}}], "
            "contexts: [{name: mute, context: {cluster: c}}, {name: login, context: {cluster: s, user: u}}]}";
        const QString file = writeFile("several", "---\n"
                                                      + config
                                                            .arg(silent.url().toString(), silent.url().authority(),
                                                                 execUser(writeScript("slow-login", "exec sleep 999")))
                                                            .toUtf8());
        const QString yarn =
            "yarn:http://student@" + m_yarn.standby.url().authority() + ',' + m_yarn.active.url().toString();
        const QString options = " -o json --context-timeout 5s --kubeconfig " + file;

        const Outcome list = runGpuperch("list -n team --contexts login," + yarn + ",mute" + options);
        VERIFY_STATUS(list, 1);
        QCOMPARE(list.json().size(), 5);
        QCOMPARE(textAt(list.json(), "0.context"), yarn);
        VERIFY_CONTAINS(list.err, "login is missing. It has not answered for 5 s.");
        VERIFY_CONTAINS(list.err, "mute is missing.");

        const Outcome gpus = onYarn("gpus --all-contexts" + options);
        VERIFY_STATUS(gpus, 1);
        QCOMPARE(textAt(gpus.json(), "nodes.0.context"), yarn);
        QCOMPARE(valueAt(gpus.json(), "totals.resources.0.total"), 4);
        QCOMPARE(valueAt(gpus.json(), "totals.lacking"), (JsonArray{"login", "mute"}));

        const Outcome none = runGpuperch("list --contexts nowhere" + options);
        VERIFY_STATUS(none, 2);
        QCOMPARE(none.out, "");
        VERIFY_CONTAINS(runGpuperch("delete good --contexts " + yarn).err, "delete works on one cluster");
        VERIFY_CONTAINS(runGpuperch("list --contexts a, --kubeconfig " + file).err, "empty name");
        VERIFY_CONTAINS(runGpuperch("list --all-contexts --context a").err, "--context chooses one cluster");
    }

    void submitsAndDeletes()
    {
        VERIFY_CONTAINS(onYarn("submit fresh --command -- true").out, "fresh created");
        VERIFY_STATUS(onYarn("delete good"), 0);
        QCOMPARE(m_yarn.asked.last(), "DELETE /app/v1/services/good");
    }

    void eachRefusalHasItsOwnMessage()
    {
        VERIFY_CONTAINS(onYarn("submit good --command -- true").err, "You have a job good already");
        VERIFY_CONTAINS(onYarn("submit lost --queue nowhere --command -- true").err, "YARN has no queue nowhere");
        VERIFY_CONTAINS(runGpuperch("list --yarn " + m_yarn.standby.url().toString()).err,
                        "says that http://localhost:18088 is active");
        VERIFY_CONTAINS(onYarn("bash busy").err, "This kind of cluster cannot do that");
        VERIFY_CONTAINS(onYarn("--read-only delete good").err, "--read-only forbids");
        VERIFY_STATUS(onYarn("list -n team-a"), 2);

        ScriptedServer secure;
        secure.serve([](const ScriptedServer::Exchange &exchange) {
            exchange.answer(401, {}, "WWW-Authenticate: Negotiate\r\n");
        });
        qputenv("KRB5CCNAME", "MEMORY:none");
        VERIFY_CONTAINS(runGpuperch("list --yarn " + secure.url().toString()).err, "Run kinit");
    }
};

REGISTER_SUITE(YarnReplayTest);
#include "yarnreplaytest.moc"
