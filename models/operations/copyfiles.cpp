#include "models/operations/copyfiles.h"

#include "base/logging.h"
#include "base/steps.h"

namespace gpuperch {

void copyFiles(FileSession &session, const QList<FileCopy> &copies, QObject *owner,
               const CopyProgressHandler &onProgress, const Callback<TransferReport> &done)
{
    const auto total = std::make_shared<TransferReport>();
    const auto copyOne = [=, &session](const FileCopy &copy, const Callback<void> &next) {
        const bool isUpload = copy.direction == FileCopy::Upload;
        qCInfo(lcFiles) << (isUpload ? "Uploading" : "Downloading") << copy.source << "to" << copy.target;
        onProgress(copy, {});
        (session.*(isUpload ? &FileSession::upload : &FileSession::download))(
            copy.source, copy.target, owner, std::bind_front(onProgress, copy),
            [total, next](const Result<TransferReport> &report) {
                qCInfo(lcFiles).noquote() << (report ? report->text() : logSummaryOf(report.error()));
                next(report.map([&total](const TransferReport &copied) { total->add(copied); }));
            });
    };
    forEachInTurn(copies, owner, copyOne,
                  [total, done](const Result<void> &outcome) { done(outcome.map([&total] { return *total; })); });
}

} // namespace gpuperch
