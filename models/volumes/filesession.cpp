#include "models/volumes/filesession.h"

#include <QLocale>

namespace gpuperch {

QString TransferProgress::text() const
{
    return Tr::tr("%1 of about %2")
        .arg(QLocale().formattedDataSize(bytes), QLocale().formattedDataSize(std::max(bytes, expectedBytes)));
}

QString TransferReport::text() const
{
    const QString count = files == 1 ? Tr::tr("1 file") : Tr::tr("%1 files").arg(files);
    const QString copied = Tr::tr("Copied %1, %2.").arg(count, QLocale().formattedDataSize(bytes));
    return skipped.isEmpty()
               ? copied
               : Tr::tr("%1 Skipped links and special files: %2").arg(copied, oneLine(skipped.join(u", "), 300));
}

} // namespace gpuperch
