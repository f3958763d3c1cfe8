#include "k8s/kubecluster.h"

#include "base/json.h"
#include "k8s/access/kubeaccessreview.h"
#include "k8s/access/kubesetupcheck.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/boards/kubeboards.h"
#include "k8s/cache/cache.h"
#include "k8s/classes/kubeclasses.h"
#include "k8s/config/credentials.h"
#include "k8s/forward/addressforward.h"
#include "k8s/forward/foreignforward.h"
#include "k8s/forward/jobforward.h"
#include "k8s/jobs/kubejobs.h"
#include "k8s/kubeinventory.h"
#include "k8s/logs/kubelogs.h"
#include "k8s/nodes/kubenodecontrol.h"
#include "k8s/nodes/kubenodes.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/sitedefaults.h"
#include "k8s/queues/kubequeues.h"
#include "k8s/queues/kubequotas.h"
#include "k8s/submit/kubesubmitter.h"
#include "k8s/usage/kubeusage.h"
#include "k8s/utilisation/kubetelemetry.h"
#include "k8s/volumes/kubefiles.h"
#include "k8s/volumes/kubevolumes.h"
#include "models/domain/names.h"

namespace gpuperch::k8s {
namespace {

QStringList namesIn(const Reply &list)
{
    QStringList names;
    for (const auto &item : arrayAt(list.json(), "items"))
        names.append(textAt(item, "metadata.name"));
    return names;
}

QString namespaceOfProject(const QString &project, const Reply &list)
{
    for (const auto &item : arrayAt(list.json(), "items")) {
        if (valueAt(item, "metadata.labels.runai/queue") == project)
            return textAt(item, "metadata.name");
    }
    const QStringList names = namesIn(list);
    return names.contains(project) && !names.contains(usualNamespaceOf(project)) ? project : usualNamespaceOf(project);
}

class KubeCluster final : public Cluster, private Namespaces, private Forwards, private SetupChecks
{
public:
    KubeCluster(net::NetworkThread &network, const std::shared_ptr<Credentials> &credentials, bool readOnly)
        : Cluster(credentials->endpoint().source.context),
          m_credentials(credentials),
          m_client(network, credentials),
          m_defaultNamespace(credentials->endpoint().nameSpace),
          m_readOnly(readOnly)
    {
    }

    [[nodiscard]] QString defaultNamespace() const override { return m_defaultNamespace; }

    void fetchSiteDefaults(const QString &nameSpace, QObject *owner, Callback<SiteDefaults> done) override
    {
        k8s::fetchSiteDefaults(m_client, nameSpace, owner, done);
    }

    void fetchUser(QObject *owner, Callback<QString> done) override
    {
        m_client.review(resource::selfReviews, {}, owner, [done](const Result<Reply> &reply) {
            done(reply.map([](const Reply &review) { return textAt(review.json(), "status.userInfo.username"); }));
        });
    }

    Jobs &jobs() override { return m_jobs; }
    Logs *logs() override { return &m_logs; }
    JobControl *control() override { return m_readOnly ? nullptr : &m_jobs; }
    Namespaces *namespaces() override { return this; }
    Submitter *submitter() override { return m_readOnly ? nullptr : &m_submitter; }
    Forwards *forwards() override { return this; }
    Inventory *inventory() override { return &m_inventory; }
    Capacity *capacity() override { return &m_inventory; }
    Nodes *nodes() override { return &m_nodes; }
    NodeControl *nodeControl() override { return m_readOnly ? nullptr : &m_nodeControl; }
    Queues *queues() override { return &m_queues; }
    QueueControl *queueControl() override { return m_readOnly ? nullptr : &m_queues; }
    QuotaControl *quotaControl() override { return m_readOnly ? nullptr : &m_quotas; }
    Telemetry *telemetry() override { return &m_telemetry; }
    UsageHistory *usageHistory() override { return &m_usage; }
    BoardControl *boardControl() override { return m_readOnly ? nullptr : &m_boards; }
    ClaimControl *claimControl() override { return m_readOnly ? nullptr : &m_volumes; }
    Files *files() override { return &m_files; }
    PodAccess *podAccess() override { return m_readOnly ? nullptr : &m_volumes; }
    Classes *classes() override { return &m_classes; }
    ClassControl *classControl() override { return m_readOnly ? nullptr : &m_classes; }
    AccessReview *accessReview() override { return &m_rights; }
    SetupChecks *setupChecks() override { return this; }

private:
    void list(QObject *owner, Callback<QStringList> done) override
    {
        m_client.get(resource::namespaces.path(), owner,
                     [done](const Result<Reply> &reply) { done(reply.map(namesIn)); });
    }

