#include "base/json.h"
#include "k8s/access/permission.h"
#include "models/domain/cluster.h"
#include "models/domain/fleetview.h"
#include "models/feeds/jobstore.h"
#include "models/feeds/permissioncache.h"
#include "models/operations/setupreport.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

const FeedStatus forbidden{FeedStatus::Unavailable, Error{Error::Forbidden, "No."}};

/// Keeps each call for the test to answer.
struct Crowd : Cluster, Jobs, Namespaces, AccessReview
{
    QString defaultNamespace() const override { return "home"; }
    void fetchSiteDefaults(const QString &, QObject *, Callback<SiteDefaults>) override {}
    void fetchUser(QObject *, Callback<QString>) override {}
    Jobs &jobs() override { return *this; }
    Namespaces *namespaces() override { return this; }
    AccessReview *accessReview() override { return this; }
    void describe(const JobRef &, QObject *, Callback<JobDetails>) override {}
    void diagnose(const JobRef &, QObject *, Callback<Job>) override {}
    void watchEvents(const JobRef &, QObject *, std::function<void(const Listing<JobEvent> &)>) override {}
    void findProject(const QString &, QObject *, Callback<QString>) override {}
    void watchUser(QObject *, std::function<void()>) override {}

    void watch(const JobScope &scope, QObject *, std::function<void(const JobBatch &)> onBatch) override
    {
        feeds.insert(scope.nameSpace, onBatch);
    }
    void list(QObject *, Callback<QStringList> done) override { listed = done; }
    void fetchDenialReasons(const QString &, QObject *, Callback<DenialReasons> done) override { reviews.append(done); }
    void findRefusing(UserAction, const QStringList &namespaces, QObject *, Callback<QStringList> done) override
    {
        asked = namespaces;
        refusing = done;
    }

    void refuseAllAtOnce(const QStringList &refused)
    {
        feeds[{}]({{std::make_shared<const Job>(Job{.id = "stray"})}, {}, forbidden});
        QStringList names;
        for (int number = 100; number < 700; ++number)
            names.append("n" + QString::number(number));
        listed(names);
        refusing(refused.isEmpty() ? asked : refused + QStringList{QString()});
    }

    QMap<QString, std::function<void(const JobBatch &)>> feeds;
    Callback<QStringList> listed;
    QList<Callback<DenialReasons>> reviews;
    QStringList asked;
    Callback<QStringList> refusing;
};

QString lackedWith(const QByteArray &status, UserAction action, const QString &kind = {}, bool checksUpgrades = false)
{
    const Json rules = asObject(parseJson(json(status)));
    return textOf(missingPermissions(action, kind, std::bind_front(mayHave, rules), checksUpgrades));
}

QByteArray rule(const QByteArray &verbs, const QByteArray &group, const QByteArray &resource,
                const QByteArray &more = {})
{
    return "{'incomplete': false, 'resourceRules': [{'verbs': [" + verbs + "], 'apiGroups': ['" + group
           + "'], 'resources': ['" + resource + "']" + more + "}]}";
}

} // namespace

class RightsTest : public QObject
{
    Q_OBJECT

private slots:
    void rulesAreReadAsTheServerReadsThem()
    {
        QCOMPARE(lackedWith(rule("'*'", "*", "*"), UserAction::OpenClaimFiles), "");
        QCOMPARE(lackedWith(rule("'*'", "batch", "jobs"), UserAction::DeleteJob, "Job"), "");
        QCOMPARE(lackedWith(rule("'*'", "batch", "jobs"), UserAction::DeleteJob, "VolcanoJob"),
                 "get and delete on jobs.batch.volcano.sh");
        QCOMPARE(lackedWith(rule("'get'", "kubeflow.org", "*"), UserAction::SuspendJob, "TFJob"),
                 "patch on tfjobs.kubeflow.org");
        QCOMPARE(lackedWith(rule("'*'", "", "pods"), UserAction::ReadLogs), "get on pods/log");
        QCOMPARE(lackedWith(rule("'get'", "", "*/log"), UserAction::ReadLogs), "");
        QCOMPARE(lackedWith(rule("'get'", "", "pods/log", ", 'resourceNames': ['mine']"), UserAction::ReadLogs), "");
    }

    void aSocketNeedsCreateOrOnOlderServersGet()
    {
        QCOMPARE(lackedWith(rule("'create'", "", "pods/portforward"), UserAction::Forward), "");
        QCOMPARE(lackedWith(rule("'create'", "", "pods/portforward"), UserAction::Forward, {}, true), "");
        QCOMPARE(lackedWith(rule("'create'", "", "pods/portforward"), UserAction::OpenShell),
                 "get and create on pods/exec");
        QCOMPARE(lackedWith(rule("'get'", "", "pods/portforward"), UserAction::Forward), "");
        QCOMPARE(lackedWith(rule("'get'", "", "pods/portforward"), UserAction::Forward, {}, true),
                 "create on pods/portforward");
    }

