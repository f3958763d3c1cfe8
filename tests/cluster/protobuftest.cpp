#include "base/json.h"
#include "base/yamlreader.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/cache/cache.h"
#include "k8s/cache/pagedlist.h"
#include "k8s/capacity/fleet.h"
#include "k8s/config/kubeconfig.h"
#include "k8s/objects/metadata.h"
#include "net/networkthread.h"
#include "tests/support/await.h"
#include "tests/support/jsonofview.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QScopeGuard>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

/// The paths at which `whole` does not have what `part` has. A time may be text or seconds.
QStringList missingFrom(const Json &whole, const Json &part, const QString &path = {})
{
    QStringList missing;
    for (const QString &key : keysOf(part))
        missing += missingFrom(memberOf(whole, key), memberOf(part, key), path + '.' + key);
    for (int index = 0; index < std::ssize(asArray(part)); ++index)
        missing += missingFrom(itemOf(whole, index), itemOf(part, index), path + '.' + QString::number(index));
    const auto plain = [](const Json &value) {
        const QDateTime time = QDateTime::fromString(asText(value), Qt::ISODate);
        return asText(value).endsWith('Z') && time.isValid() ? Json(time.toSecsSinceEpoch()) : value;
    };
    // A volume that is no claim has nothing in the schema.
    const auto isBlank = [](const Json &value) {
        return value.empty() || value == false || (value.is_string() && asText(value).isEmpty());
    };
    if (whole.is_object() && part == false)
        return {};
    const bool isSame = (isBlank(whole) && isBlank(part))
                        || (part.is_structured() ? whole.type() == part.type() : plain(whole) == plain(part));
    return isSame ? missing : QStringList{path};
}

Json samplePod(bool isComplete)
{
    QByteArray text = readFile(sourcePath("tests/samples/every-field.yaml"));
    if (isComplete) {
        text.replace("[{}, {", "[{name: scratch, emptyDir: {}}, {name: data, ");
        text.replace("[{resourceClaimName", "[{name: gpus, resourceClaimName");
    }
    return readYaml(text, YamlTyping::Kubectl).value().documents.first();
}

Json jobAround(Json pod)
{
    takeMember(pod, "status");
    setAt(pod, "metadata",
          picked(objectAt(pod, "metadata"), {QLatin1StringView("labels"), QLatin1StringView("annotations")}));
    Json job = asObject(parseJson(json("{'metadata': {'name': 'rich'}, 'spec': {'parallelism': 2, "
                                       "'completions': 3, 'activeDeadlineSeconds': 4, 'backoffLimit': 0, "
                                       "'suspend': true, 'podFailurePolicy': {'rules': [{'action': "
                                       "'Ignore', 'onExitCodes': {'operator': 'In'}}]}}}")));
    setAt(job, "spec.template", pod);
    return job;
}

/// The objects of a collection, as far as they are in what the server sends.
template <typename Record>
QList<Record> listed(ApiReader &reader, const QString &path, bool isCompact, Record (*decode)(const JsonView &))
{
    QList<Record> records;
    const auto take = [&](const JsonView &object) { records.append(decode(object)); };
    await<QString>([&](QObject *owner, const auto &done) {
        listInPages(reader, path, isCompact, owner, take, done);
    }).value();
    return records;
}

struct CompactPod
{
    QString uid;
    Json fields;

    static constexpr bool readsCompactLists = true;
    static CompactPod decode(const JsonView &pod) { return {pod["metadata"]["uid"].string(), jsonOf(pod)}; }
    bool operator==(const CompactPod &) const = default;
};

struct WholePod
{
    QString uid;
    Json fields;

    static WholePod decode(const JsonView &pod) { return {pod["metadata"]["uid"].string(), jsonOf(pod)}; }
    bool operator==(const WholePod &) const = default;
};

} // namespace

