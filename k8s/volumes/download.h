#pragma once

#include "k8s/volumes/transfer.h"
#include "platform/localfiles.h"

namespace gpuperch::k8s {

/// Copies from a pod to this computer. Files come one after the other with no archive around them, so the pod affects
/// local paths only through the listing, which treeInListing() keeps inside the target.
class Download final : public Transfer
{
public:
    Download(ApiClient &client, const FileHost &host, TransferCount &count, const QString &source,
             const QString &target);

private:
    [[nodiscard]] Result<void> begin() override;
    [[nodiscard]] Result<SourceListing> survey() override;
    [[nodiscard]] Result<void> arrange(const QByteArrayList &stale, const QByteArrayList &folders) override;
    [[nodiscard]] Result<void> carry(const QList<Batch> &batches) override;
    [[nodiscard]] Result<void> place(FileTree tree) override;
    [[nodiscard]] bool hasTarget() const override { return localPathType(m_target) != PathType::Absent; }
    [[nodiscard]] QByteArray sourcePath() const override { return m_shownSource; }

    [[nodiscard]] Result<void> createStage();
    [[nodiscard]] QByteArray wordFor(const QByteArray &path) const;
    [[nodiscard]] qint64 resumePoint(const Batch &batch);
    [[nodiscard]] QByteArray requestFor(const Batch &batch, qint64 offset) const;
    [[nodiscard]] Result<void> receive(const Batch &batch, qint64 offset);
    [[nodiscard]] Result<void> readLinks(FileTree &tree);

    const QByteArray m_shownSource;
    const QByteArray m_source;
    const QByteArray m_target;
    std::unique_ptr<StagingFolder> m_stage;
    QSet<QByteArray> m_begun;
};

} // namespace gpuperch::k8s
