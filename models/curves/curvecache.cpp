#include "models/curves/curvecache.h"

#include "base/text.h"
#include "models/storage/userdata.h"

#include <QDataStream>
#include <QDateTime>
#include <QFile>
#include <QSqlQuery>

#include <cmath>
#include <mutex>
#include <span>

namespace gpuperch {

namespace {

// The version is in the file's name, so that two releases can share a computer.
QString curveCachePath()
{
    return userCacheFolder() + "/curves-1.sqlite"_L1;
}

constexpr std::array curveSchema{
    "PRAGMA auto_vacuum = FULL",
    "PRAGMA journal_mode = TRUNCATE",
    "PRAGMA synchronous = OFF",
    "PRAGMA foreign_keys = ON",
    "CREATE TABLE IF NOT EXISTS sources (key TEXT PRIMARY KEY, usedOn INTEGER, isComplete INTEGER DEFAULT 0, "
    "summaryWindow TEXT, summaries BLOB)",
    "CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT REFERENCES sources ON DELETE "
    "CASCADE, path BLOB, identity BLOB, run TEXT, position INTEGER DEFAULT 0, startedAt REAL DEFAULT 0, restartStep "
    "INTEGER, UNIQUE (source, path))",
    "CREATE TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, file INTEGER REFERENCES files ON DELETE CASCADE, tag "
    "TEXT, "
    "points BLOB)",
    "CREATE INDEX IF NOT EXISTS chunksByTag ON chunks (file, tag)",
};

constexpr int daysUntilForgotten = 90;
// A running job adds a few points at each reading, which go into its last chunk until that has this size.
constexpr qsizetype smallChunkBytes = 16 * 1024;

static_assert(std::is_trivially_copyable_v<ScalarPoint> && sizeof(ScalarPoint) == 24);

qint64 today()
{
    return QDateTime::currentSecsSinceEpoch() / 86'400;
}

void dropFromStep(ScalarPoints &points, qint64 step)
{
    while (!points.isEmpty() && points.constLast().step >= step)
        points.removeLast();
}

ScalarSummary summaryOf(const ScalarKey &key, const ScalarPoints &points)
{
    const ScalarPoint &last = points.last();
    ScalarSummary summary{key, last.value, qQNaN(), qQNaN(), last.step, last.wallTime};
    for (const ScalarPoint &point : points) {
        summary.hasNan |= !std::isfinite(point.value);
        if (std::isfinite(point.value)) {
            summary.min = std::fmin(summary.min, point.value);
            summary.max = std::fmax(summary.max, point.value);
        }
    }
    return summary;
}

} // namespace

CurveCache::CurveCache() : SqliteFile(curveCachePath(), Tr::tr("the curves"), std::chrono::seconds(30))
{
    connect();
    if (!isDamaged())
        return;
    removeIfDamaged();
    connect();
}

CurveCache::~CurveCache()
{
    removeIfDamaged();
}

// The next connection then starts afresh.
void CurveCache::removeIfDamaged()
{
    close();
    if (isDamaged())
        QFile::remove(path());
}

void CurveCache::connect()
{
    open();
    // Setting this again would be a write.
    const bool isNew = !execute("SELECT 1 FROM sqlite_master").next();
    for (const char *statement : std::span(curveSchema).subspan(isNew ? 0 : 1))
        execute(statement);
    static std::once_flag pruned;
    std::call_once(pruned, [this] { execute("DELETE FROM sources WHERE usedOn < ?", {today() - daysUntilForgotten}); });
}

// After a failure, closing the connection takes the transaction back.
void CurveCache::inTransaction(const std::function<void()> &work)
{
    execute("BEGIN IMMEDIATE");
    work();
    execute("COMMIT");
}

QList<CurveCache::File> CurveCache::filesOf(const QString &source)
{
    QList<File> files;
    QSqlQuery rows =
        execute("SELECT id, path, identity, run, position, startedAt, restartStep FROM files WHERE source = ? "
                "ORDER BY startedAt, path",
                {source});
    while (rows.next())
        files.append({rows.value(0).toLongLong(),
                      rows.value(1).toByteArray(),
                      rows.value(2).toByteArray(),
                      rows.value(3).toString(),
                      {rows.value(4).toLongLong(), rows.value(5).toDouble(),
                       rows.isNull(6) ? std::nullopt : std::optional(rows.value(6).toLongLong())}});
    return files;
}

QList<CurveCache::File> CurveCache::reconcile(const QString &source, const QList<File> &present)
{
    QSet<QByteArray> names;
    for (const File &file : present)
        names.insert(file.identity + ' ' + file.path);
    inTransaction([&] {
        execute(
            "INSERT INTO sources (key, usedOn) VALUES (?, ?) ON CONFLICT DO UPDATE SET usedOn = excluded.usedOn WHERE "
            "usedOn <> excluded.usedOn",
            {source, today()});
        for (const File &file : filesOf(source)) {
            if (!names.remove(file.identity + ' ' + file.path))
                forget(file);
        }
        for (const File &file : present) {
            if (names.contains(file.identity + ' ' + file.path))
                execute("INSERT OR IGNORE INTO files (source, path, identity, run) VALUES (?, ?, ?, ?)",
                        {source, file.path, file.identity, file.run});
        }
    });
    return filesOf(source);
}

void CurveCache::forget(const File &file)
{
    execute("UPDATE sources SET summaryWindow = NULL WHERE key = (SELECT source FROM files WHERE id = ?)", {file.id});
    execute("DELETE FROM files WHERE id = ?", {file.id});
}

QStringList CurveCache::tagsOf(const File &file)
{
    QStringList tags;
    for (QSqlQuery rows = execute("SELECT DISTINCT tag FROM chunks WHERE file = ?", {file.id}); rows.next();)
        tags.append(rows.value(0).toString());
    return tags;
}

bool CurveCache::append(const File &file, const EventFileState &reached, const QHash<QString, ScalarPoints> &points)
{
    bool isOurTurn = false;
    inTransaction([&] {
        const QVariant restart = reached.restartStep ? QVariant(*reached.restartStep) : QVariant();
        isOurTurn =
            execute("UPDATE files SET position = ?, startedAt = ?, restartStep = ? WHERE id = ? AND position = ?",
                    {reached.offset, reached.startedAt, restart, file.id, file.state.offset})
                .numRowsAffected()
            == 1;
        if (!isOurTurn)
            return;
        execute("UPDATE sources SET summaryWindow = NULL WHERE key = (SELECT source FROM files WHERE id = ?)",
                {file.id});
        for (const auto [tag, added] : points.asKeyValueRange())
            appendPoints(file.id, tag, added);
    });
    return isOurTurn;
}

void CurveCache::appendPoints(qint64 file, const QString &tag, const ScalarPoints &points)
{
    const QByteArray bytes = QByteArray::fromRawData(reinterpret_cast<const char *>(points.constData()),
                                                     points.size() * qsizetype{sizeof(ScalarPoint)});
    QSqlQuery last =
        execute("SELECT id, points FROM chunks WHERE id = (SELECT max(id) FROM chunks WHERE file = ? AND tag = ?) "
                "AND length(points) < ?",
                {file, tag, smallChunkBytes});
    if (last.next())
        execute("UPDATE chunks SET points = ? WHERE id = ?",
                {last.value(1).toByteArray().append(bytes), last.value(0)});
    else
        execute("INSERT INTO chunks (file, tag, points) VALUES (?, ?, ?)", {file, tag, bytes});
}

void CurveCache::setComplete(const QString &source, bool isComplete)
{
    if (this->isComplete(source) != isComplete)
        execute("UPDATE sources SET isComplete = ? WHERE key = ?", {isComplete, source});
}

bool CurveCache::isComplete(const QString &source)
{
    return execute("SELECT 1 FROM sources WHERE key = ? AND isComplete", {source}).next();
}

QList<ScalarKey> CurveCache::keysOf(const QString &source)
{
    QList<ScalarKey> keys;
    for (QSqlQuery rows = execute("SELECT DISTINCT run, tag FROM files JOIN chunks ON file = files.id WHERE source = ? "
                                  "ORDER BY run, tag",
                                  {source});
         rows.next();)
        keys.append({rows.value(0).toString(), rows.value(1).toString()});
    return keys;
}

ScalarPoints CurveCache::pointsOf(const QString &source, const ScalarKey &key, const TimeWindow &window)
{
    ScalarPoints points;
    QSqlQuery size =
        execute("SELECT total(length(points)) FROM files JOIN chunks ON file = files.id WHERE source = ? AND "
                "run = ? AND tag = ?",
                {source, key.run, key.tag});
    points.reserve(size.next() ? size.value(0).toLongLong() / qsizetype{sizeof(ScalarPoint)} : 0);
    // A file without this tag has one row, for its restart.
    QSqlQuery rows = execute(
        "SELECT files.id, startedAt, restartStep, chunks.id, path FROM files LEFT JOIN chunks ON file = files.id AND "
        "tag = ? WHERE source = ? AND run = ? ORDER BY startedAt, path, chunks.id",
        {key.tag, source, key.run});
    const bool hasNamedFiles =
        !window.jobName.isEmpty() && std::ranges::any_of(filesOf(source), [&window](const File &file) {
            return window.isNamedForJob(file.path);
        });
    bool isFirstOfFile = true;
    for (qint64 file = 0; rows.next();) {
        if (!(hasNamedFiles ? window.isNamedForJob(rows.value(4).toByteArray())
                            : window.mayBeOwnFile(rows.value(1).toDouble())))
            continue;
        if (std::exchange(file, rows.value(0).toLongLong()) != rows.value(0).toLongLong()) {
            isFirstOfFile = true;
            if (!rows.isNull(2) && window.holds(rows.value(1).toDouble()))
                dropFromStep(points, rows.value(2).toLongLong());
        }
        QSqlQuery chunk = execute("SELECT points FROM chunks WHERE id = ?", {rows.value(3)});
        const QByteArray bytes = chunk.next() ? chunk.value(0).toByteArray() : QByteArray();
        for (qsizetype start = 0; start + qsizetype{sizeof(ScalarPoint)} <= bytes.size();
             start += sizeof(ScalarPoint)) {
            ScalarPoint point;
            std::memcpy(&point, bytes.constData() + start, sizeof point);
            if (!window.holds(point.wallTime))
                continue;
            if (std::exchange(isFirstOfFile, false))
                dropFromStep(points, point.step);
            points.append(point);
        }
    }
    return points;
}

QList<ScalarSummary> CurveCache::summariesOf(const QString &source, const TimeWindow &window)
{
    const QString windowText = u"%1 %2 "_s.arg(window.from, 0, 'f').arg(window.to, 0, 'f') + window.jobName;
    QList<ScalarSummary> summaries;
    inTransaction([&] {
        QSqlQuery stored =
            execute("SELECT summaries FROM sources WHERE key = ? AND summaryWindow = ?", {source, windowText});
        QByteArray bytes = stored.next() ? stored.value(0).toByteArray() : QByteArray();
        if (!stored.isValid()) {
            QDataStream out(&bytes, QIODevice::WriteOnly);
            for (const ScalarKey &key : keysOf(source)) {
                if (const ScalarPoints points = pointsOf(source, key, window); !points.isEmpty()) {
                    const ScalarSummary it = summaryOf(key, points);
                    out << it.key.run << it.key.tag << it.last << it.min << it.max << it.step << it.wallTime
                        << it.hasNan;
                }
            }
            execute("UPDATE sources SET summaries = ?, summaryWindow = ? WHERE key = ?", {bytes, windowText, source});
        }
        for (QDataStream in(bytes); !in.atEnd();) {
            ScalarSummary &it = summaries.emplace_back();
            in >> it.key.run >> it.key.tag >> it.last >> it.min >> it.max >> it.step >> it.wallTime >> it.hasNan;
        }
    });
    return summaries;
}

} // namespace gpuperch
