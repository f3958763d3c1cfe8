#include "k8s/forward/jupyterentry.h"

#include "base/text.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/objects/records.h"
#include "k8s/streams/podprocess.h"

#include <QRegularExpression>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr qsizetype maxListBytes = 64 * 1024;

void askJupyter(ApiClient &client, const PodContainer &place, quint16 port, QObject *owner,
                const std::function<void(const QString &)> &found)
{
    const QStringList command{u"sh"_s, u"-c"_s, u"jupyter server list; jupyter notebook list"_s};
    auto *process = new PodProcess(client, place, command, PodProcess::Input::None, owner);
    auto *patience = new QTimer(process);
    const auto listing = std::make_shared<QByteArray>();
    const auto finish = [=] {
        process->disconnect(process);
        patience->stop();
        process->deleteLater();
        const QString entry = jupyterEntryIn(QString::fromUtf8(*listing), port);
        found(entry.isEmpty() ? u"/"_s : entry);
    };
    QObject::connect(process, &RemoteProcess::output, process,
                     [listing](const QByteArray &bytes) { *listing = (*listing + bytes).left(maxListBytes); });
    QObject::connect(process, &RemoteProcess::finished, process, finish);
    patience->callOnTimeout(finish);
    patience->start(20s);
}

} // namespace

QString jupyterEntryIn(const QString &text, quint16 port)
{
    // Only a plain path is taken, since the text is the pod's and the result is opened on this computer.
    static const QRegularExpression address(
        uR"(https?://[\w.\[\]:-]+:(\d+)((?:/[\w~-][\w.~-]*)*/?)(\?token=[\w%.~+=-]+)?(\s+::)?)"_s);
    QString entry;
    for (const QRegularExpressionMatch &match : address.globalMatch(text)) {
        const bool isListed = !match.captured(4).isEmpty();
        const bool hasToken = !match.captured(3).isEmpty() && match.captured(3) != u"?token=...";
        if (match.captured(1).toInt() == port && (isListed || hasToken))
            entry = (match.captured(2).isEmpty() ? u"/"_s : match.captured(2)) + match.captured(3);
    }
    return entry;
}

void findJupyterEntry(ApiClient &client, const PodPort &pod, QObject *owner,
                      const std::function<void(const QString &)> &found)
{
    const QString path = resource::pods.path(pod.nameSpace, pod.name);
    client.get(path, owner, [=, &client](const Result<Reply> &object) {
        const PodContainer place{pod.nameSpace, pod.name,
                                 decodeOne<PodRecord>(object.value_or(Reply()).body).containers.value(0).name};
        client.get(withQuery(path + "/log?limitBytes=262144"_L1, "container", place.container), owner,
                   [=, &client](const Result<Reply> &reply) {
                       const QString log = QString::fromUtf8(reply.value_or(Reply()).body);
                       // Nothing is run in a pod that shows no sign of Jupyter.
                       const bool mayBeJupyter = pod.port == 8888 || log.contains("jupyter"_L1, Qt::CaseInsensitive);
                       if (const QString entry = jupyterEntryIn(log, pod.port); !entry.isEmpty() || !mayBeJupyter)
                           found(entry.isEmpty() ? u"/"_s : entry);
                       else
                           askJupyter(client, place, pod.port, owner, found);
                   });
    });
}

} // namespace gpuperch::k8s
