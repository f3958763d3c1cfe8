#pragma once

#include "k8s/api/apireader.h"
#include "k8s/objects/records.h"

#include <QHash>

namespace gpuperch::k8s {

/// Finds and remembers the top owner above each PodRecord::otherOwner. It works on the thread that first asks, and
/// `reader` must outlive it. What it returns is valid until the next change.
class OwnerLookup
{
public:
    /// `onAnswer` is called with the uid that was asked about, whether or not a top owner was found.
    OwnerLookup(ApiReader &reader, std::function<void(const QString &)> onAnswer)
        : m_reader(reader), m_onAnswer(std::move(onAnswer))
    {
    }

    /// Starts looking, unless the pod has no other owner, or that has been asked about.
    void ask(const PodRecord &pod);
    void forget(const QString &ownerUid);
    [[nodiscard]] bool isReading() const { return m_outstanding > 0; }

    /// Returns the top owner above a pod's own, or null.
    [[nodiscard]] const JobRecord *above(const QString &ownerUid) const { return m_tops.value(ownerUid).get(); }
    /// Returns the top owner with this uid, or null.
    [[nodiscard]] const JobRecord *find(const QString &topUid) const { return above(m_ownersByTop.value(topUid)); }
    [[nodiscard]] QStringList ownersBelow(const QString &topUid) const { return m_ownersByTop.values(topUid); }

private:
    ApiReader &m_reader;
    const std::function<void(const QString &)> m_onAnswer;
    QHash<QString, std::shared_ptr<const JobRecord>> m_tops;
    QMultiHash<QString, QString> m_ownersByTop;
    int m_outstanding = 0;
    std::unique_ptr<QObject> m_requests; ///< Made by the first request, so that it lives on that thread.
};

} // namespace gpuperch::k8s
