#include "widgets/jobs/listtrouble.h"

#include "models/workspace/workspace.h"

namespace gpuperch {

namespace {

constexpr qsizetype mostTroubleLines = 4;

Notice::Content troubleOfOne(Workspace &workspace)
{
    const FeedStatus &status = workspace.jobs().status();
    if (!status.error)
        return {};
    if (status.state == FeedStatus::Live)
        return {Tone::Waiting, status.error->message, status.error->detail};
    if (status.error->kind == Error::Unauthorized)
        return {.tone = Tone::Waiting,
                .message = Tr::tr("This list may be out of date. %1").arg(status.error->message),
                .offers = {{Tr::tr("Try again"), [&workspace] { workspace.retry(); }}}};
    return {Tone::Waiting, Tr::tr("This list may be out of date; reconnecting. %1").arg(status.error->message),
            status.error->detail};
}

QString troubleLineOf(const ShownCluster &cluster)
{
    const QString cause = cluster.status().error.value_or(Error()).message;
    switch (cluster.health()) {
    case ShownCluster::Health::Loading:
        return {};
    case ShownCluster::Health::Slow:
        return Tr::tr("%1 is slow to answer, so its jobs are missing.").arg(cluster.title());
    case ShownCluster::Health::Live:
        return cause.isEmpty() ? cause : Tr::tr("%1: %2").arg(cluster.title(), cause);
    case ShownCluster::Health::Stale:
        return Tr::tr("The grey rows of %1 are out of date. %2").arg(cluster.title(), cause);
    case ShownCluster::Health::Down:
    case ShownCluster::Health::Forbidden:
        return Tr::tr("The jobs of %1 are missing. %2").arg(cluster.title(), cause);
    }
    Q_UNREACHABLE();
}

} // namespace

Notice::Content listTroubleOf(Workspace &workspace)
{
    if (!workspace.showsSeveral())
        return troubleOfOne(workspace);
    QStringList lines;
    QStringList stuck;
    for (const ShownCluster *cluster : workspace.shown()) {
        lines.append(troubleLineOf(*cluster));
        // Whatever else has failed is tried again by itself.
        if (cluster->status().error.value_or(Error()).kind == Error::Unauthorized || !cluster->cluster())
            stuck.append(cluster->context());
    }
    lines.removeAll(QString());
    const Offer retry{Tr::tr("Try again"), [&workspace, stuck] {
                          for (const QString &context : stuck)
                              workspace.retry(context);
                      }};
    return {.tone = Tone::Waiting,
            .message = firstLinesOf(lines, mostTroubleLines),
            .offers = stuck.isEmpty() ? QList<Offer>() : QList{retry}};
}

} // namespace gpuperch
