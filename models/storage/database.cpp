#include "models/storage/database.h"

#include "models/storage/storedfile.h"

#include <QSqlQuery>

namespace gpuperch {

Database::Database(const QString &path, const Format &format)
    : SqliteFile(path, format.contents, std::chrono::seconds(5)), m_versions(format.versions)
{
    connect();
    if (isDamaged())
        connect();
}

void Database::connect()
{
    close();
    if (isDamaged())
        std::ignore = setAside(path());
    open();
    // A write-ahead log would not work in a home folder on NFS.
    execute("PRAGMA journal_mode = TRUNCATE");
    execute("PRAGMA synchronous = NORMAL");
    if (readVersion(m_versions.size()) == m_versions.size())
        return;
    // Another program may migrate it first.
    execute("BEGIN IMMEDIATE");
    for (const QList<const char *> &statements : m_versions.mid(readVersion(m_versions.size()))) {
        for (const char *statement : statements)
            execute(statement);
    }
    execute(QByteArray("PRAGMA user_version = " + QByteArray::number(m_versions.size())).constData());
    commit();
}

Result<void> Database::inTransaction(const std::function<void()> &work)
{
    if (!status())
        connect();
    execute("BEGIN IMMEDIATE");
    work();
    commit();
    return status();
}

// A transaction that has failed must not keep its lock.
void Database::commit()
{
    execute("COMMIT");
    if (!status())
        close();
}

} // namespace gpuperch
