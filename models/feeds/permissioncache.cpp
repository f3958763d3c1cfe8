#include "models/feeds/permissioncache.h"

namespace gpuperch {

void PermissionCache::follow(AccessReview *rights)
{
    if (std::exchange(m_rights, rights) != rights)
        m_answers.clear();
    m_requests = std::make_unique<QObject>();
    m_asked.clear();
    m_waiting.clear();
    m_hasRefused = false;
    if (rights)
        emit changed();
}

void PermissionCache::reconsider()
{
    if (m_hasRefused)
        follow(m_rights);
}

QString PermissionCache::denialReason(UserAction action, const QString &nameSpace, const QString &jobKind)
{
    if (!m_rights || nameSpace.isEmpty())
        return {};
    if (!m_asked.contains(nameSpace)) {
        m_asked.insert(nameSpace);
        m_waiting.append(nameSpace);
        if (m_waiting.size() == 1)
            askNext();
    }
    const auto answer = m_answers.constFind(nameSpace);
    QString denial = answer == m_answers.cend() ? QString() : (*answer)(action, jobKind);
    m_hasRefused |= !denial.isEmpty();
    return denial;
}

void PermissionCache::askNext()
{
    m_rights->fetchDenialReasons(m_waiting.first(), m_requests.get(), [this](const Result<DenialReasons> &denials) {
        const QString nameSpace = m_waiting.takeFirst();
        if (denials)
            m_answers.insert(nameSpace, *denials);
        else
            m_answers.remove(nameSpace);
        if (!m_waiting.isEmpty())
            askNext();
        emit changed();
    });
}

} // namespace gpuperch
