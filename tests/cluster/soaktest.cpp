#include "app/catalog.h"
#include "base/json.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/config/kubeconfig.h"
#include "k8s/objects/metadata.h"
#include "models/domain/cluster.h"
#include "models/feeds/jobstore.h"
#include "tests/support/await.h"
#include "tests/support/checkeddownloads.h"
#include "tests/support/logins.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QTest>

#include <malloc.h>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto numbersServer = " --interactive -i gpuperch.local/busybox:1 --command -- sh -c "
                               "'hostname > name; seq %1 > numbers; trap \"exit 143\" TERM; httpd -f -p 8080 & wait'";
// No node takes it, which keeps the churn cheap. Its name is left to be generated, so nothing but care prevents a twin.
constexpr auto churnedJob =
    "apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: churn-%1-}\nspec: {template: {spec: {restartPolicy: "
    "Never, "
    "nodeSelector: {pool: none}, containers: [{name: main, image: 'gpuperch.local/busybox:1'}]}}}";

/// One round, in an order that the seed decides.
QStringList faultRound()
{
    const QStringList frequent{"cut", "outage", "busy", "gone", "expire", "lose", "replace"};
    return frequent + frequent + QStringList{"freeze", "restart"};
}

struct Footprint
{
    qsizetype descriptors = QDir("/proc/self/fd").entryList(QDir::System | QDir::Files).size();
    int mebibytes = QString(readFile("/proc/self/status")).section("RssAnon:", 1).section("kB", 0, 0).toInt() / 1024;
    size_t heapKibibytes = mallinfo2().uordblks / 1024;
};

QStringList rowsOf(const JobStore &store)
{
    QStringList rows;
    for (const JobPtr &job : store.jobsById()) {
        rows.append(QStringList{job->id, job->name, QString::number(static_cast<int>(job->progress.state)),
                                job->progress.message}
                        .join(' '));
        for (const Replica &replica : job->replicas)
            rows.append(replica.name);
    }
    rows.sort();
    return rows;
}

k8s::Endpoint adminEndpoint()
{
    const k8s::Kubeconfig config = k8s::Kubeconfig::load(sharedFolder() + "/../kubeconfig").value();
    return k8s::Endpoint::of(config, config.currentContext).value();
}

/// After restarts of the API server, Kubernetes' own controllers may back off for longer than a test waits.
bool afterBackOff(const std::function<bool()> &isDone)
{
    return eventually(isDone, 50, 3 * patienceMs);
}

int numberIn(const char *variable, int otherwise)
{
    return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : otherwise;
}

/// A list, a forward and a submitter whose only way to the real cluster is through tests/programs/faultproxy.py.
class Soak
{
public:
    explicit Soak(const TestNamespace &space) : m_space(space)
    {
        m_proxy.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        const QString pki = sharedFolder() + "/../pki";
        m_proxy.start("python3",
                      {sourcePath("tests/programs/faultproxy.py"), pki, QString::number(m_admin.server().port())});
        const QString mint =
            "env " + clusterCommandLine({"kubectl", "create", "token", "user", "-n", space.name()}).join(' ');
        const QString login =
            writeScript("login", "token=$(" + mint + ") || exit 1\n" + printCredential("'token': '$token'"));
        const QString server =
            QString("server: 'https://127.0.0.1:%1', certificate-authority: %2/ca.crt").arg(hearProxy(), pki);
        m_catalog.useFile(writeFile("proxied", kubeconfigWith(server, execUser(login), space.name())));

        m_cluster = m_catalog.open("lab").value();
        m_jobs.follow(m_cluster->jobs(), {space.name()});
        QObject::connect(&m_jobs, &JobStore::statusChanged, &m_owner,
                         [this] { staleSpells += m_jobs.status().state == FeedStatus::Stale; });
        port = m_cluster->forwards()->toPort({space.name(), "web"}, 0, 8080, &m_owner).value()->localPort();
    }

    ~Soak()
    {
        m_proxy.kill();
        m_proxy.waitForFinished();
    }
    Q_DISABLE_COPY_MOVE(Soak)

    void inject(const QString &fault)
    {
        m_faults.append(fault);
        if (fault == "restart") {
            VERIFY_STATUS(clusterCommand({"restart-api"}), 0);
        } else if (fault == "replace") {
            replacePod();
        } else if (fault == "sleep") {
            tellProxy("freeze");
            const QString pid = QString::number(QCoreApplication::applicationPid());
            VERIFY_STATUS(Process("sh", {"-c", "kill -STOP $0; sleep 12; kill -CONT $0", pid}).finish(), 0);
        } else {
            tellProxy(fault);
        }
    }

