#pragma once

#include "models/submit/ownoutput.h"

#include <QJsonObject>

namespace gpuperch::k8s {

/// The objects in an Origin, and as much of them as a spec can say.
class Original
{
public:
    explicit Original(const Origin &origin);

    /// The workload is first; it is empty if the text is damaged.
    [[nodiscard]] const QList<QJsonObject> &objects() const { return m_objects; }
    [[nodiscard]] QJsonObject workload() const { return m_objects.value(0); }
    [[nodiscard]] JobSpec spec() const;
    [[nodiscard]] Storage storage() const;

private:
    QString m_text;
    QList<QJsonObject> m_objects;
};

/// The Job among `objects` that has this role; empty if there is none.
[[nodiscard]] QJsonObject withRole(const QString &role, const QList<QJsonObject> &objects);

/// Where a kind keeps its retries and time limits; null if it has none that are known.
[[nodiscard]] const char *runPolicyPathOf(const QJsonObject &workload);
/// Where a PyTorchJob or TFJob keeps its number of workers; null for any other kind, or if it has none.
[[nodiscard]] const char *workerCountPathOf(const QJsonObject &workload);
[[nodiscard]] qsizetype mainContainerIndex(const QJsonObject &pod);
[[nodiscard]] QJsonObject mainContainerIn(const QJsonObject &pod);
void setMainContainer(QJsonObject &pod, const QJsonObject &container);

} // namespace gpuperch::k8s
