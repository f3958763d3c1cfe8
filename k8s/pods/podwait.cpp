#include "k8s/pods/podwait.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/forward/jobwatch.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto patienceForObstacle = 1min;

class PodWait : public QObject
{
public:
    PodWait(ApiClient &client, const JobRef &job, QObject *owner, PodAccess::WaitHandler onWait,
            Callback<PodContainer> done)
        : QObject(owner),
          m_client(client),
          m_onWait(std::move(onWait)),
          m_done(std::move(done)),
          m_mirrors(client, {}, [this] { reconsider(); }),
          m_watch(m_mirrors, job)
    {
        m_patience.setSingleShot(true);
        connect(&m_patience, &QTimer::timeout, this, [this] { finish(failure(*m_status.error)); });
    }

private:
    void reconsider()
    {
        if (!m_done || m_status.stage == ForwardStatus::Open)
            return;
        const std::optional<Destination> absent = m_watch.whileAbsent();
        const Destination destination = absent ? *absent : portDestination(m_watch.surroundings(), 0);
        const QString before = std::exchange(m_status, destination.status).message;
        if (!m_status.error)
            m_patience.stop();
        else if (!m_patience.isActive())
            m_patience.start(m_status.stage == ForwardStatus::Ended || m_status.stage == ForwardStatus::Locating
                                 ? 0min
                                 : patienceForObstacle);
        if (m_status.stage == ForwardStatus::Open)
            findContainer(destination.target);
        else if (m_status.stage == ForwardStatus::Ended)
            m_patience.start(0ms);
        else if (m_status.message != before)
            m_onWait(m_status.message);
    }

    void findContainer(const PodPort &pod)
    {
        m_client.get(resource::pods.path(pod.nameSpace, pod.name), this, [this, pod](const Result<Reply> &reply) {
            finish(reply.map([&pod](const Reply &found) {
                return PodContainer{pod.nameSpace, pod.name,
                                    textAt(objectsAt(found.json(), "spec.containers").value(0), "name")};
            }));
        });
    }

    void finish(const Result<PodContainer> &result)
    {
        deleteLater();
        std::exchange(m_done, nullptr)(result);
    }

    ApiClient &m_client;
    PodAccess::WaitHandler m_onWait;
    Callback<PodContainer> m_done;
    Mirrors m_mirrors;
    JobWatch m_watch;
    ForwardStatus m_status;
    QTimer m_patience;
};

} // namespace

void waitForPod(ApiClient &client, const JobRef &job, QObject *owner, const PodAccess::WaitHandler &onWait,
                const Callback<PodContainer> &done)
{
    new PodWait(client, job, owner, onWait, done);
}

} // namespace gpuperch::k8s
