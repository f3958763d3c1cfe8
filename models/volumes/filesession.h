#pragma once

#include "models/result.h"
#include "models/volumes/claim.h"

#include <QObject>

namespace gpuperch {

/// Whose files: those of a running job's container, or those on a claim.
struct FilePlace
{
    enum Kind { Job, Claim };

    Kind kind = Job;
    QString nameSpace;
    QString name;
};

struct RemoteFile
{
    QString name;
    bool isFolder = false;
    qint64 size = 0;
    qint64 modifiedAt = 0;
};

struct TransferProgress
{
    qint64 bytes = 0;
    qint64 expectedBytes = 0; ///< An estimate.

    [[nodiscard]] QString text() const;
};

struct TransferReport
{
    int files = 0;
    qint64 bytes = 0;
    QStringList skipped; ///< Links and devices, which could lead out of the target.

    [[nodiscard]] QString text() const;
};

/// Open access to a FilePlace. On a claim, paths start at its root. Owners of its calls must not outlive it.
/// A copy goes into `target` if that is a folder or ends in a slash, and otherwise becomes it, as with cp.
class FileSession : public QObject
{
    Q_OBJECT

public:
    using ProgressHandler = std::function<void(const TransferProgress &)>;
    using QObject::QObject;

    virtual void list(const QString &folder, QObject *owner, Callback<QList<RemoteFile>> done) = 0;
    virtual void upload(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                        Callback<TransferReport> done) = 0;
    /// Writes nothing outside `target`, whatever the other side sends, and leaves no half-written file.
    virtual void download(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                          Callback<TransferReport> done) = 0;
};

} // namespace gpuperch
