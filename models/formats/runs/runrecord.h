#pragma once

#include "base/result.h"
#include "models/domain/jobspec.h"

#include <QMap>

namespace gpuperch {

// The files in a run's .gpuperch folder that say what it was and how it went (docs/formats.md).

/// What a run was started with.
struct RunRecord
{
    QString name;
    QString nameSpace;
    QString owner;
    QString image;
    QStringList command;
    QMap<QString, QString> variables; ///< Without secrets.
    QMap<QString, QString> resources; ///< Such as "gpus" and "memory".
    QString sweep;
    QString sweepMark;
    QString code;
    QString commit;
    QString logDir;
};

/// How long a run has worked, over all its pods and attempts.
struct RunTimes
{
    enum Outcome { Unfinished, Succeeded, Failed };

    qint64 startedAt = 0;
    qint64 seconds = 0;  ///< For how long any of its programs ran.
    double gpuHours = 0; ///< From when a node took each pod.
    Outcome outcome = Unfinished;
    qint64 endedAt = 0; ///< When it was last known to run.
};

/// Returns the command with `redactedPassword` for the value of each option that is named like a secret.
[[nodiscard]] QStringList withSecretOptionsHidden(const QStringList &command);

/// Returns the text of run.json, to which the run's script adds the times and the exit status.
[[nodiscard]] QString runDescriptionOf(const JobSpec &spec, const QString &owner);
[[nodiscard]] Result<RunRecord> runRecordFrom(const QByteArray &text);

/// One pod's `attempts` file.
struct AttemptsFile
{
    QString title;
    QByteArray text;
    qint64 lastSeenAt = 0; ///< When an attempt that has recorded no end was last known to run.
};

[[nodiscard]] RunTimes runTimesFrom(const QList<AttemptsFile> &files);

} // namespace gpuperch
