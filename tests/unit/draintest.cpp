#include "models/operations/drain.h"

#include "k8s/manifests/scheduling.h"
#include "k8s/nodes/podfate.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/records.h"
#include "models/rules/capacity/drainplan.h"
#include "tests/support/await.h"
#include "tests/support/manualclock.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;
using namespace std::chrono_literals;

namespace {

/// A node whose pods leave when the test says so, with the faults that a real one will not produce on demand.
class ScriptedNode final : public Nodes, public NodeControl
{
public:
    QList<NodePod> pods;
    QStringList evicted;
    bool isCordoned = false;
    std::function<bool()> isUnreachable = [] { return false; };

    /// Drains it, calling `eachSecond` as the clock moves. Returns the error, which is empty on success.
    QString drain(const QSet<QString> &agreed, const std::function<void()> &eachSecond)
    {
        ManualClock clock;
        Drain drain(*this, *this, {"n", agreed}, nullptr, clock);
        std::optional<QString> error;
        drain.start([&error](const Result<void> &outcome) { error = errorOf(outcome); });
        while (!error) {
            for (qsizetype turn = 0; turn < 2 * pods.size() + 8; ++turn)
                QCoreApplication::processEvents();
            if (!error)
                eachSecond();
            clock.advance(1s);
        }
        return *error;
    }

private:
    template <typename T>
    static void reply(QObject *owner, const Callback<T> &done, const Result<T> &result)
    {
        QMetaObject::invokeMethod(owner, [=] { done(result); }, Qt::QueuedConnection);
    }

    void watchNodes(QObject *, std::function<void(const Listing<NodeState> &)>) override {}
    void fetchNeeds(const JobRef &, QObject *, Callback<QList<PodGroupNeeds>>) override {}
    void fetchDenials(QObject *owner, Callback<NodeDenials> done) override { reply<NodeDenials>(owner, done, {}); }
    void listPods(const QString &, bool, QObject *owner, Callback<QList<NodePod>> done) override
    {
        reply<QList<NodePod>>(owner, done,
                              isUnreachable() ? failure({Error::Unreachable, "Down."}) : Result<QList<NodePod>>(pods));
    }
    void setCordoned(const QString &, bool cordons, QObject *owner, Callback<void> done) override
    {
        isCordoned = cordons;
        reply<void>(owner, done, {});
    }
    void evict(const NodePod &pod, QObject *owner, Callback<QString> done) override
    {
        if (isUnreachable()) {
            reply<QString>(owner, done, failure({Error::Unreachable, "Down."}));
            return;
        }
        evicted.append(isCordoned ? pod.uid : "before the cordon");
        for (NodePod &each : pods)
            each.isLeaving |= each.uid == pod.uid;
        reply<QString>(owner, done, QString());
    }
};

NodePodRecord podOwnedBy(const QString &kind, const QString &metadata = {}, const QString &spec = {})
{
    const QString owner = "{'apiVersion': 'batch/v1', 'kind': '%1', 'name': 'j', 'uid': 'u', 'controller': true}";
    return decodeOne<NodePodRecord>(json(QString("{'metadata': {%2 'ownerReferences': [%1]}, 'spec': {%3}}")
                                             .arg(kind.isEmpty() ? QString() : owner.arg(kind), metadata, spec)
                                             .toUtf8()));
}

} // namespace

