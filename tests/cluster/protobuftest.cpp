#include "k8s/api/protobuf.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/api/yamlreader.h"
#include "k8s/config/kubeconfig.h"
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
QStringList missingFrom(const QJsonValue &whole, const QJsonValue &part, const QString &path = {})
{
    QStringList missing;
    for (const QString &key : part.toObject().keys())
        missing += missingFrom(whole[key], part[key], path + '.' + key);
    for (int index = 0; index < part.toArray().size(); ++index)
        missing += missingFrom(whole[index], part[index], path + '.' + QString::number(index));
    const auto plain = [](const QJsonValue &value) {
        const QDateTime time = QDateTime::fromString(value.toString(), Qt::ISODate);
        return value.toString().endsWith('Z') && time.isValid() ? QJsonValue(time.toSecsSinceEpoch()) : value;
    };
    const bool isSame = part.isObject() || part.isArray() ? whole.type() == part.type() : plain(whole) == plain(part);
    return isSame ? missing : QStringList{path};
}

QJsonObject samplePod(bool isComplete)
{
    QByteArray text = readFile(sourcePath("tests/samples/every-field.yaml"));
    if (isComplete) {
        text.replace("[{}, {", "[{name: scratch, emptyDir: {}}, {name: data, ");
        text.replace("{name: gpus}", "{name: gpus, resourceClaimName: gpus}");
    }
    return readYaml(text, YamlTyping::Kubectl).value().documents.first().toObject();
}

QJsonObject jobAround(QJsonObject pod)
{
    pod.remove("status");
    pod["metadata"] =
        picked(objectAt(pod, "metadata"), {QLatin1StringView("labels"), QLatin1StringView("annotations")});
    QJsonObject job = QJsonDocument::fromJson(json("{'metadata': {'name': 'rich'}, 'spec': {'parallelism': 2, "
                                                   "'completions': 3, 'activeDeadlineSeconds': 4, 'backoffLimit': 0, "
                                                   "'suspend': true, 'podFailurePolicy': {'rules': [{'action': "
                                                   "'Ignore', 'onExitCodes': {'operator': 'In'}}]}}}"))
                          .object();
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
        const auto bytesOf = [](const QJsonObject &object) {
            return QJsonDocument(object).toJson(QJsonDocument::Compact);
        };

        QJsonObject pod = resource::pods.object(samplePod(true));
        setAt(pod, "metadata.name", "rich");
        VERIFY_STATUS(space.kubectl("create -f -", bytesOf(pod)), 0);
        VERIFY_STATUS(space.kubectl("patch pod rich --subresource status --type merge --patch-file /dev/stdin",
                                    bytesOf({{"status", pod["status"]}})),
                      0);
        VERIFY_STATUS(
            space.kubectl("create -f -", bytesOf(resource::jobs.object(jobAround(samplePod(true))))
                                             .replace("\"onExitCodes\":{", "\"onExitCodes\":{\"values\":[1],")),
            0);
        QVERIFY(eventually([&] { return space.get("job rich")["status"]["conditions"].isArray(); }));

        for (const auto &[kind, written] :
             {std::pair{resource::pods, samplePod(false)}, {resource::jobs, jobAround(samplePod(false))}}) {
            const QByteArray compact = get(true, kind.path(space.name())).value().body;
            QVERIFY(compact.startsWith("k8s"));
            const QJsonValue ours = QJsonDocument::fromJson(asJson(compact))["items"][0];
            const QJsonValue theirs = QJsonValue(get(false, kind.path(space.name())).value().json())["items"][0];
            QCOMPARE(missingFrom(ours, written).join(' '), "");
            QCOMPARE(missingFrom(theirs, ours).join(' '), "");

            forSeeds(300, [&compact](Random &random) {
                QByteArray damaged = compact;
                damaged[4 + random.below(damaged.size() - 4)] = static_cast<char>(random.below(256));
                const QByteArray read = asJson(damaged);
                QVERIFY2(read.isEmpty() || QJsonDocument::fromJson(read).isObject(), read.constData());
                QCOMPARE(asJson(compact.first(compact.size() / 2 + random.below(100))), "");
            });
        }
        VERIFY_CONTAINS(errorOf(get(true, resource::pods.selected(space.name(), "no=such"))), "not supported");
    }
};

REGISTER_SUITE(ProtobufTest);
#include "protobuftest.moc"
