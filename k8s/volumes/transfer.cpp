#include "k8s/volumes/transfer.h"

#include "base/filenames.h"
#include "base/task.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr int maxRounds = 4;
constexpr qint64 maxBatchBytes = 4 * 1024 * 1024;
constexpr qsizetype maxBatchNameBytes = 48 * 1024;
constexpr qsizetype maxBatchFiles = 2000;
// After so many, a file travels alone, so that it does not take others down with it.
constexpr int setbacksBeforeIsolation = 2;
// A file that is open for writing and has changed within so many seconds is taken to be half written.
constexpr qint64 writerPatience = 60;
constexpr auto reconnectPatience = 60s;
constexpr auto reconnectPause = 500ms;
// A change may not show in a time that is kept in whole seconds, and a writer may be between two steps.
constexpr auto settlingTime = 1s;

Result<void> restFor(std::chrono::milliseconds time)
{
    for (const QDeadlineTimer end(time); !end.hasExpired(); QThread::msleep(20)) {
        if (QThread::currentThread()->isInterruptionRequested())
            return failure({Error::Cancelled});
    }
    return {};
}

// The server answers 400 for a pod that has ended.
bool isPodGone(const Error &error)
{
    return error.httpStatus == 404 || error.httpStatus == 400;
}

bool mayHeal(const Error &error)
{
    return error.kind != Error::Cancelled && error.kind != Error::NotFound && error.kind != Error::Taken;
}

} // namespace

QByteArray FileHost::pathFor(const QString &path) const
{
    QByteArray whole = bytesOfFileName(path);
    if (startsAtRoot)
        whole.prepend(root + '/');
    else if (!whole.startsWith('/'))
        whole.prepend((workingDir.isEmpty() ? QByteArray(".") : workingDir) + '/');
    while (whole.contains("//"))
        whole.replace("//", "/");
    return whole.size() > 1 && whole.endsWith('/') ? whole.chopped(1) : whole;
}

QByteArray FileHost::confinement(const QByteArray &word) const
{
    if (root.isEmpty())
        return {};
    const QByteArray refusal =
        (startsAtRoot
             ? Tr::tr("A link on that path leads out of the claim. Give the path that the link points to.")
             : Tr::tr("That path is not on the job's lasting storage. Files elsewhere were lost when the job ended."))
            .toUtf8();
    return "case $(readlink -f " + word + ")/ in " + shellWord(root) + "/*) ;; *) echo " + shellWord(refusal)
           + " >&2; return 1;; esac\n";
}

Transfer::Transfer(ApiClient &client, FileHost host, TransferCount &count)
    : m_client(client), m_host(std::move(host)), m_count(count)
{
}

Result<TransferReport> Transfer::run()
{
    const Result<TransferReport> report = copy();
    // A shell that failed may be in the middle of something.
    if (!report)
        m_shell.reset();
    clearUp();
    return report;
}

void Transfer::conclude(const Batch &batch, bool hasArrived, const QString &complaint)
{
    for (const QByteArray &path : batch.paths) {
        if (hasArrived) {
            m_arrived.insert(path);
        } else {
            ++m_setbacks[path];
            // No survey has this stamp, so the file is discarded before the next try.
            m_staged[path].stamp.clear();
        }
    }
    if (!complaint.isEmpty())
        m_complaint = complaint;
}

void Transfer::forgetStage()
{
    m_staged.clear();
    m_arrived.clear();
}

Result<TransferReport> Transfer::copy()
{
    Result<void> step = persist([this] { return takeSurvey(); });
    for (int round = 0; step && round < maxRounds; ++round) {
        const QByteArrayList missing = missingFiles();
        if (round > 0 && missing.isEmpty() && m_survey.complaint.isEmpty())
            break;
        m_complaint.clear();
        if (std::ranges::any_of(missing, [this](const QByteArray &path) {
                return isBeingWritten(path) || (entryAt(path).age <= 1 && !isLog(path));
            }))
            step = restFor(settlingTime);
        step = step.and_then([this] { return persist([this] { return carryMissing(); }); }).and_then([this] {
            return persist([this] { return takeSurvey(); });
        });
    }
    return step.and_then([this] { return placeArrived(); });
}

