#include "tests/support/roles.h"

#include "tests/support/suite.h"

#include <QTest>

namespace gpuperch::test {

namespace {

QByteArray boundRole(const QString &kind, const TestNamespace &home, const QByteArray &rules)
{
    const QString head = "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: %1Binding, metadata: {name: %2}, "
                         "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %1, name: %2}, "
                         "subjects: [{kind: ServiceAccount, name: user, namespace: %2}]}\n"
                         "---\napiVersion: rbac.authorization.k8s.io/v1\nkind: %1\nmetadata: {name: %2}\nrules:\n";
    return head.arg(kind, home.name()).toUtf8() + rules;
}

} // namespace

QByteArray documentedRulesOf(const QString &name)
{
    const QString manual = readFile(sourcePath("docs/access.md"));
    return manual.section("{name: " + name + "}\nrules:\n", 1).section("```", 0, 0).toUtf8();
}

void grant(const TestNamespace &home, const QByteArray &rules, const TestNamespace &place)
{
    VERIFY_STATUS(place.kubectl("apply -f -", boundRole("Role", home, rules)), 0);
}

ClusterGrant::ClusterGrant(const TestNamespace &home, const QByteArray &rules) : m_home(home)
{
    VERIFY_STATUS(home.kubectl("apply -f -", boundRole("ClusterRole", home, rules)), 0);
}

ClusterGrant::~ClusterGrant()
{
    m_home.kubectl("delete clusterrole,clusterrolebinding " + m_home.name());
}

TestQueue::TestQueue(const TestNamespace &space)
    : m_kinds(space, {"ClusterQueue kueue.x-k8s.io/v1beta1", "LocalQueue kueue.x-k8s.io/v1beta1",
                      "Workload kueue.x-k8s.io/v1beta1", "WorkloadPriorityClass kueue.x-k8s.io/v1beta1"})
{
    VERIFY_STATUS(runGpuperch(QString("submit waiter -g 1 --queue team") + sleeper), 0);
    QString objects = "---\n{KUEUE ClusterQueue, metadata: {name: shared}, spec: {}}\n"
                      "---\n{KUEUE LocalQueue, metadata: {name: team}, spec: {clusterQueue: shared}}\n"
                      "---\n{KUEUE WorkloadPriorityClass, metadata: {name: high}, value: 100}\n"
                      "---\n{KUEUE Workload, metadata: {name: job-waiter, ownerReferences: [{apiVersion: batch/v1, "
                      "kind: Job, name: waiter, uid: %1}]}, spec: {queueName: team}}\n";
    objects.replace("KUEUE", "apiVersion: kueue.x-k8s.io/v1beta1, kind:");
    const QString uid = textAt(space.get("job waiter"), "metadata.uid");
    VERIFY_STATUS(space.kubectl("create -f -", objects.arg(uid).toUtf8()), 0);
}

} // namespace gpuperch::test
