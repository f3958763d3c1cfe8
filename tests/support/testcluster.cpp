#include "tests/support/testcluster.h"

#include "tests/support/await.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QRegularExpression>
#include <QUuid>
#include <Qt>

namespace gpuperch::test {

namespace {

QString clusterFolder()
{
    QString folder = qEnvironmentVariable("GPUPERCH_TEST_CLUSTER");
    if (folder.isEmpty())
        qFatal("This suite needs a cluster. Run it through tests/support/with-cluster, or use ./run-tests.");
    return folder;
}

Json only(const Json &list, const QString &kind)
{
    return asObject(memberOf(valueAt(list, "0"), kind));
}

JsonArray entry(const QString &kind, const Json &fields)
{
    return {Json{{"name", "test"}, {kind, fields}}};
}

} // namespace

TestNamespace::TestNamespace() : m_name("test-" + QUuid::createUuid().toString(QUuid::Id128).first(8))
{
    // Pods are refused until the namespace has this account, which a controller would add a moment later.
    const QString objects = "{apiVersion: v1, kind: Namespace, metadata: {name: %1}}\n---\n"
                            "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}";
    kubectl("create -f -", "---\n" + objects.arg(m_name).toUtf8());
    writeKubeconfig();
}

TestNamespace::~TestNamespace()
{
    kubectl("delete jobs,deployments,replicasets,pods --all --force --grace-period=0 --wait=false");
    kubectl("delete namespace --wait=false " + m_name);
    qunsetenv("KUBECONFIG");
}

void TestNamespace::becomeUserWith(const QByteArray &rules)
{
    kubectl("create serviceaccount user");
    kubectl("apply -f -",
            "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: user}\nrules:\n" + rules);
    kubectl("create rolebinding user --role user --serviceaccount " + m_name + ":user");
    writeKubeconfig({{"token", kubectl("create token user").out.trimmed()}});
}

Outcome TestNamespace::kubectl(const QString &line, const QByteArray &input) const
{
    return clusterCommand(QStringList{"kubectl", "-n", m_name} + wordsIn(line), input);
}

QStringList TestNamespace::names(const QString &what) const
{
    return kubectl("get -o name " + what).out.split('\n', Qt::SkipEmptyParts);
}

Json TestNamespace::get(const QString &what) const
{
    return asObject(kubectl("get -o json " + what).json());
}

void TestNamespace::writeKubeconfig(const Json &user) const
{
    static const Json admin = kubectl("config view --flatten -o json").json();
    const Json config{
        {"current-context", "test"},
        {"clusters", entry("cluster", only(valueAt(admin, "clusters"), "cluster"))},
        {"users", entry("user", user.empty() ? only(valueAt(admin, "users"), "user") : user)},
        {"contexts", entry("context", {{"cluster", "test"}, {"user", "test"}, {"namespace", m_name}})},
    };
    qputenv("KUBECONFIG", QFile::encodeName(writeFile("kubeconfig", jsonBytes(config, JsonLayout::Indented))));
}

TestKinds::TestKinds(const TestNamespace &space, const QStringList &kinds) : m_space(space)
{
    const QString definition =
        "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %1.%2, "
        "annotations: {api-approved.kubernetes.io: unapproved}}, spec: {group: %2, scope: %5, names: {kind: "
        "%3, plural: %1}, "
        "versions: [{name: %4, served: true, storage: true, schema: {openAPIV3Schema: {type: object, "
        "x-kubernetes-preserve-unknown-fields: true}}}]}}\n";
    QByteArray definitions;
    for (const QString &each : kinds) {
        const QStringList parts = each.split(QRegularExpression("[ /]"));
        const QString plural = parts[0].toLower() + (parts[0].endsWith('s') ? "es" : "s");
        const QString scope =
            parts[0] == "ClusterQueue" || parts[0] == "WorkloadPriorityClass" ? "Cluster" : "Namespaced";
        definitions += definition.arg(plural, parts[1], parts[0], parts[2], scope).toUtf8();
        m_names += " crd/" + plural + '.' + parts[1];
    }
    space.kubectl("apply -f -", definitions);
    space.kubectl("wait --for condition=Established" + m_names);
}

TestKinds::~TestKinds()
{
    m_space.kubectl("delete" + m_names);
}

QStringList clusterCommandLine(const QStringList &arguments)
{
    return QStringList{"GPUPERCH_DEMO_DIR=" + clusterFolder(), sourcePath("packaging/demo/cluster")} + arguments;
}

Outcome clusterCommand(const QStringList &arguments, const QByteArray &input)
{
    return Process("env", clusterCommandLine(arguments), input).finish();
}

void setApiServerFrozen(bool isFrozen)
{
    const QString server = QString::fromUtf8(readFile(clusterFolder() + "/run/api.pid")).trimmed();
    clusterCommand({"enter", "bash", "-c", (isFrozen ? "kill -STOP " : "kill -CONT ") + server});
}

QString sharedFolder()
{
    return clusterFolder() + "/share";
}

Json describeWhen(const QString &job, const QString &field, const QString &value)
{
    Json description = Json::object();
    const auto holds = [&] {
        description = asObject(runGpuperch("describe -o json " + job).json());
        return memberOf(description, field) == value;
    };
    std::ignore = eventually(holds, 200);
    return description;
}

int newestStep(const QUrl &board, const QString &run)
{
    const QUrl scalars("data/plugin/scalars/scalars?tag=loss&run=" + run);
    const JsonArray points = asArray(parseJson(fetch(board.resolved(scalars))));
    return points.empty() ? -1 : asInt(valueAt(points.back(), "1"));
}

bool getsCurve(const QUrl &board, const QString &run)
{
    return !board.isEmpty() && eventually([&] { return newestStep(board, run) > 0; }, 200);
}

bool trainBriefly(const QString &nameAndFlags)
{
    const Outcome submitted = runGpuperch("submit " + nameAndFlags + trainer + " --steps 30 --step-seconds 0");
    if (submitted.status != 0)
        qWarning().noquote() << submitted.err;
    return submitted.status == 0
           && valueAt(describeWhen(nameAndFlags.section(' ', 0, 0), "state", "Succeeded"), "state") == "Succeeded";
}

Json listed(const QString &noun, const QString &name)
{
    for (const Json &row : asArray(runGpuperch("list -o json " + noun).json())) {
        if (valueAt(row, "name") == name)
            return row;
    }
    return Json();
}

QByteArray documentedRules()
{
    return QString(readFile(sourcePath("docs/access.md"))).section("\nrules:\n", 1).section("```", 0, 0).toUtf8();
}

} // namespace gpuperch::test