    /// Submits one job, without waiting, and deletes or suspends another behind the list's back.
    void churn(Random &random)
    {
        const int number = m_submissions++;
        const Plan plan =
            m_cluster->submitter()->planner().planManifest(QString(churnedJob).arg(number), m_space.name(), true, {});
        m_cluster->submitter()->submit(
            plan, Submitter::Mode::Create, &m_owner, [this, number](const Result<SubmitResult> &receipt) {
                outcomes.insert(number, receipt.map([](const SubmitResult &made) { return made.job.name; }));
                if (receipt)
                    m_alive.append(receipt->job.name);
            });
        if (m_alive.size() < 5)
            return;
        const auto pathOf = [this](const QString &job) { return k8s::resource::jobs.path(m_space.name(), job); };
        const auto ignore = [](const Result<k8s::Reply> &) {};
        m_admin.remove(pathOf(m_alive.takeAt(random.below(m_alive.size()))), {}, &m_owner, ignore);
        m_admin.mergePatch(pathOf(random.oneOf(m_alive)), {{"spec", Json{{"suspend", random.flip()}}}}, &m_owner,
                           ignore);
    }

    [[nodiscard]] bool isServedBy(const QString &pod) const
    {
        return fetch(QUrl(QString("http://127.0.0.1:%1/name").arg(port))).trimmed() == pod;
    }

    /// Empty if there is none but `old`.
    [[nodiscard]] QString readyPod(const QString &old = {})
    {
        const QString path = k8s::resource::pods.labelled(m_space.name(), "job-name=web");
        const auto list = await<k8s::Reply>([&](QObject *owner, const auto &done) { m_admin.get(path, owner, done); });
        for (const Json &pod : objectsAt(k8s::objectIn(list), "items")) {
            if (k8s::nameIn(pod) != old && asBool(valueAt(pod, "status.containerStatuses.0.ready")))
                return k8s::nameIn(pod);
        }
        return {};
    }

    [[nodiscard]] bool hasSettled() const
    {
        return outcomes.size() == m_submissions && m_jobs.status().state == FeedStatus::Live;
    }
    [[nodiscard]] const JobStore &jobs() const { return m_jobs; }

    quint16 port = 0;
    int staleSpells = 0;
    QList<qint64> recoveryMs;
    QMap<int, Result<QString>> outcomes;

private:
    [[nodiscard]] QString hearProxy()
    {
        return eventually([this] { return m_proxy.canReadLine(); }, 2) ? m_proxy.readLine().trimmed() : QString();
    }

    void tellProxy(const QString &command)
    {
        m_proxy.write(command.toUtf8() + '\n');
        QCOMPARE(hearProxy(), "done");
    }

    // By suspending, since Kubernetes waits ever longer before it replaces a pod that was deleted.
    void replacePod()
    {
        const QString old = readyPod();
        const QString suspend = "patch job web -p '{\"spec\": {\"suspend\": %1}}'";
        VERIFY_STATUS(m_space.kubectl(suspend.arg("true")), 0);
        QVERIFY(afterBackOff([this] { return readyPod().isEmpty(); }));
        VERIFY_STATUS(m_space.kubectl(suspend.arg("false")), 0);
        QString pod;
        QVERIFY(afterBackOff([&] { return !(pod = readyPod(old)).isEmpty(); }));
        QElapsedTimer sinceReady;
        sinceReady.start();
        QVERIFY(eventually([&] { return isServedBy(pod); }, 50));
        recoveryMs.append(sinceReady.elapsed());
        if (recoveryMs.last() > 3000)
            qInfo() << "It took" << recoveryMs.last() << "ms after" << m_faults.mid(m_faults.size() - 5);
    }

    const TestNamespace &m_space;
    QProcess m_proxy;
    net::NetworkThread m_network;
    k8s::ApiClient m_admin{m_network, adminEndpoint()};
    Catalog m_catalog{{}, false, Catalog::DemoListing::WhenAlone};
    std::shared_ptr<Cluster> m_cluster;
    JobStore m_jobs;
    QObject m_owner;
    QStringList m_alive;
    QStringList m_faults;
    int m_submissions = 0;
};

} // namespace

