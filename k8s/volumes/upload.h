#pragma once

#include "k8s/volumes/tarwriter.h"
#include "k8s/volumes/transfer.h"

#include <deque>

namespace gpuperch::k8s {

/// Copies from this computer to a pod. The stage is a hidden folder beside or in the target, which outlasts a lost
/// connection. If the client is killed, the next upload to that folder removes it.
class Upload final : public Transfer
{
public:
    Upload(ApiClient &client, const FileHost &host, TransferCount &count, const QString &source, const QString &target);

    /// Returns the value for TransferReport::isOpenToAll.
    [[nodiscard]] bool isOpenToAll() const { return m_isOpenToAll; }

private:
    [[nodiscard]] bool hasBegunPlacing() const override { return m_isPlacing; }

    /// A batch that the pod has yet to answer for.
    struct Sent
    {
        Batch batch;
        QByteArray checksum; ///< Empty while it is being sent, and if it could not be read.
        QString complaint;
    };

    [[nodiscard]] Result<void> begin() override;
    [[nodiscard]] Result<SourceListing> survey() override;
    [[nodiscard]] Result<void> arrange(const QByteArrayList &stale, const QByteArrayList &folders) override;
    [[nodiscard]] Result<void> carry(const QList<Batch> &batches) override;
    [[nodiscard]] Result<void> place(FileTree tree) override;
    void clearUp() override;
    [[nodiscard]] bool hasTarget() const override { return m_standing != PathType::Absent; }
    [[nodiscard]] QByteArray sourcePath() const override { return m_source; }

    [[nodiscard]] Result<void> locateTarget();
    [[nodiscard]] Result<void> sendSeveral(const Batch &batch);
    [[nodiscard]] Result<void> sendSingle(const Batch &batch);
    [[nodiscard]] Result<void> sendContents(const Batch &batch, qint64 offset,
                                            const std::function<Result<void>(const QByteArray &)> &startFile,
                                            const TarWriter::Sink &sink);
    [[nodiscard]] Result<void> write(QByteArrayView bytes);
    [[nodiscard]] Result<void> collect(size_t left);
    [[nodiscard]] Result<void> unpack(const FileTree &tree, const QList<FileEntry::Kind> &kinds);
    [[nodiscard]] Result<QByteArrayList> planMoves(const FileTree &tree);
    [[nodiscard]] QByteArray movesScript(const FileTree &tree, const QByteArrayList &paths) const;
    [[nodiscard]] QByteArray stagedName(const QByteArray &path) const;
    [[nodiscard]] FileEntry asStored(FileEntry entry) const;
    [[nodiscard]] Error inTarget(const Error &error) const;

    const QByteArray m_source;
    const QByteArray m_givenTarget;
    const bool m_goesInside;
    QByteArray m_folder; ///< The folder that holds the target.
    QByteArray m_name;   ///< The target's name in m_folder; "." if the source's contents go into that folder.
    QByteArray m_stageKey;
    QByteArray m_stageName;
    QByteArray m_stage;
    PathType m_standing = PathType::Absent;
    bool m_isOpenToAll = false;
    bool m_hasSwept = false;
    bool m_isPlacing = false;
    bool m_isPlaced = false;
    std::deque<Sent> m_unanswered;
    QSet<QByteArray> m_begun;
};

} // namespace gpuperch::k8s
