#include "k8s/volumes/helperpool.h"

#include "base/filenames.h"
#include "base/steps.h"
#include "base/text.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/creation/factgathering.h"
#include "k8s/creation/submission.h"
#include "k8s/streams/podwait.h"

#include <QDir>
#include <QTimer>

namespace gpuperch::k8s {

/// One helper pod and those who use it. It deletes itself when they have all gone.
class HelperPool::Helper : public QObject
{
public:
    Helper(HelperPool &pool, HelperMount wanted, bool mayBind)
        : QObject(&pool), m_pool(pool), m_wanted(std::move(wanted)), m_mayBind(mayBind)
    {
        m_host.root = bytesOfFileName(QDir::cleanPath(textAt(m_wanted.mount, "mountPath")));
        m_lingering.setSingleShot(true);
        m_lingering.callOnTimeout(this, [this] {
            m_isSpent = true;
            // Nobody will come to a pod that has not started yet, so it would wait until its time limit.
            if (!m_outcome && !m_job.name.isEmpty())
                m_pool.m_client.remove(resource::jobs.path(m_job.nameSpace, m_job.name), m_job.id, &m_pool,
                                       [](const Result<Reply> &) {});
            deleteLater();
        });
        for (const auto step : {&Helper::gatherFacts, &Helper::submit, &Helper::awaitPod, &Helper::hold})
            m_steps.add(std::bind_front(step, this));
        m_steps.run([this](const Result<void> &outcome) {
            m_outcome = outcome.map([this] { return m_host; });
            m_isSpent = !outcome;
            answerUsers();
        });
    }

    /// Returns whether it has failed or ended.
    [[nodiscard]] bool isSpent() const { return m_isSpent; }

    void addUser(QObject *user, std::chrono::milliseconds linger, const WaitHandler &onWait,
                 const Callback<FileHost> &done)
    {
        ++m_users;
        m_lingering.stop();
        m_waiting.append({user, onWait, done});
        connect(user, &QObject::destroyed, this, [this, linger] {
            if (--m_users == 0)
                m_lingering.start(linger);
        });
        if (m_outcome)
            QTimer::singleShot(0, this, [this] { answerUsers(); });
    }

private:
    struct User
    {
        QPointer<QObject> owner;
        WaitHandler onWait;
        Callback<FileHost> done;
    };

    void gatherFacts(const Callback<void> &next)
    {
        k8s::gatherFacts(
            m_pool.m_client, m_wanted.nameSpace, &m_steps, [this, next](const Result<ClusterFacts> &facts) {
                const ClaimFacts *claim = facts ? facts->claim(m_wanted.claimName()) : nullptr;
                if (claim && !claim->isBound && !m_mayBind)
                    next(failure(
                        {Error::NotFound, Tr::tr("Nothing has been written to the claim %1 yet.").arg(claim->name)}));
                else
                    next(facts.map([this](const ClusterFacts &found) { m_facts = found; }));
            });
    }

    void submit(const Callback<void> &next)
    {
        const QString claim = m_wanted.claimName();
        QStringList lists{resource::pods.path(m_wanted.nameSpace)};
        if (const ClaimFacts *known = m_facts.claim(claim);
            claim.isEmpty() ? m_wanted.node.isEmpty() : known && !known->isBound)
            lists.append(resource::nodes.path());
        m_pool.m_client.getAll(lists, &m_steps, [=, this](const QList<Result<Reply>> &replies) {
            const auto itemsOf = [&replies](qsizetype index) {
                return objectsAt(objectIn(replies.value(index)), "items");
            };
            m_host.isUnused = m_wanted.lender.is_null() && replies.first() && !hasJobOn(claim, itemsOf(0));
            const Result<Json> job = filesHelper(m_wanted, m_facts, itemsOf(0), itemsOf(1));
            if (!job) {
                next(failure(job.error()));
                return;
            }
            new Submission(m_pool.m_client, {{*job}}, Submitter::Mode::Create, &m_steps,
                           [this, next](const Result<SubmitResult> &receipt) {
                               next(receipt.map([this](const SubmitResult &made) { m_job = made.job; }));
                           });
        });
    }

    void awaitPod(const Callback<void> &next)
    {
        const auto onWait = [this](const QString &message) {
            for (const User &user : QList(m_waiting)) {
                if (user.owner && user.onWait)
                    user.onWait(message);
            }
        };
        waitForPod(m_pool.m_cache, m_job, &m_steps, onWait, [this, next](const Result<PodContainer> &pod) {
            // Nobody will come to it, so it would wait until its time limit.
            if (!pod)
                m_pool.m_client.remove(resource::jobs.path(m_job.nameSpace, m_job.name), m_job.id, &m_steps,
                                       [pod, next](const Result<Reply> &) { next(failure(pod.error())); });
            else
                next(pod.map([this](const PodContainer &place) { m_host.place = place; }));
        });
    }

    void hold(const Callback<void> &next)
    {
        auto *lifeline = new PodProcess(m_pool.m_client, m_host.place, {}, PodProcess::Input::Stream, &m_steps);
        const QMetaObject::Connection refusal =
            connect(lifeline, &RemoteProcess::finished, this, [next](const Result<int> &status) {
                next(failure(
                    status ? Error{Error::Refused, Tr::tr("The pod that reads the volume ended too soon. Try again.")}
                           : status.error()));
            });
        connect(lifeline, &RemoteProcess::finished, this, [this] { m_isSpent = true; });
        connect(lifeline, &RemoteProcess::started, this, [=] {
            disconnect(refusal);
            lifeline->write("\n");
            next({});
        });
    }

    void answerUsers()
    {
        const Result<FileHost> outcome = *m_outcome;
        for (const User &user : std::exchange(m_waiting, {})) {
            if (user.owner)
                user.done(outcome);
        }
    }

    HelperPool &m_pool;
    const HelperMount m_wanted;
    const bool m_mayBind;
    ClusterFacts m_facts;
    JobRef m_job;
    FileHost m_host;
    std::optional<Result<FileHost>> m_outcome;
    QList<User> m_waiting;
    int m_users = 0;
    bool m_isSpent = false;
    QTimer m_lingering;
    Steps m_steps; ///< It owns the requests and the connection that keeps the pod.
};

void HelperPool::acquire(const HelperMount &wanted, bool mayBind, std::chrono::milliseconds linger, QObject *user,
                         const WaitHandler &onWait, const Callback<FileHost> &done)
{
    m_helpers.removeIf([](const auto &entry) { return !entry.value(); });
    QPointer<QObject> &known = m_helpers[wanted.key() + (mayBind ? "+" : "")];
    auto *helper = dynamic_cast<Helper *>(known.get());
    if (!helper || helper->isSpent())
        known = helper = new Helper(*this, wanted, mayBind);
    helper->addUser(user, linger, onWait, done);
}

} // namespace gpuperch::k8s
