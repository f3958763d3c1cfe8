#include "k8s/forward/foreignforward.h"

#include "k8s/api/resource.h"
#include "models/domain/names.h"

namespace gpuperch::k8s {
namespace {

QString pathOf(const JobRef &board)
{
    return (board.name.startsWith(podPrefix) ? resource::pods : resource::deployments)
        .named(board.nameSpace, board.name.section(u'/', 1));
}

} // namespace

ForeignForward::ForeignForward(ApiClient &client, Cache &cache, JobRef board)
    : TunnelForward(client, cache), m_board(std::move(board)), m_records(watches().add<BoardRecord>(pathOf(m_board)))
{
}

Destination ForeignForward::decide()
{
    if (const auto unknown = whileUnknown(m_records->status()))
        return *unknown;
    const std::vector<const BoardRecord *> records = m_records->records();
    if (records.empty() || !records.front()->row)
        return endedBy(
            {Error::NotFound, Tr::tr("There is no TensorBoard in %1 in %2. Check the name and the namespace.")
                                  .arg(m_board.name, m_board.nameSpace)});
    const BoardRecord &record = *records.front();
    if (record.row->progress.state == JobState::Suspended)
        return endedBy({Error::Refused,
                        Tr::tr("%1 has been stopped (scaled to zero). Ask its owner to start it.").arg(m_board.name)});

    const QString podsPath = m_board.name.startsWith(podPrefix)
                                 ? pathOf(m_board)
                                 : resource::pods.labelled(m_board.nameSpace, record.podSelector);
    const Store<PodRecord> *&pods = m_podsByPath[podsPath];
    if (!pods)
        pods = watches().add<PodRecord>(podsPath);
    Destination destination =
        whileUnknown(pods->status()).value_or(podDestination(m_board.nameSpace, pods->records(), record.command.port));
    destination.status.logDir = record.command.logDir;
    destination.status.pathPrefix = record.command.pathPrefix;
    return destination;
}

bool isForeignBoard(const JobRef &board)
{
    return (board.name.startsWith(deploymentPrefix) || board.name.startsWith(podPrefix))
           && isObjectName(board.name.section(u'/', 1));
}

} // namespace gpuperch::k8s