    void findProject(const QString &project, QObject *owner, Callback<QString> done) override
    {
        m_client.get(resource::namespaces.path(), owner, [=](const Result<Reply> &reply) {
            if (reply || reply.error().kind == Error::Forbidden)
                done(namespaceOfProject(project, reply.value_or(Reply())));
            else
                done(failure(reply.error()));
        });
    }

    Result<Forward *> toPort(const JobRef &job, quint16 localPort, quint16 remotePort, QObject *owner) override
    {
        return toJob({job, remotePort}, localPort, owner);
    }

    Result<Forward *> toBoard(const JobRef &job, quint16 localPort, QObject *owner) override
    {
        if (isForeignBoard(job))
            return TunnelForward::open<ForeignForward>(m_client, m_cache, job, localPort, owner);
        return toJob({.job = job, .mayWrite = !m_readOnly}, localPort, owner);
    }

    Result<Forward *> toAddress(const QString &address, QObject *owner) override
    {
        return TunnelForward::open<AddressForward>(m_client, m_cache, BoardAddress::parse(address), 0, owner);
    }

    void runChecks(const QString &nameSpace, QObject *owner, std::function<void(const CheckResult &)> report) override
    {
        new KubeSetupCheck(m_client, *this, m_credentials->endpoint(), nameSpace, owner, std::move(report));
    }

    void ping(QObject *owner, Callback<void> done) override
    {
        m_client.get(u"/version"_s, owner,
                     [done](const Result<Reply> &reply) { done(reply.map([](const Reply &) {})); });
    }

    Result<Forward *> toJob(const JobForward::Goal &goal, quint16 localPort, QObject *owner)
    {
        // At once, before a port is taken for it.
        if (!isObjectName(goal.job.name))
            return failure(noSuchJob(goal.job));
        return TunnelForward::open<JobForward>(m_client, m_cache, goal, localPort, owner);
    }

    const std::shared_ptr<Credentials> m_credentials;
    ApiClient m_client;
    const QString m_defaultNamespace;
    const bool m_readOnly;
    Cache m_cache{m_client};
    KubeJobs m_jobs{m_client, m_cache, context()};
    KubeLogs m_logs{m_cache};
    KubeSubmitter m_submitter{m_client};
    KubeInventory m_inventory{m_cache, context()};
    KubeNodes m_nodes{m_cache};
    KubeNodeControl m_nodeControl{m_client};
    KubeQuotas m_quotas{m_client};
    KubeQueues m_queues{m_client, m_cache};
    KubeTelemetry m_telemetry{m_cache};
    KubeUsage m_usage{m_cache, m_credentials};
    KubeBoards m_boards{m_client};
    KubeVolumes m_volumes{m_client, m_cache};
    KubeFiles m_files{m_client, m_cache, !m_readOnly};
    KubeClasses m_classes{m_client, m_cache, *m_credentials};
    KubeAccessReview m_rights{m_client};
};

} // namespace

std::shared_ptr<Cluster> makeCluster(net::NetworkThread &network, const std::shared_ptr<Credentials> &credentials,
                                     bool readOnly)
{
    return std::make_shared<KubeCluster>(network, credentials, readOnly);
}

} // namespace gpuperch::k8s
