#pragma once

#include "k8s/volumes/shellthread.h"
#include "k8s/volumes/transfer.h"

namespace gpuperch::k8s {

/// A FileSession through `sh` in a container. Its parent owns it on the main thread. Each copy runs on a thread of its
/// own, and all else on one more. `client` must outlive it.
class PodFiles final : public FileSession
{
public:
    /// Starts another pod for the same claim, which lasts as long as `owner`.
    using Reopen = std::function<void(QObject *owner, const Callback<PodContainer> &done)>;

    PodFiles(ApiClient &client, FileHost host, bool mayWrite, QObject *parent, const Reopen &reopen = {});

    void list(const QString &folder, QObject *owner, Callback<QList<RemoteFile>> done) override;
    void upload(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                Callback<TransferReport> done) override;
    void download(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                  Callback<TransferReport> done) override;
    void remove(const QString &path, bool isRecursive, QObject *owner, Callback<void> done) override;
    void readStart(const QString &path, qint64 maxBytes, QObject *owner, Callback<QByteArray> done) override;

private:
    void post(std::function<void(RemoteShell &)> work) override;
    [[nodiscard]] Result<void> checkPath(const QString &path, bool writes) const;
    /// Runs `reopen` on this object's thread, and blocks the calling thread until the new pod is there.
    [[nodiscard]] Result<PodContainer> awaitOtherPod(const Reopen &reopen);

    ApiClient &m_client;
    FileHost m_host;
    const bool m_mayWrite;
    ShellThread m_shell{m_client};
};

} // namespace gpuperch::k8s
