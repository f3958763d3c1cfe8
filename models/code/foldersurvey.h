#pragma once

#include "models/code/exclusions.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

inline constexpr qint64 maxCodeMebibytes = 500;
inline constexpr int maxCodeFiles = 50'000;

/// What would be sent of a folder of code, and what would not.
struct FolderSurvey
{
    struct Omission
    {
        QByteArray path; ///< That of a folder ends in a slash.
        Exclusion why = Exclusion::None;
    };

    QByteArray root;
    FileTree entries; ///< By their path within the root, such as "src/train.py".
    int files = 0;    ///< Links count too.
    qint64 bytes = 0;
    QList<Omission> omissions;
    QStringList warnings;
    QString commit;

    /// Returns a text such as "12 files, 48 KiB".
    [[nodiscard]] QString sizeText() const;
    /// Names the three folders or files at the top that take the most room, each with its size.
    [[nodiscard]] QStringList largestFolders() const;
};

/// Walks the folder, and reads nothing but the rules in it and what may be a key. It blocks, and fails with
/// Error::BadInput past the limits above.
[[nodiscard]] Result<FolderSurvey> surveyFolder(const Code &code);

} // namespace gpuperch
