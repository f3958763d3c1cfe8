#include "k8s/access/kubeaccessreview.h"

#include "base/json.h"
#include "k8s/api/apireader.h"
#include "k8s/api/resource.h"
#include "k8s/objects/kinds.h"
#include "k8s/objects/metadata.h"

#include <map>

namespace gpuperch::k8s {

namespace {

constexpr Resource rulesReviews{"SelfSubjectRulesReview", "authorization.k8s.io/v1", "selfsubjectrulesreviews"};
constexpr qsizetype reviewsAtOnce = 8;

Json reviewOf(const AccessQuestion &question)
{
    Json review = resource::accessReviews.object({});
    setAt(review, "spec.resourceAttributes",
          compact({{"verb", question.need.verb},
                   {"group", question.need.group},
                   {"resource", question.need.resource.section(u'/', 0, 0)},
                   {"subresource", question.need.resource.section(u'/', 1)},
                   {"namespace", question.nameSpace}}));
    return review;
}

QString obstacleIn(const Json &rules, const QString &nameSpace, UserAction action, const QString &jobKind)
{
    const auto lackingAs = [&](const QString &kind) {
        return missingPermissions(action, kind, std::bind_front(mayHave, rules));
    };
    const QList<Permission> lacking = lackingAs(jobKind);
    // The wizard makes operators' jobs too.
    const auto canBeMade = [&](const WorkloadKind &kind) {
        return QLatin1StringView(kind.group) == "kubeflow.org"_L1 && kind.type == JobType::Training
               && lackingAs(shownNameOf(kind)).isEmpty();
    };
    if (lacking.isEmpty() || (action == UserAction::SubmitJob && std::ranges::any_of(workloadKinds(), canBeMade)))
        return {};
    return Tr::tr("Not permitted in %1. Ask an admin for %2.").arg(nameSpace, textOf(lacking));
}

} // namespace

void findDenied(ApiReader &reader, const QList<AccessQuestion> &questions, QObject *owner,
                const Callback<QList<AccessQuestion>> &done, const QList<AccessQuestion> &deniedSoFar)
{
    const QList<AccessQuestion> round = questions.mid(0, reviewsAtOnce);
    const auto replies = std::make_shared<std::map<qsizetype, Result<Reply>>>();
    const auto goOn = [=, &reader] {
        QList<AccessQuestion> denied = deniedSoFar;
        for (const auto &[index, reply] : *replies) {
            if (!reply) {
                done(failure(reply.error()));
                return;
            }
            if (!asBool(valueAt(reply->json(), "status.allowed")))
                denied.append(round[index]);
        }
        if (questions.size() > round.size())
            findDenied(reader, questions.sliced(round.size()), owner, done, denied);
        else
            done(denied);
    };
    if (round.isEmpty())
        QMetaObject::invokeMethod(owner, goOn, Qt::QueuedConnection);
    for (qsizetype index = 0; index < round.size(); ++index) {
        reader.review(resource::accessReviews, reviewOf(round[index]), owner, [=](const Result<Reply> &reply) {
            replies->emplace(index, reply);
            if (std::ssize(*replies) == round.size())
                goOn();
        });
    }
}

void KubeAccessReview::fetchDenialReasons(const QString &nameSpace, QObject *owner, Callback<DenialReasons> done)
{
    Json review = rulesReviews.object({});
    setAt(review, "spec.namespace", nameSpace);
    m_reader.review(rulesReviews, review, owner, [=](const Result<Reply> &reply) {
        done(reply.map([&](const Reply &answer) -> DenialReasons {
            // Every refresh of the window's actions asks, and an admin's rules run to hundreds.
            return
                [rules = objectAt(answer.json(), "status"), nameSpace,
                 known = QHash<std::pair<int, QString>, QString>()](UserAction action, const QString &jobKind) mutable {
                    const std::pair key{static_cast<int>(action), jobKind};
                    if (!known.contains(key))
                        known.insert(key, obstacleIn(rules, nameSpace, action, jobKind));
                    return known.value(key);
                };
        }));
    });
}

void KubeAccessReview::findRefusing(UserAction action, const QStringList &namespaces, QObject *owner,
                                    Callback<QStringList> done)
{
    QList<AccessQuestion> questions;
    for (const QString &nameSpace : namespaces) {
        for (const Permission &need : needsOf(action))
            questions.append({need, nameSpace});
    }
    findDenied(m_reader, questions, owner, [done](const Result<QList<AccessQuestion>> &denied) {
        done(denied.map([](const QList<AccessQuestion> &noes) {
            QStringList names;
            std::ranges::transform(noes, std::back_inserter(names), &AccessQuestion::nameSpace);
            names.removeDuplicates();
            return names;
        }));
    });
}

void KubeAccessReview::watchUser(QObject *owner, std::function<void()> onChange)
{
    m_reader.whenReplaced(owner, std::move(onChange));
}

} // namespace gpuperch::k8s
