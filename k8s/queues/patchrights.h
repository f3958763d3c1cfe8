#pragma once

#include "k8s/api/apireader.h"

#include <QHash>

namespace gpuperch::k8s {

/// Asks the cluster what the user may patch, once for each question. `reader` must outlive it.
class PatchRights
{
public:
    PatchRights(ApiReader &reader, std::function<void()> onAnswer) : m_reader(reader), m_onAnswer(std::move(onAnswer))
    {
    }

    /// Returns whether the user may patch the object; see MayPatch. It returns false until the server has answered. If
    /// no answer comes it returns true, and the patch itself will tell.
    [[nodiscard]] bool allows(const QString &resource, const QString &nameSpace, const QString &name);
    [[nodiscard]] bool isAsking() const { return m_unanswered > 0; }

private:
    ApiReader &m_reader;
    const std::function<void()> m_onAnswer;
    QHash<QStringList, bool> m_answers;
    int m_unanswered = 0;
    QObject m_requests;
};

} // namespace gpuperch::k8s
