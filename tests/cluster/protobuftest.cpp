#include "k8s/api/protobuf.h"

#include "base/json.h"
#include "base/yamlreader.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/config/kubeconfig.h"
#include "k8s/objects/metadata.h"
#include "net/networkthread.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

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
    const bool isSame = part.is_object() || part.is_array() ? whole.type() == part.type() : plain(whole) == plain(part);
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
        const auto get = [&](bool isCompact, const QString &path) {
            return await<Reply>(
                [&](QObject *owner, const auto &done) { client.getPage(path, isCompact, owner, done); });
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
            const QByteArray compact = get(true, kind.path(space.name())).value().body;
            QVERIFY(compact.startsWith("k8s"));
            Json ours = valueAt(parseJson(asJson(compact)), "items.0");
            // JSON leaves out a count of none.
            if (valueAt(ours, "status.failed") == 0)
                removeAt(ours, "status.failed");
            const Json theirs = valueAt(get(false, kind.path(space.name())).value().json(), "items.0");
            QCOMPARE(missingFrom(ours, written).join(' '), "");
            QCOMPARE(missingFrom(theirs, ours).join(' '), "");

            forSeeds(300, [&compact](Random &random) {
                QByteArray damaged = compact;
                damaged[4 + random.below(damaged.size() - 4)] = static_cast<char>(random.below(256));
                const QByteArray read = asJson(damaged);
                QVERIFY2(read.isEmpty() || parseJson(read).is_object(), read.constData());
                QCOMPARE(asJson(compact.first(compact.size() / 2 + random.below(100))), "");
            });
        }
        VERIFY_CONTAINS(errorOf(get(true, resource::pods.selected(space.name(), "no=such"))), "not supported");
    }
};

REGISTER_SUITE(ProtobufTest);
#include "protobuftest.moc"
