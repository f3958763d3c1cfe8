#pragma once

#include "base/json.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

namespace gpuperch::test {

/// A DaemonSet with a DCGM exporter's label, which runs `command` in the demo's training image for as long as this
/// lives.
class TestExporter
{
public:
    TestExporter(const TestNamespace &space, const QStringList &command) : m_space(space)
    {
        space.kubectl(
            "create -f -",
            "---\n{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: exporter}, spec: {selector: {matchLabels: "
            "{app: nvidia-dcgm-exporter}}, template: {metadata: {labels: {app: nvidia-dcgm-exporter}}, spec: "
            "{terminationGracePeriodSeconds: 0, containers: [{name: main, image: 'gpuperch.local/trainer:1', command: "
                + jsonBytes(jsonArrayOf(command)) + "}]}}}}");
    }
    /// Serves `metrics`, which are in the exporter's format.
    static QStringList serving(const QString &metrics)
    {
        return {"sh", "-c", "cd /tmp && printf %s \"$0\" >metrics && exec python -m http.server 9400", metrics};
    }
    /// Serves the readings of tests/programs/dcgm.py, for pods that are busy, idle with an Xid error, and unreadable.
    static QStringList reporting(const TestNamespace &space, const QString &busy, const QString &idle = "idle",
                                 const QString &absurd = "absurd")
    {
        return {"python", "-c",  QString::fromUtf8(readFile(sourcePath("tests/programs/dcgm.py"))), space.name(), busy,
                idle,     absurd};
    }
    ~TestExporter() { m_space.kubectl("delete daemonset exporter --cascade=foreground"); }
    Q_DISABLE_COPY_MOVE(TestExporter)

private:
    const TestNamespace &m_space;
};

} // namespace gpuperch::test
