#include "k8s/volumes/podfiles.h"

#include "k8s/pods/podshell.h"
#include "k8s/volumes/tarstream.h"
#include "models/submit/logdir.h"

#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto progressInterval = 100ms;

/// Blocking work on its own thread, under Callback's rule about owners. It deletes itself when it has reported.
template <typename T>
class Task final : public QThread
{
public:
    using Work = std::function<Result<T>(std::atomic<qint64> &bytes, std::atomic<qint64> &expectedBytes)>;

    Task(QObject *owner, Work work, const FileSession::ProgressHandler &onProgress, Callback<T> done)
        : QThread(owner), m_work(std::move(work))
    {
        if (onProgress) {
            connect(&m_ticks, &QTimer::timeout, this, [this, onProgress] { onProgress({m_bytes, m_expectedBytes}); });
            m_ticks.start(progressInterval);
        }
        connect(this, &QThread::finished, this, [this, done = std::move(done)] {
            m_ticks.stop();
            deleteLater();
            // Copies, because the callback may destroy the owner, and this object with it.
            Callback<T>{done}(Result<T>(*m_result));
        });
        start();
    }

    ~Task() override
    {
        requestInterruption();
        wait();
    }

private:
    void run() override { m_result = m_work(m_bytes, m_expectedBytes); }

    const Work m_work;
    QTimer m_ticks;
    std::atomic<qint64> m_bytes = 0;
    std::atomic<qint64> m_expectedBytes = 0;
    std::optional<Result<T>> m_result;
};

QList<RemoteFile> filesIn(const QByteArray &listing)
{
    static const QRegularExpression line(uR"(^([0-9a-f]+) (\d+) (\d+) \./([^/\n]+)$)"_s,
                                         QRegularExpression::MultilineOption);
    constexpr int typeBits = 0170000;
    constexpr int folderType = 0040000;
    QList<RemoteFile> files;
    for (const QRegularExpressionMatch &match : line.globalMatch(QString::fromUtf8(listing))) {
        const bool isFolder = (match.capturedView(1).toInt(nullptr, 16) & typeBits) == folderType;
        // The name becomes part of a local path when it is downloaded.
        if (match.capturedView(4) != u".." && match.capturedView(4) != u".")
            files.append({match.captured(4), isFolder, isFolder ? 0 : match.capturedView(2).toLongLong(),
                          match.capturedView(3).toLongLong()});
    }
    std::ranges::sort(files, {}, [](const RemoteFile &file) { return std::pair(!file.isFolder, file.name); });
    return files;
}

// Where the pod failed, that is the cause of whatever went wrong on this side, unless this side's disk did.
Result<TransferReport> outcomeOf(const Result<TransferReport> &local, PodShell &shell)
{
    if (!local && local.error().kind != Error::Unreachable)
        return local;
    return shell.finish().and_then([&local](const QByteArray &) { return local; });
}

Result<TransferReport> saveOutput(PodShell &shell, const QString &path, const Advance &advance)
{
    QSaveFile file(path);
    if (!QFileInfo(path).dir().mkpath(u"."_s) || !file.open(QIODevice::WriteOnly))
        return cannotWrite(path, file.errorString());
    TransferReport report{.files = 1};
    for (QByteArray piece = shell.read(); !piece.isEmpty(); piece = shell.read()) {
        if (file.write(piece) != piece.size())
            return cannotWrite(path, file.errorString());
        report.bytes += piece.size();
        advance(piece.size());
    }
    if (QThread::currentThread()->isInterruptionRequested())
        return failure({Error::Cancelled});
    return shell.finish().and_then([&](const QByteArray &) {
        return file.commit() ? Result<TransferReport>(report) : cannotWrite(path, file.errorString());
    });
}

} // namespace

PodFiles::PodFiles(ApiClient &client, PodContainer place, QString root, QObject *parent)
    : FileSession(parent), m_client(client), m_place(std::move(place)), m_root(std::move(root))
{
}

