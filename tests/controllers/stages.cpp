#include "tests/controllers/stages.h"

#include "tests/support/await.h"

#include <QDir>
#include <QSaveFile>

namespace gpuperch::test {

namespace {

// What says nothing about a row would only make the samples long.
Json trimmedForSample(Json value)
{
    static constexpr std::array dropped{"managedFields",
                                        "kubectl.kubernetes.io/last-applied-configuration",
                                        "env",
                                        "volumeMounts",
                                        "volumes",
                                        "containerID",
                                        "imageID",
                                        "hostIPs",
                                        "podIPs",
                                        "lifecycle",
                                        "images",
                                        "nodeInfo",
                                        "runtimeHandlers",
                                        "storedWorkflowTemplateSpec"};
    for (const char *key : dropped) {
        if (hasMember(value, key))
            takeMember(value, key);
    }
    for (auto part = value.begin(); value.is_structured() && part != value.end(); ++part)
        *part = part->is_structured() ? trimmedForSample(*part) : *part;
    return value;
}

} // namespace

QString summaryOf(const Json &row)
{
    const QString reason = textAt(row, "reason");
    return QStringList{textAt(row, "kind"), textAt(row, "state"), reason.isEmpty() ? "-" : reason,
                       QString::number(asDouble(valueAt(row, "gpus")))}
        .join(' ');
}

QString summaryWhen(const QString &job, const QString &expected)
{
    Json row;
    const bool holds =
        eventually([&] { return summaryOf(row = listed("jobs", job)) == expected; }, 300, 2 * patienceMs);
    return holds ? expected : QString(summaryOf(row) + ": " + textAt(row, "message"));
}

void recordStage(const TestNamespace &space, const QString &name)
{
    const QString folder = qEnvironmentVariable("GPUPERCH_RECORD");
    if (folder.isEmpty())
        return;
    QStringList kinds =
        space.kubectl("api-resources --namespaced -o name")
            .out.split('\n')
            .filter(QRegularExpression("(jobs|jobsets|rayclusters|workflows|workloads|localqueues)[.]"));
    kinds << "pods" << "events";
    const auto rowsNow = [] {
        Json rows = Json::object();
        for (const Json &row : asArray(runGpuperch("list -o json").json()))
            setMember(rows, textAt(row, "name"), summaryOf(row));
        return rows;
    };
    Json sample;
    // The objects must be those that gave the rows.
    std::ignore = eventually([&] {
        sample = {{"rows", rowsNow()}};
        JsonArray objects = arrayAt(space.get(kinds.join(',')), "items");
        std::erase_if(objects, [](const Json &each) {
            return valueAt(each, "type") == "Normal" && valueAt(each, "reason") != "Evict";
        });
        // Whoever may read the nodes gets other reasons.
        for (const Json &node : runGpuperch("gpus -o json").err.contains("may not list nodes")
                                    ? QList<Json>()
                                    : objectsAt(space.get("nodes"), "items"))
            objects.push_back(picked(node, {"apiVersion", "kind", "metadata", "status"}));
        sample["objects"] = trimmedForSample(objects);
        return sample["rows"] == rowsNow();
    });
    QDir().mkpath(folder);
    QSaveFile file(folder + '/' + name + ".json");
    if (!file.open(QIODevice::WriteOnly)
        || file.write(jsonBytes(sample).replace(space.name().toUtf8(), "team") + '\n') < 0 || !file.commit())
        qFatal("Cannot write %s", qUtf8Printable(file.fileName()));
}

int usedGpus()
{
    return asInt(valueAt(runGpuperch("gpus -o json").json(), "resources.0.used"), -1);
}

} // namespace gpuperch::test
