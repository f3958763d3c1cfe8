#include "k8s/volumes/download.h"

#include "base/filenames.h"

#include <QCryptographicHash>

namespace gpuperch::k8s {
namespace {

constexpr qsizetype batchesInARequest = 32;
constexpr qsizetype maxTrailerBytes = 64;

// Each reads its files twice at once, for the contents and for their checksum, which follows them.
constexpr auto downloadFunctions = R"sh(
enter() { [ ! -d "$source" ] || cd "$source"; }
several() { enter || return; cat "$@" & sum=$(cat "$@" 2>/dev/null | md5sum); wait $! && echo "$sum"; }
blocks() { dd if="$1" bs=1048576 skip="$2" count="$3" status=none; }
single() { enter || return; blocks "$@" & sum=$(md5sum 2>/dev/null <"$1"); wait $! && echo "$sum"; }
growing() { enter && head -c "$2" "$1" && head -c "$2" "$1" | md5sum; }
)sh";

QByteArray localTargetFor(const QByteArray &source, const QByteArray &target)
{
    const QByteArray real = realLocalPath(target);
    const PathType pathType = localPathType(real);
    const bool goesInside =
        pathType == PathType::Folder || pathType == PathType::ReadOnlyFolder || target.endsWith('/');
    QByteArrayList parts = source.split('/');
    parts.removeAll(QByteArray(""));
    // As with cp, "folder/." stands for what is in the folder.
    if (!goesInside || parts.isEmpty() || parts.last() == "." || parts.last() == "..")
        return real;
    return real + '/' + parts.last();
}

/// Cuts one answer into the files of a batch, and checks it against the checksum at its end.
class BatchReceiver
{
public:
    BatchReceiver(const StagingFolder &stage, QByteArray target, QList<std::pair<QByteArray, FileEntry>> files)
        : m_stage(stage), m_target(std::move(target)), m_files(std::move(files))
    {
    }

    /// Keeps that much of the first file.
    [[nodiscard]] Result<void> start(qint64 offset)
    {
        Result<void> step = openNext(offset);
        while (step && m_file.pos() < offset) {
            const QByteArray kept = m_file.read(std::min<qint64>(offset - m_file.pos(), 1024 * 1024));
            if (kept.isEmpty())
                return writeFailure();
            if (QThread::currentThread()->isInterruptionRequested())
                return failure({Error::Cancelled});
            m_hash.addData(kept);
        }
        return step.and_then([this] { return closeFinished(); });
    }

    [[nodiscard]] Result<void> take(QByteArrayView bytes)
    {
        while (!bytes.isEmpty() && m_index < m_files.size()) {
            // A disk that fills up takes a part, and says why only at the next try.
            const qint64 written = m_file.write(bytes.data(), std::min<qint64>(bytes.size(), m_left));
            if (written <= 0)
                return writeFailure();
            const QByteArrayView piece = bytes.first(written);
            m_hash.addData(piece);
            m_left -= piece.size();
            bytes = bytes.sliced(piece.size());
            if (const Result<void> closed = closeFinished(); !closed)
                return closed;
        }
        m_trailer.append(bytes).truncate(maxTrailerBytes);
        return {};
    }

    [[nodiscard]] bool isVerified() const { return m_trailer == m_hash.result().toHex() + "  -\n"; }

private:
    [[nodiscard]] Result<void> openNext(qint64 offset)
    {
        const auto &[path, entry] = m_files[m_index];
        m_left = entry.size - offset;
        return m_stage.openFile(m_file, path);
    }

    [[nodiscard]] Result<void> closeFinished()
    {
        Result<void> step;
        while (step && m_left == 0 && m_index < m_files.size()) {
            step = m_stage.closeFile(m_file, m_files[m_index].first, m_files[m_index].second);
            if (++m_index < m_files.size() && step)
                step = openNext(0);
        }
        return step;
    }

