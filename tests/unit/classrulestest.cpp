#include "base/concurrently.h"
#include "k8s/classes/seatmanifests.h"
#include "k8s/classes/studentkubeconfig.h"
#include "models/formats/flags/ownclaim.h"
#include "models/operations/enrol.h"
#include "models/rules/classes/standing.h"
#include "models/rules/glossary/glossary.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"

#include <QTimer>

using namespace gpuperch;
using namespace gpuperch::test;

class ClassRulesTest : public QObject
{
    Q_OBJECT

    /// The jobs are given oldest first.
    static QString stateWith(const QList<Progress> &progresses, Seat::State state = Seat::Open, qint64 now = 0)
    {
        QList<JobPtr> jobs{std::make_shared<Job>(Job{.nameSpace = "other", .progress = {JobState::Failed}})};
        for (const Progress &progress : progresses)
            jobs.append(std::make_shared<Job>(Job{.nameSpace = "own", .progress = progress, .createdAt = jobs.size()}));
        return standingsOf({{.nameSpace = "own", .state = state, .expiresAt = 100}}, jobs, now).first().stateName();
    }

    static Json limitsFor(const QByteArray &allocatable, const QByteArray &classes = {}, const QString &site = {})
    {
        const GpuKinds kinds = k8s::gpuKindsIn(json("{'items': [{'status': {'allocatable': {" + allocatable + "}}}]}"),
                                               json("{'items': [" + classes + "]}"), site);
        Json hard = valueAt(k8s::seatQuota({.gpus = 2}, kinds, "own"), "spec.hard");
        for (const char *key : {"services.nodeports", "services.loadbalancers", "requests.storage"})
            hard.erase(key);
        return hard;
    }

private slots:
    void tellsWhoIsStuck()
    {
        const Progress running{JobState::Running};
        const Progress failed{JobState::Failed};
        const Progress overQuota{JobState::Queued, Reason::QuotaExceeded};
        QCOMPARE(stateWith({}), "NotStarted");
        QCOMPARE(stateWith({failed, running}), "Running");
        QCOMPARE(stateWith({running, failed}), "Stuck");
        QCOMPARE(stateWith({failed, {JobState::Succeeded}}), "Idle");
        QCOMPARE(stateWith({{JobState::Starting, Reason::ImagePull}, running}), "Stuck");
        QCOMPARE(stateWith({{JobState::Pending, Reason::InsufficientGPUs}}), "Waiting");
        QCOMPARE(stateWith({running, overQuota}), "Running");
        QCOMPARE(stateWith({{JobState::Succeeded}, overQuota}), "Waiting");
        QCOMPARE(stateWith({{JobState::Queued, Reason::QuotaExceeded, {}, {}, {Remedy::UseGpus, "1"}}}), "Stuck");
        QCOMPARE(stateWith({running}, Seat::Open, 100), "Stuck");
        QCOMPARE(stateWith({}, Seat::Unfinished), "Stuck");
        QCOMPARE(stateWith({failed}, Seat::Ended), "Ended");
    }

    void aFormulaStaysTextInTheCsv()
    {
        const QString csv = standingsCsv({{.seat = {{"@bo", "=SUM(A1,\"x\")"}, "ml-bo"}}});
        VERIFY_CONTAINS(csv, "\r\n\"'@bo\",\"'=SUM(A1,\"\"x\"\")\",\"ml-bo\",NotStarted,0,0,");
    }

    void theQuotaCoversEveryKindOfGpu()
    {
        QCOMPARE(limitsFor("'cpu': '8', 'nvidia.com/gpu': '1', 'amd.com/gpu': '8', 'nvidia.com/mig-1g.5gb': '7', "
                           "'volcano.sh/vgpu-number': '9'",
                           "{'metadata': {'name': 'gpu.nvidia.com'}}, {'metadata': {'name': 'net.example.com'}}"),
                 parseJson(json("{'requests.nvidia.com/gpu': '2', 'requests.amd.com/gpu': '0', "
                                "'requests.nvidia.com/mig-1g.5gb': '0', 'requests.volcano.sh/vgpu-number': '0', "
                                "'gpu.nvidia.com.deviceclass.resource.k8s.io/devices': '0'}")));
        const Json onlyAmd = parseJson(json("{'requests.nvidia.com/gpu': '0', 'requests.amd.com/gpu': '2'}"));
        QCOMPARE(limitsFor("'amd.com/gpu': '8'"), onlyAmd);
        QCOMPARE(limitsFor("'nvidia.com/gpu': '8'", {}, "amd.com/gpu"), onlyAmd);
        QCOMPARE(limitsFor("'cpu': '8'"), parseJson(json("{'requests.nvidia.com/gpu': '2'}")));
        QCOMPARE(limitsFor("", "{'metadata': {'name': 'gpu.nvidia.com'}}"),
                 parseJson(json(
                     "{'requests.nvidia.com/gpu': '0', 'gpu.nvidia.com.deviceclass.resource.k8s.io/devices': '2'}")));
    }

