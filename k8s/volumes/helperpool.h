#pragma once

#include "k8s/volumes/fileshelper.h"
#include "k8s/volumes/transfer.h"
#include "models/domain/cluster.h"

#include <QPointer>

namespace gpuperch::k8s {

class ApiClient;
class Cache;

/// Starts helper pods, and shares each among all who want the same volume at the same time. It lives on the main
/// thread. `client` and `cache` must outlive it.
class HelperPool : public QObject
{
public:
    HelperPool(ApiClient &client, Cache &cache) : m_client(client), m_cache(cache) {}

    /// Reports a running helper, which stays for as long as `user` and `linger` more. Unless `mayBind` is true, a claim
    /// that has no storage yet gives Error::NotFound.
    void acquire(const HelperMount &wanted, bool mayBind, std::chrono::milliseconds linger, QObject *user,
                 const WaitHandler &onWait, const Callback<FileHost> &done);

private:
    class Helper;

    ApiClient &m_client;
    Cache &m_cache;
    QHash<QByteArray, QPointer<QObject>> m_helpers;
};

} // namespace gpuperch::k8s