    [[nodiscard]] tl::unexpected<Error> writeFailure() const
    {
        return cannotWrite(m_target + m_files[m_index].first, m_file.errorString());
    }

    const StagingFolder &m_stage;
    const QByteArray m_target;
    const QList<std::pair<QByteArray, FileEntry>> m_files;
    qsizetype m_index = 0;
    qint64 m_left = 0;
    QFile m_file;
    QCryptographicHash m_hash{QCryptographicHash::Md5};
    QByteArray m_trailer;
};

/// Takes `stat -c %N`'s line for a link off the front of `said`, in BusyBox's form or in GNU's without quotes.
std::optional<QByteArray> takeLinkTarget(QByteArrayView &said, const QByteArray &name, qint64 size)
{
    const QByteArray quote = said.startsWith('\'') ? "'" : "";
    const QByteArray before = quote + name + quote + " -> " + quote;
    const QByteArray after = quote + '\n';
    if (!said.startsWith(before) || said.size() < before.size() + size
        || !said.sliced(before.size() + size).startsWith(after))
        return std::nullopt;
    const QByteArray target = said.sliced(before.size(), size).toByteArray();
    said = said.sliced(before.size() + size + after.size());
    return target;
}

} // namespace

Download::Download(ApiClient &client, const FileHost &host, TransferCount &count, const QString &source,
                   const QString &target)
    : Transfer(client, host, count),
      m_shownSource(bytesOfFileName(source)),
      m_source(host.pathFor(source)),
      m_target(localTargetFor(m_shownSource, bytesOfFileName(target)))
{
}

Result<void> Download::begin()
{
    return shell().start("source=" + shellWord(m_source) + downloadFunctions);
}

Result<SourceListing> Download::survey()
{
    const QByteArray format = listingFormat;
    const QByteArray script = "step() {\n[ -e \"$source\" ] || return 0\n" + host().confinement("\"$source\"")
                              + "date +%s\n"
                                "find /proc/[0-9]*/fd -type l -perm -200 -exec stat -L -c %d:%i {} + 2>/dev/null\n"
                                "[ -d \"$source\" ] || { stat -L -c '"
                              + format
                              + ".' \"$source\"; return; }\n"
                                "enter && find . -name '"
                              + stagePrefix + "*' -prune -o -exec stat -c '" + format + "%n' {} +\n}\nanswer step";
    QByteArray listing;
    const Result<void> listed = shell().startInBackground(script).and_then([&] { return shell().readInto(listing); });
    const SourceListing survey{treeInListing(listing), listed ? QString() : listed.error().message};
    if (!listed && (shell().isLost() || listed.error().kind != Error::Refused || survey.tree.empty()))
        return failure(listed.error());
    if (survey.tree.empty())
        return failure({Error::NotFound,
                        Tr::tr("There is no file or folder %1 there. Check the path.").arg(shownPath(m_shownSource))});
    return survey;
}

Result<void> Download::arrange(const QByteArrayList &stale, const QByteArrayList &folders)
{
    Result<void> step = createStage();
    for (qsizetype index = 0; step && index < stale.size(); ++index) {
        m_stage->discard(stale[index]);
        m_begun.remove(stale[index]);
    }
    for (const QByteArray &folder : folders)
        step = step.and_then([&] { return m_stage->makeFolder(folder); });
    return step;
}

Result<void> Download::carry(const QList<Batch> &batches)
{
    Result<void> step = createStage();
    for (qsizetype first = 0; step && first < batches.size(); first += batchesInARequest) {
        const QList<Batch> requested = batches.mid(first, batchesInARequest);
        QList<qint64> offsets;
        QByteArray script;
        for (const Batch &batch : requested) {
            offsets.append(resumePoint(batch));
            script += requestFor(batch, offsets.last()) + '\n';
        }
        step = shell().startInBackground(script);
        for (qsizetype index = 0; step && index < requested.size(); ++index)
            step = receive(requested[index], offsets[index]);
    }
    return step;
}

