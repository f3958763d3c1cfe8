#include "app/cli/command.h"
#include "base/filenames.h"
#include "base/json.h"
#include "models/operations/copyfiles.h"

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
    static const QRegularExpression form(uR"(\A(pvc/)?([a-z0-9][a-z0-9.-]*):(.*)\z)"_s,
                                         QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    return RemotePath{{match.hasCaptured(1) ? FilePlace::Claim : FilePlace::Job, {}, match.captured(2)},
                      match.captured(3)};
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
    RemotePath remote = source ? *source : *target;
    if (const Result<void> inside = checkClaimPath(remote.path); remote.place.kind == FilePlace::Claim && !inside)
        return inside;
    const Result<Connection> connection = invocation.connectFor(&Cluster::podAccess);
    if (!connection)
        return failure(connection.error());
    PodAccess *access = connection->cluster->podAccess();

    remote.place.nameSpace = connection->nameSpace;
    const FileCopy copy = source ? FileCopy{FileCopy::Download, remote.path, paths[1]}
                                 : FileCopy{FileCopy::Upload, paths[0], remote.path};
    const auto onProgress = [](const FileCopy &, const TransferProgress &progress) { showProgress(progress.text()); };
    const Result<TransferReport> copied =
        invocation.await<TransferReport>([&](QObject *owner, const Callback<TransferReport> &done) {
            access->openFiles(remote.place, owner, note, [&, done](const Result<FileSession *> &session) {
                if (!session)
                    done(failure(session.error()));
                else
                    copyFiles(**session, {copy}, *session, onProgress, done);
            });
        });
    showProgress({});
    return copied.and_then(std::bind_front(printReport, invocation.format));
}

} // namespace

Command copyCommand()
{
    return {u"cp"_s,
            u"SOURCE TARGET"_s,
            Tr::tr("Copy a file or folder to or from JOB:PATH in a running job, or pvc/CLAIM:PATH."),
            {},
            runCopy};
}

} // namespace gpuperch::cli
