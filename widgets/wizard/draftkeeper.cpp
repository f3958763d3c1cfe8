#include "widgets/wizard/draftkeeper.h"

#include "models/storage/userdata.h"
#include "widgets/look/controls.h"

#include <QFile>
#include <QLocale>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

// Each save waits for the disk, which a keystroke should not.
constexpr auto draftSavingDelay = 200ms;

} // namespace

DraftKeeper::DraftKeeper(Draft &draft, const QString &context) : m_draft(draft), m_store(draftsFolder(), context)
{
    m_saving.setSingleShot(true);
    connect(&m_saving, &QTimer::timeout, this, &DraftKeeper::save);
    connect(&draft, &Draft::changed, this, [this] {
        if (m_draft.isEdited() && !m_saving.isActive())
            m_saving.start(draftSavingDelay);
    });
    connect(&draft, &Draft::submitted, this, &DraftKeeper::finish);
    // Shown before it has a parent, it would be a window.
    QTimer::singleShot(0, this, &DraftKeeper::offerLeft);
}

void DraftKeeper::finish()
{
    m_draft.disconnect(this);
    m_saving.stop();
    m_store.clear();
}

void DraftKeeper::offerLeft()
{
    const DraftStore::Findings found = m_store.findUnfinished();
    const QString complaints = firstLinesOf(found.complaints, 3);
    if (!found.newest) {
        presentDismissible({Tone::Waiting, complaints});
        return;
    }
    const DraftStore::UnfinishedDraft left = *found.newest;
    const auto askToRestore = [this, left] {
        if (m_draft.isEdited())
            confirm(this, Tr::tr("Replace this job with the draft? What you typed will be lost."), Tr::tr("Replace"),
                    [this, left] { restore(left); });
        else
            restore(left);
    };
    const auto discard = [this, left] {
        QFile::remove(left.path);
        offerLeft();
    };
    const QString offer =
        Tr::tr("The draft “%1” was left unfinished on %2.")
            .arg(oneLine(left.draft.spec.name, 80), QLocale().toString(left.savedAt, QLocale::ShortFormat));
    present({.tone = Tone::Waiting,
             .message = (offer + u'\n' + complaints).trimmed(),
             .offers = {{Tr::tr("Restore it"), askToRestore}, {Tr::tr("Discard it"), discard}}});
}

void DraftKeeper::restore(const DraftStore::UnfinishedDraft &left)
{
    if (m_draft.isSubmitting())
        return;
    hide();
    m_draft.restore(left.draft);
    if (save())
        QFile::remove(left.path);
}

bool DraftKeeper::save()
{
    const SavedDraft typed = m_draft.typed();
    if (typed == m_saved)
        return true;
    const Result<void> saved = m_store.save(typed);
    if (saved)
        m_saved = typed;
    else if (!std::exchange(m_hasFailed, true))
        presentDismissible({Tone::Bad, Tr::tr("This draft is not being saved. %1").arg(saved.error().message)});
    return saved.has_value();
}

} // namespace gpuperch
