#pragma once

#include <QByteArray>
#include <QString>

#include <map>

namespace gpuperch {

struct CodeEntry
{
    enum Kind : char { File = 'f', Link = 'l', Folder = 'd' };

    Kind kind = File;
    int permissions = 0;
    qint64 size = 0;
    QByteArray content; ///< A file's digest, or a link's target.

    bool operator==(const CodeEntry &) const = default;
};

/// All that a folder of code has, by path. A folder comes before what is in it.
using CodeManifest = std::map<QByteArray, CodeEntry>;

/// Returns the lines that make `manifest` when they are put after those of `base` (docs/formats.md).
[[nodiscard]] QByteArray manifestText(const CodeManifest &manifest, const CodeManifest &base = {});
/// Reads manifestText(). Whatever the text, no path in the result leads out of the folder.
[[nodiscard]] CodeManifest manifestFrom(const QByteArray &text);
/// Returns the name of the code, as in Code::hash.
[[nodiscard]] QString hashOf(const CodeManifest &manifest);
[[nodiscard]] QByteArray digestOf(QByteArrayView content);

} // namespace gpuperch
