#pragma once

#include "base/filetree.h"
#include "base/task.h"
#include "k8s/streams/podshell.h"
#include "models/domain/filesession.h"

#include <QSet>

#include <atomic>

namespace gpuperch::k8s {

/// The container that files are copied to or from.
struct FileHost
{
    PodContainer place;
    QByteArray root;       ///< In a helper pod, where the volume is mounted. No path may lead out of it.
    bool isUnused = false; ///< It is a claim that no job is known to use.
    /// Blocks until another pod is running, and returns it. Set for a claim, whose pod ends with a lost connection.
    std::function<Result<PodContainer>()> reopen;
    QByteArray workingDir;     ///< Where relative paths start. Empty for the container's own.
    bool startsAtRoot = false; ///< All paths start at `root`, as those on a claim do.

    /// Returns `path` as the container needs it; never a bare relative path, which could be taken for an option.
    [[nodiscard]] QByteArray pathFor(const QString &path) const;
    /// Returns a line for a shell function, which fails unless `word`, once links are followed, lies below the root.
    [[nodiscard]] QByteArray confinement(const QByteArray &word) const;
};

struct TransferCount
{
    std::atomic<qint64> bytes = 0;
    std::atomic<qint64> expectedBytes = 0;
};

/// One copy, in either direction. It blocks, as PodShell does, so it runs on a thread of its own. `client` and `count`
/// must outlive it.
///
/// It lists the source (a survey), copies its files into a staging folder (the stage) comparing checksums, and lists it
/// again. What has changed meanwhile or did not arrive is copied again, and so is the rest after a lost connection. The
/// stage is moved to the target only when a survey finds that it matches the source.
class Transfer
{
public:
    Transfer(ApiClient &client, FileHost host, TransferCount &count);
    virtual ~Transfer() = default;
    Q_DISABLE_COPY_MOVE(Transfer)

    [[nodiscard]] Result<TransferReport> run();

protected:
    /// Files that are sent together under one checksum.
    struct Batch
    {
        QByteArrayList paths;
        qint64 bytes = 0;
        bool isSingle = false; ///< One file, which can be resumed.
    };

    /// A resumed file starts at a multiple of this.
    static constexpr qint64 blockBytes = 1024 * 1024;

    /// Runs first on each connection.
    [[nodiscard]] virtual Result<void> begin() = 0;
    [[nodiscard]] virtual Result<SourceListing> survey() = 0;
    /// Removes `stale` from the stage, and then makes `folders` there.
    [[nodiscard]] virtual Result<void> arrange(const QByteArrayList &stale, const QByteArrayList &folders) = 0;
    /// Copies the batches into the stage. It calls conclude() for each one, unless it fails as a whole.
    [[nodiscard]] virtual Result<void> carry(const QList<Batch> &batches) = 0;
    [[nodiscard]] virtual Result<void> place(FileTree tree) = 0;
    /// Runs last, whatever has happened.
    virtual void clearUp() {}
    [[nodiscard]] virtual bool hasTarget() const = 0;
    /// Returns the source's path, as the user knows it.
    [[nodiscard]] virtual QByteArray sourcePath() const = 0;

    /// Records whether a batch arrived. `complaint` says why it did not, if that is known.
    void conclude(const Batch &batch, bool hasArrived, const QString &complaint = {});
    void advance(qint64 bytes) { m_count.bytes += bytes; }
    /// Forgets what was staged. Call it when the stage has been lost.
    void forgetStage();

    [[nodiscard]] const FileEntry &entryAt(const QByteArray &path) const { return m_survey.tree.at(path); }
    [[nodiscard]] virtual bool hasBegunPlacing() const { return false; }
    [[nodiscard]] bool isLog(const QByteArray &path) const { return isLogName(sourcePath() + path); }
    [[nodiscard]] bool isFolder() const { return entryAt({}).kind == FileEntry::Folder; }
    [[nodiscard]] ApiClient &client() const { return m_client; }
    [[nodiscard]] const FileHost &host() const { return m_host; }
    [[nodiscard]] PodShell &shell() { return *m_shell; }
    [[nodiscard]] bool hasShell() const { return m_shell && !m_shell->isLost(); }

private:
    [[nodiscard]] Result<TransferReport> copy();
    [[nodiscard]] Result<void> persist(const std::function<Result<void>()> &step);
    [[nodiscard]] Result<void> takeSurvey();
    [[nodiscard]] Result<void> arrangeStage();
    [[nodiscard]] Result<void> carryMissing();
    [[nodiscard]] Result<TransferReport> placeArrived();
    [[nodiscard]] QByteArrayList missingFiles() const;
    [[nodiscard]] bool isBeingWritten(const QByteArray &path) const;
    [[nodiscard]] QList<Batch> batchesOf(const QByteArrayList &paths) const;

    ApiClient &m_client;
    FileHost m_host;
    TransferCount &m_count;
    std::unique_ptr<PodShell> m_shell;
    bool m_hasConnected = false;
    SourceListing m_survey;
    FileTree m_staged; ///< What the stage has, in whole or in part, as it was when it was begun.
    QSet<QByteArray> m_arrived;
    QHash<QByteArray, int> m_setbacks;
    QString m_complaint;
};

} // namespace gpuperch::k8s