Result<void> Download::place(FileTree tree)
{
    return createStage().and_then([&] { return readLinks(tree); }).and_then([&] { return m_stage->place(tree); });
}

Result<void> Download::createStage()
{
    if (m_stage)
        return {};
    // What is in the way at the top shows before anything is fetched.
    const auto pathTypeOf = [this](const QByteArray &) { return localPathType(m_target); };
    if (const Result<QByteArrayList> moved = pathsToMove({{QByteArray(), entryAt({})}}, m_target, pathTypeOf); !moved)
        return failure(moved.error());
    m_stage = std::make_unique<StagingFolder>(m_target);
    return m_stage->create();
}

QByteArray Download::wordFor(const QByteArray &path) const
{
    return isFolder() ? shellWord('.' + path) : QByteArray("\"$source\"");
}

qint64 Download::resumePoint(const Batch &batch)
{
    QFile file;
    const QByteArray &path = batch.paths.first();
    if (!batch.isSingle || isLog(path) || !m_begun.contains(path) || !m_stage->openFile(file, path))
        return 0;
    return file.size() / blockBytes * blockBytes;
}

QByteArray Download::requestFor(const Batch &batch, qint64 offset) const
{
    QByteArrayList words;
    for (const QByteArray &path : batch.paths)
        words.append(wordFor(path));
    if (!batch.isSingle)
        return "answer several " + words.join(' ');
    if (isLog(batch.paths.first()))
        return "answer growing " + words.first() + ' ' + QByteArray::number(batch.bytes);
    return "answer single " + words.first() + ' ' + QByteArray::number(offset / blockBytes) + ' '
           + QByteArray::number((batch.bytes - offset) / blockBytes + 1);
}

Result<void> Download::receive(const Batch &batch, qint64 offset)
{
    QList<std::pair<QByteArray, FileEntry>> files;
    for (const QByteArray &path : batch.paths) {
        // It may have been closed as read-only.
        if (offset == 0 && m_begun.contains(path))
            m_stage->discard(path);
        m_begun.insert(path);
        files.append({path, entryAt(path)});
    }
    BatchReceiver receiver(*m_stage, m_target, files);
    advance(offset);
    const Result<void> read = receiver.start(offset).and_then([&] {
        return shell().read([&](const QByteArray &bytes) {
            advance(bytes.size());
            return receiver.take(bytes);
        });
    });
    if (!read && (shell().isLost() || read.error().kind != Error::Refused))
        return read;
    conclude(batch, read && receiver.isVerified(), read ? QString() : read.error().message);
    return {};
}

Result<void> Download::readLinks(FileTree &tree)
{
    QByteArrayList paths;
    QByteArrayList words;
    for (const auto &[path, entry] : tree) {
        if (entry.kind == FileEntry::Link) {
            paths.append(path);
            words.append(wordFor(path));
        }
    }
    if (paths.isEmpty())
        return {};
    const Result<QByteArray> described = shell().ask("enter || return\n" + shellCalls("stat -c %N", words));
    if (!described)
        return failure(described.error());
    QByteArrayView said = *described;
    const auto isTold = [&](const QByteArray &path) {
        const std::optional<QByteArray> target = takeLinkTarget(said, '.' + path, tree[path].size);
        tree[path].linkTarget = target.value_or(QByteArray());
        return target.has_value();
    };
    if (std::ranges::all_of(paths, isTold))
        return {};
    // A stat that quotes in its own way costs a process for each link.
    const QByteArray script =
        "enter || return\nfor link in " + words.join(' ') + "; do readlink \"$link\" && printf '\\0' || return; done";
    return shell().ask(script).map([&](const QByteArray &answer) {
        const QByteArrayList targets = answer.split('\0');
        for (qsizetype index = 0; index < paths.size(); ++index) {
            tree[paths[index]].linkTarget = targets.value(index);
            tree[paths[index]].linkTarget.chop(1);
        }
    });
}

} // namespace gpuperch::k8s
