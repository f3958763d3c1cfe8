#pragma once

#include "tests/support/await.h"
#include "tests/support/testcluster.h"

#include <QDateTime>

namespace gpuperch::test {

/// Jobs that finish, are suspended and are deleted, with the GPU-seconds that their pods' own times give. The pods have
/// a finalizer, which keeps each on the cluster until its end has been read.
class KnownJobs
{
public:
    explicit KnownJobs(const TestNamespace &space) : m_space(space) {}

    double gpuSeconds = 0;
    double podGpus = 0; ///< The GPUs of all pods together, by which an error in each pod's time is multiplied.

    /// Runs them all, and deletes them. `meanwhile` is called often, and each job runs for at least `seconds`.
    [[nodiscard]] bool run(int seconds, const std::function<void()> &meanwhile)
    {
        const auto lasts = [&](const QString &job, const QString &state, int span) {
            const bool isReached = valueAt(describeWhen(job, "state", state), "state") == state;
            const QDeadlineTimer end(qint64{span} * 1000);
            return isReached && eventually([&] { return meanwhile(), end.hasExpired(); }, 300);
        };
        const auto does = [](const QString &line) { return runGpuperch(line).status == 0; };
        return does(QString("submit finishes -g 2%1'sleep %2'").arg(shellScript).arg(seconds))
               && does(QString("submit pauses -g 1") + sleeper) && does(QString("submit deleted -g 3") + sleeper)
               && does(QString("submit waits -g 64") + sleeper) && lasts("deleted", "Running", 0)
               && lasts("pauses", "Running", seconds) && ends("pauses", "suspend") && ends("deleted", "delete")
               && lasts("finishes", "Succeeded", seconds) && does("resume pauses")
               && lasts("pauses", "Running", seconds) && ends("pauses", "delete") && ends("finishes", "delete")
               && does("delete waits");
    }

private:
    bool ends(const QString &job, const QString &verb)
    {
        const Json before = valueAt(m_space.get("pods -l job-name=" + job), "items.0");
        const QString pod = "pod/" + textAt(before, "metadata.name");
        m_space.kubectl("patch " + pod + " --type json -p "
                        + R"('[{"op": "add", "path": "/metadata/finalizers", "value": ["gpuperch.test/read"]}]')");
        const bool isDone = runGpuperch(verb + ' ' + job).status == 0;
        const auto timeAt = [](const Json &object, const char *path) {
            return QDateTime::fromString(textAt(object, path), Qt::ISODate);
        };
        QDateTime end;
        const bool hasEnded = eventually([&] {
            end = timeAt(m_space.get(pod), "status.containerStatuses.0.state.terminated.finishedAt");
            return end.isValid();
        });
        m_space.kubectl("patch " + pod + R"( --type merge -p '{"metadata": {"finalizers": null}}')");
        const double gpus =
            asText(memberOf(valueAt(before, "spec.containers.0.resources.limits"), "nvidia.com/gpu")).toDouble();
        gpuSeconds += gpus * static_cast<double>(timeAt(before, "status.startTime").secsTo(end));
        podGpus += gpus;
        return isDone && hasEnded;
    }

    const TestNamespace &m_space;
};

} // namespace gpuperch::test
