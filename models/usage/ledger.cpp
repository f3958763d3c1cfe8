#include "models/usage/ledger.h"

#include "models/storage/userdata.h"

#include <QFile>
#include <QSqlQuery>

#include <map>

namespace gpuperch {
namespace {

constexpr int ledgerVersion = 1;

constexpr std::array ledgerSchema{
    "CREATE TABLE IF NOT EXISTS sources (id INTEGER PRIMARY KEY, address TEXT NOT NULL, cluster TEXT NOT NULL, "
    "UNIQUE (address, cluster))",
    "CREATE TABLE IF NOT EXISTS accounts (id INTEGER PRIMARY KEY, team TEXT NOT NULL, owner TEXT NOT NULL, "
    "model TEXT NOT NULL, UNIQUE (team, owner, model))",
    "CREATE TABLE IF NOT EXISTS pods (source INTEGER, day INTEGER, pod INTEGER, startedAt INTEGER, endedAt INTEGER, "
    "job INTEGER, account INTEGER, gpus REAL, waited INTEGER, busy REAL, idle REAL, readTo INTEGER, name TEXT, "
    "PRIMARY KEY (source, day, pod, startedAt)) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS observations (source INTEGER, team TEXT, startedAt INTEGER, endedAt INTEGER, "
    "PRIMARY KEY (source, team, startedAt)) WITHOUT ROWID",
    "PRAGMA user_version = 1",
};

// An end only moves later, and a known model is never replaced by an unknown one. Readings are added only for the time
// after `readTo`, so that two programs which read the same GPUs count each second once. The last values are whether
// the model is known, and the length of the readings' period, twice.
constexpr auto upsertPod =
    "INSERT INTO pods VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
    "endedAt = max(endedAt, excluded.endedAt), gpus = max(gpus, excluded.gpus), waited = max(waited, excluded.waited), "
    "account = iif(?, excluded.account, account), "
    "busy = busy + excluded.busy * min(max(excluded.readTo - readTo, 0) * 1.0 / ?, 1), "
    "idle = idle + excluded.idle * min(max(excluded.readTo - readTo, 0) * 1.0 / ?, 1), "
    "readTo = max(readTo, excluded.readTo)";

// Qt binds a null string as NULL, which equals nothing.
QString neverNull(const QString &text)
{
    return text.isNull() ? u""_s : text;
}

} // namespace

QString ledgerPath()
{
    return userDataFolder() + "/usage.sqlite"_L1;
}

Ledger::Ledger(QString file, Mode mode) : SqliteFile(std::move(file), Tr::tr("the GPU-hours"), std::chrono::seconds(10))
{
    if (mode == Mode::Read && !QFile::exists(path()))
        return;
    open();
    const qint64 version = readVersion(ledgerVersion);
    if (version == 0 && mode == Mode::Write)
        createTables();
    m_hasTables = version != 0 || mode == Mode::Write;
}

void Ledger::createTables()
{
    execute("BEGIN IMMEDIATE");
    for (const char *statement : ledgerSchema)
        execute(statement);
    execute("COMMIT");
}

void Ledger::write(const LedgerEntry &entry)
{
    execute("BEGIN IMMEDIATE");
    const qint64 source = numberOf("SELECT id FROM sources WHERE address = ? AND cluster = ?",
                                   "INSERT INTO sources (address, cluster) VALUES (?, ?)",
                                   {neverNull(entry.cluster.address), neverNull(entry.cluster.id)});
    writePods(source, entry.ended, 0);
    writePods(source, entry.running, entry.runningSince);
    for (const Observation &observation : entry.observations)
        writeObservation(source, observation);
    execute("COMMIT");
}

qint64 Ledger::numberOf(const char *find, const char *insert, const QVariantList &values)
{
    QSqlQuery found = execute(find, values);
    return nextRow(found) ? found.value(0).toLongLong() : execute(insert, values).lastInsertId().toLongLong();
}

void Ledger::writePods(qint64 source, const QList<PodUse> &uses, qint64 since)
{
    // A start from a clock that was far wrong must not fill the disk with days.
    constexpr qint64 longestPodLife = 5 * 366 * secondsPerDay;
    QSqlQuery upsert = prepared(upsertPod);
    std::map<std::tuple<QString, QString, QString>, qint64> accounts;
    for (const PodUse &use : uses) {
        qint64 &account = accounts[{use.team, use.owner, use.model}];
        if (account == 0)
            account = numberOf("SELECT id FROM accounts WHERE team = ? AND owner = ? AND model = ?",
                               "INSERT INTO accounts (team, owner, model) VALUES (?, ?, ?)",
                               {neverNull(use.team), neverNull(use.owner), neverNull(use.model)});
        const Period unwritten{std::max(since, use.period.to - longestPodLife), use.period.to};
        forEachDayOf(use, unwritten, [&](qint64 day, const PodDay &part) {
            const Period read = use.activity.value(0).period.within(use.period).within(periodOfDay(day));
            const qint64 length = std::max<qint64>(read.seconds(), 1);
            run(upsert,
                {source, day, part.pod, part.startedAt, part.endedAt, part.job, account, part.gpus, part.waited,
                 part.busy, part.idle, read.isEmpty() ? 0 : read.to, use.pod, !use.model.isEmpty(), length, length});
        });
    }
}

void Ledger::writeObservation(qint64 source, const Observation &observation)
{
    execute("INSERT INTO observations VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
            "endedAt = max(endedAt, excluded.endedAt)",
            {source, neverNull(observation.team), observation.period.from, observation.period.to});
}

// Somebody who may not read a cluster's id knows it only by its address, so the addresses join the two.
QList<qint64> Ledger::sourcesOf(const ClusterIdentity &cluster)
{
    if (!m_hasTables)
        return {};
    const QString address = neverNull(cluster.address);
    QString id = neverNull(cluster.id);
    if (id.isEmpty()) {
        QSqlQuery known =
            execute("SELECT cluster FROM sources WHERE address = ? AND cluster <> '' ORDER BY id DESC", {address});
        id = nextRow(known) ? known.value(0).toString() : id;
    }
    QList<qint64> sources;
    QSqlQuery rows = execute("WITH same AS (SELECT * FROM sources WHERE cluster <> '' AND cluster = ?) "
                             "SELECT id FROM same UNION SELECT id FROM sources WHERE cluster = '' AND "
                             "(address = ? OR address IN (SELECT address FROM same))",
                             {id, address});
    while (nextRow(rows))
        sources.append(rows.value(0).toLongLong());
    return sources;
}

UsageAccount Ledger::account(qint64 number)
{
    QSqlQuery row = execute("SELECT team, owner, model FROM accounts WHERE id = ?", {number});
    return nextRow(row) ? UsageAccount{row.value(0).toString(), row.value(1).toString(), row.value(2).toString()}
                        : UsageAccount();
}

QList<Observation> Ledger::observations(qint64 source, const Period &period)
{
    QList<Observation> found;
    QSqlQuery rows =
        execute("SELECT team, startedAt, endedAt FROM observations WHERE source = ? AND startedAt < ? AND endedAt > ?",
                {source, period.to, period.from});
    while (nextRow(rows))
        found.append({rows.value(0).toString(), {rows.value(1).toLongLong(), rows.value(2).toLongLong()}});
    return found;
}

void Ledger::readDay(qint64 source, qint64 day, std::vector<PodDay> &rows)
{
    QSqlQuery row = execute("SELECT pod, job, startedAt, endedAt, gpus, busy, idle, waited, account FROM pods "
                            "WHERE source = ? AND day = ?",
                            {source, day});
    while (nextRow(row))
        rows.push_back({row.value(0).toLongLong(), row.value(1).toLongLong(), row.value(2).toLongLong(),
                        row.value(3).toLongLong(), row.value(4).toDouble(), row.value(5).toDouble(),
                        row.value(6).toDouble(), row.value(7).toLongLong(), row.value(8).toLongLong()});
}

} // namespace gpuperch