class DrainTest : public QObject
{
    Q_OBJECT

private slots:
    void anOwnerDecidesAPodsFate()
    {
        QCOMPARE(podOwnedBy({}).pod.fate, NodePod::Lost);
        QCOMPARE(podOwnedBy("DaemonSet").pod.fate, NodePod::Stays);
        QCOMPARE(podOwnedBy("Node", "'annotations': {'kubernetes.io/config.mirror': 'x'},").pod.fate, NodePod::Stays);
        QCOMPARE(podOwnedBy("ReplicaSet").pod.fate, NodePod::Restarts);
        QCOMPARE(podOwnedBy("PyTorchJob").pod.fate, NodePod::MayFail);
        QCOMPARE(podOwnedBy("Job").pod.fate, NodePod::MayFail);
        const NodePodRecord scratchy =
            podOwnedBy("ReplicaSet", {},
                       "'volumes': [{'name': 'a', 'emptyDir': {}}, {'name': 'b', 'emptyDir': {}}, {'name': 'c'}], "
                       "'containers': [{'volumeMounts': [{'name': 'a', 'mountPath': '/dev/shm'}, {'name': 'b', "
                       "'mountPath': '/work'}, {'name': 'c', 'mountPath': '/data'}]}]");
        QCOMPARE(scratchy.pod.scratchFolders, QStringList{"/work"});
        QVERIFY(scratchy.pod.needsConsent());
    }

    void aForgottenFinalizerHoldsUpNoDrain()
    {
        const auto isSettled = [](const QByteArray &phase, int grace, qint64 now) {
            return decodeOne<NodePodRecord>(json("{'status': {'phase': '" + phase
                                                 + "'}, 'metadata': {'deletionTimestamp': "
                                                   "'1970-01-01T00:10:00Z', 'deletionGracePeriodSeconds': "
                                                 + QByteArray::number(grace) + "}}"))
                .isSettled(now);
        };
        QVERIFY(isSettled("Failed", 0, 700));
        QVERIFY(!isSettled("Failed", 0, 601));
        QVERIFY(!isSettled("Failed", 30, 700));
        QVERIFY(!isSettled("Running", 0, 700));
    }

    void aJobsPolicyDecidesWhetherItFails()
    {
        const auto fate = [](const QString &spec, int failed = 0, int evicted = 1, const QString &indexFailures = "0") {
            JsonParser parser;
            const QByteArray job =
                json(QString("{'spec': {%1}, 'status': {'failed': %2}}").arg(spec).arg(failed).toUtf8());
            const NodePodRecord pod = podOwnedBy(
                "Job", "'annotations': {'batch.kubernetes.io/job-index-failure-count': '" + indexFailures + "'},");
            return fateUnder(parser.parse(job), pod, evicted);
        };
        const QString onDisruption = "'backoffLimit': %2, 'podFailurePolicy': {'rules': [{'action': '%1', "
                                     "'onPodConditions': [{'type': 'DisruptionTarget', 'status': 'True'}]}]}";
        QCOMPARE(fate("'backoffLimit': 0"), NodePod::Fails);
        QCOMPARE(fate("'backoffLimit': 2", 1), NodePod::Restarts);
        QCOMPARE(fate("'backoffLimit': 2", 1, 2), NodePod::Fails);
        QCOMPARE(fate("'backoffLimit': 9, 'parallelism': 2"), NodePod::MayFail);
        QCOMPARE(fate("'backoffLimit': 9, 'backoffLimitPerIndex': 3", 0, 1, "3"), NodePod::Fails);
        QCOMPARE(fate(onDisruption.arg("Ignore", "0")), NodePod::Restarts);
        QCOMPARE(fate(onDisruption.arg("FailJob", "9")), NodePod::Fails);
        QCOMPARE(fate("'podFailurePolicy': {'rules': [{'action': 'FailJob', 'onExitCodes': {'operator': 'NotIn', "
                      "'values': [0]}}]}"),
                 NodePod::Fails);
        QCOMPARE(fate("'podFailurePolicy': {'rules': [{'action': 'FailJob', 'onExitCodes': {'operator': 'In', "
                      "'values': [137]}}]}"),
                 NodePod::MayFail);
    }

