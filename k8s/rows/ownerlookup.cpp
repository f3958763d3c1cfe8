#include "k8s/rows/ownerlookup.h"

#include "k8s/objects/owners.h"

namespace gpuperch::k8s {

void OwnerLookup::ask(const PodRecord &pod)
{
    if (!pod.otherOwner || m_tops.contains(pod.ownerKey))
        return;
    m_tops.insert(pod.ownerKey, nullptr);
    ++m_outstanding;
    if (!m_requests)
        m_requests = std::make_unique<QObject>();
    fetchTopOwner(m_reader, pod.nameSpace, *pod.otherOwner, m_requests.get(),
                  [this, uid = pod.ownerKey](const Result<Reply> &top) {
                      --m_outstanding;
                      if (top && m_tops.contains(uid) && !above(uid)) {
                          m_tops.insert(uid, std::make_shared<const JobRecord>(decodeOne<JobRecord>(top->body)));
                          m_ownersByTop.insert(above(uid)->uid, uid);
                      }
                      m_onAnswer(uid);
                      // The next change of one of its pods asks again.
                      if (!top && top.error().kind == Error::Unreachable)
                          forget(uid);
                  });
}

void OwnerLookup::forget(const QString &ownerUid)
{
    if (const std::shared_ptr<const JobRecord> top = m_tops.take(ownerUid))
        m_ownersByTop.remove(top->uid, ownerUid);
}

} // namespace gpuperch::k8s
