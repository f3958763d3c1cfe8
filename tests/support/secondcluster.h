#pragma once

#include "tests/support/testcluster.h"

namespace gpuperch::test {

/// Another real cluster beside the suite's own, for as long as this lives. It takes about 20 seconds to start.
class SecondCluster
{
public:
    SecondCluster();
    ~SecondCluster();
    Q_DISABLE_COPY_MOVE(SecondCluster)

    /// Gives this cluster a namespace of the same name as `space`, and no pods in any earlier one. From now on
    /// $KUBECONFIG has the context "east", which is the current one, for `space`, and "west" for its namesake here.
    /// "east-again" reaches the first cluster by another address, and nothing listens at that of "gone".
    void pairWith(const TestNamespace &space);
    /// As the administrator, in the namespace of pairWith().
    Outcome kubectl(const QString &line, const QByteArray &input = {}) const;
    /// Stops or continues the API server's process. While it is stopped, its connections stay open and silent.
    void setFrozen(bool isFrozen) const;

private:
    Outcome command(const QStringList &arguments, const QByteArray &input = {}) const;

    const QString m_folder;
    QString m_namespace = "default";
};

} // namespace gpuperch::test