void PodFiles::list(const QString &folder, QObject *owner, Callback<QList<RemoteFile>> done)
{
    const auto work = [&client = m_client, place = m_place, path = resolved(folder)](auto &, auto &) {
        const QString script = uR"(cd "$1" && find . -mindepth 1 -maxdepth 1 -exec stat -c '%f %s %Y %n' {} +)"_s;
        return PodShell(client, place, script, {path}).finish().map(filesIn);
    };
    new Task<QList<RemoteFile>>(owner, work, {}, std::move(done));
}

void PodFiles::upload(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                      Callback<TransferReport> done)
{
    const auto work = [&client = m_client, place = m_place, path = resolved(target), source,
                       target](auto &bytes, auto &expectedBytes) -> Result<TransferReport> {
        if (!QFileInfo::exists(source))
            return badInput(Tr::tr("There is no %1 on this computer. Check the path.").arg(source));
        expectedBytes = sizeOfTree(source);
        const Result<QByteArray> probe = PodShell(client, place, uR"([ ! -d "$1" ] || echo folder)"_s, {path}).finish();
        if (!probe)
            return failure(probe.error());
        const bool goesInside = !probe->isEmpty() || target.endsWith(u'/');
        // As with cp, "folder/." stands for what is in the folder.
        const QString ownName =
            QFileInfo(source).fileName() == u"." ? u"."_s : QDir(QFileInfo(source).absoluteFilePath()).dirName();
        PodShell shell(client, place, uR"(mkdir -p "$1" && tar -xof - -C "$1")"_s,
                       {goesInside ? path : QFileInfo(path).path()}, PodProcess::Input::Stream);
        return outcomeOf(packTar(source, goesInside ? ownName : QFileInfo(path).fileName(),
                                 std::bind_front(&PodShell::write, &shell), [&bytes](qint64 more) { bytes += more; }),
                         shell);
    };
    new Task<TransferReport>(owner, work, onProgress, std::move(done));
}

void PodFiles::download(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                        Callback<TransferReport> done)
{
    const auto work = [&client = m_client, place = m_place, path = resolved(source), source,
                       target](auto &bytes, auto &expectedBytes) -> Result<TransferReport> {
        const QString script =
            uR"sh(if [ -d "$1" ]; then echo folder; du -sk "$1/" | cut -f1; elif [ -f "$1" ]; then stat -Lc %s "$1"; fi)sh"_s;
        const Result<QByteArray> probe = PodShell(client, place, script, {path}).finish();
        if (!probe)
            return failure(probe.error());
        if (probe->isEmpty())
            return failure(
                {Error::NotFound, Tr::tr("There is no file or folder %1 there. Check the path.").arg(source)});
        const bool isFolder = probe->startsWith("folder");
        expectedBytes = probe->simplified().split(' ').last().toLongLong() * (isFolder ? 1024 : 1);

        const QString name = QFileInfo(QDir::cleanPath(source)).fileName();
        const bool goesInside =
            (QFileInfo(target).isDir() || target.endsWith(u'/')) && name != u".." && !source.endsWith("/."_L1);
        const QString local = goesInside ? QDir(target).filePath(name) : target;
        if (goesInside && QFileInfo(local).isSymLink())
            return cannotWrite(local, Tr::tr("it is a link"));
        const Advance advance = [&bytes](qint64 more) { bytes += more; };
        PodShell shell(client, place, isFolder ? uR"(cd "$1" && tar -cf - .)"_s : uR"(cat "$1")"_s, {path});
        return isFolder ? outcomeOf(unpackTar(local, std::bind_front(&PodShell::read, &shell), advance), shell)
                        : saveOutput(shell, local, advance);
    };
    new Task<TransferReport>(owner, work, onProgress, std::move(done));
}

// Never a bare relative path, which could be taken for an option.
QString PodFiles::resolved(const QString &path) const
{
    if (m_root.isEmpty())
        return path.startsWith(u'/') ? QDir::cleanPath(path) : "./"_L1 + QDir::cleanPath(path);
    const QString below = QDir::cleanPath(m_root + u'/' + path);
    return isWithin(below, m_root) ? below : m_root;
}

} // namespace gpuperch::k8s
