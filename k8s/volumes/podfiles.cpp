#include "k8s/volumes/podfiles.h"

#include "base/filenames.h"
#include "k8s/volumes/download.h"
#include "k8s/volumes/upload.h"

#include <future>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto progressInterval = 100ms;

/// Blocking work on its own thread, under Callback's rule about owners. It deletes itself when it has reported.
template <typename T>
class Task final : public QThread
{
public:
    using Work = std::function<Result<T>(TransferCount &)>;

    Task(QObject *owner, Work work, const FileSession::ProgressHandler &onProgress, Callback<T> done)
        : QThread(owner), m_work(std::move(work))
    {
        if (onProgress) {
            connect(&m_ticks, &QTimer::timeout, this,
                    [this, onProgress] { onProgress({m_count.bytes, m_count.expectedBytes}); });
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
    void run() override { m_result = m_work(m_count); }

    const Work m_work;
    QTimer m_ticks;
    TransferCount m_count;
    std::optional<Result<T>> m_result;
};

QList<RemoteFile> filesIn(const QByteArray &listing)
{
    QList<RemoteFile> files;
    for (const auto &[path, entry] : treeInListing(listing)) {
        const bool isFolder = entry.kind == FileEntry::Folder;
        if (!path.isEmpty() && !path.sliced(1).startsWith(stagePrefix))
            files.append({fileNameFrom(path.sliced(1)), isFolder, isFolder ? 0 : entry.size, entry.modifiedAt});
    }
    std::ranges::sort(files, {}, [](const RemoteFile &file) { return std::pair(!file.isFolder, file.name); });
    return files;
}

Result<void> checkPathOn(const FileHost &host, const QString &path)
{
    return host.root.isEmpty() ? Result<void>() : checkClaimPath(path);
}

} // namespace

PodFiles::PodFiles(ApiClient &client, FileHost host, QObject *parent, const Reopen &reopen)
    : FileSession(parent), m_client(client), m_host(std::move(host))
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
    const auto work = [&client = m_client, host = m_host, folder](TransferCount &) {
        // A file that goes between find's look and stat's is no fault. ls says why a folder cannot be read.
        const QByteArray script = "cd " + shellWord(host.pathFor(folder)) + " || return\n" + host.confinement(".")
                                  + "[ -r . ] || ls || return\necho 0; find . -maxdepth 1 -exec stat -c '"
                                  + listingFormat + "%n' {} + 2>/dev/null || :";
        return checkPathOn(host, folder)
            .and_then([&] { return PodShell(client, host.place).ask(script); })
            .map(filesIn);
    };
    new Task<QList<RemoteFile>>(owner, work, {}, std::move(done));
}

void PodFiles::upload(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                      Callback<TransferReport> done)
{
    const auto work = [&client = m_client, host = m_host, source, target](TransferCount &count) {
        Upload upload(client, host, count, source, target);
        Result<TransferReport> report = checkPathOn(host, target).and_then([&] { return upload.run(); });
        if (report)
            report->isOpenToAll = upload.isOpenToAll();
        return report;
    };
    new Task<TransferReport>(owner, work, onProgress, std::move(done));
}

void PodFiles::download(const QString &source, const QString &target, QObject *owner, ProgressHandler onProgress,
                        Callback<TransferReport> done)
{
    const auto work = [&client = m_client, host = m_host, source, target](TransferCount &count) {
        return checkPathOn(host, source).and_then([&] { return Download(client, host, count, source, target).run(); });
    };
    new Task<TransferReport>(owner, work, onProgress, std::move(done));
}

} // namespace gpuperch::k8s
