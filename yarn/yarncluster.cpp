#include "yarn/yarncluster.h"

#include "yarn/api/restclient.h"
#include "yarn/jobs/applicationfeed.h"
#include "yarn/jobs/yarnjobs.h"
#include "yarn/jobs/yarnlogs.h"
#include "yarn/serviceforward.h"
#include "yarn/submit/yarnsubmitter.h"
#include "yarn/yarncapacity.h"
#include "yarn/yarnsetupcheck.h"

namespace gpuperch::yarn {

namespace {

class YarnCluster final : public Cluster, private Forwards, private SetupChecks
{
public:
    YarnCluster(net::NetworkThread &network, const Address &address, bool readOnly)
        : Cluster(address.context()), m_client(network, address), m_readOnly(readOnly)
    {
    }

    [[nodiscard]] QString defaultNamespace() const override { return {}; }

    void fetchSiteDefaults(const QString &, QObject *owner, Callback<SiteDefaults> done) override
    {
        QTimer::singleShot(0, owner, [done] { done(yarnDefaults()); });
    }

    void fetchUser(QObject *owner, Callback<QString> done) override { m_client.fetchUser(owner, done); }

    Jobs &jobs() override { return m_jobs; }
    Logs *logs() override { return &m_logs; }
    JobControl *control() override { return m_readOnly ? nullptr : &m_jobs; }
    Submitter *submitter() override { return m_readOnly ? nullptr : &m_submitter; }
    Forwards *forwards() override { return this; }
    Capacity *capacity() override { return &m_capacity; }
    Queues *queues() override { return &m_capacity; }
    SetupChecks *setupChecks() override { return this; }

private:
    Result<Forward *> toPort(const JobRef &job, quint16 localPort, quint16 remotePort, QObject *owner) override
    {
        return ServiceForward::toJob(m_client, job, localPort, remotePort, owner);
    }

    Result<Forward *> toBoard(const JobRef &job, quint16 localPort, QObject *owner) override
    {
        return ServiceForward::toJob(m_client, job, localPort, 0, owner);
    }

    Result<Forward *> toAddress(const QString &address, QObject *owner) override
    {
        return ServiceForward::toAddress(m_client, address, owner);
    }

    void runChecks(const QString &, QObject *owner, std::function<void(const CheckResult &)> report) override
    {
        runSetupChecks(m_client, *this, owner, report);
    }

    void ping(QObject *owner, Callback<void> done) override
    {
        m_client.get(u"/ws/v1/cluster/info"_s, owner,
                     [done](const Result<Json> &reply) { done(reply.map([](const Json &) {})); });
    }

    RestClient m_client;
    const bool m_readOnly;
    ApplicationFeed m_feed{m_client, context()};
    YarnJobs m_jobs{m_client, m_feed};
    YarnLogs m_logs{m_client};
    YarnSubmitter m_submitter{m_client, m_feed};
    YarnCapacity m_capacity{m_client, m_feed};
};

} // namespace

std::shared_ptr<Cluster> makeCluster(net::NetworkThread &network, const Address &address, bool readOnly)
{
    return std::make_shared<YarnCluster>(network, address, readOnly);
}

} // namespace gpuperch::yarn
