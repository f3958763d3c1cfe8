#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testclass.h"

#include <QDir>
#include <QScopeGuard>

using namespace gpuperch;
using namespace gpuperch::test;

class ClassesTest : public QObject
{
    Q_OBJECT

    static QString fieldOfEach(const Outcome &outcome, const char *field)
    {
        QStringList values;
        for (const Json &row : asArray(outcome.json()))
            values.append(textAt(row, field));
        return outcome.status == 0 ? values.join(' ') : outcome.err;
    }

    static QByteArray podWith(const QByteArray &podFields, const QByteArray &containerFields = {})
    {
        return "---\n{apiVersion: v1, kind: Pod, metadata: {name: tried}, spec: {" + podFields + "containers: [{"
               + containerFields + "name: main, image: 'gpuperch.local/busybox:1'}]}}";
    }

private slots:
    void aSecondRunAddsLatecomersAndChangesNobodyElse()
    {
        const TestNamespace space;
        const TestClass course(space);
        const QString foreign = course.name() + "-cy";
        space.kubectl("create namespace " + foreign);
        const auto removal = qScopeGuard([&] { space.kubectl("delete namespace --wait=false " + foreign); });
        const auto objectsOf = [&](const QString &id) {
            return space
                .kubectl(
                    "get quota,role,rolebinding,pvc,netpol -o 'jsonpath={.items[*].spec}{.items[*].metadata.uid}' -n "
                    + course.name() + '-' + id)
                .out;
        };

        QCOMPARE(fieldOfEach(course.create("id\nal\n", "--dry-run"), "namespace"), course.name() + "-al");
        VERIFY_CONTAINS(runGpuperch("class status " + course.name()).err, "There is no class");
        VERIFY_CONTAINS(course.create("id\nal\n", "--storage-class none").err, "local-ssd");
        VERIFY_CONTAINS(course.create("id\nal\n", "--read-only").err, "read-only");
        const Outcome first = course.create("id,name\nal,Al\n../x,=X\n", "--valid-for 2h");
        QCOMPARE(fieldOfEach(first, "change"), "added added");
        VERIFY_CONTAINS(first.err, "work only on this computer");
        QCOMPARE(textAt(first.json(), "0.kubeconfig"), course.kubeconfigOf("al"));
        QCOMPARE(QDir(course.folder()).entryList(QDir::Files).size(), 2);
        QCOMPARE(QFile::permissions(course.kubeconfigOf("al")) & 0x7077, QFile::ReadOwner | QFile::WriteOwner);
        const QDateTime expiry = QDateTime::fromString(textAt(first.json(), "0.expiresAt"), Qt::ISODate);
        QVERIFY(std::abs(QDateTime::currentDateTime().secsTo(expiry) - 7200) < 300);

        const QByteArray file = readFile(course.kubeconfigOf("al"));
        const QString objects = objectsOf("al");
        const Outcome second = course.create("ID\ncy\nAL\n", "--gpus 2");
        QCOMPARE(fieldOfEach(second, "change"), "added unchanged");
        QCOMPARE(readFile(course.kubeconfigOf("al")), file);
        QCOMPARE(objectsOf("al"), objects);
        QVERIFY(textAt(second.json(), "0.namespace").startsWith(foreign + "--"));
        QCOMPARE(objectsOf("cy"), "");
        VERIFY_CONTAINS(runGpuperch("class status --csv " + course.name()).out, "\"../x\",\"'=X\"");

        // As if a run had been killed before it gave the rights.
        space.kubectl("delete rolebinding student -n " + course.name() + "-al");
        space.kubectl("annotate namespace " + course.name() + "-al gpuperch/seat-");
        QFile::remove(course.kubeconfigOf("cy"));
        QCOMPARE(fieldOfEach(course.create("id\nal\ncy\n"), "change"), "added reissued");
        for (const char *id : {"al", "cy"})
            VERIFY_STATUS(course.runAs(id, "list"), 0);
        QCOMPARE(fieldOfEach(course.create("id\nal\n", "--renew"), "change"), "reissued");

        writeFile(course.kubeconfigOf("di"), "notes");
        VERIFY_CONTAINS(course.create("id\ndi\n").err, "is in the way");
        QCOMPARE(readFile(course.kubeconfigOf("di")), "notes");
        QCOMPARE(fieldOfEach(runGpuperch("class status -o json " + course.name()), "student"), "../x al cy");
    }

