#include "yarn/yarnsetupcheck.h"

#include "base/json.h"
#include "models/domain/cluster.h"
#include "models/domain/fleetview.h"
#include "yarn/api/replies.h"
#include "yarn/api/restclient.h"

namespace gpuperch::yarn {

namespace {

using Report = std::function<void(const CheckResult &)>;

void stopAt(const CheckResult &failed, const Report &report)
{
    report(failed);
    for (int topic = failed.topic + 1; topic <= CheckResult::Features; ++topic)
        report({static_cast<CheckResult::Topic>(topic), CheckResult::Skipped, Tr::tr("Needs the step before.")});
}

void examineNodes(RestClient &client, const Json &nodes, QObject *owner, const Report &report)
{
    const QList<Json> all = objectsIn(valueAt(nodes, "nodes.node"));
    if (all.isEmpty()) {
        report({CheckResult::Forwarding, CheckResult::Warning, Tr::tr("No node is running. Tell an admin.")});
        return;
    }
    const QUrl node(client.activeManager().scheme() + "://"_L1 + textAt(all.first(), "nodeHTTPAddress"));
    client.getFromNode(node, u"/ws/v1/node/info"_s, owner, [=](const Result<QByteArray> &info) {
        report(info ? CheckResult{CheckResult::Forwarding, CheckResult::Ok,
                                  Tr::tr("The node %1 answers, as logs and TensorBoard need.").arg(node.host())}
                    : CheckResult{
                          CheckResult::Forwarding, CheckResult::Warning,
                          Tr::tr("Logs and TensorBoard come straight from the nodes. %1").arg(info.error().message),
                          info.error().detail});
    });
}

void examineServices(RestClient &client, Cluster &cluster, const Json &nodes, QObject *owner, const Report &report)
{
    client.get(u"/app/v1/services/version"_s, owner, [=, &client, &cluster](const Result<Json> &version) {
        report(
            version
                ? CheckResult{CheckResult::Rights, CheckResult::Ok,
                              Tr::tr("The Services API is on. Each queue decides who may submit to it.")}
                : CheckResult{
                      CheckResult::Rights, CheckResult::Warning,
                      Tr::tr(
                          "Jobs can be listed but not submitted. Ask an admin to set yarn.webapp.api-service.enable."),
                      version.error().message});
        auto *watch = new QObject(owner);
        cluster.capacity()->watchFleet({}, watch, [=, &client](const FleetView &fleet) {
            watch->deleteLater();
            report(gpuCheckResult(fleet));
            examineNodes(client, nodes, owner, [report](const CheckResult &forwarding) {
                report(forwarding);
                report(
                    {CheckResult::Features, CheckResult::Ok, Tr::tr("YARN has its own queues, and needs no add-on.")});
            });
        });
    });
}

} // namespace

void runSetupChecks(RestClient &client, Cluster &cluster, QObject *owner, const Report &report)
{
    report({CheckResult::Config, CheckResult::Ok, Tr::tr("A YARN cluster needs none.")});
    client.get(u"/ws/v1/cluster/nodes?states=RUNNING"_s, owner, [=, &client, &cluster](const Result<Json> &nodes) {
        if (!nodes && nodes.error().kind != Error::Unauthorized && nodes.error().kind != Error::Forbidden) {
            stopAt(CheckResult::failing(CheckResult::Route, nodes.error()), report);
            return;
        }
        report({CheckResult::Route, CheckResult::Ok,
                Tr::tr("The ResourceManager at %1 answers.").arg(client.activeManager().toString())});
        client.fetchUser(owner, [=, &client, &cluster](const Result<QString> &user) {
            if (!nodes || !user) {
                stopAt(CheckResult::failing(CheckResult::Login, nodes ? user.error() : nodes.error()), report);
                return;
            }
            report({CheckResult::Login, CheckResult::Ok,
                    (client.usesKerberos() ? Tr::tr("You are %1, by your Kerberos ticket.")
                                           : Tr::tr("You are %1; the cluster asks for no proof."))
                        .arg(*user)});
            examineServices(client, cluster, *nodes, owner, report);
        });
    });
}

} // namespace gpuperch::yarn
