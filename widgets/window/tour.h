#pragma once

#include "models/domain/plan.h"
#include "models/formats/flags/submitflags.h"

#include <QFrame>

class QLabel;

namespace gpuperch {

class OfferBar;
class Workspace;

/// A strip that leads a newcomer through the real window. A step ends when the user has done it.
class Tour : public QFrame
{
    Q_OBJECT

public:
    enum class Event { Submitted, SawQueues, Connected, Compared, Succeeded };

    /// It needs its templates (docs/classes.md), which the demo cluster has.
    [[nodiscard]] static bool isOffered(const Workspace &workspace);

    explicit Tour(const Workspace &workspace);

    void start();
    void observe(Event event);
    void observeSubmission(const SubmitResult &receipt);

signals:
    void draftRequested(const gpuperch::SubmitLine &line);

private:
    void goTo(qsizetype step);
    void observeLatestJob();

    const Workspace &m_workspace;
    QLabel *m_title;
    QLabel *m_text;
    OfferBar *m_offers;
    qsizetype m_step = 0;
    QString m_latestJobId;
};

} // namespace gpuperch
