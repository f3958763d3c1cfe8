#pragma once

#include "k8s/config/credentialplugin.h"

#include <QMutex>
#include <QObject>

namespace gpuperch::k8s {

/// Gives every request of one endpoint a current identity. Callers on any thread share one renewal, which runs on
/// this object's thread.
class Credentials : public QObject
{
    Q_OBJECT

public:
    explicit Credentials(const Endpoint &endpoint);

    void obtain(QObject *owner, Callback<Identity> done);
    /// Tells that the server refused `identity`. Returns whether asking again might give a better one.
    bool discard(const Identity &identity);

signals:
    void renewed(const gpuperch::Result<gpuperch::k8s::Identity> &identity);

private:
    void renew();
    void publish(const Result<Identity> &identity);

    const QString m_tokenFile;
    const std::optional<PluginCommand> m_plugin;
    QMutex m_mutex;
    Identity m_identity;
    bool m_isRenewing = false;
};

} // namespace gpuperch::k8s
