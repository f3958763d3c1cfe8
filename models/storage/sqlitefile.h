#pragma once

#include "base/result.h"

#include <QVariant>

class QSqlQuery;

namespace gpuperch {

/// One connection to an SQLite file that a user's programs share, for one thread. Its calls block. After a failure they
/// do nothing, and status() has the cause. Closing the connection takes back a transaction that is left open.
class SqliteFile
{
public:
    Q_DISABLE_COPY_MOVE(SqliteFile)

    [[nodiscard]] const Result<void> &status() const { return m_status; }
    [[nodiscard]] bool isDamaged() const { return m_isDamaged; }
    QSqlQuery execute(const char *statement, const QVariantList &values = {});

protected:
    /// `contents` is for messages, such as "the alerts". With an empty path, the data is kept in memory.
    SqliteFile(QString path, QString contents, std::chrono::seconds patienceWithLocks);
    ~SqliteFile();

    [[nodiscard]] const QString &path() const { return m_path; }
    /// Connects afresh, and forgets any failure. A missing file is created, readable by its owner alone.
    void open();
    void close();
    /// Returns the file's `user_version`, and fails if that is beyond `latest`.
    [[nodiscard]] qint64 readVersion(qint64 latest);

    [[nodiscard]] QSqlQuery prepared(const char *statement);
    void run(QSqlQuery &query, const QVariantList &values);
    [[nodiscard]] bool nextRow(QSqlQuery &query);

private:
    void fail(const QSqlQuery &query);

    const QString m_path;
    const QString m_contents;
    const std::chrono::milliseconds m_patience;
    const QString m_connection;
    Result<void> m_status;
    bool m_isDamaged = false;
};

} // namespace gpuperch
