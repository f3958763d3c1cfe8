#pragma once

#include "k8s/access/permission.h"
#include "models/operations/setupreport.h"

#include <QVersionNumber>

namespace gpuperch::k8s {

class ApiReader;
struct Endpoint;
struct Reply;

/// One run of SetupChecks::runChecks(). Each check starts when the one before has reported. It is a child of `owner`
/// and runs on the main thread. `reader` and `cluster` must outlive it.
class KubeSetupCheck : public QObject
{
public:
    KubeSetupCheck(ApiReader &reader, Cluster &cluster, const Endpoint &endpoint, QString nameSpace, QObject *owner,
                   std::function<void(const CheckResult &)> report);

private:
    void takeVersion(const Result<Reply> &reply);
    void takeUser(const Result<QString> &user);
    void checkRights();
    void checkGpus();
    void checkForwarding();
    void tryForward(const QString &pod);
    void checkFeatures(const CheckResult &forwarding);
    void skipFrom(CheckResult::Topic topic, const QString &reason);
    [[nodiscard]] QList<Permission> lacking(UserAction action) const;

    ApiReader &m_reader;
    Cluster &m_cluster;
    const QString m_route;
    const QString m_login;
    const QString m_namespace;
    const std::function<void(const CheckResult &)> m_report;
    QVersionNumber m_version;
    QList<Permission> m_denied;
};

} // namespace gpuperch::k8s
