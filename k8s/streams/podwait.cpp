#include "k8s/streams/podwait.h"

#include "base/text.h"
#include "k8s/api/resource.h"
#include "k8s/rows/jobwatch.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto patienceForProblem = 1min;

class PodWait : public QObject
{
public:
    PodWait(Cache &cache, const JobRef &job, QObject *owner, WaitHandler onWait, Callback<PodContainer> done,
            QString replica, QString container)
        : QObject(owner),
          m_replica(std::move(replica)),
          m_container(std::move(container)),
          m_onWait(std::move(onWait)),
          m_done(std::move(done)),
          m_watches(cache, {}, [this] { reconsider(); }),
          m_watch(m_watches, job)
    {
        m_patience.setSingleShot(true);
        connect(&m_patience, &QTimer::timeout, this, [this] { finish(failure(*m_status.error)); });
    }

private:
    void reconsider()
    {
        if (!m_done || m_status.stage == ForwardStatus::Open)
            return;
        const Destination destination = decide();
        const QString before = std::exchange(m_status, destination.status).message;
        if (!m_status.error)
            m_patience.stop();
        else if (!m_patience.isActive())
            m_patience.start(m_status.stage == ForwardStatus::Ended || m_status.stage == ForwardStatus::Locating
                                 ? 0min
                                 : patienceForProblem);
        if (m_status.stage == ForwardStatus::Open)
            finish(placeIn(destination.target));
        else if (m_status.stage == ForwardStatus::Ended)
            m_patience.start(0ms);
        else if (m_status.message != before && m_status.stage != ForwardStatus::Locating)
            m_onWait(m_status.message);
    }

    Destination decide()
    {
        if (const std::optional<Destination> absent = m_watch.destinationIfMissing())
            return *absent;
        const JobSnapshot now = m_watch.snapshot();
        if (m_replica.isEmpty() || now.jobPods.empty())
            return portDestination(now, 0);
        const Result<Pods> chosen = podsCalled(m_replica, m_watch.allPods());
        if (!chosen)
            return endedBy(chosen.error());
        if (!bestOf(*chosen))
            return endedBy({Error::Refused, Tr::tr("The pod %1 has ended. Choose one that runs.").arg(m_replica)});
        return podDestination(now.job.row.nameSpace, *chosen, 0, now.events);
    }

    [[nodiscard]] Result<PodContainer> placeIn(const PodPort &target) const
    {
        return containerCalled(m_container, *podsCalled(target.name, m_watch.allPods())->front())
            .map([&](const Container &container) {
                return PodContainer{target.nameSpace, target.name, container.name,
                                    container.name == u"main" ? m_watch.snapshot().job.row.runDir : QString()};
            });
    }

    void finish(const Result<PodContainer> &result)
    {
        deleteLater();
        std::exchange(m_done, nullptr)(result);
    }

    const QString m_replica;
    const QString m_container;
    WaitHandler m_onWait;
    Callback<PodContainer> m_done;
    WatchGroup m_watches;
    JobWatch m_watch;
    ForwardStatus m_status;
    QTimer m_patience;
};

} // namespace

void waitForPod(Cache &cache, const JobRef &job, QObject *owner, const WaitHandler &onWait,
                const Callback<PodContainer> &done, const QString &replica, const QString &container)
{
    new PodWait(cache, job, owner, onWait, done, replica, container);
}

Result<Pods> podsCalled(const QString &replica, const Pods &pods)
{
    Pods chosen;
    QStringList choices;
    for (const PodRecord *pod : pods) {
        if (replica.isEmpty() || pod->name == replica || pod->title == replica)
            chosen.push_back(pod);
        choices.append(pod->title.isEmpty() ? pod->name : pod->title);
    }
    if (!chosen.empty() || pods.empty())
        return chosen;
    choices.sort();
    choices.removeDuplicates();
    return failure({Error::NotFound,
                    Tr::tr("The job has no pod %1. Its pods: %2.").arg(replica, oneLine(choices.join(u", "), 300))});
}

Result<Container> containerCalled(const QString &name, const PodRecord &pod)
{
    QStringList choices;
    for (const Container &container : pod.containers) {
        if (name.isEmpty() || container.name == name)
            return container;
        choices.append(container.name);
    }
    return failure(
        {Error::NotFound,
         Tr::tr("The pod %1 has no container %2. Its containers: %3.").arg(pod.name, name, choices.join(u", "))});
}

} // namespace gpuperch::k8s