/// SOAK_FAULTS and SOAK_SEED make this the long run of docs/clusters.md, whose figures it prints.
class SoakTest : public QObject
{
    Q_OBJECT

private slots:
    void everythingConvergesThroughAnyFaults()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch("submit web" + QString(numbersServer).arg(CheckedDownloads::lineCount)), 0);
        Catalog direct({}, false, Catalog::DemoListing::WhenAlone);
        const std::shared_ptr<Cluster> undisturbed = direct.open("test").value();
        JobStore witness;
        QMap<int, QSet<QString>> everCreated;
        connect(&witness, &JobStore::jobsChanged, &witness, [&](const std::vector<JobChange> &changes) {
            for (const JobChange &change : changes) {
                if (change.after && change.after->name.startsWith("churn-"))
                    everCreated[change.after->name.section('-', 1, 1).toInt()].insert(change.after->id);
            }
        });
        witness.follow(undisturbed->jobs(), {space.name()});

        Soak soak(space);
        QVERIFY(eventually(
            [&] { return soak.hasSettled() && !soak.readyPod().isEmpty() && soak.isServedBy(soak.readyPod()); }, 200));
        CheckedDownloads downloads(soak.port);
        const Footprint before;
        injectFaults(soak);
        QVERIFY(!QTest::currentTestFailed());

        const int whole = downloads.tally().whole;
        QVERIFY(eventually([&] { return downloads.tally().whole > whole; }));
        downloads.stop();
        QVERIFY(eventually([&] { return downloads.isIdle(); }));
        QVERIFY(eventually([&] { return soak.hasSettled(); }));
        QStringList fresh;
        std::ignore = eventually([&] { return (fresh = freshRows(*undisturbed, space)) == rowsOf(soak.jobs()); }, 500);
        QCOMPARE(rowsOf(soak.jobs()), fresh);
        QCOMPARE(downloads.tally().wrong, 0);
        QVERIFY(soak.staleSpells > 0);
        for (auto outcome = soak.outcomes.cbegin(); outcome != soak.outcomes.cend(); ++outcome) {
            const qsizetype created = everCreated.value(outcome.key()).size();
            QVERIFY2(created <= 1, qPrintable(QString::number(outcome.key())));
            if (!*outcome && !errorOf(*outcome).contains("left behind"))
                QVERIFY2(!fresh.join(' ').contains(QString(" churn-%1-").arg(outcome.key())),
                         qUtf8Printable(errorOf(*outcome)));
        }
        // Idle connections are kept for reuse, a few for each watch.
        const Footprint after;
        QVERIFY2(after.descriptors < before.descriptors + 40, qPrintable(QString::number(after.descriptors)));

        std::ranges::sort(soak.recoveryMs);
        qInfo("%d of %d submissions succeeded; the list was stale %d times",
              static_cast<int>(std::ranges::count_if(soak.outcomes, &Result<QString>::has_value)),
              static_cast<int>(soak.outcomes.size()), soak.staleSpells);
        qInfo("%lld MB checked in %d whole downloads and %d that were cut short", downloads.tally().bytes / 1'000'000,
              downloads.tally().whole, downloads.tally().cutShort);
        qInfo() << "From a ready pod to its first reply, in ms:" << soak.recoveryMs;
        qInfo("Descriptors: %lld, then %lld. Memory: %d MiB, then %d", before.descriptors, after.descriptors,
              before.mebibytes, after.mebibytes);
    }

    void aJobWhoseReplyWasLostIsReportedAsCreated()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        Soak soak(space);
        Random random(1);
        soak.inject("lose");
        soak.churn(random);
        QVERIFY(eventually([&] { return !soak.outcomes.isEmpty(); }));
        QCOMPARE(errorOf(soak.outcomes.first()), "");
        QCOMPARE(space.names("jobs"), QStringList{"job.batch/" + *soak.outcomes.first()});
    }

private:
    static void injectFaults(Soak &soak)
    {
        Random random(static_cast<quint32>(numberIn("SOAK_SEED", 1)));
        QStringList round;
        for (int count = 0; count < numberIn("SOAK_FAULTS", 16) && !QTest::currentTestFailed(); ++count) {
            if (round.isEmpty()) {
                round = faultRound();
                const Footprint now;
                qInfo("After %d faults: %lld descriptors, %d MiB, of which %zu KiB of heap in use", count,
                      now.descriptors, now.mebibytes, now.heapKibibytes);
            }
            soak.churn(random);
            soak.inject(count % 50 == 49 ? "sleep" : round.takeAt(random.below(round.size())));
            QTest::qWait(random.below(2000));
        }
    }

    static QStringList freshRows(Cluster &cluster, const TestNamespace &space)
    {
        JobStore store;
        store.follow(cluster.jobs(), {space.name()});
        return eventually([&] { return store.status().state == FeedStatus::Live; }) ? rowsOf(store) : QStringList();
    }
};

REGISTER_SUITE(SoakTest);
#include "soaktest.moc"
