#pragma once

#include "base/json.h"
#include "base/storedformat.h"
#include "models/domain/job.h"

#include <optional>

namespace gpuperch {

inline const JsonFormat historyFormat;

/// The end of one replica's log, as plain text.
struct SavedLog
{
    QString replica;
    QString text;

    /// Returns whether `later` should replace this log. A terminating pod answers with nothing, or with an error line.
    [[nodiscard]] bool givesWayTo(const SavedLog &later) const;
    bool operator==(const SavedLog &) const = default;
};

/// How one job ended (docs/formats.md).
struct HistoryEntry
{
    JobRef job;
    QString image;
    double gpus = 0;
    JobState state = JobState::Failed; ///< Failed or Succeeded; Suspended or Deleting for a stopped job.
    QString reason;                    ///< As nameOf(Reason), so that a later release's codes survive.
    QString message;
    QString evidence;
    qint64 createdAt = 0;
    qint64 finishedAt = 0;
    SavedLog log;

    [[nodiscard]] static HistoryEntry of(const Job &job);

    /// Returns `later`, but keeps what only this entry knows: the cluster forgets a cause and a log with the pods.
    [[nodiscard]] HistoryEntry updatedBy(HistoryEntry later) const;
    /// Returns the time by which entries are ordered.
    [[nodiscard]] qint64 endedAt() const { return finishedAt != 0 ? finishedAt : createdAt; }
    /// Returns the state's name, with "Deleted" where the live list says "Deleting".
    [[nodiscard]] QString stateText() const;

    bool operator==(const HistoryEntry &) const = default;
};

void to_json(Json &object, const HistoryEntry &entry);
/// Returns nullopt if the object is not all that to_json() would have written.
[[nodiscard]] std::optional<HistoryEntry> historyEntryFrom(const Json &object);

/// Returns whether only the history could still tell why the job failed.
[[nodiscard]] bool hasLostItsCause(const Job &job);
[[nodiscard]] Job withSavedCause(Job job, const std::optional<HistoryEntry> &saved);

} // namespace gpuperch
