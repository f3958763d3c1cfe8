#pragma once

#include <QByteArrayList>
#include <QString>

#include <set>

namespace gpuperch {

// What libgit2 tells. Any thread may call these, and none of them runs a program.

/// How Git sees one folder.
struct GitView
{
    QByteArray top;               ///< The root of the work tree around the folder; empty if there is none.
    QString commit;               ///< Empty before the first one.
    std::set<QByteArray> tracked; ///< Paths from `top` on.
    QByteArrayList excludeFiles;  ///< The user's and the repository's own, the weakest first.
    Qt::CaseSensitivity sensitivity = Qt::CaseSensitive;
    QString trouble; ///< Why a repository that is there could not be read.
};

/// `folder` is a full path without links.
[[nodiscard]] GitView gitViewOf(const QByteArray &folder);

/// Returns the hunks of a unified diff, or an empty text if either side is not text.
[[nodiscard]] QByteArray unifiedDiff(const QByteArray &before, const QByteArray &after);

} // namespace gpuperch