    void aStudentIsRefusedAllButTheirOwn()
    {
        const TestNamespace space;
        const TestClass course(space);
        VERIFY_STATUS(course.create("id\nal\nbo\n"), 0);
        const QString classmate = " -n " + course.name() + "-bo";
        for (const QString &line :
             {"get pods" + classmate, "get jobs" + classmate, "get secrets/any" + classmate, "get pvc" + classmate,
              "logs any" + classmate, "delete pvc work" + classmate, "create job any --image any" + classmate,
              "create token al -n class-" + course.name(), "create secret generic any -n class-" + course.name(),
              "label namespace " + course.name() + "-al pod-security.kubernetes.io/enforce-", QString("get nodes"),
              QString("get pods -A"), QString("delete quota student"), QString("delete networkpolicy student"),
              QString("create token default"), QString("create rolebinding more --clusterrole admin --group all"),
              QString("create service nodeport any --tcp 80"), QString("create service loadbalancer any --tcp 80")}) {
            const Outcome outcome = course.kubectlAs("al", line);
            QVERIFY2(outcome.status != 0 && outcome.err.contains("forbidden"), qPrintable(line + ": " + outcome.err));
        }
        const auto refusalOf = [&course](const QByteArray &pod) {
            return course.kubectlAs("al", "create --dry-run=server -f -", pod).err;
        };
        QVERIFY(eventually([&] { return refusalOf(podWith({})).isEmpty(); }));
        VERIFY_CONTAINS(refusalOf(podWith("volumes: [{name: v, hostPath: {path: /mnt/nfs_share}}], ")), "PodSecurity");
        const QByteArray withShare = podWith("volumes: [{name: v, nfs: {server: 127.0.0.1, path: /}}], ");
        QVERIFY(eventually([&] { return refusalOf(withShare).contains("only your own volumes"); }));
        VERIFY_CONTAINS(
            refusalOf(podWith({}).replace("name: tried", "name: tried, annotations: {gpu-fraction: '0.5'}")),
            "only for whole GPUs");
        VERIFY_CONTAINS(refusalOf(podWith("priorityClassName: system-node-critical, ")), "raised priority");
        VERIFY_CONTAINS(refusalOf(podWith("hostNetwork: true, ")), "PodSecurity");
        VERIFY_CONTAINS(refusalOf(podWith({}, "resources: {limits: {nvidia.com/gpu: 2}}, ")), "exceeded quota");
        VERIFY_CONTAINS(course.runAs("al", QString("submit two -g 2") + sleeper).err, "allows 1");
        VERIFY_CONTAINS(course.runAs("al", QString("submit host -v /mnt/nfs_share:/data") + sleeper).err, "hostPath");
        VERIFY_CONTAINS(course.runAs("al", "class end " + course.name()).err, "forbidden");
    }

