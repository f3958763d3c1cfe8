#include "k8s/volumes/podfiles.h"

#include "base/filenames.h"
#include "k8s/volumes/download.h"
#include "k8s/volumes/upload.h"

#include <future>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto progressInterval = 100ms;

void startCopy(QObject *owner, const std::function<Result<TransferReport>(TransferCount &)> &work,
               const FileSession::ProgressHandler &onProgress, const Callback<TransferReport> &done)
{
    const auto count = std::make_shared<TransferCount>();
    auto *ticks = new QTimer(owner);
    if (onProgress) {
        ticks->callOnTimeout([=] { onProgress({count->bytes, count->expectedBytes}); });
        ticks->start(progressInterval);
    }
    new Task<TransferReport>(
        owner, [=] { return work(*count); },
        [=](const Result<TransferReport> &report) {
            delete ticks;
            done(report);
        });
}

/// `name` is that of the listed path itself, which is the only entry if that is no folder.
QList<RemoteFile> filesIn(const QString &name, const QByteArray &listing)
{
    QList<RemoteFile> files;
    for (const auto &[path, entry] : treeInListing(listing)) {
        const bool isFolder = entry.kind == FileEntry::Folder;
        if (path.isEmpty() ? !isFolder : !path.sliced(1).startsWith(stagePrefix))
            files.append({path.isEmpty() ? name : fileNameFrom(path.sliced(1)), isFolder, isFolder ? 0 : entry.size,
                          entry.modifiedAt, entry.kind});
    }
    std::ranges::sort(files, {}, [](const RemoteFile &file) { return std::pair(!file.isFolder, file.name); });
    return files;
}

/// Returns a line for a shell function, which fails with `message` unless `test` holds.
QByteArray demanding(const QByteArray &test, const QString &message)
{
    return test + " || { printf %s " + shellWord(message.toUtf8()) + " >&2; return 1; }\n";
}

QByteArray demandingExistence(const QByteArray &word, const QString &path)
{
    return demanding("[ -e " + word + " ] || [ -L " + word + " ]",
                     Tr::tr("There is no file or folder %1. Check the path.").arg(shownFileName(path)));
}

} // namespace

PodFiles::PodFiles(ApiClient &client, FileHost host, bool mayWrite, QObject *parent, const Reopen &reopen)
    : FileSession(parent), m_client(client), m_host(std::move(host)), m_mayWrite(mayWrite)
{
    if (reopen)
        m_host.reopen = std::bind_front(&PodFiles::awaitOtherPod, this, reopen);
}

Result<PodContainer> PodFiles::awaitOtherPod(const Reopen &reopen)
{
    const auto promise = std::make_shared<std::promise<Result<PodContainer>>>();
    std::future<Result<PodContainer>> pod = promise->get_future();
    QMetaObject::invokeMethod(this, [this, reopen, promise] {
        reopen(this, [this, promise](const Result<PodContainer> &place) {
            m_host.place = place.value_or(m_host.place);
            promise->set_value(place);
        });
    });
    while (pod.wait_for(20ms) != std::future_status::ready) {
        if (QThread::currentThread()->isInterruptionRequested())
            return failure({Error::Cancelled});
    }
    return pod.get();
}

void PodFiles::list(const QString &folder, QObject *owner, Callback<QList<RemoteFile>> done)
{
    const QByteArray word = shellWord(m_host.pathFor(folder));
    // A file that goes between find's look and stat's is no fault. ls says why a folder cannot be read.
    const QByteArray script = demandingExistence(word, folder.isEmpty() ? fileNameFrom(m_host.pathFor(folder)) : folder)
                              + m_host.confinement(word) + "echo 0\n[ -d " + word + " ] || { stat -c '" + listingFormat
                              + ".' " + word + "; return; }\ncd " + word
                              + " || return\n[ -r . ] || ls || return\nfind . -maxdepth 1 -exec stat -c '"
                              + listingFormat + "%n' {} + 2>/dev/null || :";
    const auto work = [script, allowed = checkPath(folder, false),
                       name = folder.section(u'/', -1)](RemoteShell &shell) {
        return allowed.and_then([&] { return shell.ask(script); }).map(std::bind_front(filesIn, name));
    };
    call<QList<RemoteFile>>(work, owner, std::move(done));
}

