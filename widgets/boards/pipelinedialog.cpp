#include "widgets/boards/pipelinedialog.h"

#include "base/steps.h"
#include "models/workspace/workspace.h"
#include "widgets/jobs/logdirdialog.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"

#include <QComboBox>

namespace gpuperch {

void askToOpenBoards(const Workspace &workspace, const ImportedFile &file, QWidget *parent,
                     const std::function<void(const BoardChoice &)> &open)
{
    QStringList lines;
    bool usesBuckets = false;
    for (const BoardSpec &board : file.boards) {
        QStringList sources;
        std::ranges::transform(board.sources, std::back_inserter(sources), &BoardSource::text);
        lines.append(oneLine(sources.join(u", "), 200));
        usesBuckets |= std::ranges::find(board.sources, BoardSource::Bucket, &BoardSource::kind) != board.sources.end();
    }
    const QString help =
        Tr::tr("Each opens in a tab, runs with the file's image and pod template, and expires by itself.");
    auto *dialog = new FormDialog(Tr::tr("TensorBoards of a pipeline"),
                                  firstLinesOf(QStringList{help} + file.line.warnings, 5), Tr::tr("Open"), parent);
    dialog->addWidget(fill(makeCard(), column({makeParagraph(lines.join(u'\n'))}), 14, 11));
    QComboBox *nameSpace = dialog->addChoice(Tr::tr("Namespace"), workspace.namespaces());
    nameSpace->setCurrentText(workspace.homeNamespace());
    const auto bucket = usesBuckets ? addBucketEditors(dialog, nullptr) : [] { return BucketAccess(); };
    dialog->setAction([=, specs = file.boards, cluster = workspace.cluster()](QObject *owner,
                                                                              const Callback<void> &done) mutable {
        for (BoardSpec &spec : specs) {
            spec.nameSpace = nameSpace->currentText();
            spec.bucket = bucket();
        }
        const auto openOne = [=](const BoardSpec &spec, const Callback<void> &next) {
            provideBoards(*cluster, spec, owner, [=](const Result<BoardChoice> &choice) { next(choice.map(open)); });
        };
        forEachInTurn(specs, owner, openOne, done);
    });
    dialog->open();
}

} // namespace gpuperch
