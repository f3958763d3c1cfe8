#pragma once

#include "models/domain/jobfeed.h"

#include <QHash>
#include <QObject>

namespace gpuperch::k8s {

/// The part of a Store that does not depend on the type of its records.
class StoreBase : public QObject
{
    Q_OBJECT

public:
    [[nodiscard]] const FeedStatus &status() const { return m_status; }
    /// Resumes the watch on a new connection; see ListWatch::refresh().
    virtual void refresh() = 0;

signals:
    void statusChanged();
    /// Connect through Store::observe(), which restores the record type. A signal cannot be a template.
    void recordChanged(const void *before, const void *after);

protected:
    void setStatus(const FeedStatus &status);

private:
    FeedStatus m_status;
};

/// The current objects of one collection, each as a compact record. Get one from the Cache, and use it only on the
/// thread that asked for it.
///
/// A `Record` has a `uid`, `==` and `static Record decode(JsonView)`. One that needs only the fields of
/// protobufSchemaOf() says so with a static member `readsCompactLists`.
template <typename Record>
class Store : public StoreBase
{
public:
    /// Receives a record that was added (`before` is null), changed, or removed (`after` is null). It must not release
    /// the store.
    using Observer = std::function<void(const Record *before, const Record *after)>;

    /// Calls `observer` now for each record that is there, and then after each change for as long as `owner` lives.
    void observe(QObject *owner, const Observer &observer) const
    {
        connect(
            this, &StoreBase::recordChanged, owner,
            [observer](const void *before, const void *after) {
                observer(static_cast<const Record *>(before), static_cast<const Record *>(after));
            },
            Qt::DirectConnection);
        for (const Entry &entry : m_entries)
            observer(nullptr, &entry.record);
    }

    /// Returns the record with this uid, or null. It is valid until the next change.
    [[nodiscard]] const Record *find(const QString &uid) const
    {
        const auto found = m_entries.constFind(uid);
        return found == m_entries.cend() ? nullptr : &found->record;
    }

    /// Returns all records, in no particular order. They are valid until the next change.
    [[nodiscard]] std::vector<const Record *> records() const
    {
        std::vector<const Record *> all;
        all.reserve(static_cast<size_t>(m_entries.size()));
        for (const Entry &entry : m_entries)
            all.push_back(&entry.record);
        return all;
    }

protected:
    void insert(Record record)
    {
        Entry &entry = m_entries[record.uid];
        const bool isNew = std::exchange(entry.generation, m_generation) == 0;
        if (!isNew && entry.record == record)
            return;
        std::swap(entry.record, record);
        emit recordChanged(isNew ? nullptr : &record, &entry.record);
    }

    void erase(const QString &uid)
    {
        if (const Entry entry = m_entries.take(uid); entry.generation != 0)
            emit recordChanged(&entry.record, nullptr);
    }

    void beginGeneration() { ++m_generation; }

    /// Erases the records that have not been inserted since beginGeneration().
    void eraseOlderGenerations()
    {
        QStringList gone;
        for (const Entry &entry : std::as_const(m_entries)) {
            if (entry.generation != m_generation)
                gone.append(entry.record.uid);
        }
        for (const QString &uid : std::as_const(gone))
            erase(uid);
    }

private:
    struct Entry
    {
        Record record;
        int generation = 0;
    };

    QHash<QString, Entry> m_entries;
    int m_generation = 1;
};

/// Returns the status of a list that is joined from several stores, which is that of the least trustworthy.
[[nodiscard]] FeedStatus combinedStatus(std::initializer_list<const StoreBase *> sources);

} // namespace gpuperch::k8s
