#pragma once

#include "base/json.h"
#include "models/rules/output/ownoutput.h"

namespace gpuperch::k8s {

/// The job that a copy is made from. It parses an Origin's objects, and reads from them what a JobSpec can express.
class Original
{
public:
    explicit Original(const Origin &origin);

    /// Returns the objects, with the workload first. The workload is empty if the text is damaged.
    [[nodiscard]] const QList<Json> &objects() const { return m_objects; }
    [[nodiscard]] Json workload() const { return m_objects.value(0); }
    [[nodiscard]] JobSpec spec() const;
    [[nodiscard]] Storage storage() const;

private:
    QString m_text;
    QList<Json> m_objects;
};

/// Returns the Job among `objects` that has this role, or an empty object.
[[nodiscard]] Json withRole(const QString &role, const QList<Json> &objects);

/// Returns the path at which the workload keeps its retries and time limits, or null if none is known.
[[nodiscard]] const char *runPolicyPathOf(const Json &workload);
/// Returns the path of a PyTorchJob's or TFJob's number of workers; null for any other kind, or if it has none.
[[nodiscard]] const char *workerCountPathOf(const Json &workload);
[[nodiscard]] qsizetype mainContainerIndex(const Json &pod);
[[nodiscard]] Json mainContainerIn(const Json &pod);
void setMainContainer(Json &pod, const Json &container);

} // namespace gpuperch::k8s
