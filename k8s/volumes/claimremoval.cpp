#include "k8s/volumes/claimremoval.h"

#include "base/json.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/manifests/claimusers.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/records.h"
#include "k8s/volumes/claimrows.h"

#include <QElapsedTimer>
#include <QTimer>

namespace gpuperch::k8s {
namespace {

class ClaimRemoval : public QObject
{
public:
    ClaimRemoval(ApiClient &client, Claim claim, QObject *owner, Callback<void> done)
        : QObject(owner), m_client(client), m_claim(std::move(claim)), m_done(std::move(done))
    {
        m_clock.start();
        checkHolders();
    }

private:
    // The pods of a job that was just deleted are marked a moment later.
    static constexpr qint64 patienceForMarksMs = 3000;
    // Twice a pod's usual grace period.
    static constexpr qint64 patienceForPodsMs = 60'000;
    static constexpr int pauseMs = 500;

    [[nodiscard]] QString path() const { return resource::claims.path(m_claim.nameSpace, m_claim.name); }

    void checkHolders()
    {
        m_client.get(resource::pods.path(m_claim.nameSpace), this, [this](const Result<Reply> &pods) {
            if (!pods && pods.error().kind != Error::Forbidden) {
                conclude(failure(pods.error()));
                return;
            }
            QStringList holders;
            bool areAllLeaving = true;
            for (const Json &pod : podsUsing(m_claim.name, objectsAt(objectIn(pods), "items"))) {
                holders.append(decodeOne<ClaimUserRecord>(jsonBytes(pod, JsonLayout::Indented)).name);
                areAllLeaving &= !textAt(pod, "metadata.deletionTimestamp").isEmpty()
                                 || labelOf(pod, label::type) == label::helperType;
            }
            holders.removeDuplicates();
            if (holders.isEmpty())
                remove();
            else if (m_clock.elapsed() < (areAllLeaving ? patienceForPodsMs : patienceForMarksMs))
                QTimer::singleShot(pauseMs, this, &ClaimRemoval::checkHolders);
            else
                conclude(
                    failure({Error::Refused, Tr::tr("The claim %1 was not deleted, because it is in use by: %2. Delete "
                                                    "those first, finished jobs too.")
                                                 .arg(m_claim.name, oneLine(holders.join(u", "), 300))}));
        });
    }

    void remove()
    {
        m_client.remove(path(), m_claim.id, this, [this](const Result<Reply> &reply) {
            m_clock.restart();
            m_claim.id = textAt(objectIn(reply), "metadata.uid");
            if (reply)
                checkAbsence();
            else
                conclude(failure(reply.error()));
        });
    }

    void checkAbsence()
    {
        m_client.get(path(), this, [this](const Result<Reply> &reply) {
            const Json claim = objectIn(reply);
            if (reply ? textAt(claim, "metadata.uid") != m_claim.id : reply.error().kind == Error::NotFound)
                conclude({});
            else if (reply && m_clock.elapsed() < 3 * patienceForMarksMs)
                QTimer::singleShot(pauseMs / 2, this, &ClaimRemoval::checkAbsence);
            else if (reply)
                conclude(failure({Error::Refused,
                                  Tr::tr("The claim %1 is marked for deletion, but the cluster still holds on "
                                         "to it. Ask an admin if it stays.")
                                      .arg(m_claim.name),
                                  asTexts(valueAt(claim, "metadata.finalizers")).join(u", ")}));
            else
                conclude(failure(
                    {reply.error().kind, Tr::tr("The claim %1 is marked for deletion, but may still be there. %2")
                                             .arg(m_claim.name, reply.error().message)}));
        });
    }

    void conclude(const Result<void> &outcome)
    {
        deleteLater();
        m_done(outcome);
    }

    ApiClient &m_client;
    Claim m_claim;
    const Callback<void> m_done;
    QElapsedTimer m_clock;
};

} // namespace

void removeClaim(ApiClient &client, const Claim &claim, QObject *owner, const Callback<void> &done)
{
    new ClaimRemoval(client, claim, owner, done);
}

} // namespace gpuperch::k8s
