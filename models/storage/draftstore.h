#pragma once

#include "base/result.h"
#include "models/storage/draftformat.h"

#include <QDateTime>

namespace gpuperch {

/// The drafts of one context. Each wizard writes a file of its own, so a new job never replaces one that was left.
class DraftStore
{
public:
    struct Left
    {
        QString path;
        QDateTime savedAt;
        SavedDraft draft;
    };

    struct Findings
    {
        std::optional<Left> newest;
        QStringList complaints; ///< Of damaged files, which have been set aside.
    };

    DraftStore(QString folder, QString context);

    /// Among those that others wrote. Files of a later version are passed over.
    [[nodiscard]] Findings findLeft() const;
    /// Leaves out the secrets.
    [[nodiscard]] Result<void> save(SavedDraft draft) const;
    /// Removes the one that this wrote.
    void clear() const;

private:
    const QString m_folder;
    const QString m_context;
    const QString m_path;
};

} // namespace gpuperch
