#include "models/storage/database.h"

#include "models/storage/storedfile.h"

#include <QDir>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUuid>

namespace gpuperch {

Database::Database(QString path, Format format)
    : m_path(std::move(path)), m_format(std::move(format)), m_connection(QUuid::createUuid().toString())
{
    open();
    if (m_isDamaged)
        open();
}

Database::~Database()
{
    QSqlDatabase::removeDatabase(m_connection);
}

void Database::open()
{
    QSqlDatabase::removeDatabase(m_connection);
    m_status = {};
    if (std::exchange(m_isDamaged, false))
        std::ignore = setAside(m_path);
    if (!m_path.isEmpty()) {
        // Not replaced but created, since another program may be doing the same.
        QDir().mkpath(QFileInfo(m_path).path());
        std::ignore =
            QFile(m_path).open(QIODevice::WriteOnly | QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    }
    QSqlDatabase database = QSqlDatabase::addDatabase(u"QSQLITE"_s, m_connection);
    database.setDatabaseName(m_path.isEmpty() ? u":memory:"_s : m_path);
    database.setConnectOptions(u"QSQLITE_BUSY_TIMEOUT=5000"_s);
    if (!database.open())
        fail(database.lastError().text());
    // A write-ahead log would not work in a home folder on NFS.
    execute("PRAGMA journal_mode = TRUNCATE");
    execute("PRAGMA synchronous = NORMAL");
    migrate();
}

void Database::migrate()
{
    const auto version = [this] {
        QSqlQuery query = execute("PRAGMA user_version");
        return query.next() ? query.value(0).toLongLong() : 0;
    };
    if (version() == m_format.versions.size())
        return;
    execute("BEGIN IMMEDIATE");
    const qint64 found = version();
    if (found > m_format.versions.size()) {
        execute("ROLLBACK");
        m_status = failure({Error::Incompatible,
                            Tr::tr("%1, which keeps %2, was written by a later gpuperch. Upgrade this one to use it.")
                                .arg(m_path, m_format.contents)});
    }
    for (const QList<const char *> &statements : m_format.versions.mid(found)) {
        for (const char *statement : statements)
            execute(statement);
    }
    execute(QByteArray("PRAGMA user_version = " + QByteArray::number(m_format.versions.size())).constData());
    execute("COMMIT");
}

QSqlQuery Database::execute(const char *statement, const QVariantList &values)
{
    QSqlDatabase database = QSqlDatabase::database(m_connection, false);
    QSqlQuery query(database);
    if (!m_status)
        return query;
    query.setForwardOnly(true);
    const bool isPrepared = query.prepare(QString::fromLatin1(statement));
    for (const QVariant &value : values)
        query.addBindValue(value);
    if (!isPrepared || !query.exec()) {
        // SQLITE_CORRUPT and SQLITE_NOTADB.
        const int code = query.lastError().nativeErrorCode().toInt() & 0xff;
        fail(query.lastError().text(), code == 11 || code == 26);
        database.rollback();
    }
    return query;
}

Result<void> Database::inTransaction(const std::function<void()> &work)
{
    if (!m_status)
        open();
    execute("BEGIN IMMEDIATE");
    work();
    execute("COMMIT");
    return m_status;
}

void Database::fail(const QString &cause, bool isDamaged)
{
    m_isDamaged = isDamaged;
    m_status = failure({Error::Refused,
                        Tr::tr("Cannot use %1, which keeps %2. Check that you may write there, and that the disk has "
                               "room.")
                            .arg(m_path, m_format.contents),
                        cause});
}

} // namespace gpuperch
