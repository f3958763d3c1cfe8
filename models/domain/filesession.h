#pragma once

#include "base/filetree.h"
#include "base/result.h"
#include "base/task.h"
#include "models/domain/claim.h"
#include "models/domain/jobspec.h"
#include "models/domain/remoteshell.h"

#include <QObject>

namespace gpuperch {

/// Where remote files are.
struct FilePlace
{
    enum Kind {
        Job,       ///< In a job's container or, while no pod of it runs, on the volume that holds `path`.
        Claim,     ///< On a claim, where paths start at its root.
        RunVolume, ///< On the volume where a job like `run` has its folder, with paths as that job sees them.
    };

    enum Purpose {
        Copying,  ///< A job that is about to start is waited for.
        Reading,  ///< Nothing is waited for but a helper pod. A claim that no pod has had yet gives Error::NotFound.
        Glancing, ///< Only a pod that runs already will do. Without one, opening fails with Error::Incompatible.
    };

    Kind kind = Job;
    QString nameSpace;
    QString name;
    QString path; ///< For a job, the path that is wanted. A relative one starts at its working directory.
    Purpose purpose = Copying;
    QString jobKind; ///< As in JobRef::kind.
    std::shared_ptr<const JobSpec> run;
    QString user; ///< If set, a helper pod with this user ID is used.

    [[nodiscard]] static FilePlace of(const JobRef &job, const QString &path, Purpose purpose);
    [[nodiscard]] static FilePlace ofRuns(const JobSpec &run, Purpose purpose);
};

struct RemoteFile
{
    QString name;
    bool isFolder = false;
    qint64 size = 0;
    qint64 modifiedAt = 0;
    FileEntry::Kind kind = FileEntry::File;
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

    /// Reports what is in a folder or, for any other file, that one.
    virtual void list(const QString &folder, QObject *owner, Callback<QList<RemoteFile>> done) = 0;
    virtual void upload(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                        Callback<TransferReport> done) = 0;
    virtual void download(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                          Callback<TransferReport> done) = 0;
    /// Removes a file or, if `isRecursive`, a folder too. It refuses a volume's root, and follows no link at the end.
    virtual void remove(const QString &path, bool isRecursive, QObject *owner, Callback<void> done) = 0;
    /// Reports the first `maxBytes` of a regular file.
    virtual void readStart(const QString &path, qint64 maxBytes, QObject *owner, Callback<QByteArray> done) = 0;

    /// Runs `work` on the session's thread, after all earlier work. The shell stays open from one call to the next.
    /// Work that has begun goes on until the session ends, so it must hold copies of all that it uses.
    template <typename T>
    void call(std::function<Result<T>(RemoteShell &)> work, QObject *owner, Callback<T> done)
    {
        post([work = std::move(work), relay = relayedTo<T>(owner, std::move(done))](RemoteShell &shell) {
            relay(work(shell));
        });
    }

protected:
    virtual void post(std::function<void(RemoteShell &)> work) = 0;
};

} // namespace gpuperch
