#pragma once

#include "base/json.h"
#include "models/rules/output/ownoutput.h"

namespace gpuperch::k8s {

/// The objects in an Origin, and as much of them as a spec can say.
class Original
{
public:
    explicit Original(const Origin &origin);

    /// The workload is first; it is empty if the text is damaged.
    [[nodiscard]] const QList<Json> &objects() const { return m_objects; }
    [[nodiscard]] Json workload() const { return m_objects.value(0); }
    [[nodiscard]] JobSpec spec() const;
    [[nodiscard]] Storage storage() const;

private:
    QString m_text;
    QList<Json> m_objects;
};

/// The Job among `objects` that has this role; empty if there is none.
[[nodiscard]] Json withRole(const QString &role, const QList<Json> &objects);

/// Where a kind keeps its retries and time limits; null if it has none that are known.
[[nodiscard]] const char *runPolicyPathOf(const Json &workload);
/// Where a PyTorchJob or TFJob keeps its number of workers; null for any other kind, or if it has none.
[[nodiscard]] const char *workerCountPathOf(const Json &workload);
[[nodiscard]] qsizetype mainContainerIndex(const Json &pod);
[[nodiscard]] Json mainContainerIn(const Json &pod);
void setMainContainer(Json &pod, const Json &container);

} // namespace gpuperch::k8s