Result<void> Transfer::persist(const std::function<Result<void>()> &step)
{
    QDeadlineTimer patience(QDeadlineTimer::Forever);
    for (qint64 furthest = -1;;) {
        Result<void> outcome;
        if (!m_shell) {
            m_shell = std::make_unique<PodShell>(m_client, m_host.place);
            outcome = begin();
            m_hasConnected |= m_shell->hasStarted();
        }
        outcome = outcome.and_then(step);
        if (outcome || !m_shell->isLost() || !m_hasConnected)
            return outcome;
        m_shell.reset();
        if (m_count.bytes > furthest) {
            furthest = m_count.bytes;
            patience.setRemainingTime(reconnectPatience);
        }
        if (isPodGone(outcome.error()) && !m_host.reopen)
            return failure(
                {Error::Unreachable, Tr::tr("The pod ended during the copy. Copy again."), outcome.error().message});
        if (isPodGone(outcome.error()) && !patience.hasExpired())
            outcome = m_host.reopen().map([this](const PodContainer &place) { m_host.place = place; });
        if (!outcome && (!mayHeal(outcome.error()) || patience.hasExpired()))
            return outcome;
        if (const Result<void> rested = restFor(reconnectPause); !rested)
            return rested;
    }
}

Result<void> Transfer::takeSurvey()
{
    Result<SourceListing> next = survey();
    if (!next)
        return failure(next.error());
    if (next->tree.at({}).kind == FileEntry::Special)
        return failure(
            {Error::Refused,
             Tr::tr("%1 is a device, a pipe or a socket, which cannot be copied.").arg(shownPath(sourcePath()))});
    m_survey = std::move(*next);
    findHardLinks(m_survey.tree);
    for (auto &[path, entry] : m_survey.tree) {
        const auto staged = m_staged.find(path);
        if (entry.kind != FileEntry::File || staged == m_staged.end() || staged->second.stamp == entry.stamp)
            continue;
        if (m_arrived.contains(path) && isLog(path) && staged->second.identity == entry.identity
            && staged->second.size <= entry.size)
            entry = staged->second;
        else if (m_arrived.remove(path))
            ++m_setbacks[path];
    }
    return {};
}

Result<void> Transfer::arrangeStage()
{
    QByteArrayList stale;
    for (const auto &[path, staged] : m_staged) {
        const auto now = m_survey.tree.find(path);
        if (now == m_survey.tree.end() || now->second.kind != staged.kind
            || (staged.kind == FileEntry::File && now->second.stamp != staged.stamp))
            stale.append(path);
    }
    const QSet<QByteArray> staleSet(stale.begin(), stale.end());
    QByteArrayList folders;
    for (const auto &[path, entry] : m_survey.tree) {
        if (entry.kind == FileEntry::Folder && (!m_staged.contains(path) || staleSet.contains(path)))
            folders.append(path);
    }
    if (stale.isEmpty() && folders.isEmpty())
        return {};
    return arrange(stale, folders).map([&] {
        for (const QByteArray &path : std::as_const(stale)) {
            m_staged.erase(path);
            m_arrived.remove(path);
        }
        for (const QByteArray &path : std::as_const(folders))
            m_staged[path] = entryAt(path);
    });
}

Result<void> Transfer::carryMissing()
{
    return arrangeStage().and_then([this] {
        QByteArrayList paths = missingFiles();
        paths.removeIf(std::bind_front(&Transfer::isBeingWritten, this));
        qint64 total = 0;
        for (const auto &[path, entry] : m_survey.tree)
            total += entry.kind == FileEntry::File ? entry.size : 0;
        m_count.expectedBytes = total;
        for (const QByteArray &path : std::as_const(paths)) {
            m_staged[path] = entryAt(path);
            total -= entryAt(path).size;
        }
        m_count.bytes = total;
        return carry(batchesOf(paths));
    });
}

