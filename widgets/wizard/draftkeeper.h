#pragma once

#include "models/storage/draftstore.h"
#include "models/workspace/draft.h"
#include "widgets/look/notice.h"

namespace gpuperch {

/// Saves `draft`, which must outlive it, as the user types. Offers to restore a draft that an earlier wizard left.
class DraftKeeper : public Notice
{
public:
    DraftKeeper(Draft &draft, const QString &context);

    /// Removes the draft's file and stops saving. Call it when the job has been submitted or discarded.
    void finish();

private:
    void offerLeft();
    void restore(const DraftStore::UnfinishedDraft &left);
    bool save();

    Draft &m_draft;
    const DraftStore m_store;
    std::optional<SavedDraft> m_saved;
    QTimer m_saving;
    bool m_hasFailed = false;
};

} // namespace gpuperch
