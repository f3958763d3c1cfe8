#include "models/storage/historyentry.h"

#include "base/text.h"

namespace gpuperch {
namespace {

std::optional<JobState> savedStateNamed(const QString &name)
{
    using enum JobState;
    for (const JobState state : {Queued, Pending, Starting, Running, Suspended, Succeeded, Failed, Deleting}) {
        if (nameOf(state) == name)
            return state;
    }
    return std::nullopt;
}

} // namespace

bool SavedLog::givesWayTo(const SavedLog &later) const
{
    if (later.text.isEmpty())
        return false;
    return later.replica != replica || 2 * later.text.count(u'\n') >= text.count(u'\n');
}

HistoryEntry HistoryEntry::of(const Job &job)
{
    return {.job = job.ref(),
            .image = job.image,
            .gpus = job.gpus,
            .state = job.progress.state,
            .reason = nameOf(job.progress.reason),
            .message = job.progress.message,
            .evidence = job.progress.evidence,
            .createdAt = job.createdAt,
            .finishedAt = job.finishedAt};
}

std::optional<HistoryEntry> historyEntryFrom(const Json &object)
{
    const auto text = [&object](QStringView key) { return asText(memberOf(object, key)); };
    const std::optional<JobState> state = savedStateNamed(text(u"state"));
    if (!state || text(u"id").isEmpty())
        return std::nullopt;
    const HistoryEntry entry{.job = {text(u"namespace"), text(u"name"), text(u"id"), text(u"kind"), text(u"context")},
                             .image = text(u"image"),
                             .gpus = asDouble(valueAt(object, "gpus")),
                             .state = *state,
                             .reason = text(u"reason"),
                             .message = text(u"message"),
                             .evidence = text(u"evidence"),
                             .createdAt = asInteger(valueAt(object, "createdAt")),
                             .finishedAt = asInteger(valueAt(object, "finishedAt")),
                             .log = {text(u"replica"), text(u"log")}};
    // Or a value of the wrong type, or under a misspelt key, would pass for an empty one.
    return Json(entry) == object ? std::optional(entry) : std::nullopt;
}

void to_json(Json &object, const HistoryEntry &entry)
{
    object = {{"context", entry.job.context},
              {"namespace", entry.job.nameSpace},
              {"name", entry.job.name},
              {"kind", entry.job.kind},
              {"id", entry.job.id},
              {"image", entry.image},
              {"gpus", entry.gpus},
              {"state", nameOf(entry.state)},
              {"reason", entry.reason},
              {"message", entry.message},
              {"evidence", entry.evidence},
              {"createdAt", entry.createdAt},
              {"finishedAt", entry.finishedAt},
              {"replica", entry.log.replica},
              {"log", entry.log.text}};
}

HistoryEntry HistoryEntry::updatedBy(HistoryEntry later) const
{
    if (!log.givesWayTo(later.log))
        later.log = log;
    if (hasEnded(state) && !hasEnded(later.state)) {
        HistoryEntry kept = *this;
        kept.log = later.log;
        return kept;
    }
    if (later.state != state)
        return later;
    if (later.reason.isEmpty() && (!reason.isEmpty() || later.message.isEmpty())) {
        later.reason = reason;
        later.message = message;
        later.evidence = evidence;
    }
    if (later.finishedAt == 0)
        later.finishedAt = finishedAt;
    return later;
}

QString HistoryEntry::stateText() const
{
    return state == JobState::Deleting ? Tr::tr("Deleted") : nameOf(state);
}

bool hasLostItsCause(const Job &job)
{
    const Progress &progress = job.progress;
    return progress.state == JobState::Failed && progress.reason == Reason::None && !job.owner.isEmpty();
}

Job withSavedCause(Job job, const std::optional<HistoryEntry> &saved)
{
    if (saved && hasLostItsCause(job) && saved->state == JobState::Failed && !saved->reason.isEmpty())
        job.progress = {
            JobState::Failed, reasonNamed(saved->reason), saved->message, saved->evidence, {Remedy::ShowLogs}};
    return job;
}

} // namespace gpuperch
