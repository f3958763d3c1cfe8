#pragma once

#include "tests/support/testcluster.h"

namespace gpuperch::test {

/// The cluster's one real node.
inline const QString realNode = QStringLiteral("gpu-node-1");

/// A node with 8 GPUs and no kubelet, for as long as this lives. Pods get it as their node, but never start.
class TestNode
{
public:
    /// `conditions` are further ones, in YAML, each after a comma.
    TestNode(const TestNamespace &space, QString name, int healthyGpus = 8, const QString &conditions = {})
        : m_space(space), m_name(std::move(name))
    {
        const QString node =
            "---\n{apiVersion: v1, kind: Node, metadata: {name: %1, labels: {kubernetes.io/hostname: %1, "
            "kubernetes.io/os: linux, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {conditions: [{type: "
            "Ready, status: 'True'}%3], capacity: {SIZE '8'}, allocatable: {SIZE '%2'}}}";
        space.kubectl("create -f -", node.arg(m_name, QString::number(healthyGpus), conditions)
                                         .replace("SIZE", "pods: '110', cpu: '64', memory: 1Ti, nvidia.com/gpu:")
                                         .toUtf8());
        // The server gives a new node this taint, and the demo has no controller that would take it off.
        space.kubectl("patch node " + m_name + " -p '{\"spec\": {\"taints\": null}}'");
    }
    ~TestNode() { m_space.kubectl("delete node " + m_name); }
    Q_DISABLE_COPY_MOVE(TestNode)

private:
    const TestNamespace &m_space;
    const QString m_name;
};

/// Uncordons the real node when it ends, so that the next test can use it.
class Uncordoning
{
public:
    explicit Uncordoning(const TestNamespace &space) : m_space(space) {}
    ~Uncordoning() { m_space.kubectl("uncordon " + realNode); }
    Q_DISABLE_COPY_MOVE(Uncordoning)

private:
    const TestNamespace &m_space;
};

/// A pod's spec in YAML, whose program ends at once when it is told to. `more` are further fields, each before a comma.
[[nodiscard]] inline QByteArray sleepingPodSpec(const QByteArray &more = {}, const QByteArray &moreOfContainer = {})
{
    return "{" + more + "containers: [{" + moreOfContainer
           + "name: main, image: 'gpuperch.local/busybox:1', command: [sh, -c, 'trap \"exit 143\" TERM; sleep 999 & "
             "wait']}]}";
}

/// Flags of `submit` for a program that fails as PyTorch does on a GPU with bad memory.
inline constexpr auto eccVictim =
    " -g 1 -i gpuperch.local/busybox:1 --command -- sh -c 'echo RuntimeError: CUDA error: "
    "uncorrectable ECC error encountered; exit 1'";

} // namespace gpuperch::test