    void thePlanSharesOutTheRoomThatIsLeft()
    {
        const Amounts gpus{{"nvidia.com/gpu", 8000}};
        const FleetView fleet{.nodes = QList<Node>{{.name = "n", .allocatable = gpus, .used = Amounts()},
                                                   {.name = "other", .allocatable = gpus, .used = Amounts()}},
                              .seesAllLoads = true};
        const PodNeeds five{.requests = {{"nvidia.com/gpu", 5000}}};
        const DrainPlan plan = planDrain("n",
                                         {{.uid = "a", .name = "a", .fate = NodePod::Restarts, .needs = five},
                                          {.uid = "b", .name = "b", .fate = NodePod::Restarts, .needs = five},
                                          {.uid = "c", .name = "c", .fate = NodePod::Lost},
                                          {.uid = "d", .name = "d", .fate = NodePod::Stays}},
                                         fleet, {});
        QStringList titles;
        std::ranges::transform(plan.effects, std::back_inserter(titles), &DrainEffect::title);
        QCOMPARE(titles, (QStringList{"Lost", "Restarts", "Waits"}));
        QCOMPARE(plan.losses(), QSet<QString>{"c"});
    }

    void onlyWhatWasAgreedIsEvictedWhateverTheLink()
    {
        forSeeds(60, [](Random &random) {
            ScriptedNode node;
            node.isUnreachable = [&random] { return random.below(4) == 0; };
            QSet<QString> agreed;
            QStringList expected;
            bool isSpared = false;
            for (int index = random.below(6); index > 0; --index) {
                const NodePod pod{.uid = QString::number(index), .fate = static_cast<NodePod::Fate>(random.below(5))};
                const bool isAllowed = !pod.needsConsent() || random.flip();
                if (isAllowed)
                    agreed.insert(pod.uid);
                if (isAllowed && pod.fate != NodePod::Stays)
                    expected.append(pod.uid);
                isSpared |= !isAllowed;
                node.pods.append(pod);
            }
            const QString error = node.drain(agreed, [&] {
                node.pods.removeIf([&random](const NodePod &pod) { return pod.isLeaving && random.flip(); });
            });
            QCOMPARE(!error.isEmpty(), isSpared);
            QVERIFY(std::ranges::is_permutation(node.evicted, expected));
            QVERIFY(std::ranges::none_of(std::as_const(node.pods), &NodePod::isLeaving));
        });
    }

    void aPodThatComesBackIsNotEvictedAgain()
    {
        ScriptedNode node;
        node.pods = {{.uid = "first", .controller = "job", .fate = NodePod::Restarts}};
        const QString error = node.drain({}, [&node] {
            if (node.pods.first().isLeaving)
                node.pods = {{.uid = "second", .controller = "job", .fate = NodePod::Restarts}};
        });
        VERIFY_CONTAINS(error, "may run on closed (cordoned) nodes");
        QCOMPARE(node.evicted, QStringList{"first"});
    }

    void aPodOnADeadNodeRunsIntoTheTimeout()
    {
        ScriptedNode node;
        node.pods = {{.uid = "stuck", .nameSpace = "a", .name = "stuck", .fate = NodePod::Restarts}};
        const QString error = node.drain({}, [] {});
        VERIFY_CONTAINS(error, "not empty after 5 m");
        VERIFY_CONTAINS(error, "a/stuck: It is stopping. A node that does not answer");
    }

    void anAvoidedNodeIsExcludedFromEveryAlternative()
    {
        Json pod = parseJson(json(
            "{'spec': {'affinity': {'nodeAffinity': {'requiredDuringSchedulingIgnoredDuringExecution': "
            "{'nodeSelectorTerms': [{'matchExpressions': [{'key': 'a', 'operator': 'Exists'}]}, {'matchExpressions': "
            "[{'key': 'b', 'operator': 'Exists'}]}]}}}}}"));
        avoidNodes(pod, {"bad"});
        const Json once = pod;
        avoidNodes(pod, {"bad"});
        QCOMPARE(pod, once);
        JsonParser parser;
        const PodNeeds needs = needsOf(parser.parse(jsonBytes(pod))["spec"]);
        QVERIFY(fitOn({"good", {{"b", "1"}}}, needs).isSelected);
        QVERIFY(!fitOn({"bad", {{"b", "1"}}}, needs).isSelected);
        QVERIFY(!fitOn({"unlabelled"}, needs).isSelected);
    }
};

REGISTER_SUITE(DrainTest);
#include "draintest.moc"
