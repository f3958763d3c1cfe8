#pragma once

#include "base/field.h"
#include "models/domain/jobspec.h"

#include <any>
#include <functional>
#include <memory>

namespace gpuperch {

/// A change that the user can accept with one click.
struct Fix
{
    QString label;
    std::function<void(JobSpec &)> apply;
};

struct Problem
{
    enum Severity {
        Warning, ///< Worth reading, but does not prevent submission.
        Refused, ///< Well-formed, but not possible on this cluster as it is.
        Invalid, ///< Wrong on any cluster.
    };

    Field field = Field::None;
    QString message;
    Severity severity = Invalid;
    QList<Fix> fixes;
    qsizetype row = -1; ///< Which volume or variable, for a field that is a list.
};

using Problems = QList<Problem>;

/// Returns the highest severity, or Warning if there is no problem at all.
[[nodiscard]] Problem::Severity worstOf(const Problems &problems);

struct Demand;

/// What submitting a spec would create.
struct Plan
{
    Problems problems;
    QString preview;                      ///< In the back end's usual notation. Empty unless the plan is acceptable.
    QString previewJson;                  ///< Empty unless the plan is acceptable.
    std::any payload;                     ///< For the back end that made it. Empty unless the plan is acceptable.
    std::shared_ptr<const Demand> demand; ///< Null unless it is an acceptable plan of a job or a sweep.
    /// If a manifest's only fault is values that need quotes, this is its text with the quotes added.
    QString mendedText;
    JobSpec resolved; ///< The job, or a sweep's first run, after withOwnOutput().
    /// The claim for a run's folder, if that has to be made first. It is no part of the payload, since runs share it.
    std::optional<Volume> newRunClaim;

    [[nodiscard]] bool isAcceptable() const { return worstOf(problems) == Problem::Warning; }
};

struct CreatedObject
{
    QString kind;
    QString name;
    QString nameSpace;
};

struct SubmitResult
{
    JobRef job; ///< Empty if no job was among the objects.
    QList<CreatedObject> objects;
    QStringList warnings; ///< The cluster's own.
    QStringList notes;    ///< What is worth knowing and no cause for worry, such as a port that the cluster chose.
    QList<JobRef> runs;   ///< The runs of a sweep; the first is `job`.
};

} // namespace gpuperch
