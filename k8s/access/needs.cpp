#include "k8s/access/needs.h"

#include "k8s/api/objects.h"
#include "k8s/kinds/kinds.h"

namespace gpuperch::k8s {

namespace {

const WorkloadKind &kindShownAs(const QString &name)
{
    const std::span<const WorkloadKind> kinds = workloadKinds();
    const auto found = std::ranges::find(kinds, name, shownNameOf);
    return found == kinds.end() ? jobKind() : *found;
}

QList<Need> socketTo(const char *subresource)
{
    return needsOn("get create", "", subresource);
}

bool namesOrCovers(const QJsonObject &rule, const char *field, const QString &name)
{
    const QJsonArray names = valueAt(rule, field).toArray();
    return names.contains(name) || names.contains(u"*"_s);
}

} // namespace

QList<Need> needsOn(const char *verbs, const char *group, const char *resource)
{
    QList<Need> needs;
    for (const QString &verb : QString::fromLatin1(verbs).split(u' '))
        needs.append({verb, QString::fromLatin1(group), QString::fromLatin1(resource)});
    return needs;
}

QList<Need> needsOf(Deed deed, const QString &jobKind)
{
    const WorkloadKind &kind = kindShownAs(jobKind);
    const auto onJob = [&kind](const char *verbs) { return needsOn(verbs, kind.group, kind.plural); };
    const auto onPlainJobs = [](const char *verbs) { return needsOn(verbs, "batch", "jobs"); };
    const auto onClaims = [](const char *verbs) { return needsOn(verbs, "", "persistentvolumeclaims"); };
    const auto onViewers = [](const char *verbs) { return needsOn(verbs, "apps", "deployments"); };
    switch (deed) {
    case Deed::ListJobs:
        return onJob("list");
    case Deed::SubmitJob:
        return onJob("create");
    case Deed::CreateLoneBoard:
        return onPlainJobs("create");
    case Deed::CopyJob:
        return onJob("get create");
    case Deed::SuspendJob:
    case Deed::SetLogDir:
    case Deed::StopLoneBoard:
        return onJob("get patch");
    case Deed::DeleteJob:
    case Deed::DeleteLoneBoard:
        return onJob("get delete");
    case Deed::ReadLogs:
        return needsOn("get", "", "pods/log");
    case Deed::OpenShell:
        return socketTo("pods/exec");
    case Deed::Forward:
        return socketTo("pods/portforward");
    case Deed::ListClaims:
        return onClaims("list");
    case Deed::CreateClaim:
        return onClaims("create");
    case Deed::DeleteClaim:
        return onClaims("delete");
    case Deed::OpenClaimFiles:
        return onPlainJobs("create") + socketTo("pods/exec") + socketTo("pods/attach");
    case Deed::ListBoards:
        return onJob("list") + onViewers("list");
    case Deed::ChangeBoard:
        return onPlainJobs("create patch delete") + onViewers("get patch");
    case Deed::DeleteBoard:
        return onPlainJobs("delete") + onViewers("get delete");
    case Deed::ShareBoard:
        return onViewers("get create patch") + needsOn("create", "", "services");
    case Deed::UnshareBoard:
        return onPlainJobs("create") + onViewers("get delete") + needsOn("get delete", "", "services");
    case Deed::RestartLoneBoard:
        return onJob("get patch") + needsOn("delete", "", "pods");
    }
    Q_UNREACHABLE();
}

QList<Need> lackingFor(Deed deed, const QString &jobKind, const std::function<bool(const Need &)> &has,
                       bool checksUpgrades)
{
    QList<Need> lacking = needsOf(deed, jobKind);
    lacking.removeIf(has);
    // A WebSocket begins as a GET, and older servers ask for no more than that.
    const auto isForUpgrade = [](const Need &need) { return need.verb == u"create" && need.resource.contains(u'/'); };
    return !checksUpgrades && std::ranges::all_of(lacking, isForUpgrade) ? QList<Need>() : lacking;
}

QString textOf(const QList<Need> &needs)
{
    QStringList resources;
    QHash<QString, QStringList> verbs;
    for (const Need &need : needs) {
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
bool mayHave(const QJsonObject &rules, const Need &need)
{
    if (valueAt(rules, "incomplete").toBool(true) || !textAt(rules, "evaluationError").isEmpty())
        return true;
    const QString ofAnyResource = "*/"_L1 + need.resource.section(u'/', 1);
    return std::ranges::any_of(objectsAt(rules, "resourceRules"), [&](const QJsonObject &rule) {
        return namesOrCovers(rule, "verbs", need.verb) && namesOrCovers(rule, "apiGroups", need.group)
               && (namesOrCovers(rule, "resources", need.resource) || namesOrCovers(rule, "resources", ofAnyResource));
    });
}

} // namespace gpuperch::k8s
