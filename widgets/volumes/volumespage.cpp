#include "widgets/volumes/volumespage.h"

#include "base/duration.h"
#include "base/quantity.h"
#include "models/operations/connect.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"
#include "widgets/volumes/filesdialog.h"
#include "widgets/volumes/newclaimdialog.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTimer>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int claimSizeColumn = 5;
constexpr int claimAgeColumn = 8;

QList<RowTable::Column> claimColumns()
{
    using Column = RowTable::Column;
    return {{Tr::tr("Name"), 150, 3},
            {Tr::tr("Namespace"), 100, 1},
            {Tr::tr("State"), 96, 0, Column::Pill},
            {Tr::tr("Reason"), 90, 5, Column::Secondary},
            {Tr::tr("Storage class"), 115, 1, Column::Plain, 2},
            {Tr::tr("Size"), 70},
            {Tr::tr("Used from"), 120, 0, Column::Plain, 1},
            {Tr::tr("Jobs"), 100, 3},
            {Tr::tr("Age"), 84, 0, Column::Plain, 3}};
}

RowTable::Row claimRow(const Claim &claim)
{
    const Tone tone = QList{Tone::Good, Tone::Neutral, Tone::Waiting, Tone::Bad, Tone::Neutral}.at(claim.state);
    return {claim.id,
            {claim.name, claim.nameSpace, claim.state == Claim::Bound ? Tr::tr("Ready (Bound)") : claim.stateName(),
             claim.message, claim.storageClass,
             claim.size.endsWith(u'i') ? u"%1 %2B"_s.arg(claim.size.chopped(2), claim.size.right(2)) : claim.size,
             accessModeTitles().at(static_cast<int>(claim.access)), claim.jobs.join(u", "), ageText(claim.createdAt)},
            tone,
            {{claimSizeColumn, Quantity::parse(claim.size).value_or(Quantity()).toDouble()},
             {claimAgeColumn, -claim.createdAt}}};
}

} // namespace

VolumesPage::VolumesPage(Workspace &workspace)
    : ListPage(workspace, Tr::tr("Volumes"), claimColumns()),
      m_files(addRowAction(Tr::tr("Files"),
                           [this] {
                               const FilePlace place{FilePlace::Claim, selectedClaim().nameSpace, selectedClaim().name};
                               (new FilesDialog(new FileBrowser(cluster(), {place, place.name}), this))->show();
                           })),
      m_board(addRowAction(Tr::tr("TensorBoard on This Volume…"), [this] { askForBoard(); })),
      m_delete(addRowAction(Tr::tr("Delete…"), [this] { askToDelete(); })),
      m_create(addRowAction(Tr::tr("New Volume"), [this] { askToCreate(); }, Button::Primary))
{
    takeOnActivation(m_files);
}

void VolumesPage::watch(const QString &nameSpace, QObject *owner)
{
    m_claims = {};
    watchListing<Claim>(*cluster(), UserAction::ListClaims, nameSpace, workspace().knownNamespaces(), owner,
                        std::bind_front(&Inventory::watchClaims, cluster()->inventory()),
                        [this](const Listing<Claim> &claims) {
                            m_claims = claims;
                            refresh();
                        });
    auto *ageing = new QTimer(owner);
    connect(ageing, &QTimer::timeout, this, &VolumesPage::refresh);
    ageing->start(10s);
}

void VolumesPage::refreshActions()
{
    const Claim claim = selectedClaim();
    const bool isUsable = selection() >= 0 && claim.state != Claim::Deleting;
    m_create->setVisible(cluster() && cluster()->claimControl());
    m_delete->setVisible(m_create->isVisible());
    offer(m_create, true, UserAction::CreateClaim, workspace().homeNamespace());
    offer(m_delete, isUsable, UserAction::DeleteClaim, claim.nameSpace);
    m_board->setVisible(cluster() && cluster()->boardControl());
    offer(m_board, isUsable && claim.state == Claim::Bound, UserAction::CreateLoneBoard, claim.nameSpace);
    m_files->setVisible(cluster() && cluster()->podAccess());
    offer(m_files, isUsable, UserAction::OpenClaimFiles, claim.nameSpace);
}

Placeholder::Content VolumesPage::whenEmpty()
{
    return {Tr::tr("No volumes yet"),
            Tr::tr("A volume is storage that keeps code, data, checkpoints and logs from one job to the next. "
                   "Kubernetes calls it a claim (PVC)."),
            {},
            offerOf(m_create)};
}

void VolumesPage::refresh()
{
    QList<RowTable::Row> rows;
    std::ranges::transform(m_claims.rows, std::back_inserter(rows), claimRow);
    showRows(rows, m_claims.status);
}

void VolumesPage::askToCreate()
{
    askForNewClaim(cluster(), workspace().homeNamespace(), {}, this);
}

void VolumesPage::askToDelete()
{
    const Claim claim = selectedClaim();
    const QString question =
        Tr::tr("Delete the volume %1?\n\nEvery file on it will be lost, and this cannot be undone.").arg(claim.name);
    confirm(this, question, Tr::tr("Delete"), [this, claim, asked = cluster()] {
        if (asked == cluster())
            asked->claimControl()->remove(claim, requests(), reportingFailure());
    });
}

void VolumesPage::askForBoard()
{
    const Claim claim = selectedClaim();
    auto *dialog =
        new FormDialog(Tr::tr("TensorBoard on %1").arg(claim.name),
                       Tr::tr("It shows every run in the folder, and expires by itself."), Tr::tr("Open"), this);
    const QLineEdit *folder = dialog->addText(Tr::tr("Folder"), {}, Tr::tr("The whole volume"));
    dialog->setAction([=, this, cluster = cluster()](QObject *owner, const Callback<void> &done) {
        const Result<BoardSource> source = BoardSource::parse(u"pvc/%1:%2"_s.arg(claim.name, folder->text().trimmed()));
        if (!source) {
            done(failure(source.error()));
            return;
        }
        provideBoards(*cluster, {claim.nameSpace, {*source}}, owner, [=, this](const Result<BoardChoice> &choice) {
            done(choice.map([this](const BoardChoice &made) { emit boardRequested(made.boards.first()); }));
        });
    });
    dialog->open();
}

} // namespace gpuperch
