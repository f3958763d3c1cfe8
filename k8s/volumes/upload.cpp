#include "k8s/volumes/upload.h"

#include "base/filenames.h"
#include "platform/localfiles.h"

#include <QCryptographicHash>
#include <QUuid>

#include <ranges>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// Short enough for Stop to take effect within a second. The next upload clears what this does not.
constexpr auto patienceAfterStop = 700ms;
constexpr auto patienceForClearing = 5s;
constexpr size_t batchesUnderWay = 4;

// A stage has a folder `live-*` for each shell that works on it. Another, `turn-*`, names the one shell that may put it
// in place, and becomes `placing` and then `placed` or `failed`. So after a lost connection, `resume` can tell what
// happened. A stage is renamed before it is removed, so that its own copy can never place a part of it.
// After a failure, `feed` swallows the rest of the input: hanging up instead could lose the complaint on its way.
constexpr auto uploadFunctions = R"sh(
standing() {
  if [ -L "$1" ]; then printf l; elif [ -f "$1" ]; then printf f; elif [ ! -e "$1" ]; then printf %s -
  elif [ ! -d "$1" ]; then printf s; elif [ -w "$1" ]; then printf d; else printf r; fi
}
sweep() {
  for old in "$1"/.gpuperch-part-*; do
    case $old in
      "$stage") continue ;;
      */"$key"*) ;;
      *) set -- "$old"/live-*; [ ! -e "$1" ] || continue ;;
    esac
    [ ! -d "$old" ] || { mv "$old" "$old-" && rm -rf "$old-"; } 2>/dev/null
  done
}
resume() {
  if mv "$stage"/turn-* "$stage/turn-$mark" 2>/dev/null; then echo kept; else
    waited=0
    while [ -d "$stage/placing" ] && [ $((waited += 1)) -le 30 ]; do sleep 1; done
    [ ! -d "$stage/placed" ] || { echo placed; return; }
  fi
  umask 077
  mkdir -p "$stage/live-$mark" "$stage/new" "$stage/turn-$mark"
}
place() {
  mv "$stage/turn-$mark" "$stage/placing" || return
  if moves; then tidy; mv "$stage/placing" "$stage/placed"; else tidy; mv "$stage/placing" "$stage/failed"; return 1; fi
}
feed() { answer "$@" || { cat >/dev/null; exit 1; }; }
unpack() { cd "$stage/new" && take | { tar -xpof - && cat >/dev/null; }; }
several() { unpack && cat "$@" 2>/dev/null | md5sum; }
single() {
  cd "$stage/new" && { [ "$2" != 0 ] || rm -f "$1"; } &&
    { dd bs=1048576 seek="$2" count=0 conv=notrunc status=none </dev/null && take; } 1<>"$1" &&
    md5sum <"$1" && chmod "$3" "$1" && touch -d "@$4" "$1"
}
leave() { rmdir "$stage/live-$mark" 2>/dev/null; }
)sh";

QByteArray lastPartOf(QByteArray path)
{
    while (path.endsWith('/'))
        path.chop(1);
    return path.sliced(path.lastIndexOf('/') + 1);
}

} // namespace

Upload::Upload(ApiClient &client, const FileHost &host, TransferCount &count, const QString &source,
               const QString &target)
    : Transfer(client, host, count),
      m_source(bytesOfFileName(source)),
      m_givenTarget(host.pathFor(target)),
      m_goesInside(target.endsWith(u'/') || target.endsWith("/."_L1) || target.endsWith("/.."_L1))
{
}

