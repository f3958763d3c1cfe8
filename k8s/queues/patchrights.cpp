#include "k8s/queues/patchrights.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"

namespace gpuperch::k8s {

bool PatchRights::allows(const QString &resource, const QString &nameSpace, const QString &name)
{
    const QStringList question{resource, nameSpace, name};
    if (const auto answer = m_answers.constFind(question); answer != m_answers.cend())
        return *answer;
    m_answers.insert(question, false);
    ++m_unanswered;

    constexpr Resource reviews{"SelfSubjectAccessReview", "authorization.k8s.io/v1", "selfsubjectaccessreviews"};
    QJsonObject review = reviews.object({});
    setAt(review, "spec.resourceAttributes",
          compact({{u"verb"_s, u"patch"_s},
                   {u"group"_s, resource.section(u'/', 0, 0)},
                   {u"resource"_s, resource.section(u'/', 1)},
                   {u"namespace"_s, nameSpace},
                   {u"name"_s, name}}));
    m_client.post(reviews.path(), review, &m_requests, [this, question](const Result<Reply> &reply) {
        m_answers.insert(question, !reply || valueAt(reply->json(), "status.allowed").toBool());
        --m_unanswered;
        m_onAnswer();
    });
    return false;
}

} // namespace gpuperch::k8s