    void endingStopsEverythingAndKeepsTheVolumes()
    {
        const TestNamespace space;
        const TestClass course(space);
        const QByteArray roster = "id,name\nal,Al\nbo,Bo\ncy,Cy\n";
        VERIFY_STATUS(course.create(roster), 0);
        const QString al = " -n " + course.name() + "-al";
        const QString code = QFileInfo(writeFile("code/main.sh", "echo kept >/data/note")).path();
        VERIFY_STATUS(course.runAs("al", "run first --code " + code + " -- sh main.sh"), 0);
        VERIFY_STATUS(course.runAs("al", "submit long -g 1 --new-pvc claimname=made,size=1Gi,path=/made"
                                             + QString(shellScript) + "'trap exit TERM; echo begun; sleep 999 & wait'"),
                      0);
        const QString owner = textAt(space.get("job long" + al), "metadata.uid");
        space.kubectl("patch pvc made" + al + " -p '"
                      + json("{'metadata': {'ownerReferences': [{'apiVersion': 'batch/v1', "
                             "'kind': 'Job', 'name': 'long', 'uid': '"
                             + owner.toUtf8() + "'}]}}")
                      + "'");
        VERIFY_STATUS(course.runAs("bo", "submit typo -i gpuperch.local/busybox:1 --command -- pyton"), 0);
        VERIFY_STATUS(course.kubectlAs("bo", "create deployment server --image none"), 0);
        space.kubectl("create cronjob nightly --image none --schedule @yearly" + al);
        const auto status = [&course] { return runGpuperch("class status -o json " + course.name()); };
        QVERIFY(eventually([&] { return fieldOfEach(status(), "state") == "Running Stuck NotStarted"; }));
        QCOMPARE(textAt(status().json(), "1.reason"), "CommandNotFound");
        QVERIFY(eventually([&] { return course.runAs("al", "logs long").out.contains("begun"); }));

        VERIFY_CONTAINS(runGpuperch("class end --dry-run " + course.name()).err, "1 unfinished job, of Al");
        VERIFY_STATUS(course.kubectlAs("al", "get --raw /api"), 0);
        VERIFY_STATUS(runGpuperch("class end " + course.name()), 0);
        for (const char *line : {"get --raw /api", "get --raw /api/v1/namespaces/kube-public/configmaps/gpuperch"})
            VERIFY_CONTAINS(course.kubectlAs("al", line).err, "logged in");
        VERIFY_CONTAINS(course.runAs("bo", "list").err, "does not accept your credentials");
        QCOMPARE(space.names("cronjobs,jobs,pvc -l 'gpuperch/type notin (helper,viewer)'" + al),
                 (QStringList{"job.batch/first", "persistentvolumeclaim/made", "persistentvolumeclaim/work"}));
        QCOMPARE(space.names("deployments,replicasets -n " + course.name() + "-bo"), QStringList());
        QCOMPARE(space.names("pods --field-selector status.phase!=Succeeded,status.phase!=Failed" + al), QStringList());
        VERIFY_CONTAINS(runGpuperch("logs long" + al).out, "begun");
        QCOMPARE(fieldOfEach(status(), "state"), "Ended Ended Ended");

        QFile::copy(course.kubeconfigOf("al"), course.kubeconfigOf("old"));
        QCOMPARE(fieldOfEach(course.create(roster), "change"), "added added added");
        VERIFY_CONTAINS(course.runAs("al", "ls pvc/work:").out, "note");
        VERIFY_CONTAINS(course.runAs("old", "list").err, "does not accept your credentials");

        VERIFY_CONTAINS(course.create("id,name\n1,Al\n2,Bo\n").err, "in the class under other IDs");
        VERIFY_STATUS(runGpuperch("class end " + course.name() + " cy"), 0);
        const Outcome again = course.create(roster);
        QCOMPARE(fieldOfEach(again, "change"), "unchanged unchanged unchanged");
        VERIFY_CONTAINS(again.err, "Access stays ended for 1 student");

        VERIFY_STATUS(runGpuperch("class end " + course.name() + " CY --delete-volumes"), 0);
        QCOMPARE(fieldOfEach(status(), "student"), "al bo");
        VERIFY_STATUS(course.runAs("bo", "list"), 0);
    }

    void aNamespaceOverridesTheSiteKeyByKey()
    {
        const TestNamespace space;
        space.kubectl("create configmap gpuperch --from-literal 'template.own=-i own' --from-literal template.big-job= "
                      "--from-literal 'template.first-job=-i other'");
        const Outcome templates = runGpuperch("template list --site -o json");
        QCOMPARE(fieldOfEach(templates, "name"), "site/broken-job site/first-job site/lr-sweep site/own");
        QCOMPARE(textAt(templates.json(), "1.flags"), "-i other");
    }
};

REGISTER_SUITE(ClassesTest);
#include "classestest.moc"
