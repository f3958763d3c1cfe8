#include "app/cli/followup.h"

#include "app/cli/forwarding.h"
#include "app/cli/remoteterminal.h"
#include "base/duration.h"

#include <QTimer>

namespace gpuperch::cli {

using namespace std::chrono_literals;

namespace {

QList<PortPair> forwardedPorts(const JobSpec &spec)
{
    QList<PortPair> pairs;
    for (const auto &[outer, container] : spec.serviceType == ServiceType::PortForward ? spec.ports : QList<Port>())
        pairs.append({(outer.isEmpty() ? container : outer).toUShort(), container.toUShort()});
    return pairs;
}

void attach(PodAccess &access, const JobRef &job, QObject *owner, const Callback<void> &stop,
            const std::function<void()> &onReady)
{
    access.attach(job, owner, note, [=](const Result<RemoteProcess *> &attached) {
        if (!attached) {
            stop(failure(attached.error()));
            return;
        }
        onReady();
        RemoteProcess *process = *attached;
        QObject::connect(process, &RemoteProcess::started, process,
                         [] { note(Tr::tr("Attached. If you see no prompt, press Enter.")); });
        joinStreams(process, Execution::Input::Terminal);
        QObject::connect(process, &RemoteProcess::finished, process,
                         [stop](const Result<int> &status) { stop(status.map([](int) {})); });
    });
}

} // namespace

Result<void> checkLocalPorts(Cluster &cluster, const JobSpec &spec)
{
    QObject trial;
    for (const PortPair &pair : forwardedPorts(spec)) {
        if (const Result<Forward *> forward =
                cluster.forwards()->toPort({spec.nameSpace, spec.name}, pair.local, pair.remote, &trial);
            !forward)
            return failure(forward.error());
    }
    return {};
}

Result<void> followUp(Invocation &invocation, Cluster &cluster, const SubmitLine &line, const JobRef &job)
{
    const QList<PortPair> pairs = forwardedPorts(line.spec);
    if (pairs.isEmpty() && !line.attaches)
        return {};
    if (line.attaches && !cluster.podAccess())
        return invocation.refusal();
    if (std::ranges::find(pairs, 8888, &PortPair::remote) != pairs.end())
        note(Tr::tr("“gpuperch connect %1” prints a URL at which Jupyter opens logged in.").arg(job.name));
    note(Tr::tr("Waiting for %1 to start. The job stays if you interrupt this.").arg(job.name));
    return invocation.await<void>([&](QObject *owner, const Callback<void> &stop) {
        auto *patience = new QTimer(owner);
        QObject::connect(patience, &QTimer::timeout, owner, [&, stop] {
            stop(failure({Error::Refused, Tr::tr("%1 has not started within %2. It is still submitted.")
                                              .arg(job.name, durationText(*line.startPatience))}));
        });
        if (line.startPatience)
            patience->start(std::min<std::chrono::milliseconds>(*line.startPatience, 24h * 20));
        const auto onReady = [patience] { patience->stop(); };
        forwardPorts(*cluster.forwards(), job, pairs, owner, stop, onReady);
        if (line.attaches)
            attach(*cluster.podAccess(), job, owner, stop, onReady);
    });
}

} // namespace gpuperch::cli
