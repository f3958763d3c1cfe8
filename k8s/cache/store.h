#pragma once

#include "models/domain/jobfeed.h"

#include <QObject>

#include <unordered_map>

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
        for (const auto &[uid, entry] : m_entries)
            observer(nullptr, &entry.record);
    }

    /// Returns the record with this uid, or null. It is valid until the next change.
    [[nodiscard]] const Record *find(const QString &uid) const
    {
        const auto found = m_entries.find(uid);
        return found == m_entries.cend() ? nullptr : &found->second.record;
    }

    /// Returns all records, in no particular order. They are valid until the next change.
    [[nodiscard]] std::vector<const Record *> records() const
    {
        std::vector<const Record *> all;
        all.reserve(m_entries.size());
        for (const auto &[uid, entry] : m_entries)
            all.push_back(&entry.record);
        return all;
    }

protected:
    void insert(Record record)
    {
        const auto known = m_entries.find(record.uid);
        if (known == m_entries.end()) {
            const QString uid = record.uid;
            const auto added = m_entries.try_emplace(uid, std::move(record), m_generation).first;
            emit recordChanged(nullptr, &added->second.record);
            return;
        }
        Entry &entry = known->second;
        entry.generation = m_generation;
        if (entry.record == record)
            return;
        std::swap(entry.record, record);
        emit recordChanged(&record, &entry.record);
    }

    void erase(const QString &uid)
    {
        if (const auto taken = m_entries.extract(uid))
            emit recordChanged(&taken.mapped().record, nullptr);
    }

    void beginGeneration() { ++m_generation; }

    /// Erases the records that have not been inserted since beginGeneration().
    void eraseOlderGenerations()
    {
        QStringList gone;
        for (const auto &[uid, entry] : m_entries) {
            if (entry.generation != m_generation)
                gone.append(uid);
        }
        for (const QString &uid : std::as_const(gone))
            erase(uid);
    }

private:
    struct Entry
    {
        Entry(Record &&record, int generation) : record(std::move(record)), generation(generation) {}

        Record record;
        int generation;
    };

    // A QHash keeps its values in arrays with room to spare, which wastes much when they are this large.
    std::unordered_map<QString, Entry> m_entries;
    int m_generation = 1;
};

/// Returns the status of a list that is joined from several stores, which is that of the least trustworthy.
[[nodiscard]] FeedStatus combinedStatus(std::initializer_list<const StoreBase *> sources);

} // namespace gpuperch::k8s
