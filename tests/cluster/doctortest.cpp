#include "base/json.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QRegularExpression>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// The results in order, and then the exit status.
QString verdictsIn(const Outcome &outcome)
{
    QStringList verdicts;
    for (const Json &check : asArray(outcome.json()))
        verdicts.append(textAt(check, "result"));
    return verdicts.join(' ') + ' ' + QString::number(outcome.status);
}

Outcome doctor(const QString &flags = {})
{
    return runGpuperch("doctor -o json " + flags);
}

QString withServer(const QUrl &server)
{
    const QString config = "current-context: a\nclusters: [{name: a, cluster: {server: '%1'}}]\n"
                           "contexts: [{name: a, context: {cluster: a, namespace: team}}]";
    return "--kubeconfig " + writeFile("scripted", config.arg(server.toString()).toUtf8());
}

} // namespace

class DoctorTest : public QObject
{
    Q_OBJECT

private slots:
    void passesASoundSetUpAndChangesNothing()
    {
        TestNamespace space;
        QCOMPARE(verdictsIn(doctor()), "ok ok ok ok ok skipped ok 0");
        VERIFY_STATUS(runGpuperch(QString("submit run") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
        const QString everything = "get all,pvc,configmaps,secrets -o jsonpath={..uid}{..generation}";
        const QString before = space.kubectl(everything).out;

        const Outcome admin = doctor();
        QCOMPARE(verdictsIn(admin), "ok ok ok ok ok ok ok 0");
        VERIFY_CONTAINS(admin.out, "Kubernetes v1.");
        VERIFY_CONTAINS(admin.out, "8 GPUs in service");
        VERIFY_CONTAINS(admin.out, "a WebSocket reaches the pod run-");
        QCOMPARE(space.kubectl(everything).out, before);

        space.becomeUserWith(documentedRules());
        const Outcome user = doctor();
        QCOMPARE(verdictsIn(user), "ok ok ok ok skipped ok ok 0");
        VERIFY_CONTAINS(user.out, "You are system:serviceaccount:" + space.name() + ":user.");
        QVERIFY(!(user.out + user.err).contains("eyJ"));
    }

    void namesWhatIsWrongWithTheLoginOrTheRights()
    {
        TestNamespace space;
        const Outcome typo = doctor("-n no-such-place");
        QCOMPARE(verdictsIn(typo), "ok ok ok failed ok skipped skipped 1");
        VERIFY_CONTAINS(typo.out, "There is no namespace no-such-place");

        space.becomeUserWith(documentedRules().replace("pods/log", "pods/status"));
        const Outcome noLogs = doctor();
        QCOMPARE(verdictsIn(noLogs), "ok ok ok warning skipped skipped ok 0");
        QVERIFY(textAt(noLogs.json(), "3.message").endsWith(space.name() + ".\nTo read logs: get on pods/log."));
        const Outcome elsewhere = doctor("-n default");
        QCOMPARE(verdictsIn(elsewhere), "ok ok ok failed skipped failed ok 1");
        VERIFY_CONTAINS(elsewhere.out, "get and create on pods/portforward");

        const QString config = readFile(qEnvironmentVariable("KUBECONFIG"));
        const auto withUser = [&config](const QString &fields) {
            const QRegularExpression token("\"token\": \"[^\"]*\"");
            return doctor("--kubeconfig " + writeFile("other", QString(config).replace(token, fields).toUtf8()));
        };
        const Outcome expired = withUser("\"token\": \"stale-secret\"");
        QCOMPARE(verdictsIn(expired), "ok ok failed skipped skipped skipped skipped 1");
        QVERIFY(!(expired.out + expired.err).contains("stale-secret"));
        const Outcome noPlugin = withUser(json("'exec': {'command': 'no-such-login', 'interactiveMode': 'Never', "
                                               "'apiVersion': 'client.authentication.k8s.io/v1'}"));
        QCOMPARE(verdictsIn(noPlugin), "ok skipped failed skipped skipped skipped skipped 1");
        VERIFY_CONTAINS(noPlugin.out, "no-such-login");
        QCOMPARE(verdictsIn(withUser({})), "ok ok failed skipped skipped skipped skipped 1");
    }

    void namesWhatIsWrongWithTheKubeconfigOrTheRoute()
    {
        const Outcome none = runGpuperch("doctor");
        VERIFY_STATUS(none, 1);
        VERIFY_CONTAINS(none.out, "There is no kubeconfig");
        QCOMPARE(verdictsIn(doctor("--kubeconfig " + writeFile("broken", "clusters: ["))),
                 "failed skipped skipped skipped skipped skipped skipped 1");
        QCOMPARE(verdictsIn(doctor(withServer(ScriptedServer().url()))),
                 "ok failed skipped skipped skipped skipped skipped 1");

        ScriptedServer portal;
        Process doctor(gpuperchPath(), wordsIn("doctor -o json " + withServer(portal.url())));
        portal.next().answer(200, "<html>Welcome to the hotel's network</html>");
        QCOMPARE(verdictsIn(doctor.finish()), "ok failed skipped skipped skipped skipped skipped 1");
    }

    void findsAGatewayThatDropsUpgrades()
    {
        ScriptedServer gateway;
        Process doctor(gpuperchPath(), wordsIn("doctor -o json " + withServer(gateway.url())));
        // One answer that suits every other question.
        const QByteArray anything =
            json("{'gitVersion': 'v1.34.0', 'status': {'allowed': true, 'userInfo': {'username': 'a'}}, "
                 "'metadata': {'resourceVersion': '1'}, 'items': [{'metadata': {'name': 'run', 'uid': '1'}}]}");
        ScriptedServer::Exchange request = gateway.next();
        for (; !request.target.isEmpty() && !request.target.contains("/portforward"); request = gateway.next()) {
            if (!request.target.contains("watch=1"))
                request.answer(200, anything);
        }
        request.answer(400, json("{'message': 'Upgrade request required'}"));

        const Outcome outcome = doctor.finish();
        QCOMPARE(verdictsIn(outcome), "ok ok ok ok warning failed skipped 1");
        VERIFY_CONTAINS(outcome.out, "No node offers a GPU");
        VERIFY_CONTAINS(outcome.out, "must let WebSockets through");
    }
};

REGISTER_SUITE(DoctorTest);
#include "doctortest.moc"
