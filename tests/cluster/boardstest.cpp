#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QByteArray traefikDefinitions()
{
    const QString definition =
        "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %2.traefik.io},"
        " spec: {group: traefik.io, scope: Namespaced, names: {kind: %1, plural: %2}, versions: [{name: v1alpha1, "
        "served: true, storage: true,"
        " schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}\n";
    QString all;
    for (const QString kind : {"IngressRoute", "IngressRouteTCP", "IngressRouteUDP", "Middleware", "MiddlewareTCP",
                               "ServersTransport", "ServersTransportTCP", "TLSOption", "TLSStore", "TraefikService"})
        all += definition.arg(kind, kind.toLower() + 's');
    return all.toUtf8();
}

QUrl originIn(const QString &announcement)
{
    return QUrl("http://" + announcement.section(' ', 2, 2));
}

/// What another pod gets from a URL.
QString fetchFromInside(const TestNamespace &space, const QString &url)
{
    const QString script =
        "import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1], timeout=2).read().decode())";
    return space.kubectl("exec job/probe -- python -c '" + script + "' " + url).out.trimmed();
}

} // namespace

class BoardsTest : public QObject
{
    Q_OBJECT

private slots:
    void jobsOnTwoClaimsAreComparedAndTheBoardIsLookedAfter()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        QVERIFY(trainBriefly("left --pvc :1Gi:/logs -e TENSORBOARD_LOG_DIR=/logs"));
        QVERIFY(trainBriefly("right --pvc :1Gi:/out --logdir /out/events --run-as-uid 1234"));
        VERIFY_CONTAINS(runGpuperch("tensorboard left right").err, "The job left has no logs directory");
        QVERIFY(!Process(gpuperchPath(), wordsIn("tensorboard left --logdir /logs")).nextLine().isEmpty());

        Process forward(gpuperchPath(), {"tensorboard", "left", "right"});
        const QUrl board(forward.nextLine());
        QVERIFY(getsCurve(board, "left/train") && getsCurve(board, "right/train"));
        QCOMPARE(std::ssize(asArray(runGpuperch("list -o json").json())), 2);
        const Json job = valueAt(space.get("jobs -l gpuperch/type=viewer,!gpuperch/viewer-of"), "items.0");
        const QString name = textAt(job, "metadata.name");
        QCOMPARE(valueAt(job, "spec.activeDeadlineSeconds"), 8 * 3600);
        QCOMPARE(valueAt(job, "spec.ttlSecondsAfterFinished"), 60);

        const QStringList before = space.names("pods -l job-name=" + name);
        VERIFY_STATUS(runGpuperch("tensorboard --restart " + name), 0);
        QVERIFY(eventually([&] { return !space.names("pods -l job-name=" + name).contains(before.first()); }, 300));
        QVERIFY(getsCurve(board, "left/train"));

        VERIFY_STATUS(runGpuperch("tensorboard --stop " + name), 0);
        VERIFY_CONTAINS(forward.finish().err, "was stopped");
        QCOMPARE(valueAt(listed("tensorboards", name), "state"), "Stopped");
        Process again(gpuperchPath(), {"tensorboard", "left", "right"});
        QVERIFY(getsCurve(QUrl(again.nextLine()), "right/train"));
        QCOMPARE(space.names("jobs -l gpuperch/type=viewer,!gpuperch/viewer-of").size(), 1);

