#pragma once

#include "models/storage/draftstore.h"
#include "models/workspace/draft.h"
#include "widgets/look/notice.h"

namespace gpuperch {

/// Saves the wizard's draft as it is typed, and offers back one that an earlier wizard left.
class DraftKeeper : public Notice
{
public:
    DraftKeeper(Draft &draft, const QString &context);

    /// The job was submitted or discarded: removes its file, and saves no more.
    void finish();

private:
    void offerLeft();
    void restore(const DraftStore::Left &left);
    bool save();

    Draft &m_draft;
    const DraftStore m_store;
    std::optional<SavedDraft> m_saved;
    QTimer m_saving;
    bool m_hasFailed = false;
};

} // namespace gpuperch
