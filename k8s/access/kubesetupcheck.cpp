#include "k8s/access/kubesetupcheck.h"

#include "base/json.h"
#include "k8s/access/featurereport.h"
#include "k8s/access/kubeaccessreview.h"
#include "k8s/api/apireader.h"
#include "k8s/api/resource.h"
#include "k8s/creation/factgathering.h"
#include "k8s/objects/boardaddress.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "models/domain/cluster.h"
#include "models/domain/fleetview.h"

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QTimer>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// Nothing listens there, so the pod's program notices nothing. That the pod says so proves the way to it.
constexpr quint16 deadPort = 1;
constexpr auto patienceForUpgrade = 20s;

struct Ability
{
    QString title;
    QList<Permission> needs;
    std::optional<UserAction> action;
};

QList<Ability> abilities()
{
    const auto doing = [](const QString &title, UserAction action) { return Ability{title, needsOf(action), action}; };
    return {doing(Tr::tr("list jobs"), UserAction::ListJobs),
            {Tr::tr("follow jobs, with their reasons"), permissionsOn("get watch", "batch", "jobs")
                                                            + permissionsOn("get list watch", "", "pods")
                                                            + permissionsOn("list watch", "", "events")},
            doing(Tr::tr("submit jobs"), UserAction::SubmitJob),
            doing(Tr::tr("suspend or change jobs"), UserAction::SuspendJob),
            doing(Tr::tr("delete jobs"), UserAction::DeleteJob),
            doing(Tr::tr("read logs"), UserAction::ReadLogs),
            doing(Tr::tr("open shells"), UserAction::OpenShell),
            {Tr::tr("run TensorBoards"), permissionsOn("get list watch create patch delete", "apps", "deployments")},
            {Tr::tr("share TensorBoards"), permissionsOn("get create delete", "", "services")},
            {Tr::tr("manage volumes"), permissionsOn("get list watch create delete", "", "persistentvolumeclaims")},
            doing(Tr::tr("open a volume's files"), UserAction::OpenClaimFiles)};
}

QList<AccessQuestion> questionsAbout(const QString &nameSpace)
{
    QList<AccessQuestion> questions;
    for (const Ability &ability : abilities() + QList<Ability>{{.needs = needsOf(UserAction::Forward)}}) {
        for (const Permission &need : ability.needs) {
            if (!questions.contains({need, nameSpace}))
                questions.append({need, nameSpace});
        }
    }
    return questions;
}

CheckResult failureAfter(const QString &setting, CheckResult::Topic topic, const Error &error)
{
    return {topic, CheckResult::Failed, error.message + u'\n' + setting, error.detail};
}

} // namespace

KubeSetupCheck::KubeSetupCheck(ApiReader &reader, Cluster &cluster, const Endpoint &endpoint, QString nameSpace,
                               QObject *owner, std::function<void(const CheckResult &)> report)
    : QObject(owner),
      m_reader(reader),
      m_cluster(cluster),
      m_route(Tr::tr("Asked %1 %2.").arg(endpoint.server.toString(QUrl::RemoveUserInfo), describeRoute(endpoint))),
      m_login(Tr::tr("Credentials: %1.").arg(describeLogin(endpoint))),
      m_namespace(std::move(nameSpace)),
      m_report(std::move(report))
{
    m_report({CheckResult::Config, CheckResult::Ok,
              Tr::tr("Context %1, namespace %2.\nRead from %3.")
                  .arg(endpoint.source.context, m_namespace, endpoint.source.files.join(u", "))});
    reader.get(u"/version"_s, this, std::bind_front(&KubeSetupCheck::takeVersion, this));
}

