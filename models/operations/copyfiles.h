#pragma once

#include "models/domain/filesession.h"

namespace gpuperch {

/// One file or folder to copy between this computer and a FileSession's place.
struct FileCopy
{
    enum Direction { Upload, Download };

    Direction direction = Download;
    QString source;
    QString target;
};

using CopyProgressHandler = std::function<void(const FileCopy &copy, const TransferProgress &progress)>;

/// Copies one after another, up to the first that fails, and adds up their reports. Destroying `owner` stops it, and
/// leaves no file half written.
void copyFiles(FileSession &session, const QList<FileCopy> &copies, QObject *owner,
               const CopyProgressHandler &onProgress, const Callback<TransferReport> &done);

} // namespace gpuperch
