#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"
#include "models/domain/queue.h"
#include "models/rules/capacity/estimate.h"
#include "models/rules/capacity/jobevidence.h"

namespace gpuperch {

/// What a planned job will ask of the cluster.
struct Demand
{
    struct Pods
    {
        PodNeeds needs;
        int count = 1;
        QMap<QString, QString> labels;
        bool gainsLabels = false; ///< An operator adds labels of its own, whose keys have a prefix.
    };

    QString nameSpace;
    QList<Pods> sets;
    QString queue;         ///< The Kueue queue.
    QString priorityClass; ///< The scheduler's PriorityClass.
    QStringList claims;    ///< The claims that exist already.
    QString unmodelled;    ///< What may keep it off a node that has room, as the subject of a sentence.
    bool hasOtherScheduler = false;
    int runs = 1; ///< A sweep has several, each of which asks for all of the above and starts by itself.
};

/// The state of the cluster that a forecast is based on. It holds references, whose targets must outlive it.
struct ClusterSnapshot
{
    const FleetView &fleet;
    const QueueView &queues;
    const JobEvidence &jobs;
    const ClusterFacts &facts;
    qint64 now = 0;
};

/// What would become of a job that was submitted now. It is advice, and never keeps anybody from submitting.
struct Forecast
{
    enum Kind { StartsNow, CannotTell, Waits, FitsNoNode }; ///< From best to worst.

    Kind kind = CannotTell;
    QString message;
    QStringList nodes;      ///< The nodes that could take its first pod now. The scheduler chooses among them.
    bool isPartial = false; ///< Only some of a sweep's runs start now.

    [[nodiscard]] QString title() const;
};

/// Predicts what would become of the job if it were submitted now. It has no side effects.
[[nodiscard]] Forecast forecastOf(const Demand &planned, const ClusterSnapshot &situation);

} // namespace gpuperch