void PodFiles::upload(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                      Callback<TransferReport> done)
{
    const auto work = [&client = m_client, host = m_host, source, target,
                       allowed = checkPath(target, true)](TransferCount &count) {
        Upload upload(client, host, count, source, target);
        Result<TransferReport> report = allowed.and_then([&] { return upload.run(); });
        if (report)
            report->isOpenToAll = upload.isOpenToAll();
        return report;
    };
    startCopy(owner, work, onProgress, done);
}

void PodFiles::download(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                        Callback<TransferReport> done)
{
    const auto work = [&client = m_client, host = m_host, source, target,
                       allowed = checkPath(source, false)](TransferCount &count) {
        return allowed.and_then([&] { return Download(client, host, count, source, target).run(); });
    };
    startCopy(owner, work, onProgress, done);
}

void PodFiles::remove(const QString &path, bool isRecursive, QObject *owner, Callback<void> done)
{
    const QByteArray whole = m_host.pathFor(path);
    const QByteArray word = shellWord(whole);
    const QString shown = shownFileName(path);
    const QString last = path.section(u'/', -1, -1, QString::SectionSkipEmpty);
    Result<void> allowed = checkPath(path, true);
    if (allowed && (last.isEmpty() || last == u"." || last == u".."))
        allowed = badInput(
            Tr::tr("“%1” cannot be removed. Give a path that ends in the name of a file or a folder.").arg(shown));
    const QByteArray isFile = "[ ! -d " + word + " ] || [ -L " + word + " ]";
    // rm would empty a mounted volume before it found that the folder cannot go.
    const QByteArray holdsNoVolume = "! { while read -r _ _ _ _ point _; do printf '//%b/\\n' \"$point\"; done "
                                     "</proc/self/mountinfo; } | grep -qF -- \"//$(readlink -f "
                                     + word + ")/\"";
    const QByteArray script =
        demandingExistence(word, path) + m_host.confinement(shellWord(parentPath(whole) + '/'))
        + (isRecursive
               ? demanding(
                     isFile + " || " + holdsNoVolume,
                     Tr::tr("Removing %1 would empty a whole volume. Name the files or folders inside it instead.")
                         .arg(shown))
               : demanding(isFile, Tr::tr("%1 is a folder. Add -r to remove it with all that it holds.").arg(shown)))
        + "rm -rf " + word + " 2>/dev/null || { chmod -R u+rwX " + word + " 2>/dev/null; rm -rf " + word + "; }";
    const auto work = [=](RemoteShell &shell) {
        return allowed.and_then([&] { return shell.ask(script); }).map([](const QByteArray &) {});
    };
    call<void>(work, owner, std::move(done));
}

void PodFiles::readStart(const QString &path, qint64 maxBytes, QObject *owner, Callback<QByteArray> done)
{
    const QByteArray word = shellWord(m_host.pathFor(path));
    const QByteArray script =
        demandingExistence(word, path) + m_host.confinement(word)
        + demanding("[ -f " + word + " ]", Tr::tr("%1 is not a regular file.").arg(shownFileName(path)))
        + readingScript(m_host.pathFor(path), 0, maxBytes);
    const auto work = [script, allowed = checkPath(path, false)](RemoteShell &shell) {
        return allowed.and_then([&] { return shell.ask(script); });
    };
    call<QByteArray>(work, owner, std::move(done));
}

void PodFiles::post(std::function<void(RemoteShell &)> work)
{
    m_shell.post(m_host.place, std::move(work));
}

Result<void> PodFiles::checkPath(const QString &path, bool writes) const
{
    if (writes && !m_mayWrite)
        return failure({Error::Refused, Tr::tr("This would change the cluster, which --read-only forbids.")});
    return m_host.startsAtRoot ? checkClaimPath(path) : Result<void>();
}

} // namespace gpuperch::k8s
