#pragma once

#include "models/domain/plan.h"
#include "models/formats/flags/submitflags.h"

#include <QFrame>

class QLabel;

namespace gpuperch {

class Occupancy;
class OfferBar;
class Workspace;

/// A strip that guides a newcomer through the real window. A step ends when the user has done it. `workspace` must
/// outlive it.
class Tour : public QFrame
{
    Q_OBJECT

public:
    enum class Event { Submitted, SawQueues, Connected, MadeRoom, Compared, Succeeded };

    /// Returns whether the cluster can take jobs and has the tour's templates (docs/classes.md), as the demo does.
    [[nodiscard]] static bool isOffered(const Workspace &workspace);

    explicit Tour(const Workspace &workspace);

    void start();
    void observe(Event event);
    void observeSubmission(const SubmitResult &receipt);

signals:
    void draftRequested(const gpuperch::SubmitLine &line);

private:
    void goTo(qsizetype step);
    void end();
    void openTemplate(const QString &name);
    void observeJobs();

    const Workspace &m_workspace;
    QLabel *m_title;
    QLabel *m_text;
    OfferBar *m_offers;
    qsizetype m_step = 0;
    QStringList m_jobIds;                   ///< Those that were submitted during the tour, the latest last.
    std::shared_ptr<Occupancy> m_occupancy; ///< For the quotas. It is held only while the tour is on.
};

} // namespace gpuperch
