#pragma once

#include "base/result.h"
#include "models/storage/draftformat.h"

#include <QDateTime>

namespace gpuperch {

/// Stores the drafts of one context. Each wizard writes its own file, so a new job never replaces an unfinished one.
class DraftStore
{
public:
    /// A draft that another wizard left unfinished.
    struct UnfinishedDraft
    {
        QString path;
        QDateTime savedAt;
        SavedDraft draft;
    };

    struct Findings
    {
        std::optional<UnfinishedDraft> newest;
        QStringList complaints; ///< Messages about damaged files, which have been set aside.
    };

    DraftStore(QString folder, QString context);

    /// Finds the newest draft that another DraftStore wrote. Files of a later version are skipped.
    [[nodiscard]] Findings findUnfinished() const;
    /// Saves the draft without its secrets.
    [[nodiscard]] Result<void> save(SavedDraft draft) const;
    /// Removes the file that this store wrote.
    void clear() const;

private:
    const QString m_folder;
    const QString m_context;
    const QString m_path;
};

} // namespace gpuperch
