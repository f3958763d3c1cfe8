#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/pods/podprocess.h"
#include "models/volumes/filesession.h"

namespace gpuperch::k8s {

/// A FileSession through `sh` and `tar` in a container. Each call runs on a thread of its own.
class PodFiles final : public FileSession
{
public:
    /// With a `root`, every path lies below that folder.
    PodFiles(ApiClient &client, PodContainer place, QString root, QObject *parent);

    void list(const QString &folder, QObject *owner, Callback<QList<RemoteFile>> done) override;
    void upload(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                Callback<TransferReport> done) override;
    void download(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                  Callback<TransferReport> done) override;

private:
    [[nodiscard]] QString resolved(const QString &path) const;

    ApiClient &m_client;
    const PodContainer m_place;
    const QString m_root;
};

} // namespace gpuperch::k8s