/// The real server's Protocol Buffers against its JSON.
class ProtobufTest : public QObject
{
    Q_OBJECT

private slots:
    void listsSayWhatTheirJsonSays()
    {
        const TestNamespace space;
        net::NetworkThread network;
        ApiClient client(network, Endpoint::of(Kubeconfig::load({}).value(), "test").value());
        QByteArray compact;
        const auto getCompact = [&](const QString &path) {
            compact.clear();
            const auto gather = [&compact](const QByteArray &chunk) { compact += chunk; };
            return await<Reply>([&](QObject *owner, const auto &done) { client.getPage(path, owner, gather, done); });
        };
        const auto bytesOf = [](const Json &object) { return jsonBytes(object); };

        Json pod = resource::pods.object(samplePod(true));
        setAt(pod, "metadata.name", "rich");
        VERIFY_STATUS(space.kubectl("create -f -", bytesOf(pod)), 0);
        VERIFY_STATUS(space.kubectl("patch pod rich --subresource status --type merge --patch-file /dev/stdin",
                                    bytesOf({{"status", valueAt(pod, "status")}})),
                      0);
        VERIFY_STATUS(
            space.kubectl("create -f -", bytesOf(resource::jobs.object(jobAround(samplePod(true))))
                                             .replace("\"onExitCodes\":{", "\"onExitCodes\":{\"values\":[1],")),
            0);
        QVERIFY(eventually([&] { return valueAt(space.get("job rich"), "status.conditions").is_array(); }));

        for (const auto &[kind, written] :
             {std::pair{resource::pods, samplePod(false)}, {resource::jobs, jobAround(samplePod(false))}}) {
            Json ours = listed(client, kind.path(space.name()), true, jsonOf).first();
            // JSON leaves out a count of none.
            for (const char *count : {"status.failed", "status.succeeded"}) {
                if (valueAt(ours, count) == 0)
                    removeAt(ours, count);
            }
            const Json theirs = listed(client, kind.path(space.name()), false, jsonOf).first();
            QVERIFY(hasMember(valueAt(theirs, "metadata"), "managedFields"));
            QVERIFY(!hasMember(valueAt(ours, "metadata"), "managedFields"));
            QCOMPARE(missingFrom(ours, written).join(' '), "");
            QCOMPARE(missingFrom(theirs, ours).join(' '), "");

            QVERIFY(getCompact(kind.path(space.name())));
            forSeeds(300, [&compact](Random &random) {
                ListDecoder cutShort(compact.size());
                cutShort.read(compact.first(random.below(compact.size() - 4)),
                              [](const JsonView &) { QFAIL("Whole"); });
                QVERIFY(cutShort.state() == ListDecoder::State::Reading);
            });
        }
        VERIFY_CONTAINS(errorOf(getCompact(resource::pods.selected(space.name(), "no=such"))), "not supported");

        const auto areAlike = [&client](const QString &path, const auto &decode) {
            const auto records = listed(client, path, true, decode);
            return !records.isEmpty() && records == listed(client, path, false, decode);
        };
        QVERIFY(eventually([&] { return areAlike(resource::events.path(space.name()), &EventRecord::decode); }));
        VERIFY_STATUS(
            space.kubectl("create -f -", "---\n{apiVersion: v1, kind: Node, metadata: {name: " + space.name().toUtf8()
                                             + "}, spec: {unschedulable: true, taints: [{key: a, value: b, "
                                               "effect: NoSchedule}]}}"),
            0);
        const auto removeNode = qScopeGuard([&space] { space.kubectl("delete node " + space.name()); });
        QVERIFY(eventually([&] { return areAlike(resource::nodes.path(), &NodeRecord::decode); }));
    }

    void aWatchIsCompactUntilSomebodyNeedsWholeObjects()
    {
        const TestNamespace space;
        net::NetworkThread network;
        ApiClient client(network, Endpoint::of(Kubeconfig::load({}).value(), "test").value());
        Cache cache(client);
        const auto compact = cache.store<CompactPod>(resource::pods.path(space.name()));
        QVERIFY(eventually([&] { return compact->status().isComplete(); }));
        const auto has = [](const auto &store, const QString &round, bool isWhole) {
            return eventually([&] {
                const Json pod = store->records().empty() ? Json() : store->records().front()->fields;
                return textAt(pod, "metadata.labels.round") == round
                       && valueAt(pod, "spec.dnsPolicy").is_string() == isWhole;
            });
        };
        const QByteArray pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {round: first}}, spec: "
                               "{schedulerName: none, containers: [{name: main, image: none}]}}";
        VERIFY_STATUS(space.kubectl("create -f -", pod), 0);
        QVERIFY(has(compact, "first", false));

        const auto whole = cache.store<WholePod>(resource::pods.path(space.name()));
        QVERIFY(has(whole, "first", true));
        VERIFY_STATUS(space.kubectl("label --overwrite pod a round=second"), 0);
        QVERIFY(has(whole, "second", true));
        QVERIFY(has(compact, "second", true));
        VERIFY_STATUS(space.kubectl("delete pod a"), 0);
        QVERIFY(eventually([&] { return compact->records().empty() && whole->records().empty(); }));
    }
};

REGISTER_SUITE(ProtobufTest);
#include "protobuftest.moc"
