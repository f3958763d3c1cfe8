#pragma once

#include "base/json.h"
#include "models/domain/nodefit.h"

#include <QUrl>

namespace gpuperch::yarn {

/// One of YARN's containers, which is a replica of a job.
struct Instance
{
    QString id;
    QString name; ///< Such as "worker-0". Empty if only the ResourceManager has reported the container.
    QUrl node;    ///< Its NodeManager's web address.
    QString ip;
    Amounts resources;
    qint64 startedAt = 0;
    bool isRunning = false;
    std::optional<int> exitCode;

    [[nodiscard]] QString title() const { return name.isEmpty() ? id : name; }
    [[nodiscard]] bool isBoard() const { return name.startsWith("tensorboard-"_L1); }
};

/// An application as the ResourceManager reports it, with what inspect() has added. Times are in seconds.
struct Application
{
    std::shared_ptr<const Json> report = std::make_shared<const Json>(Json::object()); ///< Copies share it.
    QString id;
    QString name;
    QString user;
    QString queue;
    QString type;
    QString state;
    QString finalStatus;
    QString diagnostics;
    qint64 submittedAt = 0;
    qint64 launchedAt = 0;
    qint64 finishedAt = 0;
    qint64 deadlineAt = 0;
    Amounts used;
    Amounts pending;
    int containerCount = 0;
    Instance master; ///< The application master. Its ID is empty until it has a node.
    bool isOwn = false;

    Json service = Json::object(); ///< The service specification. Only its owner gets it, and only while it runs.
    QList<Instance> instances;     ///< The containers other than the master.
    bool isDestroyed = false; ///< The service was destroyed, though the ResourceManager still lists the application.

    [[nodiscard]] static Application from(const Json &report, const QString &viewer);

    [[nodiscard]] bool isService() const { return type == u"yarn-service"; }
    /// The Services API takes a name to mean the caller's own service.
    [[nodiscard]] bool isOwnService() const { return isOwn && isService(); }
    [[nodiscard]] bool isRunning() const { return state == u"RUNNING"; }
    [[nodiscard]] bool hasEnded() const { return state == u"FINISHED" || state == u"FAILED" || state == u"KILLED"; }
    [[nodiscard]] bool isNewerThan(const Application &other) const;
    /// Returns the instance for a container, and adds one if there is none.
    [[nodiscard]] Instance &instance(const QString &containerId);
};

[[nodiscard]] QList<Application> applicationsIn(const Json &list, const QString &viewer);

} // namespace gpuperch::yarn