    void whatIsUnknownIsAllowed()
    {
        for (const QByteArray status :
             {"{'incomplete': true, 'resourceRules': []}", "{'incomplete': false, 'evaluationError': 'no role'}", "{}"})
            QCOMPARE(lackedWith(status, UserAction::DeleteJob), "");

        Crowd cluster;
        PermissionCache permissions;
        permissions.follow(&cluster);
        QCOMPARE(permissions.denialReason(UserAction::DeleteJob, "a"), "");
        cluster.reviews.last()(failure({Error::Unreachable}));
        QCOMPARE(permissions.denialReason(UserAction::DeleteJob, "a"), "");
        QCOMPARE(cluster.reviews.size(), 1);
    }

    void answersAreKeptUntilAskedForAgain()
    {
        Crowd cluster;
        PermissionCache permissions;
        permissions.follow(&cluster);
        for (const QString nameSpace : {"a", "b", "a"})
            QCOMPARE(permissions.denialReason(UserAction::ReadLogs, nameSpace), "");
        QCOMPARE(cluster.reviews.size(), 1);
        for (const QString answer : {"no", ""})
            Callback<DenialReasons>(cluster.reviews.last())([answer](UserAction, const QString &) { return answer; });
        QCOMPARE(permissions.denialReason(UserAction::DeleteJob, "a"), "no");
        QCOMPARE(permissions.denialReason(UserAction::DeleteJob, "b"), "");
        QCOMPARE(cluster.reviews.size(), 2);

        permissions.reconsider();
        QCOMPARE(permissions.denialReason(UserAction::DeleteJob, "a"), "no");
        QCOMPARE(cluster.reviews.size(), 3);
        Crowd other;
        permissions.follow(&other);
        QCOMPARE(permissions.denialReason(UserAction::DeleteJob, "a"), "");
    }

    void aRefusalThatTheClusterDoesNotConfirmNarrowsNothing()
    {
        Crowd cluster;
        JobStore store;
        store.follow(cluster, {}, {"home"});
        cluster.feeds[{}]({{}, {}, forbidden});
        cluster.listed(QStringList{"other"});
        cluster.refusing(QStringList());
        QCOMPARE(cluster.feeds.size(), 1);
        cluster.feeds[{}]({{}, {}, {FeedStatus::Live}});
        QCOMPARE(store.status(), FeedStatus{FeedStatus::Live});
    }

    void onlySoManyNamespacesAreWatchedOneByOne()
    {
        Crowd cluster;
        JobStore store;
        store.follow(cluster, {}, {"home"});
        cluster.refuseAllAtOnce({"n100"});
        QCOMPARE(cluster.asked.size(), 1 + 500);
        cluster.feeds.remove({});
        QCOMPARE(cluster.feeds.size(), 10);
        for (const auto [name, feed] : cluster.feeds.asKeyValueRange()) {
            QCOMPARE(store.status().state, FeedStatus::Loading);
            feed(name == "n101" ? JobBatch{.status = forbidden}
                                : JobBatch{{std::make_shared<const Job>(Job{.id = name})}, {}, {FeedStatus::Live}});
        }
        QCOMPARE(store.status().state, FeedStatus::Live);
        QCOMPARE(store.count(StateGroup::All), 9);
        VERIFY_CONTAINS(store.status().error->message,
                        "n109. Refused: n101, n100. There are too many namespaces, so this leaves out 590 of them.");

        cluster.feeds["home"]({.status = {FeedStatus::Stale, Error{Error::Unreachable}}});
        QCOMPARE(store.status().state, FeedStatus::Stale);
    }

    void aRefusalStandsIfNoNamespaceAllows()
    {
        Crowd cluster;
        JobStore store;
        store.follow(cluster, {}, {"home"});
        cluster.refuseAllAtOnce({});
        QVERIFY(store.status() == forbidden);
    }

    void gpusThatAreOutOfServiceAreNamed()
    {
        const Amounts eight{{"nvidia.com/gpu", 8000}};
        const QList<Node> nodes{{.name = "a", .allocatable = {{"nvidia.com/gpu", 7000}}, .capacity = eight},
                                {.name = "b", .allocatable = eight, .capacity = eight, .isReady = false},
                                {.name = "plain", .isReady = false}};
        const CheckResult finding =
            gpuCheckResult({.nodes = nodes, .seesAllLoads = true, .status = {FeedStatus::Live}});
        QCOMPARE(finding.verdict, CheckResult::Warning);
        QCOMPARE(finding.message, "7 GPUs in service.\na has 1 GPU out of order. Ask an admin to look at it.\n"
                                  "b is not ready. Ask an admin to look at it.");
    }
};

REGISTER_SUITE(RightsTest);
#include "rightstest.moc"
