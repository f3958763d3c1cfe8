#pragma once

#include "k8s/api/jsonview.h"
#include "models/boards/boardcommand.h"
#include "models/jobs/job.h"

// What is kept of each watched object: the few fields that rows and forwards are made from.

namespace gpuperch::k8s {

struct JobRecord
{
    QString uid;
    /// The row as far as the Job object alone tells. Its state is Pending when only the pods can say more.
    Job row;
    std::optional<BoardCommand> boardInPod;
    bool hasViewer = false; ///< It carries the logs directory of a viewer, running or not.
    BucketAccess bucket;
    QString role;    ///< Within a distributed job.
    QString leadUid; ///< Set if it is only a part of another Job's row.
    bool isStandaloneBoard = false;
    bool hasReadyPod = false;
    bool endsWithOnePod = false;
    bool failsWithOnePod = false;

    [[nodiscard]] static JobRecord decode(const JsonView &job);
    bool operator==(const JobRecord &) const = default;
};

struct PodRecord
{
    QString uid;
    QString name;
    QString ownerUid;
    QString node;
    qint64 createdAt = 0;
    bool isDeleting = false;
    Progress progress;

    [[nodiscard]] bool isActive() const { return !isDeleting && !hasEnded(progress.state); }
    [[nodiscard]] static PodRecord decode(const JsonView &pod);
    bool operator==(const PodRecord &) const = default;
};

struct EventRecord
{
    QString uid;
    QString subjectUid;
    qint64 lastSeenAt = 0;
    bool isPull = false;
    Progress obstacle; ///< See eventProgress().

    [[nodiscard]] static EventRecord decode(const JsonView &event);
    bool operator==(const EventRecord &) const = default;
};

struct ViewerRecord
{
    QString uid;
    QString ownerUid;
    QString logDir;
    BucketAccess bucket;
    QString sharedPrefix; ///< Empty unless it is shared.
    bool isStopped = false;
    bool needsTrainer = false; ///< It can be scheduled only beside a trainer's pod.
    QString refusal;           ///< Why its pod cannot be created, if so.

    [[nodiscard]] static ViewerRecord decode(const JsonView &deployment);
    bool operator==(const ViewerRecord &) const = default;
};

/// A container's command followed by its arguments.
[[nodiscard]] QStringList wordsOf(const JsonView &container);

/// The TensorBoard that one of a pod's containers starts.
[[nodiscard]] std::optional<BoardCommand> boardIn(const JsonView &podSpec);

/// The items of a list reply; none for empty bytes.
template <typename Record>
[[nodiscard]] std::vector<Record> decodeList(const QByteArray &list)
{
    JsonParser parser;
    std::vector<Record> records;
    std::ranges::transform(parser.parse(list)["items"].items(), std::back_inserter(records), &Record::decode);
    return records;
}

template <typename Record>
[[nodiscard]] Record decodeOne(const QByteArray &object)
{
    return Record::decode(JsonParser().parse(object));
}

// Collections, narrowed on the server.
[[nodiscard]] QString usersJobsIn(const QString &nameSpace);
[[nodiscard]] QString podsOfJobs(const QString &nameSpace, const QString &jobName = {});
[[nodiscard]] QString warningsIn(const QString &nameSpace);

} // namespace gpuperch::k8s