Result<void> Upload::begin()
{
    m_unanswered.clear();
    Result<void> step = shell().start(uploadFunctions);
    if (step && m_stage.isEmpty())
        step = locateTarget();
    const QByteArray variables = "stage=" + shellWord(m_stage) + " key=" + m_stageKey + " folder=" + shellWord(m_folder)
                                 + " target=" + shellWord(m_folder + '/' + m_name) + (m_isOpenToAll ? "\numask 0" : "");
    const QByteArray sweeping = R"sh(sweep "$folder"; [ "${stage%/*}" = "$folder" ] || sweep "${stage%/*}"; )sh";
    const Result<QByteArray> state = step.and_then([&] { return shell().start(variables); }).and_then([&] {
        return shell().ask("mkdir -p \"$folder\" || return\n" + (m_hasSwept ? QByteArray() : sweeping) + "resume");
    });
    if (!state)
        return failure(inTarget(state.error()));
    m_hasSwept = true;
    m_isPlaced = *state == "placed\n";
    if (*state == "kept\n" || m_isPlaced)
        return {};
    if (m_isPlacing)
        return failure({Error::Taken, Tr::tr("The copy was interrupted while it was being put in place. Copy again.")});
    forgetStage();
    m_begun.clear();
    return {};
}

Result<void> Upload::locateTarget()
{
    QByteArray ownName = lastPartOf(m_source);
    const QByteArray realName = lastPartOf(realLocalPath(m_source));
    if (ownName == ".." || ownName.isEmpty())
        ownName = realName.isEmpty() ? "." : realName;
    // A claim's root has lost+found where it is a disk of its own.
    const QByteArray script = "given=" + shellWord(m_givenTarget) + "\nif [ -d \"$given\" ] || "
                              + (m_goesInside ? "true" : "false") + "; then printf i; near=$given/" + shellWord(ownName)
                              + "; else printf n; near=$given; fi\n"
                                "standing \"$near\"\n"
                                "while near=${near%/*}; [ ! -d \"$near/\" ]; do :; done\n"
                              + host().confinement("\"$near/\"") + "[ -d " + shellWord(host().root + "/lost+found")
                              + " ] && echo 777 || stat -c %a \"$near/\"";
    return shell().ask(script).map([&](const QByteArray &answer) {
        const bool isInside = answer.startsWith('i');
        m_folder = isInside ? m_givenTarget : parentPath(m_givenTarget);
        m_folder = m_folder.isEmpty() ? "/" : m_folder;
        // As with cp, "folder/." stands for what is in the folder.
        m_name = isInside ? ownName : lastPartOf(m_givenTarget);
        m_standing = static_cast<PathType>(answer.size() > 1 ? answer[1] : '-');
        m_isOpenToAll = host().isUnused && (answer.mid(2).trimmed().toInt(nullptr, 8) & 02);
        const QByteArray key = QCryptographicHash::hash(m_name == "." ? realName : m_name, QCryptographicHash::Md5);
        m_stageKey = stagePrefix + key.toHex().first(8);
        m_stageName = m_stageKey + '-' + QUuid::createUuid().toByteArray(QUuid::Id128).first(8);
        m_stage = m_folder + (m_standing == PathType::Folder ? '/' + m_name : QByteArray()) + '/' + m_stageName;
    });
}

Result<SourceListing> Upload::survey()
{
    return surveyLocal(m_source).and_then([this](const SourceListing &survey) {
        // What is in the way at the top shows before anything is sent.
        return pathsToMove({*survey.tree.begin()}, m_folder + '/' + m_name,
                           [this](const QByteArray &) { return m_standing; })
            .map([&survey](const QByteArrayList &) { return survey; });
    });
}

Result<void> Upload::arrange(const QByteArrayList &stale, const QByteArrayList &folders)
{
    const auto wordsFor = [this](QByteArrayList paths) {
        for (QByteArray &path : paths)
            path = shellWord(stagedName(path));
        return paths;
    };
    for (const QByteArray &path : stale)
        m_begun.remove(path);
    const Result<QByteArray> done = shell().ask("cd \"$stage/new\" || return\n" + shellCalls("rm -rf", wordsFor(stale))
                                                + shellCalls("mkdir -p", wordsFor(folders)));
    return done ? Result<void>() : failure(inTarget(done.error()));
}

Result<void> Upload::carry(const QList<Batch> &batches)
{
    Result<void> step;
    for (const Batch &batch : batches) {
        step = step.and_then([&] { return batch.isSingle ? sendSingle(batch) : sendSeveral(batch); }).and_then([this] {
            return collect(batchesUnderWay);
        });
    }
    return step.and_then([this] { return collect(0); });
}

Result<void> Upload::sendSeveral(const Batch &batch)
{
    QByteArray script = "feed several";
    for (const QByteArray &path : batch.paths)
        script += ' ' + shellWord(stagedName(path));
    TarWriter tar(std::bind_front(&Upload::write, this));
    const auto addHeader = [&](const QByteArray &path) { return tar.add(stagedName(path), asStored(entryAt(path))); };
    return shell()
        .start(script)
        .and_then([&] { return sendContents(batch, 0, addHeader, std::bind_front(&TarWriter::write, &tar)); })
        .and_then([&] { return tar.finish(); })
        .and_then([this] { return shell().endInput(); });
}

Result<void> Upload::sendSingle(const Batch &batch)
{
    const QByteArray &path = batch.paths.first();
    const QByteArray word = shellWord(stagedName(path));
    qint64 offset = 0;
    if (m_begun.contains(path)) {
        const Result<QByteArray> size = collect(0).and_then(
            [&] { return shell().ask("cd \"$stage/new\" && [ -w " + word + " ] && stat -c %s " + word + " || :"); });
        if (!size)
            return failure(size.error());
        offset = std::clamp(size->trimmed().toLongLong(), qint64{0}, batch.bytes) / blockBytes * blockBytes;
    }
    m_begun.insert(path);
    const FileEntry entry = asStored(entryAt(path));
    const QByteArrayList command{"feed single", word, QByteArray::number(offset / blockBytes),
                                 QByteArray::number(entry.permissions, 8), QByteArray::number(entry.modifiedAt)};
    const auto noHeader = [](const QByteArray &) { return Result<void>(); };
    return shell()
        .start(command.join(' '))
        .and_then([&] { return sendContents(batch, offset, noHeader, std::bind_front(&Upload::write, this)); })
        .and_then([this] { return shell().endInput(); });
}

// A file that turns out short is filled up in an archive, whose header has promised its size, and counts as not sent.
Result<void> Upload::sendContents(const Batch &batch, qint64 offset,
                                  const std::function<Result<void>(const QByteArray &)> &startFile,
                                  const TarWriter::Sink &sink)
{
    m_unanswered.push_back({batch});
    QCryptographicHash hash(QCryptographicHash::Md5);
    QString complaint;
    bool isWhole = true;
    Result<void> step;
    for (const QByteArray &path : batch.paths) {
        QFile file;
        const bool isOpen = openLocal(file, m_source + path);
        if (const std::error_code cause = lastSystemError(); !isOpen && cause != std::errc::no_such_file_or_directory)
            complaint = Tr::tr("Cannot read %1: %2.").arg(shownPath(m_source + path), qt_error_string(cause.value()));
        isWhole &= isOpen;
        step = startFile(path);
        for (qint64 done = 0, size = entryAt(path).size; step && done < size && (isWhole || !batch.isSingle);) {
            const qint64 wanted = std::min(size - done, blockBytes);
            QByteArray piece = isOpen ? file.read(wanted) : QByteArray();
            isWhole &= piece.size() == wanted;
            hash.addData(piece.append(wanted - piece.size(), '\0'));
            step = checkForInterruption().and_then([&] { return done < offset ? Result<void>() : sink(piece); });
            advance(wanted);
            done += wanted;
        }
        if (!step)
            return step;
    }
    m_unanswered.back() = {batch, isWhole ? hash.result().toHex() : QByteArray(), complaint};
    return {};
}

// An answer that comes early is a failure, such as a full disk, and sending more would be in vain.
Result<void> Upload::write(QByteArrayView bytes)
{
    while (shell().isAnswering() && !m_unanswered.empty()) {
        const bool isEarly = m_unanswered.size() == 1;
        if (const Result<void> collected = collect(m_unanswered.size() - 1); !collected)
            return collected;
        if (isEarly)
            return failure({Error::Incompatible, Tr::tr("The pod answered before it had the files. Copy again.")});
    }
    return shell().write(bytes);
}

Result<void> Upload::collect(size_t left)
{
    while (m_unanswered.size() > left) {
        const Result<QByteArray> answer = shell().read();
        if (!answer)
            return failure(inTarget(answer.error()));
        const Sent &sent = m_unanswered.front();
        conclude(sent.batch, *answer == sent.checksum + "  -\n", sent.complaint);
        m_unanswered.pop_front();
    }
    return {};
}

Result<void> Upload::place(FileTree tree)
{
    if (m_isPlaced)
        return {};
    // Links come after every file, so that none is written through one. Folders come last, to keep their times.
    const Result<QByteArrayList> moved = unpack(tree, {FileEntry::Link, FileEntry::HardLink})
                                             .and_then([&] { return unpack(tree, {FileEntry::Folder}); })
                                             .and_then([&] { return planMoves(tree); });
    if (!moved)
        return failure(moved.error());
    m_isPlacing = true;
    const Result<QByteArray> placed =
        shell().start(movesScript(tree, *moved) + "answer place").and_then([this] { return shell().read(); });
    return placed ? Result<void>() : failure(inTarget(placed.error()));
}

Result<void> Upload::unpack(const FileTree &tree, const QList<FileEntry::Kind> &kinds)
{
    const auto isWanted = [&kinds](const auto &each) { return kinds.contains(each.second.kind); };
    if (std::ranges::none_of(tree, isWanted))
        return {};
    TarWriter tar(std::bind_front(&PodShell::write, &shell()));
    Result<void> step = shell().start("feed unpack");
    for (auto each = tree.rbegin(); step && each != tree.rend(); ++each) {
        if (!isWanted(*each))
            continue;
        FileEntry entry = asStored(each->second);
        if (entry.kind == FileEntry::HardLink)
            entry.linkTarget = stagedName(entry.linkTarget);
        // It has yet to be moved.
        if (entry.kind == FileEntry::Folder)
            entry.permissions |= 0700;
        step = tar.add(stagedName(each->first), entry);
    }
    const Result<QByteArray> answer =
        step.and_then([&] { return tar.finish(); }).and_then([this] { return shell().endInput(); }).and_then([this] {
            return shell().read();
        });
    return answer ? Result<void>() : failure(inTarget(answer.error()));
}

Result<QByteArrayList> Upload::planMoves(const FileTree &tree)
{
    QByteArray script = "standing \"$target\"\n[ -d \"$target\" ] || return 0\n";
    QHash<QByteArray, qsizetype> positions{{QByteArray(), 0}};
    for (auto each = std::next(tree.begin()); each != tree.end(); ++each) {
        script += "standing \"$target\"" + shellWord(each->first) + '\n';
        positions.insert(each->first, positions.size());
    }
    return shell().ask(script).and_then([&](const QByteArray &answer) {
        return pathsToMove(tree, m_folder + '/' + m_name, [&](const QByteArray &path) {
            const qsizetype position = positions.value(path);
            return position < answer.size() ? static_cast<PathType>(answer[position]) : PathType::Special;
        });
    });
}

// A folder within the target may be another mount, into which mv would copy. So its files first move to a stage of
// their own there, and nothing is replaced before all of them have.
QByteArray Upload::movesScript(const FileTree &tree, const QByteArrayList &paths) const
{
    std::map<QByteArray, QByteArrayList> byFolder;
    for (const QByteArray &path : paths)
        byFolder[parentPath(path)].append(path);
    QByteArrayList stages;
    QByteArrayList oldStages;
    QByteArray gathering;
    QByteArray moving;
    for (const auto &[folder, moved] : byFolder) {
        const QByteArray destination =
            moved.first().isEmpty() ? QByteArray("\"$folder\"/") : QByteArray("\"$target\"" + shellWord(folder + '/'));
        const QByteArray stage = destination + m_stageName + '/';
        QByteArrayList staged;
        QByteArrayList gathered;
        for (const QByteArray &path : moved) {
            staged.append("\"$stage\"/new/" + shellWord(stagedName(path)));
            gathered.append(stage + shellWord(lastPartOf(path)));
        }
        if (!folder.isEmpty()) {
            stages.append(stage);
            oldStages.append(destination + m_stageKey + '*');
            gathering += shellCalls("mv -f", staged, stage);
        }
        moving += shellCalls("mv -f", folder.isEmpty() ? staged : gathered, destination);
    }
    const QSet<QByteArray> roots(paths.begin(), paths.end());
    for (const auto &[path, entry] : std::views::reverse(tree)) {
        const int permissions = asStored(entry).permissions;
        if (entry.kind != FileEntry::Folder || (permissions & 0700) == 0700)
            continue;
        QByteArray root = path;
        while (!root.isEmpty() && !roots.contains(root))
            root = parentPath(root);
        if (roots.contains(root))
            moving += shellCalls("chmod " + QByteArray::number(permissions, 8), {"\"$target\"" + shellWord(path)});
    }
    return "moves() {\n" + shellCalls("rm -rf", oldStages) + shellCalls("mkdir", stages) + gathering + moving
           + ":\n}\ntidy() {\n" + shellCalls("rm -rf", stages) + ":\n}\n";
}

void Upload::clearUp()
{
    if (m_stage.isEmpty())
        return;
    const QByteArray stage = shellWord(m_stage);
    if (hasShell()) {
        std::ignore = shell().ask("rm -rf " + stage);
        return;
    }
    // A move that has begun goes on without us, and must not lose its files.
    if (m_isPlacing && !checkForInterruption())
        return;
    PodShell other(client(), host().place,
                   QDeadlineTimer(checkForInterruption() ? patienceForClearing : patienceAfterStop));
    if (other.start("mv " + stage + ' ' + stage + "- && rm -rf " + stage + "-\nanswer :"))
        std::ignore = other.read();
}

QByteArray Upload::stagedName(const QByteArray &path) const
{
    return "./" + (m_name == "." ? QByteArray("contents") : m_name) + path;
}

FileEntry Upload::asStored(FileEntry entry) const
{
    if (m_isOpenToAll)
        entry.permissions |= entry.kind == FileEntry::Folder || (entry.permissions & 0100) ? 0777 : 0666;
    return entry;
}

// The pod's own words name the stage, of which the user knows nothing.
Error Upload::inTarget(const Error &error) const
{
    if (error.kind != Error::Refused || error.httpStatus != 0 || m_stage.isEmpty())
        return error;
    QString cause = error.message.section(": "_L1, -1);
    cause = error.message.contains("No space left"_L1) ? u"No space left on device"_s : cause;
    const QByteArray target = m_folder + '/' + m_name;
    Error placed = cannotWrite(target.mid(host().startsAtRoot ? host().root.size() : 0), cause).value();
    placed.detail = error.message;
    return placed;
}

} // namespace gpuperch::k8s
