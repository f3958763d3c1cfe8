#include "models/feeds/allnamespaceswatch.h"

#include "models/domain/cluster.h"

namespace gpuperch {

namespace {

constexpr qsizetype refusalsNamed = 8;

bool isRefusal(const FeedStatus &status)
{
    return status.state == FeedStatus::Unavailable && status.error->kind == Error::Forbidden;
}

} // namespace

AllNamespacesWatch::AllNamespacesWatch(Cluster &cluster, QStringList known, Subject subject, QObject *owner)
    : QObject(owner),
      m_cluster(cluster),
      m_known(std::move(known)),
      m_subject(std::move(subject)),
      m_wide(std::make_unique<QObject>())
{
    m_subject.watch({}, m_wide.get(), std::bind_front(&AllNamespacesWatch::takeWideStatus, this));
}

void AllNamespacesWatch::takeWideStatus(const FeedStatus &status)
{
    if (m_isSearching)
        m_refusal = status;
    if (isRefusal(status) && !m_refusal && m_cluster.accessReview() && m_cluster.namespaces()) {
        m_refusal = status;
        m_isSearching = true;
        m_cluster.namespaces()->list(
            this, [this](const Result<QStringList> &listed) { choose(m_known + listed.value_or(QStringList())); });
    }
    m_subject.show(m_isSearching ? FeedStatus() : status);
}

void AllNamespacesWatch::choose(QStringList candidates)
{
    candidates.removeDuplicates();
    m_leftOut = std::max<qsizetype>(candidates.size() - maxAsked, 0);
    candidates = candidates.mid(0, maxAsked);
    m_cluster.accessReview()->findRefusing(m_subject.action, candidates + QStringList{QString()}, this,
                                           [this, candidates](const Result<QStringList> &refusing) mutable {
                                               m_refused = refusing.value_or(QStringList());
                                               // A server that is starting refuses everybody for a moment, and the wide
                                               // watch is still trying.
                                               if (m_refused.removeAll(QString()) == 0) {
                                                   m_isSearching = false;
                                                   m_subject.show(*std::exchange(m_refusal, std::nullopt));
                                                   return;
                                               }
                                               candidates.removeIf(
                                                   [this](const QString &name) { return m_refused.contains(name); });
                                               narrowTo(candidates);
                                           });
}

void AllNamespacesWatch::narrowTo(const QStringList &allowed)
{
    m_isSearching = false;
    if (allowed.isEmpty()) {
        m_subject.show(*m_refusal);
        return;
    }
    m_wide.reset();
    m_subject.forget();
    m_leftOut += std::max<qsizetype>(allowed.size() - maxWatched, 0);
    for (const QString &name : allowed.mid(0, maxWatched)) {
        m_statuses.insert(name, {});
        m_subject.watch({name}, this, [this, name](const FeedStatus &status) {
            m_statuses.insert(name, status);
            const FeedStatus whole = narrowStatus();
            m_wasComplete |= whole.isComplete();
            m_subject.show(whole);
        });
    }
}

FeedStatus AllNamespacesWatch::narrowStatus() const
{
    QList<FeedStatus> parts = m_statuses.values();
    parts.removeIf(isRefusal);
    if (parts.isEmpty())
        return *m_refusal;
    for (const FeedStatus::State state : {FeedStatus::Unavailable, FeedStatus::Loading, FeedStatus::Stale}) {
        if (const auto part = std::ranges::find(parts, state, &FeedStatus::state); part != parts.end())
            return m_wasComplete && part->error ? FeedStatus{FeedStatus::Stale, part->error} : *part;
    }
    QStringList sentences{coverage()};
    for (const auto [name, status] : m_statuses.asKeyValueRange()) {
        if (status.error && !isRefusal(status))
            sentences.append(u"%1: %2"_s.arg(name, status.error->message));
    }
    return {FeedStatus::Live, Error{Error::Forbidden, sentences.join(u' '), m_refusal->error->detail}};
}

QString AllNamespacesWatch::coverage() const
{
    QStringList shown;
    QStringList refused;
    for (const auto [name, status] : m_statuses.asKeyValueRange())
        (isRefusal(status) ? refused : shown).append(name);
    refused += m_refused;

    QString text = Tr::tr("You may not list all namespaces at once, so this covers only %1.").arg(shown.join(u", "));
    if (refused.size() > refusalsNamed)
        text += u' '
                + Tr::tr("Refused: %1 and %2 more.")
                      .arg(refused.first(refusalsNamed).join(u", "))
                      .arg(refused.size() - refusalsNamed);
    else if (!refused.isEmpty())
        text += u' ' + Tr::tr("Refused: %1.").arg(refused.join(u", "));
    if (m_leftOut > 0)
        text += u' '
                + Tr::tr("There are too many namespaces, so this leaves out %1 of them. Choose one of those to see it.")
                      .arg(m_leftOut);
    return text;
}

} // namespace gpuperch
