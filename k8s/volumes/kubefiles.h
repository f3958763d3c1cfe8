#pragma once

#include "k8s/volumes/helperpool.h"

namespace gpuperch::k8s {

/// Opens files in whichever pod can reach them: one of the job's own, its TensorBoard's, or else a helper. `client` and
/// `cache` must outlive it.
class KubeFiles final : public Files
{
public:
    KubeFiles(ApiClient &client, Cache &cache, bool mayWrite)
        : m_client(client), m_cache(cache), m_mayWrite(mayWrite), m_helpers(client, cache)
    {
    }

    void open(const FilePlace &place, QObject *owner, WaitHandler onWait, Callback<FileSession *> done) override;

private:
    struct Opening
    {
        FilePlace place;
        QObject *owner;
        WaitHandler onWait;
        Callback<FileSession *> done;
        QString workingDir;
    };

    void openJob(Opening opening, const Json &job);
    void openAmong(const Opening &opening, const Json &job, HelperMount wanted, const QList<Json> &pods);
    void awaitOwnPod(const Opening &opening);
    void openRunVolume(const Opening &opening);
    void openHelper(const Opening &opening, HelperMount wanted);

    ApiClient &m_client;
    Cache &m_cache;
    const bool m_mayWrite;
    HelperPool m_helpers;
};

} // namespace gpuperch::k8s