Result<TransferReport> Transfer::placeArrived()
{
    const QByteArrayList missing = missingFiles();
    const QString complaint = m_survey.complaint.isEmpty() ? m_complaint : m_survey.complaint;
    const bool isWhole = missing.isEmpty() && m_survey.complaint.isEmpty();
    const QString reason =
        !complaint.isEmpty() ? complaint
        : isWhole            ? QString()
                             : Tr::tr("%1 is still being written. Copy it again when its program has finished with it.")
                        .arg(shownPath(sourcePath() + missing.first()));
    // A new folder may get the rest, but one that is there must not become a mixture of two versions.
    if (!isWhole && (hasTarget() || !isFolder()))
        return failure(
            {Error::Refused,
             (isFolder() ? Tr::tr("Nothing was copied. %1 To get all the other files, copy into a new folder.")
                         : Tr::tr("Nothing was copied. %1"))
                 .arg(reason)});

    TransferReport report;
    if (!isWhole)
        report.reasons.append(reason);
    if (!m_survey.complaint.isEmpty())
        report.skipped.append(Tr::tr("what could not be listed"));
    const QSet<QByteArray> absent(missing.begin(), missing.end());
    const auto isLeftOut = [&](const auto &each) {
        const auto &[path, entry] = each;
        if (entry.kind == FileEntry::Special)
            report.reasons.append(Tr::tr("Devices, pipes and sockets cannot be copied."));
        else if (!absent.contains(entry.kind == FileEntry::HardLink ? entry.linkTarget : path))
            return false;
        report.skipped.append(shownPath(path.sliced(1)));
        return true;
    };
    std::erase_if(m_survey.tree, isLeftOut);
    report.reasons.removeDuplicates();
    for (const auto &[path, entry] : m_survey.tree) {
        report.files += entry.kind == FileEntry::Folder ? 0 : 1;
        report.bytes += entry.kind == FileEntry::File ? entry.size : 0;
    }
    const auto finish = [this]() -> Result<void> {
        if (!missingFiles().isEmpty())
            return failure({Error::Refused,
                            Tr::tr("The copied files were removed before they could be put in place. Copy again.")});
        return arrangeStage().and_then([this] { return place(m_survey.tree); });
    };
    return persist(finish).map([&report] { return report; }).map_error([this](Error error) {
        // Files in a folder that was there are renamed one by one, and nothing can finish that for a pod that is gone.
        if (hasBegunPlacing() && isFolder() && hasTarget())
            error.detail =
                std::exchange(error.message, Tr::tr("The copy ended while its files were being put in place, so some "
                                                    "may be new and others old. Each is whole. Copy again."));
        return error;
    });
}

QByteArrayList Transfer::missingFiles() const
{
    QByteArrayList paths;
    for (const auto &[path, entry] : m_survey.tree) {
        if (entry.kind == FileEntry::File && (!m_arrived.contains(path) || isBeingWritten(path)))
            paths.append(path);
    }
    return paths;
}

bool Transfer::isBeingWritten(const QByteArray &path) const
{
    const FileEntry &entry = entryAt(path);
    // Vim holds its swap file open for as long as somebody edits.
    return entry.isOpenForWriting && entry.age < writerPatience && !isLog(path) && !path.endsWith(".swp");
}

QList<Transfer::Batch> Transfer::batchesOf(const QByteArrayList &paths) const
{
    QList<Batch> batches;
    Batch open;
    qsizetype nameBytes = 0;
    for (const QByteArray &path : paths) {
        const FileEntry &entry = entryAt(path);
        if (entry.size >= maxBatchBytes || m_setbacks.value(path) >= setbacksBeforeIsolation
            || (entry.isOpenForWriting && isLog(path)) || (m_setbacks.contains(path) && entry.age <= 1)) {
            batches.append({{path}, entry.size, true});
            continue;
        }
        open.paths.append(path);
        open.bytes += entry.size;
        nameBytes += path.size();
        if (open.bytes >= maxBatchBytes || nameBytes >= maxBatchNameBytes || open.paths.size() >= maxBatchFiles) {
            batches.append(std::exchange(open, {}));
            nameBytes = 0;
        }
    }
    if (!open.paths.isEmpty())
        batches.append(open);
    return batches;
}

} // namespace gpuperch::k8s
