#include "k8s/access/permission.h"

#include "k8s/objects/kinds.h"
#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {

namespace {

QList<Permission> socketTo(const char *subresource)
{
    return permissionsOn("get create", "", subresource);
}

bool namesOrCovers(const Json &rule, const char *field, const QString &name)
{
    const QStringList names = asTexts(arrayAt(rule, field));
    return names.contains(name) || names.contains(u"*"_s);
}

} // namespace

QList<Permission> permissionsOn(const char *verbs, const char *group, const char *resource)
{
    QList<Permission> needs;
    for (const QString &verb : QString::fromLatin1(verbs).split(u' '))
        needs.append({verb, QString::fromLatin1(group), QString::fromLatin1(resource)});
    return needs;
}

QList<Permission> needsOf(UserAction action, const QString &jobKind)
{
    const WorkloadKind &kind = kindShownAs(jobKind);
    const auto onJob = [&kind](const char *verbs) { return permissionsOn(verbs, kind.group, kind.plural); };
    const auto onPlainJobs = [](const char *verbs) { return permissionsOn(verbs, "batch", "jobs"); };
    const auto onClaims = [](const char *verbs) { return permissionsOn(verbs, "", "persistentvolumeclaims"); };
    const auto onViewers = [](const char *verbs) { return permissionsOn(verbs, "apps", "deployments"); };
    switch (action) {
    case UserAction::ListJobs:
        return onJob("list");
    case UserAction::SubmitJob:
        return onJob("create");
    case UserAction::CreateLoneBoard:
        return onPlainJobs("create");
    case UserAction::CopyJob:
        return onJob("get create");
    case UserAction::SuspendJob:
    case UserAction::SetLogDir:
    case UserAction::StopLoneBoard:
        return onJob("get patch");
    case UserAction::DeleteJob:
    case UserAction::DeleteLoneBoard:
        return onJob("get delete");
    case UserAction::ReadLogs:
        return permissionsOn("get", "", "pods/log");
    case UserAction::OpenShell:
        return socketTo("pods/exec");
    case UserAction::Forward:
        return socketTo("pods/portforward");
    case UserAction::ListClaims:
        return onClaims("list");
    case UserAction::CreateClaim:
        return onClaims("create");
    case UserAction::DeleteClaim:
        return onClaims("delete");
    case UserAction::OpenClaimFiles:
        return onPlainJobs("create") + socketTo("pods/exec") + socketTo("pods/attach");
    case UserAction::ListBoards:
        return onJob("list") + onViewers("list");
    case UserAction::TeachClass:
        return permissionsOn("list watch create", "", "namespaces")
               + permissionsOn("create", "", "serviceaccounts/token")
               + permissionsOn("create", "rbac.authorization.k8s.io", "rolebindings");
    case UserAction::ChangeBoard:
        return onPlainJobs("create patch delete") + onViewers("get patch");
    case UserAction::DeleteBoard:
        return onPlainJobs("delete") + onViewers("get delete");
    case UserAction::ShareBoard:
        return onViewers("get create patch") + permissionsOn("create", "", "services");
    case UserAction::UnshareBoard:
        return onPlainJobs("create") + onViewers("get delete") + permissionsOn("get delete", "", "services");
    case UserAction::RestartLoneBoard:
        return onJob("get patch") + permissionsOn("delete", "", "pods");
    }
    Q_UNREACHABLE();
}

QList<Permission> missingPermissions(UserAction action, const QString &jobKind,
                                     const std::function<bool(const Permission &)> &has, bool checksUpgrades)
{
    QList<Permission> lacking = needsOf(action, jobKind);
    lacking.removeIf(has);
    // SPDY begins as a POST. A WebSocket begins as a GET, and older servers ask for no more than that.
    lacking.removeIf([&](const Permission &need) {
        if (!need.resource.startsWith("pods/"_L1) || need.resource == u"pods/log")
            return false;
        return need.verb == u"get" ? has({u"create"_s, need.group, need.resource})
                                   : !checksUpgrades && has({u"get"_s, need.group, need.resource});
    });
    return lacking;
}

QString textOf(const QList<Permission> &needs)
{
    QStringList resources;
    QHash<QString, QStringList> verbs;
    for (const Permission &need : needs) {
        resources.append(need.group.isEmpty() ? need.resource : QString(need.resource + u'.' + need.group));
        verbs[resources.last()].append(need.verb);
    }
    resources.removeDuplicates();
    QStringList parts;
    for (const QString &resource : std::as_const(resources)) {
        QStringList others = verbs.value(resource);
        others.removeDuplicates();
        const QString last = others.takeLast();
        parts.append(others.isEmpty() ? Tr::tr("%1 on %2").arg(last, resource)
                                      : Tr::tr("%1 and %2 on %3").arg(others.join(u", "), last, resource));
    }
    return parts.join(u"; ");
}

// A rule for certain names counts, since the object that is meant may be one of them.
bool mayHave(const Json &rules, const Permission &need)
{
    if (asBool(valueAt(rules, "incomplete"), true) || !textAt(rules, "evaluationError").isEmpty())
        return true;
    const QString ofAnyResource = "*/"_L1 + need.resource.section(u'/', 1);
    return std::ranges::any_of(objectsAt(rules, "resourceRules"), [&](const Json &rule) {
        return namesOrCovers(rule, "verbs", need.verb) && namesOrCovers(rule, "apiGroups", need.group)
               && (namesOrCovers(rule, "resources", need.resource) || namesOrCovers(rule, "resources", ofAnyResource));
    });
}

} // namespace gpuperch::k8s