void KubeSetupCheck::takeVersion(const Result<Reply> &reply)
{
    const QString version = textAt(objectIn(reply), "gitVersion");
    m_version = QVersionNumber::fromString(version.mid(1));
    if (reply ? version.isEmpty() : reply.error().kind == Error::Unreachable) {
        const Error stranger{
            Error::Unreachable,
            Tr::tr("The server answers, but not as Kubernetes would. Check the server in the kubeconfig.")};
        m_report(failureAfter(m_route, CheckResult::Route, reply ? stranger : reply.error()));
        skipFrom(CheckResult::Login, Tr::tr("Needs a route to the cluster."));
        return;
    }
    if (reply)
        m_report(
            {CheckResult::Route, CheckResult::Ok, Tr::tr("Kubernetes %1 answers.").arg(version) + u'\n' + m_route});
    else if (reply.error().httpStatus != 0)
        m_report({CheckResult::Route, CheckResult::Ok, Tr::tr("The server answers.") + u'\n' + m_route});
    else
        m_report(
            {CheckResult::Route, CheckResult::Skipped, Tr::tr("Needs credentials to connect with.") + u'\n' + m_route});

    // A login that has just failed is not made to run again.
    if (reply || reply.error().kind == Error::Forbidden || reply.error().kind == Error::NotFound)
        m_cluster.fetchUser(this, std::bind_front(&KubeSetupCheck::takeUser, this));
    else
        takeUser(failure(reply.error()));
}

void KubeSetupCheck::takeUser(const Result<QString> &user)
{
    const bool isAnonymous = user ? *user == u"system:anonymous" : user.error().message.contains("system:anonymous"_L1);
    if (isAnonymous || (!user && user.error().kind != Error::NotFound)) {
        const Error nobody{
            Error::Unauthorized,
            Tr::tr("The cluster takes you for an anonymous user. Get a kubeconfig with credentials for it.")};
        m_report(failureAfter(m_login, CheckResult::Login, isAnonymous ? nobody : user.error()));
        skipFrom(CheckResult::Rights, Tr::tr("Needs a login that works."));
        return;
    }
    const QString who =
        user ? Tr::tr("You are %1.").arg(*user) : Tr::tr("This cluster does not tell users their names.");
    m_report({CheckResult::Login, CheckResult::Ok, who + u'\n' + m_login});
    m_reader.get(resource::namespaces.path({}, m_namespace), this, [this](const Result<Reply> &found) {
        if (found || found.error().kind != Error::NotFound) {
            checkRights();
            return;
        }
        m_report({CheckResult::Rights, CheckResult::Failed,
                  Tr::tr("There is no namespace %1. Choose another, or ask an admin to create it.").arg(m_namespace)});
        checkGpus();
    });
}

void KubeSetupCheck::checkRights()
{
    findDenied(m_reader, questionsAbout(m_namespace), this, [this](const Result<QList<AccessQuestion>> &denied) {
        for (const AccessQuestion &question : denied.value_or(QList<AccessQuestion>()))
            m_denied.append(question.need);
        QStringList lines;
        for (Ability &ability : abilities()) {
            ability.needs.removeIf([this](const Permission &need) { return !m_denied.contains(need); });
            if (const QList<Permission> needs = ability.action ? lacking(*ability.action) : ability.needs;
                !needs.isEmpty())
                lines.append(Tr::tr("To %1: %2.").arg(ability.title, textOf(needs)));
        }
        if (!denied) {
            m_report({CheckResult::Rights, CheckResult::Warning, Tr::tr("The cluster did not say what you may do."),
                      denied.error().message});
        } else if (lines.isEmpty()) {
            m_report({CheckResult::Rights, CheckResult::Ok,
                      Tr::tr("You may use jobs, logs, shells, TensorBoards and volumes in %1.").arg(m_namespace)});
        } else {
            lines.prepend(Tr::tr("Choose another namespace, or ask an admin for these in %1.").arg(m_namespace));
            m_report({CheckResult::Rights,
                      lacking(UserAction::ListJobs).isEmpty() ? CheckResult::Warning : CheckResult::Failed,
                      lines.join(u'\n')});
        }
        checkGpus();
    });
}

void KubeSetupCheck::checkGpus()
{
    auto *watch = new QObject(this);
    m_cluster.capacity()->watchFleet(m_namespace, watch, [this, watch, isDone = false](const FleetView &fleet) mutable {
        if (fleet.status.state == FeedStatus::Loading || std::exchange(isDone, true))
            return;
        watch->deleteLater();
        m_report(gpuCheckResult(fleet));
        checkForwarding();
    });
}

