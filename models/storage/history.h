#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/storage/historyentry.h"

#include <QDateTime>
#include <QDir>
#include <QHash>
#include <QObject>

namespace gpuperch {

/// Stores how jobs ended, in one file for each job, so that several programs can share the folder without a lock. A
/// damaged file is set aside; one of a later version is skipped, and never changed or removed. The Workspace or a
/// command owns it, on the main thread.
class History : public QObject
{
    Q_OBJECT

public:
    static constexpr qsizetype defaultCapacity = 200;

    /// The folder is made with the first entry.
    explicit History(const QString &folder, qsizetype capacity = defaultCapacity);

    /// Adds to what is known of the job, as HistoryEntry::updatedBy() does, and drops the oldest beyond the capacity.
    /// Entries with a kept log do not count, and are never dropped. A failure also emits writeFailed().
    Result<void> record(const HistoryEntry &entry);
    /// Deletes the job's entry and its kept log.
    void forget(const QString &context, const QString &id);
    /// Deletes the entries of every context.
    void clear();

    /// Returns the job's folder for models/storage/keptlog.h. The folder exists only if a whole log was kept.
    [[nodiscard]] QString keptLogFolder(const QString &context, const QString &id) const;
    [[nodiscard]] bool hasKeptLog(const HistoryEntry &entry) const;
    /// Reads one file.
    [[nodiscard]] std::optional<HistoryEntry> find(const QString &context, const QString &id) const;
    /// Returns every context's entries, newest first, without logs. Reads the files that changed since the last call.
    [[nodiscard]] QList<HistoryEntry> list() const;
    /// Returns whether a job that is found ended should be added: it has no file, is not too old to stay, and did not
    /// end before the history was cleared.
    [[nodiscard]] bool isMissing(const HistoryEntry &entry) const;
    [[nodiscard]] qsizetype capacity() const { return m_capacity; }

signals:
    /// Emitted when this object changes the history. Other programs' changes are not watched.
    void changed();
    void writeFailed(const gpuperch::Error &error);
    /// Emitted when a damaged file is found. It is const because reading finds the damage.
    void foundDamage(const QString &message) const;

private:
    struct Listed
    {
        QDateTime modified;
        qint64 size = -1;
        std::optional<HistoryEntry> entry;
    };

    [[nodiscard]] QString pathOf(const QString &context, const QString &id) const;
    [[nodiscard]] std::optional<HistoryEntry> readEntry(const QString &path) const;
    [[nodiscard]] QList<HistoryEntry> droppable() const;
    Result<void> write(const QString &path, const Json &object);
    [[nodiscard]] qint64 clearedUntil() const;
    void putAway(const QString &path) const;
    void remove(const QList<HistoryEntry> &entries);

    const QString m_folder;
    const qsizetype m_capacity;
    mutable QHash<QString, Listed> m_listed;
};

} // namespace gpuperch
