#include "models/storage/sqlitefile.h"

#include <QDir>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUuid>

namespace gpuperch {

SqliteFile::SqliteFile(QString path, QString contents, std::chrono::seconds patienceWithLocks)
    : m_path(std::move(path)),
      m_contents(std::move(contents)),
      m_patience(patienceWithLocks),
      m_connection(QUuid::createUuid().toString())
{
}

SqliteFile::~SqliteFile()
{
    close();
}

void SqliteFile::open()
{
    close();
    m_status = {};
    m_isDamaged = false;
    if (!m_path.isEmpty()) {
        // Not replaced but created, since another program may be doing the same.
        QDir().mkpath(QFileInfo(m_path).path());
        std::ignore =
            QFile(m_path).open(QIODevice::WriteOnly | QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    }
    QSqlDatabase database = QSqlDatabase::addDatabase(u"QSQLITE"_s, m_connection);
    database.setDatabaseName(m_path.isEmpty() ? u":memory:"_s : m_path);
    database.setConnectOptions(u"QSQLITE_BUSY_TIMEOUT=%1"_s.arg(m_patience.count()));
    if (!database.open())
        m_status = failure({Error::Refused,
                            Tr::tr("Cannot open %1, which keeps %2. Check its permissions.").arg(m_path, m_contents),
                            database.lastError().text()});
}

void SqliteFile::close()
{
    QSqlDatabase::removeDatabase(m_connection);
}

qint64 SqliteFile::readVersion(qint64 latest)
{
    QSqlQuery stored = execute("PRAGMA user_version");
    const qint64 version = nextRow(stored) ? stored.value(0).toLongLong() : 0;
    if (version > latest)
        m_status = failure(
            {Error::Incompatible, Tr::tr("%1, which keeps %2, is of a later release of gpuperch. Upgrade to use it.")
                                      .arg(m_path, m_contents)});
    return version;
}

QSqlQuery SqliteFile::prepared(const char *statement)
{
    QSqlQuery query(QSqlDatabase::database(m_connection, false));
    query.setForwardOnly(true);
    if (m_status && !query.prepare(QString::fromLatin1(statement)))
        fail(query);
    return query;
}

void SqliteFile::run(QSqlQuery &query, const QVariantList &values)
{
    if (!m_status)
        return;
    for (int index = 0; index < values.size(); ++index)
        query.bindValue(index, values[index]);
    if (!query.exec())
        fail(query);
}

QSqlQuery SqliteFile::execute(const char *statement, const QVariantList &values)
{
    QSqlQuery query = prepared(statement);
    run(query, values);
    return query;
}

// Damage may show only part of the way through the rows, which must not pass for their end.
bool SqliteFile::nextRow(QSqlQuery &query)
{
    if (!m_status)
        return false;
    if (query.next())
        return true;
    if (query.lastError().isValid())
        fail(query);
    return false;
}

void SqliteFile::fail(const QSqlQuery &query)
{
    // SQLITE_CORRUPT and SQLITE_NOTADB.
    const int code = query.lastError().nativeErrorCode().toInt() & 0xff;
    m_isDamaged = code == 11 || code == 26;
    const QString message =
        m_isDamaged ? Tr::tr("%1, which keeps %2, is damaged. Restore it from a backup, or remove it.")
                    : Tr::tr("Cannot use %1, which keeps %2. Check its permissions and the disk's free room.");
    m_status = failure({Error::Refused, message.arg(m_path, m_contents), query.lastError().text()});
}

} // namespace gpuperch
