#include "k8s/queues/patchrights.h"

#include "base/json.h"
#include "k8s/api/resource.h"
#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {

bool PatchRights::allows(const QString &resource, const QString &nameSpace, const QString &name)
{
    const QStringList question{resource, nameSpace, name};
    if (const auto answer = m_answers.constFind(question); answer != m_answers.cend())
        return *answer;
    m_answers.insert(question, false);
    ++m_unanswered;

    Json review = resource::accessReviews.object({});
    setAt(review, "spec.resourceAttributes",
          compact({{"verb", u"patch"_s},
                   {"group", resource.section(u'/', 0, 0)},
                   {"resource", resource.section(u'/', 1)},
                   {"namespace", nameSpace},
                   {"name", name}}));
    m_reader.review(resource::accessReviews, review, &m_requests, [this, question](const Result<Reply> &reply) {
        m_answers.insert(question, !reply || asBool(valueAt(reply->json(), "status.allowed")));
        --m_unanswered;
        m_onAnswer();
    });
    return false;
}

} // namespace gpuperch::k8s
