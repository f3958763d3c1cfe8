#pragma once

#include "base/result.h"
#include "models/domain/job.h"

#include <optional>
#include <vector>

namespace gpuperch {

struct JobScope
{
    QString nameSpace; ///< Empty for all of them.
    /// Without it, rows may lack the pods that have succeeded, which on most clusters are most of the list.
    bool needsSucceededPods = true;
};

/// How far a live list can be trusted.
struct FeedStatus
{
    enum State {
        Loading,     ///< The first list is still arriving.
        Live,        ///< Complete and current.
        Stale,       ///< Was complete, but changes are not getting through.
        Unavailable, ///< Has never been complete; `error` says why.
    };

    State state = Loading;
    /// On a live list: something that could not be read, and what is missing as a result.
    std::optional<Error> error;

    [[nodiscard]] bool isComplete() const { return state == Live || state == Stale; }
    bool operator==(const FeedStatus &) const = default;
};

/// All the rows of a list that stays short enough to be replaced as a whole.
template <typename Row>
struct Listing
{
    QList<Row> rows;
    FeedStatus status;
};

/// What changed since the last batch. An id occurs at most once.
struct JobBatch
{
    std::vector<JobPtr> changed;
    QStringList removedIds;
    FeedStatus status;
};

} // namespace gpuperch
