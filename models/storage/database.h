#pragma once

#include "base/result.h"

#include <QVariant>

class QSqlQuery;

namespace gpuperch {

/// One connection to an SQLite file that a user's programs share, for one thread. Its calls block. After a failure they
/// do nothing, and status() tells why, until inTransaction() connects again.
class Database
{
public:
    struct Format
    {
        QString contents; ///< For messages, such as "the alerts".
        /// The statements that lead to each version, the first of them from an empty file. Only append to these.
        QList<QList<const char *>> versions;
    };

    /// Creates or migrates the file, which only its owner can read. A damaged one is set aside. With an empty path,
    /// the data is kept in memory.
    Database(QString path, Format format);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    [[nodiscard]] const Result<void> &status() const { return m_status; }
    QSqlQuery execute(const char *statement, const QVariantList &values = {});
    /// Does all of `work` or nothing, while no other program writes.
    [[nodiscard]] Result<void> inTransaction(const std::function<void()> &work);

private:
    void open();
    void migrate();
    void fail(const QString &cause, bool isDamaged = false);

    const QString m_path;
    const Format m_format;
    const QString m_connection;
    Result<void> m_status;
    bool m_isDamaged = false;
};

} // namespace gpuperch
