#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QJsonArray>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class AccessTest : public QObject
{
    Q_OBJECT

private slots:
    void theDocumentedRoleIsEnoughInOneNamespace()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const Outcome submitted = runGpuperch(QString("submit run -g 1 --pvc :1Gi:/logs --tensorboard") + trainer);
        VERIFY_STATUS(submitted, 0);
        QCOMPARE(submitted.err, "");

        Process forward(gpuperchPath(), {"tensorboard", "run"});
        const QUrl board(forward.nextLine());
        QVERIFY(eventually([&] { return newestStep(board) > 0; }, 200));
        QCOMPARE(runGpuperch("list -o json").json()[0]["owner"], "system:serviceaccount:" + space.name() + ":user");

        const Outcome elsewhere = runGpuperch("list -n default");
        VERIFY_STATUS(elsewhere, 1);
        VERIFY_CONTAINS(elsewhere.err, "You may not see the jobs in default");

        VERIFY_STATUS(runGpuperch("delete run"), 0);
        VERIFY_STATUS(forward.finish(), 1);
    }

    void missingRightsAreNamed()
    {
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run") + sleeper), 0);
        space.becomeUserWith("- {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}");

        const Outcome listed = runGpuperch("list -o json");
        QCOMPARE(listed.json()[0]["name"], "run");
        VERIFY_CONTAINS(listed.err, "You may not list pods");
        VERIFY_CONTAINS(runGpuperch(QString("submit other") + sleeper).err, "You may not create a Job");
    }

    void aRestrictedNamespaceGetsItsTensorBoard()
    {
        const TestNamespace space;
        space.kubectl("label namespace " + space.name() + " pod-security.kubernetes.io/enforce=restricted");
        VERIFY_CONTAINS(runGpuperch(QString("submit run -v /mnt/nfs_share:/data") + trainer).err,
                        "allows no host path");
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard") + trainer), 0);

        Process forward(gpuperchPath(), {"tensorboard", "run"});
        const QUrl board(forward.nextLine());
        QVERIFY(eventually([&] { return newestStep(board) > 0; }, 200));
    }
};

REGISTER_SUITE(AccessTest);
#include "accesstest.moc"
