#include "k8s/kubeinventory.h"

#include "k8s/api/resource.h"
#include "k8s/boards/sharing.h"
#include "k8s/cache/cache.h"
#include "k8s/cache/watchgroup.h"
#include "k8s/capacity/fleet.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/records.h"
#include "k8s/rows/boardrecord.h"
#include "k8s/volumes/claimrows.h"

namespace gpuperch::k8s {

namespace {

// The list works without the sources that only add to it, but waits for their first answer.
FeedStatus statusOf(std::initializer_list<const StoreBase *> needed, std::initializer_list<const StoreBase *> optional)
{
    const FeedStatus status = combinedStatus(needed);
    const auto isLoading = [](const StoreBase *source) { return source->status().state == FeedStatus::Loading; };
    return status.isComplete() && std::ranges::any_of(optional, isLoading) ? FeedStatus() : status;
}

class BoardSources
{
public:
    BoardSources(WatchGroup &watches, const QString &nameSpace)
        : m_deployments(watches.add<BoardRecord>(resource::deployments.path(nameSpace))),
          m_jobs(watches.add<BoardRecord>(usersJobsIn(nameSpace))),
          m_viewerJobs(watches.add<BoardRecord>(ownJobsIn(nameSpace))),
          m_pods(watches.add<BoardRecord>(resource::pods.labelled(nameSpace, u"!job-name"_s))),
          m_balancers(watches.add<BalancerRecord>(resource::services.labelled(nameSpace, label::viewerOf)))
    {
    }

    [[nodiscard]] Listing<Board> view() const
    {
        Listing<Board> listing{.status = statusOf({m_deployments, m_jobs, m_viewerJobs}, {m_pods, m_balancers})};
        for (const Store<BoardRecord> *source : {m_deployments, m_jobs, m_viewerJobs, m_pods}) {
            for (const BoardRecord *record : source->records()) {
                if (record->row)
                    listing.rows.append(*record->row);
            }
        }
        for (const BalancerRecord *balancer : m_balancers->records()) {
            const auto row = std::ranges::find(listing.rows, balancer->job, &Board::ref);
            if (row != listing.rows.end() && row->sharedUrl.startsWith(u'/'))
                row->sharedUrl.prepend(balancer->origin);
        }
        std::ranges::sort(listing.rows, {},
                          [](const Board &row) { return std::tie(row.ref.nameSpace, row.name, row.ref.name); });
        return listing;
    }

private:
    const Store<BoardRecord> *m_deployments;
    const Store<BoardRecord> *m_jobs;
    const Store<BoardRecord> *m_viewerJobs;
    const Store<BoardRecord> *m_pods;
    const Store<BalancerRecord> *m_balancers;
};

class ClaimSources
{
public:
    ClaimSources(WatchGroup &watches, const QString &nameSpace)
        : m_claims(watches.add<ClaimRecord>(resource::claims.path(nameSpace))),
          m_jobs(watches.add<ClaimUserRecord>(usersJobsIn(nameSpace))),
          m_pods(watches.add<ClaimUserRecord>(resource::pods.path(nameSpace))),
          m_classes(watches.add<BindingRecord>(resource::storageClasses.path())),
          m_events(watches.add<BindingRecord>(
              resource::events.selected(nameSpace, u"involvedObject.kind=PersistentVolumeClaim"_s)))
    {
    }

    [[nodiscard]] Listing<Claim> view() const
    {
        QList<Claim> rows = claimRows(
            {m_claims->records(), m_jobs->records(), m_pods->records(), m_classes->records(), m_events->records()});
        std::ranges::sort(rows, {}, [](const Claim &row) { return std::tie(row.nameSpace, row.name); });
        return {rows, statusOf({m_claims}, {m_jobs, m_pods, m_classes, m_events})};
    }

private:
    const Store<ClaimRecord> *m_claims;
    const Store<ClaimUserRecord> *m_jobs;
    const Store<ClaimUserRecord> *m_pods;
    const Store<BindingRecord> *m_classes;
    const Store<BindingRecord> *m_events;
};

} // namespace

void KubeInventory::watchBoards(const JobScope &scope, QObject *owner, std::function<void(const Listing<Board> &)> show)
{
    watchView<BoardSources, Listing<Board>>(m_cache, scope.nameSpace, owner,
                                            [this, show = std::move(show)](Listing<Board> listing) {
                                                for (Board &board : listing.rows)
                                                    board.ref.context = m_context;
                                                show(listing);
                                            });
}

void KubeInventory::watchClaims(const JobScope &scope, QObject *owner, std::function<void(const Listing<Claim> &)> show)
{
    watchView<ClaimSources>(m_cache, scope.nameSpace, owner, std::move(show));
}

void KubeInventory::watchFleet(const QString &nameSpace, QObject *owner, std::function<void(const FleetView &)> show)
{
    watchView<FleetSource>(m_cache, nameSpace, owner, std::move(show));
}

} // namespace gpuperch::k8s
