#include "widgets/board/pipelinedialog.h"

#include "models/workspace.h"
#include "widgets/jobs/logdirdialog.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"

#include <QComboBox>

namespace gpuperch {
namespace {

void openInTurn(BoardControl &control, QList<BoardSpec> specs, QObject *owner,
                const std::function<void(const BoardChoice &)> &open, const Callback<void> &done)
{
    const BoardSpec spec = specs.takeFirst();
    provideBoards(control, spec, owner, [=, &control](const Result<BoardChoice> &choice) {
        const Result<void> opened = choice.map(open);
        if (opened && !specs.isEmpty())
            openInTurn(control, specs, owner, open, done);
        else
            done(opened);
    });
}

} // namespace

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
    dialog->setAction(
        [=, specs = file.boards, cluster = workspace.cluster()](QObject *owner, const Callback<void> &done) mutable {
            for (BoardSpec &spec : specs) {
                spec.nameSpace = nameSpace->currentText();
                spec.bucket = bucket();
            }
            openInTurn(*cluster->boardControl(), specs, owner, open, done);
        });
    dialog->open();
}

} // namespace gpuperch
