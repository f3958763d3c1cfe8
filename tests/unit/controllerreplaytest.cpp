#include "tests/controllers/stages.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QUrlQuery>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QString recordedPlural(const Json &object)
{
    return textAt(object, "kind").toLower() + 's';
}

/// Serves the discovery and the lists that the objects imply. Null stands for a refusal.
Json replayedReply(const QUrl &url, const QList<Json> &objects)
{
    const QString path = url.path().remove("/namespaces/team");
    Json reply{{"metadata", Json{{"resourceVersion", "1"}}}, {"items", JsonArray()}};
    for (const Json &object : objects) {
        const QString version = textAt(object, "apiVersion");
        const QString prefix = (version.contains('/') ? "/apis/" : "/api/") + version;
        const Json group{{"name", version.section('/', 0, 0)},
                         {"versions", JsonArray{Json{{"groupVersion", version}}}}};
        if (path == "/apis" && !objectsAt(reply, "groups").contains(group))
            appendAt(reply, "groups", {group});
        if (path == prefix) {
            reply["groupVersion"] = version;
            appendAt(reply, "resources", {Json{{"kind", valueAt(object, "kind")}, {"name", recordedPlural(object)}}});
        }
        const bool isOfOtherType = valueAt(object, "kind") == "Event"
                                   && !QUrlQuery(url)
                                           .queryItemValue("fieldSelector", QUrl::FullyDecoded)
                                           .contains("type=" + textAt(object, "type"));
        if (path == prefix + '/' + recordedPlural(object) && !isOfOtherType)
            appendAt(reply, "items", {object});
    }
    const bool lacksNodes = path == "/api/v1/nodes" && arrayAt(reply, "items").empty();
    return lacksNodes || path.endsWith("/log") || path.contains("/configmaps/") ? Json() : reply;
}

} // namespace

/// Plays back the objects that real controllers made. `tests/controllers/run record` renews them.
class ControllerReplayTest : public QObject
{
    Q_OBJECT

private slots:
    void givesTheRowsThatTheRealControllerLedTo_data()
    {
        QTest::addColumn<QString>("path");
        const QFileInfoList files = QDir(sourcePath("tests/samples/controllers")).entryInfoList({"*.json"});
        QVERIFY(files.size() > 40);
        for (const QFileInfo &file : files)
            QTest::newRow(qPrintable(file.baseName())) << file.filePath();
    }

    void givesTheRowsThatTheRealControllerLedTo()
    {
        QFETCH(const QString, path);
        const Json sample = parseJson(readFile(path));
        ScriptedServer server;
        server.serve([&sample](const ScriptedServer::Exchange &exchange) {
            if (exchange.target.contains("watch="))
                exchange.begin();
            else if (const Json reply = replayedReply(QUrl(exchange.target), objectsAt(sample, "objects"));
                     reply.is_null())
                exchange.answer(403, "{}");
            else
                exchange.answer(200, jsonBytes(reply));
        });
        const QString config = "current-context: a\nclusters: [{name: a, cluster: {server: '%1'}}]\n"
                               "contexts: [{name: a, context: {cluster: a, namespace: team}}]";
        const Outcome list = runGpuperch("list -o json --kubeconfig "
                                         + writeFile("replay", config.arg(server.url().toString()).toUtf8()));
        VERIFY_STATUS(list, 0);
        Json rows = Json::object();
        for (const Json &row : asArray(list.json()))
            setMember(rows, textAt(row, "name"), summaryOf(row));
        QCOMPARE(rows, valueAt(sample, "rows"));
    }
};

REGISTER_SUITE(ControllerReplayTest);
#include "controllerreplaytest.moc"