        space.kubectl("patch job " + name + " -p '" + json("{'spec': {'activeDeadlineSeconds': 1}}") + "'");
        VERIFY_CONTAINS(again.finish().err, "has expired");
    }

    void aViewerIsStoppedRestartedAndDeleted()
    {
        const TestNamespace space;
        QVERIFY(trainBriefly("run --pvc :1Gi:/logs --tensorboard"));
        for (const QString chore : {"--stop", "--delete"}) {
            Process forward(gpuperchPath(), {"tensorboard", "run"});
            const QUrl board(forward.nextLine());
            QVERIFY(getsCurve(board));
            VERIFY_STATUS(runGpuperch("tensorboard run " + chore), 0);
            VERIFY_CONTAINS(forward.finish().err, "was stopped");
        }
        QVERIFY(listed("tensorboards", "run").is_null());
        VERIFY_STATUS(runGpuperch("tensorboard run --restart"), 0);
        QVERIFY(eventually([] { return valueAt(listed("tensorboards", "run"), "state") == "Running"; }, 300));
        VERIFY_STATUS(runGpuperch("tensorboard run --stop --read-only"), 1);
    }

    void otherToolsBoardsAreFoundAndReached()
    {
        const TestNamespace space;
        QVERIFY(trainBriefly("fill -v /mnt/nfs_share:/data -e TENSORBOARD_LOG_DIR=/data/foreign"));
        const QString pod = "{containers: [{name: tb, image: 'gpuperch.local/trainer:1', %1, volumeMounts: [{name: l, "
                            "mountPath: /logs}]}], volumes: [{name: l, hostPath: {path: /mnt/nfs_share/foreign}}]}";
        const QString deployment =
            "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: %1}, spec: {selector: {matchLabels: {app: "
            "%1}}, template: {metadata: {labels: {app: %1}}, spec: %2}}}\n";
        const QString objects =
            deployment.arg("tfboard-old", pod.arg("command: [tensorboard, --logdir=/logs, --path_prefix=/tfboard-old]"))
            + deployment.arg("web", pod.arg("command: [sleep, '999']"))
            + "---\n{apiVersion: v1, kind: Pod, metadata: {name: site}, spec: "
            + pod.arg("command: [sh, -c, 'exec tensorboard --logdir /logs --port 7007']") + "}";
        VERIFY_STATUS(space.kubectl("create -f -", objects.toUtf8()), 0);
        QCOMPARE(std::ssize(asArray(runGpuperch("list tensorboards -o json").json())), 2);
        QCOMPARE(valueAt(listed("tensorboards", "deployment/tfboard-old"), "origin"), "Submarine");

        Process submarine(gpuperchPath(), {"tensorboard", "--read-only", "deployment/tfboard-old"});
        const QUrl board(submarine.nextLine());
        QCOMPARE(board.path(), "/tfboard-old/");
        QVERIFY(getsCurve(board));
        Process site(gpuperchPath(), {"tensorboard", "pod/site"});
        QVERIFY(getsCurve(QUrl(site.nextLine())));
        VERIFY_CONTAINS(runGpuperch("tensorboard deployment/web").err, "There is no TensorBoard");
        space.kubectl("create deployment fill-tensorboard --image gpuperch.local/busybox:1 --replicas 0");
        space.kubectl("annotate job fill gpuperch/logdir=/data/foreign");
        VERIFY_CONTAINS(runGpuperch("tensorboard --delete fill").err, "does not belong to this job");
        VERIFY_CONTAINS(runGpuperch("tensorboard --delete pod/site").err, "made by another tool");
    }

    void aViewerIsPrivateUntilItIsShared()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch("submit probe -i gpuperch.local/trainer:1 --command -- sleep 999"), 0);
        QVERIFY(trainBriefly("run --pvc :1Gi:/logs --tensorboard"));
        Process forward(gpuperchPath(), {"tensorboard", "run"});
        const QUrl local(forward.nextLine());
        QVERIFY(getsCurve(local));
        const QString address = textAt(space.get("pods -l gpuperch/viewer-of"), "items.0.status.podIP");
        QCOMPARE(fetchFromInside(space, "http://" + address + ":6006/data/runs"), "");

        const Outcome shared = runGpuperch("share run --via nodeport --prefix boards/vision/");
        VERIFY_CONTAINS(shared.err, "no login");
        const QString url = shared.out.trimmed();
        QCOMPARE(QUrl(url).path(), "/boards/vision/");
        QVERIFY(eventually([&] { return fetchFromInside(space, url + "data/runs") == json("['train']"); }, 300));
        QVERIFY(getsCurve(local.resolved(QUrl("/boards/vision/"))));
        QCOMPARE(valueAt(listed("tensorboards", "run"), "url"), url);

        const QUrl secret(runGpuperch("share run --via nodeport").out.trimmed());
        QVERIFY(secret.path().contains(QRegularExpression("^/tfboard-run/[0-9a-f]{32}/$")));
        const auto fetchBeside = [&](const QString &path) {
            return fetchFromInside(space, secret.resolved(QUrl(path)).toString());
        };
        QVERIFY(eventually([&] { return fetchBeside("data/runs") == json("['train']"); }, 300));
        for (const QString guess : {"/", "/data/runs", "/tfboard-run", "/tfboard-run/", "/tfboard-run/data/runs"})
            QCOMPARE(fetchBeside(guess), "");
        QCOMPARE(valueAt(listed("tensorboards", "run"), "url"), secret.toString());
        QVERIFY(!space.kubectl("get deployments -o jsonpath={..annotations}").out.contains(secret.path().right(33)));

        const QString path = runGpuperch("share run --via loadbalancer").out.trimmed();
        QVERIFY(path.startsWith("/tfboard-run/") && path != secret.path());
        space.kubectl("patch service run-tensorboard --subresource status -p '"
                      + json("{'status': {'loadBalancer': {'ingress': [{'hostname': 'lb.example'}]}}}") + "'");
        QCOMPARE(valueAt(listed("tensorboards", "run"), "url"), "http://lb.example" + path);

        VERIFY_STATUS(runGpuperch("share run --stop"), 0);
        QVERIFY(eventually([&] { return space.names("services").isEmpty(); }, 300));
        QVERIFY(getsCurve(local));

        space.kubectl("create service clusterip run-tensorboard --tcp 80");
        VERIFY_CONTAINS(runGpuperch("share run --via nodeport").err, "already exists");
        QVERIFY(!space.kubectl("get deployments,jobs -o json").out.contains("0.0.0.0"));
    }

    void scalarsArriveThroughTraefik()
    {
        TestNamespace space;
        QVERIFY(trainBriefly("run --pvc :1Gi:/logs --tensorboard"));
        VERIFY_CONTAINS(runGpuperch("share run --via traefik").err, "has no Traefik");

        const auto cleanUp = qScopeGuard([&space] { space.kubectl("delete -f -", traefikDefinitions()); });
        VERIFY_STATUS(space.kubectl("apply -f -", traefikDefinitions()), 0);
        space.kubectl("create rolebinding traefik --clusterrole cluster-admin --serviceaccount " + space.name()
                      + ":default");
        QString line = QString("submit traefik --interactive -s portforward --port 0:8000 -i %1 --command -- traefik "
                               "--entrypoints.web.address=:8000"
                               " --global.checknewversion=false")
                           .arg(toolsImage);
        for (const QString provider : {"kubernetescrd", "kubernetesingress"})
            line += QString(" --providers.%1.namespaces=%2 --providers.%1.disableclusterscoperesources")
                        .arg(provider, space.name());
        Process traefik(gpuperchPath(), wordsIn(line));
        VERIFY_CONTAINS(traefik.nextLine(), "created");
        const QUrl entrance = originIn(traefik.nextLine());

        space.becomeUserWith(documentedRules());
        const QUrl path(runGpuperch("share run --via traefik").out.trimmed());
        QVERIFY(getsCurve(entrance.resolved(path)));
        VERIFY_CONTAINS(fetch(entrance.resolved(path)).left(2000), "TensorBoard");
        QCOMPARE(fetch(entrance.resolved(QUrl("/tfboard-run/"))), "");

        QCOMPARE(runGpuperch("share run --via ingress --prefix /elsewhere").out, "/elsewhere/\n");
        QCOMPARE(space.names("ingressroutes"), QStringList());
        QVERIFY(getsCurve(entrance.resolved(QUrl("/elsewhere/"))));
        VERIFY_STATUS(runGpuperch("delete run"), 0);
        QVERIFY(eventually([&] { return space.names("ingresses,services").isEmpty(); }, 300));
    }

    void scalarsArriveFromAnS3Server()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit minio-service -s nodeport --port 9000 -e MINIO_ROOT_USER=tester -e "
                                          "MINIO_ROOT_PASSWORD=not-a-secret -e MINIO_UPDATE=off -i %1"
                                          " --command -- sh -c 'mkdir -p /tmp/s3/logs && exec minio server /tmp/s3'")
                                      .arg(toolsImage)),
                      0);
        space.kubectl("create secret generic login --from-literal AWS_ACCESS_KEY_ID=tester --from-literal "
                      "AWS_SECRET_ACCESS_KEY=not-a-secret");
        space.kubectl("create secret generic mlpipeline-minio-artifact --from-literal accesskey=tester --from-literal "
                      "secretkey=not-a-secret");
        const QString bucket = " --bucket-endpoint http://minio-service:9000 --bucket-secret login";
        const QString upload = "import boto3, glob; [boto3.client(\\\"s3\\\").upload_file(f, \\\"logs\\\", f[5:]) for "
                               "f in glob.glob(\\\"/tmp/run/*/*\\\")]";
        const QString script =
            "python /opt/demo/train.py --logdir /tmp/run --steps 30 --step-seconds 0 && until python -c \"" + upload
            + "\"; do sleep 1; done";
        VERIFY_STATUS(
            runGpuperch(QString("submit run --logdir s3://logs/run -i %1 --tensorboard-image %1").arg(toolsImage)
                        + bucket + " --command -- sh -c '" + script + "'"),
            0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Succeeded"), "state"), "Succeeded");
        Process viewer(gpuperchPath(), {"tensorboard", "run"});
        QVERIFY(getsCurve(QUrl(viewer.nextLine())));

        const QByteArray metadata =
            json("{'outputs': [{'type': 'tensorboard', 'source': 'minio://logs/run,minio://logs/run/train', 'image': '")
            + toolsImage + json("'}]}");
        Process pipeline(gpuperchPath(), {"tensorboard", "-f", "-"}, metadata);
        const QUrl board(pipeline.nextLine());
        QVERIFY(getsCurve(board, "Series1/train") && getsCurve(board, "Series2/."));

        Process plain(gpuperchPath(), wordsIn("tensorboard s3://logs/run" + bucket));
        QVERIFY(plain.comesToSay("image cannot read the bucket"));
        Process anonymous(gpuperchPath(),
                          wordsIn(QString("tensorboard s3://logs/run --bucket-endpoint http://minio-service:9000 "
                                          "--bucket-secret wrong --tensorboard-image ")
                                  + toolsImage));
        space.kubectl("create secret generic wrong --from-literal AWS_ACCESS_KEY_ID=tester --from-literal "
                      "AWS_SECRET_ACCESS_KEY=mistyped");
        QVERIFY(anonymous.comesToSay("does not accept TensorBoard's login"));
    }
};

REGISTER_SUITE(BoardsTest);
#include "boardstest.moc"
