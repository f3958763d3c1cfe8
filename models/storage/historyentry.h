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

    /// Whether `later` is worth more. A pod on its way out answers with nothing, or with a line of apology.
    [[nodiscard]] bool givesWayTo(const SavedLog &later) const;
    bool operator==(const SavedLog &) const = default;
};

/// How one job ended (docs/formats.md).
struct HistoryEntry
{
    JobRef job;
    QString image;
    double gpus = 0;
    JobState state = JobState::Failed; ///< Or Succeeded; Suspended or Deleting for one that was stopped.
    QString reason;                    ///< As nameOf(Reason), so that a later release's codes survive.
    QString message;
    QString evidence;
    qint64 createdAt = 0;
    qint64 finishedAt = 0;
    SavedLog log;

    [[nodiscard]] static HistoryEntry of(const Job &job);

    /// `later`, except where this knows more: the cluster forgets a cause and a log with the pods.
    [[nodiscard]] HistoryEntry updatedBy(HistoryEntry later) const;
    /// What entries are ordered by.
    [[nodiscard]] qint64 endedAt() const { return finishedAt != 0 ? finishedAt : createdAt; }
    /// "Deleted" where the live list says "Deleting".
    [[nodiscard]] QString stateText() const;

    bool operator==(const HistoryEntry &) const = default;
};

void to_json(Json &object, const HistoryEntry &entry);
/// Nothing if the object is not all that to_json() would have written.
[[nodiscard]] std::optional<HistoryEntry> historyEntryFrom(const Json &object);

/// Whether only the history could still tell why it failed.
[[nodiscard]] bool hasLostItsCause(const Job &job);
[[nodiscard]] Job withSavedCause(Job job, const std::optional<HistoryEntry> &saved);

} // namespace gpuperch
