#include "k8s/rows/failurelogs.h"

#include "base/text.h"
#include "k8s/api/resource.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr size_t maxLogsAtOnce = 32;
// Enough for the tracebacks of eight ranks, and torchrun's summary after them.
constexpr int diagnosedLines = 500;
constexpr qsizetype maxTailBytes = 64 * 1024;

} // namespace

void fetchLogTail(ApiReader &reader, const QString &nameSpace, const QString &pod, const QList<Container> &containers,
                  int lines, QObject *owner, const Callback<QByteArray> &done)
{
    const auto failed = std::ranges::find_if(containers, &Container::hasFailed);
    const QString container = failed == containers.end() ? containers.value(0).name : failed->name;
    // The limit counts from the first line, and one line with a progress bar can be very long.
    const QString path =
        resource::pods.path(nameSpace, pod) + "/log?limitBytes=4000000&tailLines="_L1 + QString::number(lines);
    reader.get(withQuery(path, "container", container), owner, [done](const Result<Reply> &reply) {
        // The kubelet says so with status 200.
        if (reply && reply->body.startsWith("unable to retrieve container logs"))
            done(failure({Error::NotFound, Tr::tr("The node no longer has this log.")}));
        else
            done(reply.map([](const Reply &log) { return log.body.right(maxTailBytes); }));
    });
}

FailureLogs::FailureLogs(ApiReader &reader, std::function<void(const QString &)> onRead)
    : m_reader(reader), m_onRead(std::move(onRead))
{
    m_patience.setSingleShot(true);
    m_patience.callOnTimeout([this] { m_onRead({}); });
}

LogFinding FailureLogs::of(const PodRecord &pod)
{
    Entry &entry = m_entries[pod.uid];
    if (std::exchange(entry.failedAt, pod.endedAt) != pod.endedAt)
        m_wanted.push_back(pod);
    return entry.finding;
}

void FailureLogs::readWanted()
{
    std::ranges::sort(m_wanted, std::greater(), &PodRecord::endedAt);
    m_wanted.resize(std::min(m_wanted.size(), maxLogsAtOnce));
    for (const PodRecord &pod : std::exchange(m_wanted, {})) {
        ++m_outstanding;
        m_patience.start(3s);
        fetchLogTail(m_reader, pod.nameSpace, pod.name, pod.containers, diagnosedLines, &m_patience,
                     [this, uid = pod.uid](const Result<QByteArray> &tail) {
                         if (const auto entry = m_entries.find(uid); tail && entry != m_entries.end())
                             entry->finding = readFailureLog(*tail);
                         if (--m_outstanding == 0)
                             m_patience.stop();
                         m_onRead(uid);
                     });
    }
}

} // namespace gpuperch::k8s
