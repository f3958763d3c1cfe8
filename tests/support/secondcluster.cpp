#include "tests/support/secondcluster.h"

#include "tests/support/logins.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QUuid>

namespace gpuperch::test {

// Among the clusters of tests/support/with-cluster, so that it is removed with them even after a crash.
SecondCluster::SecondCluster()
    : m_folder(qEnvironmentVariable("GPUPERCH_TEST_CLUSTERS", QDir::tempPath()) + "/second-"
               + QUuid::createUuid().toString(QUuid::Id128).first(6))
{
    QProcess start;
    start.start("env", {"--default-signal=INT,QUIT", "GPUPERCH_DEMO_DIR=" + m_folder,
                        "GPUPERCH_DEMO_PORT=" + QString::number(freePort()), sourcePath("packaging/demo/cluster"), "up",
                        "--no-jobs"});
    // The script gives up by itself, and may take longer than a Process waits.
    start.waitForFinished(-1);
    QVERIFY2(start.exitCode() == 0, start.readAllStandardError().constData());
}

SecondCluster::~SecondCluster()
{
    setFrozen(false);
    command({"remove"});
}

void SecondCluster::pairWith(const TestNamespace &space)
{
    setFrozen(false);
    kubectl("delete jobs,pods --all --force --grace-period=0");
    m_namespace = space.name();
    kubectl("create -f -", QString("---\n{apiVersion: v1, kind: Namespace, metadata: {name: %1}}\n---\n"
                                   "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}")
                               .arg(m_namespace)
                               .toUtf8());

    JsonArray clusters;
    JsonArray users;
    JsonArray contexts;
    const auto add = [&](const QString &name, const Json &config, const QString &server = {}) {
        Json cluster = objectAt(config, "clusters.0.cluster");
        if (!server.isEmpty())
            cluster.update(Json{{"server", server}, {"tls-server-name", "kubernetes"}});
        clusters.push_back(Json{{"name", name}, {"cluster", cluster}});
        users.push_back(Json{{"name", name}, {"user", objectAt(config, "users.0.user")}});
        contexts.push_back(
            Json{{"name", name}, {"context", {{"cluster", name}, {"user", name}, {"namespace", m_namespace}}}});
    };
    const Json east = space.kubectl("config view --flatten -o json").json();
    add("east", east);
    add("west", kubectl("config view --flatten -o json").json());
    add("east-again", east, textAt(east, "clusters.0.cluster.server").replace("127.0.0.1", "localhost"));
    add("gone", east, "https://127.0.0.1:" + QString::number(freePort()));
    const Json config{{"current-context", "east"}, {"clusters", clusters}, {"users", users}, {"contexts", contexts}};
    qputenv("KUBECONFIG", QFile::encodeName(writeFile("kubeconfig", jsonBytes(config))));
}

Outcome SecondCluster::kubectl(const QString &line, const QByteArray &input) const
{
    return command(QStringList{"kubectl", "-n", m_namespace} + wordsIn(line), input);
}

void SecondCluster::setFrozen(bool isFrozen) const
{
    const QString server = QString::fromUtf8(readFile(m_folder + "/run/api.pid")).trimmed();
    command({"enter", "bash", "-c", (isFrozen ? "kill -STOP " : "kill -CONT ") + server});
}

Outcome SecondCluster::command(const QStringList &arguments, const QByteArray &input) const
{
    return Process("env",
                   QStringList{"GPUPERCH_DEMO_DIR=" + m_folder, sourcePath("packaging/demo/cluster")} + arguments,
                   input)
        .finish();
}

} // namespace gpuperch::test
