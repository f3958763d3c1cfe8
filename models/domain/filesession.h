#pragma once

#include "base/result.h"
#include "models/domain/claim.h"

#include <QObject>

namespace gpuperch {

/// Where remote files are: in a running job's container, or on a claim.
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
    QStringList skipped;      ///< What was left out. Unless it is empty, the copy is no success.
    QStringList reasons;      ///< Why they were left out, as sentences.
    bool isOpenToAll = false; ///< Every user may write the files, since it is not known who the claim's jobs run as.

    void add(const TransferReport &other);
    [[nodiscard]] QString text() const;
    [[nodiscard]] QString omissionText() const;
};

/// Refuses a path that climbs above a claim's root.
[[nodiscard]] Result<void> checkClaimPath(const QString &path);

/// An open session on the files of a FilePlace. On a claim, paths start at its root. It is used on the main thread, and
/// each copy runs on a thread of its own. The owners of its calls must not outlive it.
/// A copy goes into `target` if that is a folder or ends in a slash, and otherwise becomes it, as with cp. It changes
/// the target only once all of it has arrived and been checked, and writes nothing outside the target.
class FileSession : public QObject
{
    Q_OBJECT

public:
    using ProgressHandler = std::function<void(const TransferProgress &)>;
    using QObject::QObject;

    virtual void list(const QString &folder, QObject *owner, Callback<QList<RemoteFile>> done) = 0;
    virtual void upload(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                        Callback<TransferReport> done) = 0;
    virtual void download(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                          Callback<TransferReport> done) = 0;
};

} // namespace gpuperch
