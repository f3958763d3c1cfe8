#include "app/cli/command.h"
#include "app/cli/joboutput.h"
#include "app/cli/runloading.h"
#include "base/filenames.h"
#include "base/json.h"
#include "models/operations/copyfiles.h"
#include "models/results/runchoice.h"

#include <QDateTime>
#include <QRegularExpression>

#include <filesystem>

namespace gpuperch::cli {
namespace {

struct RemotePath
{
    FilePlace place;
    QString path;
};

// As with scp, a local path that has a colon in its first part is written with "./" before it.
std::optional<RemotePath> remotePathIn(const QString &text)
{
    static const QRegularExpression form(uR"(\A(pvc/)?([a-z0-9][a-z0-9.-]*(?:/\d{8}-\d{6}-[0-9a-f]{6})?):(.*)\z)"_s,
                                         QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    return RemotePath{{match.hasCaptured(1) ? FilePlace::Claim : FilePlace::Job, {}, match.captured(2)},
                      match.captured(3)};
}

/// Opens the files, and calls `act` with the session and the path as that has it. A deleted run has its folder still.
template <typename T>
Result<T> withFiles(Invocation &invocation, RemotePath remote, FilePlace::Purpose purpose,
                    const std::function<void(FileSession &, const QString &, const Callback<T> &)> &act)
{
    if (const Result<void> inside = checkClaimPath(remote.path); remote.place.kind == FilePlace::Claim && !inside)
        return failure(inside.error());
    const Result<Connection> connection = invocation.connectFor(&Cluster::files);
    if (!connection)
        return failure(connection.error());
    remote.place.nameSpace = connection->nameSpace;
    remote.place.path = remote.path;
    remote.place.purpose = purpose;
    bool hasOpened = false;
    const auto start = [&](QObject *owner, const Callback<T> &done) {
        connection->cluster->files()->open(remote.place, owner, purpose == FilePlace::Copying ? note : showProgress,
                                           [&, done](const Result<FileSession *> &session) {
                                               hasOpened = session.has_value();
                                               showProgress({});
                                               session ? act(**session, remote.path, done)
                                                       : done(failure(session.error()));
                                           });
    };
    const Result<T> outcome =
        remote.place.name.contains(u'/') ? failure({Error::NotFound}) : invocation.await<T>(start);
    if (outcome || hasOpened || outcome.error().kind != Error::NotFound || remote.place.kind != FilePlace::Job)
        return outcome;
    const Result<Run> run = loadRun(invocation, *connection, remote.place.name);
    if (!run && (run.error().kind != Error::NotFound || !run.error().detail.isEmpty()))
        return failure(run.error());
    if (!run || !run->hasFolder)
        return outcome.error().message.isEmpty() ? failure(noSuchRun(remote.place.name, connection->nameSpace))
                                                 : outcome;
    remote = {run->place, remote.path.startsWith(u'/') ? remote.path : run->folder + u'/' + remote.path};
    return invocation.await<T>(start);
}

Result<void> printReport(Format format, const TransferReport &copied)
{
    if (format == Format::Table)
        note(copied.text());
    else
        printData(format,
                  Json{{"files", copied.files}, {"bytes", copied.bytes}, {"skipped", jsonArrayOf(copied.skipped)}});
    return copied.skipped.isEmpty() ? Result<void>() : failure({Error::Refused, copied.omissionText()});
}

Result<void> runCopy(Invocation &invocation)
{
    const QStringList paths = invocation.arguments();
    const std::optional<RemotePath> source = remotePathIn(paths.value(0));
    const std::optional<RemotePath> target = remotePathIn(paths.value(1));
    if (paths.size() != 2 || paths.contains(QString()) || source.has_value() == target.has_value())
        return badInput(
            Tr::tr("Give a source and a target: one on this computer, the other as JOB:PATH or pvc/CLAIM:PATH."));
    if (std::error_code ignored; target && !std::filesystem::exists(bytesOfFileName(paths[0]).toStdString(), ignored))
        return badInput(Tr::tr("There is no %1 on this computer. Check the path.").arg(shownFileName(paths[0])));
    if (target && invocation.options.readOnly)
        return invocation.refusal();
    const auto copy = [&](FileSession &session, const QString &path, const Callback<TransferReport> &done) {
        const auto onProgress = [](const FileCopy &, const TransferProgress &progress) {
            showProgress(progress.text());
        };
        copyFiles(session,
                  {source ? FileCopy{FileCopy::Download, path, paths[1]} : FileCopy{FileCopy::Upload, paths[0], path}},
                  &session, onProgress, done);
    };
    const Result<TransferReport> copied =
        withFiles<TransferReport>(invocation, source ? *source : *target, FilePlace::Copying, copy);
    showProgress({});
    return copied.and_then(std::bind_front(printReport, invocation.format));
}

void printListing(Format format, const QList<RemoteFile> &files)
{
    JsonArray array;
    QList<QStringList> rows{u"SIZE MODIFIED NAME"_s.split(u' ')};
    for (const RemoteFile &file : files) {
        const QString name = shownFileName(file.name);
        const QString type = file.isFolder                     ? u"directory"_s
                             : file.kind == FileEntry::Link    ? u"link"_s
                             : file.kind == FileEntry::Special ? u"special"_s
                                                               : u"file"_s;
        array.push_back(
            Json{{"name", name}, {"type", type}, {"bytes", file.size}, {"modifiedAt", timeValue(file.modifiedAt)}});
        rows.append({orDash(file.isFolder ? QString() : QLocale().formattedDataSize(file.size, 1)),
                     QDateTime::fromSecsSinceEpoch(file.modifiedAt).toString(u"yyyy-MM-dd HH:mm"),
                     file.isFolder ? name + u'/' : name});
    }
    format == Format::Table ? printTable(rows) : printData(format, array);
}

Result<void> runLs(Invocation &invocation)
{
    const QString text = invocation.arguments().value(0);
    const std::optional<RemotePath> remote = remotePathIn(text.contains(u':') ? text : text + u':');
    if (!remote || invocation.arguments().size() != 1)
        return badInput(Tr::tr("Give one place, as JOB:PATH or pvc/CLAIM:PATH."));
    const auto list = [](FileSession &session, const QString &path, const Callback<QList<RemoteFile>> &done) {
        session.list(path, &session, done);
    };
    return withFiles<QList<RemoteFile>>(invocation, *remote, FilePlace::Reading, list)
        .map(std::bind_front(printListing, invocation.format));
}

Result<void> runRm(Invocation &invocation)
{
    const QStringList texts = invocation.arguments();
    if (texts.isEmpty()
        || !std::ranges::all_of(texts, [](const QString &text) { return remotePathIn(text).has_value(); }))
        return badInput(Tr::tr("Give what to remove as JOB:PATH or pvc/CLAIM:PATH."));
    if (invocation.options.readOnly)
        return invocation.refusal();
    QList<CreatedObject> removed;
    Result<void> outcome;
    for (const QString &text : texts) {
        const RemotePath remote = *remotePathIn(text);
        const auto remove = [&](FileSession &session, const QString &path, const Callback<void> &done) {
            // Behind a deleted run's folder, an empty path would mean that folder.
            session.remove(remote.path.isEmpty() ? remote.path : path, invocation.parser.isSet(u"r"_s), &session, done);
        };
        outcome = withFiles<void>(invocation, remote, FilePlace::Reading, remove).map([&] {
            removed.append({u"File"_s, text, {}});
        });
        if (!outcome)
            break;
    }
    printObjects(invocation.format, removed, Tr::tr("removed"));
    return outcome;
}

} // namespace

Command copyCommand()
{
    return {u"cp"_s,
            u"SOURCE TARGET"_s,
            Tr::tr("Copy a file or folder to or from JOB:PATH or pvc/CLAIM:PATH."),
            {},
            runCopy};
}

Command lsCommand()
{
    return {
        u"ls"_s, u"JOB:PATH|pvc/CLAIM:PATH"_s, Tr::tr("List a folder in a job, or on storage (a claim)."), {}, runLs};
}

Command rmCommand()
{
    return {u"rm"_s,
            u"[-r] JOB:PATH|pvc/CLAIM:PATH ..."_s,
            Tr::tr("Remove files from a job, or from storage (a claim)."),
            {{{u"r"_s, u"recursive"_s}, Tr::tr("Remove a folder with all that it holds.")}},
            runRm};
}

} // namespace gpuperch::cli