void KubeSetupCheck::checkForwarding()
{
    if (const QList<Permission> needs = lacking(UserAction::Forward); !needs.isEmpty()) {
        const QString message = Tr::tr("TensorBoards and ports cannot be reached. Ask an admin for %1 in %2.")
                                    .arg(textOf(needs), m_namespace);
        checkFeatures({CheckResult::Forwarding, CheckResult::Failed, message});
        return;
    }
    const QString running =
        withQuery(resource::pods.selected(m_namespace, u"status.phase=Running"_s), "limit", u"20"_s);
    m_reader.get(running, this, [this](const Result<Reply> &reply) {
        QList<Json> pods = objectsAt(objectIn(reply), "items");
        // A helper may end at any moment.
        pods.removeIf([](const Json &pod) {
            return !textAt(pod, "metadata.deletionTimestamp").isEmpty()
                   || labelOf(pod, label::type) == label::helperType;
        });
        tryForward(nameIn(pods.value(0)));
    });
}

void KubeSetupCheck::tryForward(const QString &pod)
{
    auto *trial = new QObject(this);
    const auto conclude = [this, trial, isDone = std::make_shared<bool>()](const CheckResult &finding) {
        trial->deleteLater();
        if (!std::exchange(*isDone, true))
            checkFeatures(finding);
    };
    const Result<Forward *> forward =
        m_cluster.forwards()->toAddress(BoardAddress{m_namespace, pod, deadPort}.text(), trial);
    if (!forward) {
        conclude(CheckResult::failing(CheckResult::Forwarding, forward.error()));
        return;
    }
    if (pod.isEmpty()) {
        conclude({CheckResult::Forwarding, CheckResult::Skipped,
                  Tr::tr("A local port opens, and no right is missing. To test the connection to a job too, check "
                         "again while a job runs in %1.")
                      .arg(m_namespace)});
        return;
    }
    const QString advice = Tr::tr("Each proxy, VPN or load balancer on the way must let WebSockets through.");
    connect(*forward, &Forward::connectionFailed, trial, [=](const Error &error) {
        if (error.kind == Error::Refused && error.httpStatus == 0)
            conclude({CheckResult::Forwarding, CheckResult::Ok,
                      Tr::tr("A local port opens, and a WebSocket reaches the pod %1.").arg(pod)});
        else
            conclude({CheckResult::Forwarding, CheckResult::Failed,
                      Tr::tr("No WebSocket reaches the pod %1. %2").arg(pod, advice),
                      (error.message + u'\n' + error.detail).trimmed()});
    });
    QTimer::singleShot(patienceForUpgrade, trial, [=] {
        conclude({CheckResult::Forwarding, CheckResult::Failed,
                  Tr::tr("A WebSocket to the pod %1 got no answer. %2").arg(pod, advice)});
    });
    auto *socket = new QTcpSocket(trial);
    socket->setProxy(QNetworkProxy::NoProxy);
    socket->connectToHost(QHostAddress::LocalHost, (*forward)->localPort());
}

void KubeSetupCheck::checkFeatures(const CheckResult &forwarding)
{
    m_report(forwarding);
    gatherFacts(m_reader, m_namespace, this, [this](const Result<ClusterFacts> &facts) {
        m_report(facts ? featureCheckResult(*facts)
                       : CheckResult{CheckResult::Features, CheckResult::Skipped, facts.error().message});
    });
}

void KubeSetupCheck::skipFrom(CheckResult::Topic topic, const QString &reason)
{
    for (int skipped = topic; skipped <= CheckResult::Features; ++skipped)
        m_report({static_cast<CheckResult::Topic>(skipped), CheckResult::Skipped, reason});
}

QList<Permission> KubeSetupCheck::lacking(UserAction action) const
{
    return missingPermissions(
        action, {}, [this](const Permission &need) { return !m_denied.contains(need); },
        m_version >= QVersionNumber(1, 35));
}

} // namespace gpuperch::k8s
