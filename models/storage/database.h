#pragma once

#include "models/storage/sqlitefile.h"

namespace gpuperch {

/// An SqliteFile for a program that holds it open for days: it migrates its tables, and outlasts failures.
class Database : public SqliteFile
{
public:
    struct Format
    {
        QString contents; ///< As for SqliteFile.
        /// The statements that lead to each version, the first of them from an empty file. Only append to these.
        QList<QList<const char *>> versions;
    };

    /// A damaged file is set aside.
    Database(const QString &path, const Format &format);

    /// Does all of `work` or nothing, while no other program writes. After a failure, it first connects again.
    [[nodiscard]] Result<void> inTransaction(const std::function<void()> &work);

private:
    void connect();
    void commit();

    const QList<QList<const char *>> m_versions;
};

} // namespace gpuperch
