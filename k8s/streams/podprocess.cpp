#include "k8s/streams/podprocess.h"

#include "base/json.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/objects/metadata.h"
#include "k8s/streams/processsocket.h"

#include <QUuid>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr qsizetype maxStatusBytes = 64 * 1024;

QString withCommand(QString path, const QStringList &command)
{
    for (const QString &word : command)
        path += "&command="_L1 + QString::fromLatin1(QUrl::toPercentEncoding(word));
    return path;
}

QList<ProcessSocket::Channel> channelsFor(PodProcess::Input input)
{
    using enum ProcessSocket::Channel;
    if (input == PodProcess::Input::Terminal)
        return {StandardInput, StandardOutput, Status, Resize};
    if (input == PodProcess::Input::None)
        return {StandardOutput, StandardError, Status};
    return {StandardInput, StandardOutput, StandardError, Status};
}

} // namespace

PodProcess::PodProcess(ApiClient &client, const PodContainer &place, const QStringList &command, Input input,
                       QObject *parent, InputEnd inputEnd)
    : RemoteProcess(parent), m_client(client), m_socket(client.network().adopt(std::make_unique<ProcessSocket>(client)))
{
    connect(m_socket.get(), &ProcessSocket::opened, this, &RemoteProcess::started);
    connect(m_socket.get(), &ProcessSocket::received, this, &PodProcess::take);
    connect(m_socket.get(), &ProcessSocket::sent, this, [this](qsizetype bytes) { m_unsent -= bytes; });
    connect(m_socket.get(), &ProcessSocket::closed, this, [this](const std::optional<Error> &error) {
        giveKeptBack();
        emit finished(error && m_status.isEmpty() ? failure(*error) : exitStatus());
    });

    QString path = resource::pods.path(place.nameSpace, place.pod) + (command.isEmpty() ? "/attach"_L1 : "/exec"_L1);
    path = withQuery(path + "?stdout=true"_L1, "container", place.container);
    path += input == Input::Terminal ? "&tty=true"_L1 : "&stderr=true"_L1;
    path += input == Input::None ? ""_L1 : "&stdin=true"_L1;
    const auto open = [socket = m_socket.get(), whole = withCommand(path, command), input](bool isSpdy) {
        QMetaObject::invokeMethod(socket, [=] {
            isSpdy ? socket->openSpdy(whole, channelsFor(input)) : socket->open(whole, "v4.channel.k8s.io");
        });
    };
    const bool prefersSpdy = input == Input::Stream && !command.isEmpty();
    connect(m_socket.get(), &ProcessSocket::refused, this, [=, this](const Error &error) {
        // A role may lack the second protocol's verb, which is then not the cause.
        if (const std::optional<Error> first = std::exchange(m_refusal, error))
            emit finished(failure(error.kind == Error::Forbidden && first->kind != Error::Forbidden ? *first : error));
        else if (!prefersSpdy && error.kind != Error::Forbidden)
            emit finished(failure(error));
        else if (prefersSpdy && inputEnd == InputEnd::ByCloseInput)
            openMarked(path, command);
        else
            open(!prefersSpdy);
    });
    open(prefersSpdy);
}

PodProcess::~PodProcess()
{
    m_client.network().destroyNow(std::move(m_socket));
}

void PodProcess::write(const QByteArray &bytes)
{
    send(char{ProcessSocket::StandardInput} + bytes);
}

void PodProcess::closeInput()
{
    send(QByteArray(1, ProcessSocket::Close).append(ProcessSocket::StandardInput));
}

void PodProcess::resize(QSize characters)
{
    send(char{ProcessSocket::Resize}
         + jsonBytes({{u"Width"_s, characters.width()}, {u"Height"_s, characters.height()}}, JsonLayout::Indented));
}

void PodProcess::setPaused(bool isPaused)
{
    m_isPaused = isPaused;
    if (!isPaused && m_unacknowledged > 0)
        QMetaObject::invokeMethod(m_socket.get(), [socket = m_socket.get(), size = std::exchange(m_unacknowledged, 0)] {
            socket->acknowledge(size);
        });
}

bool PodProcess::isCongested() const
{
    return m_unsent > ProcessSocket::windowBytes;
}

void PodProcess::openMarked(const QString &path, const QStringList &command)
{
    const QString mark = u'\x1e' + QUuid::createUuid().toString(QUuid::Id128);
    for (const char channel : {ProcessSocket::StandardOutput, ProcessSocket::StandardError})
        m_marked.emplace(channel, MarkedOutput{MarkFinder(mark.toLatin1())});
    // Output that merely ends like the start of the mark may be what the other side is waiting for.
    m_markPatience.setSingleShot(true);
    m_markPatience.callOnTimeout(this, &PodProcess::giveKeptBack);
    const QString script =
        uR"(mark=$1; shift; (exec "$@"); end=$?; printf %s "$mark"; printf %s "$mark" >&2; exit $end)"_s;
    QMetaObject::invokeMethod(
        m_socket.get(), [socket = m_socket.get(),
                         whole = withCommand(path, QStringList{u"sh"_s, u"-c"_s, script, u"sh"_s, mark} + command)] {
            socket->open(whole, "v5.channel.k8s.io");
        });
}

void PodProcess::send(const QByteArray &message)
{
    m_unsent += message.size();
    QMetaObject::invokeMethod(m_socket.get(), [socket = m_socket.get(), message] { socket->send(message); });
}

void PodProcess::take(const QByteArray &message)
{
    m_unacknowledged += message.size();
    setPaused(m_isPaused);
    if (message.size() < 2)
        return;
    const char channel = message.front();
    if (channel == ProcessSocket::Status) {
        m_status = (m_status + message.sliced(1)).left(maxStatusBytes);
    } else if (const auto marked = m_marked.find(channel); marked != m_marked.end()) {
        marked->second.finder.append(message.sliced(1));
        const MarkFinder::Part part = marked->second.finder.take();
        marked->second.isWhole |= part.endsAtMark;
        give(channel, part.bytes);
        m_markPatience.start(1s);
    } else {
        give(channel, message.sliced(1));
    }
}

void PodProcess::give(char channel, const QByteArray &bytes)
{
    if (channel == ProcessSocket::StandardOutput && !bytes.isEmpty())
        emit output(bytes);
    else if (channel == ProcessSocket::StandardError && !bytes.isEmpty())
        emit errorOutput(bytes);
}

void PodProcess::giveKeptBack()
{
    for (auto &[channel, marked] : m_marked)
        give(channel, marked.finder.takeRest());
}

Result<int> PodProcess::exitStatus() const
{
    const Json status = asObject(parseJson(m_status));
    const bool isWhole = std::ranges::all_of(m_marked, [](const auto &entry) { return entry.second.isWhole; });
    if (textAt(status, "status") == u"Success" && !isWhole)
        return failure(
            {Error::Unreachable,
             Tr::tr(
                 "The cluster lost the end of the command's output. Run it again, with its output going to a file.")});
    if (textAt(status, "status") == u"Success")
        return 0;
    for (const Json &cause : objectsAt(status, "details.causes")) {
        if (textAt(cause, "reason") == u"ExitCode")
            return textAt(cause, "message").toInt();
    }
    if (status.empty())
        return failure({Error::Unreachable, Tr::tr("The connection to the pod was lost. Try again.")});
    return failure({Error::Refused, Tr::tr("The pod could not run the command."), textAt(status, "message")});
}

} // namespace gpuperch::k8s
