#pragma once

#include "models/domain/cluster.h"

#include <QMap>
#include <QSaveFile>

namespace gpuperch {

/// Writes a whole log to a file as the program wrote it, with each line's source before it if several are merged. The
/// file appears complete or not at all. It works on the main thread, and its owner cancels it by destroying it.
class LogDownload : public QObject
{
    Q_OBJECT

public:
    enum class Content { WholeLog, Fallback };

    /// `fallback`, unless empty, is written if the cluster no longer has the log. `keptFolder` is passed to
    /// openWholeLog(); if `cluster` is null, only that folder is read.
    LogDownload(std::shared_ptr<Cluster> cluster, const Job &job, const LogQuery &query, const QString &path,
                QString fallback, const QString &keptFolder);

signals:
    /// Emitted from the event loop, never from the constructor.
    void finished(const gpuperch::Result<gpuperch::LogDownload::Content> &outcome);

private:
    void write(const QList<LogPiece> &pieces);
    void writeLine(const QString &source, const QByteArray &line);
    void finish(const Result<void> &outcome);
    void failToWrite(const QString &reason);

    const std::shared_ptr<Cluster> m_cluster;
    const QString m_fallback;
    QSaveFile m_file;
    QMap<QString, QByteArray> m_openLines;
    bool m_hasReceived = false;
    QObject m_streamOwner;
    LogStream *m_stream = nullptr;
};

} // namespace gpuperch
