#include "models/alerts/alertlog.h"

#include "models/storage/userdata.h"

#include <QSqlQuery>

namespace gpuperch {
namespace {

// Far longer than catchUpTime, so that no job which is forgotten here is taken for news.
constexpr std::chrono::seconds alertRetention = std::chrono::days(90);
constexpr qint64 raisesBetweenPrunings = 500;

// `settledAt` is null while an alert stands. `busyUntil` is null once it has been sent.
constexpr auto alertsTable =
    "CREATE TABLE alerts (id INTEGER PRIMARY KEY, audience TEXT, key TEXT, event TEXT, at INTEGER, context "
    "TEXT, namespace TEXT, name TEXT, job TEXT, owner TEXT, reason TEXT, message TEXT, settledAt INTEGER, "
    "busyUntil INTEGER)";

Database::Format alertFormat()
{
    return {Tr::tr("the alerts"),
            {{"CREATE TABLE scopes (audience TEXT, scope TEXT, since INTEGER, PRIMARY KEY (audience, scope))",
              alertsTable, "CREATE INDEX alertsByKey ON alerts (audience, key)",
              "CREATE INDEX alertsByEvent ON alerts (audience, event, at)",
              "CREATE INDEX unsentAlerts ON alerts (audience, id) WHERE busyUntil IS NOT NULL"}}};
}

} // namespace

QString AlertLog::usualPath()
{
    return userDataFolder() + "/alerts.sqlite"_L1;
}

AlertLog::AlertLog(const QString &path, QString audience, Clock &clock)
    : m_audience(std::move(audience)), m_clock(clock), m_database(path, alertFormat())
{
    write([this] { prune(); });
}

qint64 AlertLog::watchedSince(const QString &scope, qint64 now)
{
    qint64 since = now;
    write([&] {
        m_database.execute("INSERT OR IGNORE INTO scopes VALUES (?, ?, ?)", {m_audience, scope, now});
        QSqlQuery found =
            m_database.execute("SELECT since FROM scopes WHERE audience = ? AND scope = ?", {m_audience, scope});
        if (found.next())
            since = found.value(0).toLongLong();
    });
    return since;
}

bool AlertLog::knows(const QString &key)
{
    return !select("key = ? LIMIT 1", {key}).isEmpty();
}

bool AlertLog::raise(const Alert &alert, std::chrono::seconds quiet)
{
    bool isNews = false;
    const bool isRecorded = write([&] {
        const qint64 now = m_clock.secondsSinceEpoch();
        // An alert that cannot stand is never settled, and so always counts as known.
        isNews = m_database
                     .execute("UPDATE alerts SET settledAt = NULL WHERE id = (SELECT max(id) FROM alerts WHERE "
                              "audience = ? AND key = ?) AND (settledAt IS NULL OR settledAt > ?)",
                              {m_audience, alert.key, now - quiet.count()})
                     .numRowsAffected()
                 == 0;
        if (!isNews)
            return;
        const QSqlQuery added = m_database.execute(
            "INSERT INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?)",
            {m_audience, alert.key, nameOf(alert.event), alert.at, alert.context, alert.nameSpace, alert.name,
             alert.jobId, alert.owner, alert.reason, alert.message, m_keepsOutbox ? QVariant(0) : QVariant()});
        if (added.lastInsertId().toLongLong() % raisesBetweenPrunings == 0)
            prune();
    });
    if (isRecorded && isNews)
        emit raised(alert);
    return isRecorded;
}

void AlertLog::settle(const QString &key)
{
    write([&] {
        m_database.execute("UPDATE alerts SET settledAt = ? WHERE audience = ? AND key = ? AND settledAt IS NULL",
                           {m_clock.secondsSinceEpoch(), m_audience, key});
    });
    emit settled();
}

QList<Alert> AlertLog::standing(const QString &context, AlertEvent event, qint64 since)
{
    QList<Alert> alerts;
    std::ranges::transform(select("context = ? AND event = ? AND settledAt IS NULL AND at > ?",
                                  {context, nameOf(event), isStanding(event) ? 0 : since}),
                           std::back_inserter(alerts), &Entry::alert);
    return alerts;
}

QList<AlertLog::Entry> AlertLog::recent(int limit)
{
    return select("1 ORDER BY id DESC LIMIT ?", {limit});
}

std::optional<AlertLog::Entry> AlertLog::beginSending(std::chrono::seconds lease)
{
    const qint64 now = m_clock.secondsSinceEpoch();
    const auto oldestUnsent = [&] {
        return select("busyUntil IS NOT NULL AND at >= ? ORDER BY id LIMIT 1",
                      {now - std::chrono::seconds(catchUpTime).count()});
    };
    // Most of the time there is none, and looking takes no lock. After a failure, only a write connects again.
    if (m_database.status() && oldestUnsent().isEmpty())
        return std::nullopt;
    std::optional<Entry> taken;
    const bool isRecorded = write([&] {
        for (const Entry &entry : oldestUnsent()) {
            // A lease that reaches further than any that is given was taken by a clock that has since been set back.
            const QSqlQuery leased =
                m_database.execute("UPDATE alerts SET busyUntil = ? WHERE id = ? AND busyUntil NOT BETWEEN ? AND ?",
                                   {now + lease.count(), entry.id, now + 1, now + lease.count()});
            if (leased.numRowsAffected() > 0)
                taken = entry;
        }
    });
    return isRecorded ? taken : std::nullopt;
}

bool AlertLog::endSending(qint64 id, bool isDone)
{
    return write([&] {
        m_database.execute("UPDATE alerts SET busyUntil = ? WHERE id = ?", {isDone ? QVariant() : QVariant(0), id});
    });
}

int AlertLog::unsentCount()
{
    QSqlQuery count =
        m_database.execute("SELECT count(*) FROM alerts WHERE audience = ? AND busyUntil IS NOT NULL AND at >= ?",
                           {m_audience, m_clock.secondsSinceEpoch() - std::chrono::seconds(catchUpTime).count()});
    return count.next() ? count.value(0).toInt() : 0;
}

QList<AlertLog::Entry> AlertLog::select(const char *condition, const QVariantList &values)
{
    const QByteArray statement = "SELECT id, settledAt IS NULL, event, key, at, context, namespace, name, job, owner, "
                                 "reason, message FROM alerts WHERE audience = ? AND "
                                 + QByteArray(condition);
    QSqlQuery rows = m_database.execute(statement.constData(), QVariantList{m_audience} + values);
    QList<Entry> entries;
    while (rows.next()) {
        const auto text = [&rows](int column) { return rows.value(column).toString(); };
        // A later release may have raised an event that this one does not know.
        for (const AlertEvent event : alertEventsIn(text(2)).value_or(QList<AlertEvent>())) {
            entries.append({rows.value(0).toLongLong(),
                            {event, text(3), rows.value(4).toLongLong(), text(5), text(6), text(7), text(8), text(9),
                             text(10), text(11)},
                            isStanding(event) && rows.value(1).toBool()});
        }
    }
    return entries;
}

bool AlertLog::write(const std::function<void()> &work)
{
    const Result<void> outcome = m_database.inTransaction(work);
    if (!std::exchange(m_isFailing, !outcome) && !outcome)
        emit failed(outcome.error());
    return outcome.has_value();
}

void AlertLog::prune()
{
    m_database.execute("DELETE FROM alerts WHERE at < ?", {m_clock.secondsSinceEpoch() - alertRetention.count()});
}

} // namespace gpuperch