    void aKubeconfigHoldsNothingOfTheTeachers()
    {
        const k8s::Endpoint teacher{.server = QUrl("https://cluster.example:6443"),
                                    .route = {.authorityPem = "authority",
                                              .proxyUrl = "http://private:private@proxy.example",
                                              .certificatePem = "private",
                                              .keyPem = "private"},
                                    .headers = {"Impersonate-User: private"},
                                    .authorization = "Bearer private"};
        const QByteArray file =
            k8s::studentKubeconfig(teacher, "101", {{"bo"}, "101-bo", Seat::Open, "uid", 86'400}, "own");
        QVERIFY(!file.contains("private") && !file.contains(QByteArray("private").toBase64()));
        const StudentLogin login = k8s::studentLoginIn(file, teacher.server).value_or(StudentLogin());
        QCOMPARE(login.className + ' ' + login.account, "101 uid");
        QCOMPARE(login.expiresAt, 86'400);
        QVERIFY(!k8s::studentLoginIn(file, QUrl("https://other.example")));
        QVERIFY(!k8s::studentLoginIn("[", teacher.server));
    }

    void warnsWhenTheClusterShortensTheValidity()
    {
        const auto warningFor = [](qint64 seconds) {
            return kubeconfigWarning({}, {{.seat = {.expiresAt = QDateTime::currentSecsSinceEpoch() + seconds}}});
        };
        VERIFY_CONTAINS(warningFor(86'400), "not 120d");
        QCOMPARE(warningFor(120 * 86'400 - 60), "");
    }

    void theOwnClaimReplacesHostPaths()
    {
        QCOMPARE(templateWithOwnClaim("-i x -v /share:/data -- run -v /a:/b '$LR'", "work"),
                 "--pvc work:/data --fs-group 1000 -i x -- run -v /a:/b '$LR'");
        QCOMPARE(templateWithOwnClaim("-i x  -v /sets:/sets:ro", "work"), "-i x  -v /sets:/sets:ro");
        QCOMPARE(newJobWithOwnClaim("-i x --volume=/sets:/sets:ro --pvc sets:/more", "work"),
                 "--pvc work:/gpuperch -i x --pvc sets:/more");
        QCOMPARE(newJobWithOwnClaim("-i x --pvc work:/w", "work"), "-i x --pvc work:/w");
        QCOMPARE(newJobWithOwnClaim({}, "work"), "--pvc work:/gpuperch --fs-group 1000 -g 1");
        QCOMPARE(templateWithOwnClaim("-v /a:/b 'open", "work"), "-v /a:/b 'open");
    }

    void findsTermsButNotNames()
    {
        const auto titlesIn = [](const QString &text) {
            QStringList titles;
            std::ranges::transform(termsIn(text), std::back_inserter(titles), &Term::title);
            return titles.join(' ');
        };
        QCOMPARE(titlesIn("Its pods do not tolerate the taint of any node. Nodes: 2."), "Pod Toleration Taint Node");
        QCOMPARE(titlesIn("gpu-node-1 has /data/pod, quota.txt and a tripod"), "");
        for (const Term &term : glossary())
            QCOMPARE(titlesIn(term.title), term.title);
    }

    void concurrentWorkKeepsToItsLimitAndStopsAtAFailure()
    {
        for (const int failing : {-1, 4}) {
            int active = 0;
            int most = 0;
            QList<int> started;
            const auto act = [&](int item, const Callback<void> &next) {
                started.append(item);
                most = std::max(most, ++active);
                QTimer::singleShot(item == failing ? 0 : 5, [&active, item, failing, next] {
                    --active;
                    next(item == failing ? badInput("no") : Result<void>());
                });
            };
            QList<int> items(40);
            std::iota(items.begin(), items.end(), 0);
            const Result<void> outcome = await<void>(
                [&](QObject *owner, const Callback<void> &done) { forEachConcurrently(items, 3, owner, act, done); });
            QCOMPARE(errorOf(outcome), failing < 0 ? "" : "no");
            QCOMPARE(active, 0);
            QVERIFY(most <= 3);
            QVERIFY(failing < 0 ? started == items : started.size() < 12);
        }
    }
};

REGISTER_SUITE(ClassRulesTest);
#include "classrulestest.moc"
