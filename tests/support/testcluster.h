#pragma once

#include "base/json.h"
#include "tests/support/process.h"

namespace gpuperch::test {

/// Flags of `submit` for the demo's images.
inline constexpr auto sleeper = " -i gpuperch.local/busybox:1 --command -- sh -c 'trap exit TERM; sleep 999 & wait'";
inline constexpr auto trainer = " -i gpuperch.local/trainer:1 --command -- python /opt/demo/train.py";
/// To be followed by a quoted script.
inline constexpr auto shellScript = " -i gpuperch.local/busybox:1 --command -- sh -c ";

/// See tests/support/load-tools-image.
inline constexpr auto toolsImage = "gpuperch.local/test-tools:1";

/// A fresh namespace on the real cluster that tests/support/with-cluster started. While it exists, it is the default
/// one in $KUBECONFIG. Its pods go with it, which frees their GPUs for the next test.
class TestNamespace
{
public:
    TestNamespace();
    ~TestNamespace();
    Q_DISABLE_COPY_MOVE(TestNamespace)

    [[nodiscard]] const QString &name() const { return m_name; }
    /// From now on, $KUBECONFIG is that of a user who has only these rules, in YAML, and only here.
    void becomeUserWith(const QByteArray &rules);
    void becomeAdministrator() const { writeKubeconfig(); }

    /// As the administrator, in this namespace.
    Outcome kubectl(const QString &line, const QByteArray &input = {}) const;
    /// Such as "pod/a"; `what` is kubectl's, such as "jobs,pods".
    [[nodiscard]] QStringList names(const QString &what) const;
    [[nodiscard]] Json get(const QString &what) const;

private:
    void writeKubeconfig(const Json &user = {}) const;

    const QString m_name;
};

/// Custom resource definitions that take any fields, for as long as this lives. No operator acts on their objects.
class TestKinds
{
public:
    /// Each is "Kind group/version".
    TestKinds(const TestNamespace &space, const QStringList &kinds);
    ~TestKinds();
    Q_DISABLE_COPY_MOVE(TestKinds)

private:
    const TestNamespace &m_space;
    QString m_names;
};

/// The arguments of `env` that run packaging/demo/cluster on the tests' cluster.
[[nodiscard]] QStringList clusterCommandLine(const QStringList &arguments);
Outcome clusterCommand(const QStringList &arguments, const QByteArray &input = {});
/// Stops or continues the API server's process. While it is stopped, its connections stay open and silent.
void setApiServerFrozen(bool isFrozen);
/// Where the node's /mnt/nfs_share is on this computer.
[[nodiscard]] QString sharedFolder();

/// Waits until `gpuperch describe` gives `value` for `field`, and returns the last description.
[[nodiscard]] Json describeWhen(const QString &job, const QString &field, const QString &value);
/// The newest step of the scalar "loss" in a TensorBoard's run, or -1.
[[nodiscard]] int newestStep(const QUrl &board, const QString &run = "train");

/// Whether the TensorBoard comes to have a curve for `run`.
[[nodiscard]] bool getsCurve(const QUrl &board, const QString &run = "train");
/// Submits a brief training run with these flags, which must give it a TensorBoard, and waits for its success.
[[nodiscard]] bool trainBriefly(const QString &nameAndFlags);
/// The row called `name` of `gpuperch list NOUN`; undefined if there is none.
[[nodiscard]] Json listed(const QString &noun, const QString &name);
/// The Role in the manual, so that it cannot go out of date.
[[nodiscard]] QByteArray documentedRules();

} // namespace gpuperch::test
