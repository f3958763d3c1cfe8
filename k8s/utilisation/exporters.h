#pragma once

#include "models/domain/utilisation.h"

#include <QDeadlineTimer>
#include <QObject>

namespace gpuperch::k8s {

class ApiReader;

/// Finds DCGM exporter pods by their usual labels, and reads them a few at a time. Anybody can give a pod a label, so
/// it trusts only those that an administrator must have put there. It is a child of a Sampler, on the worker's thread.
class Exporters : public QObject
{
public:
    struct Round
    {
        QList<GpuReading> gpus;
        qsizetype answered = 0;
        std::optional<Error> trouble; ///< Set if some exporters did not answer.
    };

    /// Exporters are looked for in `nameSpace` if the user may not list all pods.
    Exporters(ApiReader &reader, QString nameSpace, QObject *parent);

    /// Reads every exporter once, and fails if there are no readings at all. Only one round may run at a time.
    void read(Callback<Round> done);

private:
    struct Target
    {
        QString nameSpace;
        QString pod;
        QString node;
        int port = 0;
        bool isAdministrators = false; ///< It runs in a namespace that is closed to users.
    };

    void find(const QString &nameSpace);
    void addTargetsIn(const QByteArray &podList);
    void dropDisputedTargets();
    void beginRound();
    void readNext();
    void take(const Target &target, const Result<QByteArray> &text);
    void endRound();

    ApiReader &m_reader;
    const QString m_namespace;
    QList<Target> m_targets;
    QDeadlineTimer m_targetsExpiry;
    bool m_seesAllPods = true;
    std::optional<Error> m_doubt; ///< Why a pod with the label is not trusted.
    QList<Target> m_unread;
    int m_underWay = 0;
    Round m_round;
    Callback<Round> m_done;
};

} // namespace gpuperch::k8s
