#pragma once

#include "models/curves/curvesource.h"
#include "models/curves/eventparser.h"
#include "models/storage/sqlitefile.h"

namespace gpuperch {

/// The figures of one curve. The lowest and the highest are of its finite values, and NaN if it has none.
struct ScalarSummary
{
    ScalarKey key;
    double last = 0;
    double min = 0;
    double max = 0;
    qint64 step = 0;     ///< That of the last point.
    double wallTime = 0; ///< That of the last point.
    bool hasNan = false; ///< Some value is NaN or infinite.
};

/// The points that have been read from event files, in an SQLite file that all of a user's programs share
/// (docs/formats.md). Each instance is one connection, for one thread, and blocks. After the first failure its
/// functions do nothing, and status() tells why.
class CurveCache : private SqliteFile
{
public:
    struct File
    {
        qint64 id = 0;
        QByteArray path;     ///< Within the source's folder.
        QByteArray identity; ///< Differs for another file at the same path.
        QString run;         ///< As in ScalarKey.
        EventFileState state;
    };

    /// Opens the user's cache. One that is damaged is begun afresh.
    CurveCache();
    ~CurveCache();
    Q_DISABLE_COPY_MOVE(CurveCache)

    using SqliteFile::status;

    /// Makes the source's files those in `present`, of which only the names count, and returns them with their states.
    /// A file whose identity has changed starts again.
    [[nodiscard]] QList<File> reconcile(const QString &source, const QList<File> &present);
    void forget(const File &file);
    [[nodiscard]] QStringList tagsOf(const File &file);
    /// Adds points that were read from `file.state` on. Returns false, and adds nothing, if another reader has moved
    /// the file on meanwhile.
    bool append(const File &file, const EventFileState &reached, const QHash<QString, ScalarPoints> &points);

    /// Records that the source has been read after its job had ended.
    void setComplete(const QString &source, bool isComplete);
    [[nodiscard]] bool isComplete(const QString &source);

    [[nodiscard]] QList<ScalarKey> keysOf(const QString &source);
    /// Returns every point of a curve. Where a later file starts at an earlier step, as after a restart from a
    /// checkpoint, it takes the place of what the earlier files have from that step on.
    [[nodiscard]] ScalarPoints pointsOf(const QString &source, const ScalarKey &key, const TimeWindow &window = {});
    [[nodiscard]] QList<ScalarSummary> summariesOf(const QString &source, const TimeWindow &window = {});

private:
    void connect();
    void removeIfDamaged();
    void inTransaction(const std::function<void()> &work);
    [[nodiscard]] QList<File> filesOf(const QString &source);
    void appendPoints(qint64 file, const QString &tag, const ScalarPoints &points);
};

} // namespace gpuperch
