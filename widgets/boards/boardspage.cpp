#include "widgets/boards/boardspage.h"

#include "base/duration.h"
#include "models/domain/names.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"

#include <QClipboard>
#include <QComboBox>
#include <QDateTime>
#include <QGuiApplication>
#include <QLineEdit>
#include <QTimer>
#include <QUrl>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int boardAgeColumn = 6;

QList<RowTable::Column> boardColumns()
{
    using Column = RowTable::Column;
    return {{Tr::tr("Name"), 150, 3},
            {Tr::tr("Namespace"), 100, 1},
            {Tr::tr("State"), 104, 0, Column::Pill},
            {Tr::tr("From"), 110, 0, Column::Plain, 1},
            {Tr::tr("Logs"), 130, 4, Column::Secondary},
            {Tr::tr("Address"), 90, 4, Column::Secondary},
            {Tr::tr("Age"), 84, 0, Column::Plain, 2}};
}

RowTable::Row boardRow(const Board &board)
{
    QString age = ageText(board.createdAt);
    if (board.expiresAt > 0)
        age += Tr::tr(" · %1 left")
                   .arg(durationText(std::chrono::seconds(board.expiresAt - QDateTime::currentSecsSinceEpoch())));
    return {board.ref.nameSpace + u' ' + board.ref.name,
            {board.name, board.ref.nameSpace, board.stateName(), board.origin, board.logDir, board.sharedUrl, age},
            toneOf(board.progress),
            {{boardAgeColumn, -board.createdAt}}};
}

void copy(const QString &text)
{
    QGuiApplication::clipboard()->setText(text);
}

} // namespace

BoardsPage::BoardsPage(Workspace &workspace) : ListPage(workspace, Tr::tr("TensorBoards"), boardColumns())
{
    const auto chore = [this](void (BoardControl::*call)(const JobRef &, QObject *, Callback<void>)) {
        return
            [this, call] { (cluster()->boardControl()->*call)(selectedBoard().ref, requests(), reportingFailure()); };
    };
    m_share = addRowAction(Tr::tr("Share…"), [this] { askToShare(); });
    m_unshare = addRowAction(Tr::tr("Stop Sharing"), chore(&BoardControl::unshare));
    m_copyUrl = addRowAction(
        Tr::tr("Copy Address"), [this] { copy(selectedBoard().sharedUrl + selectedLink().url); }, Button::None);
    m_stop = addRowAction(Tr::tr("Stop"), chore(&BoardControl::stop));
    m_restart = addRowAction(Tr::tr("Restart"), chore(&BoardControl::restart));
    m_delete = addRowAction(Tr::tr("Delete…"), [this] { askToDelete(); });
    m_addLink = addRowAction(Tr::tr("Add a URL…"), [this] { askForLink(); }, Button::Fixed);
    m_connect = addRowAction(Tr::tr("Connect"), [this] { connectToSelection(); }, Button::Primary);
    takeOnActivation(m_connect);
}

void BoardsPage::watch(const QString &nameSpace, QObject *owner)
{
    m_boards = {};
    refresh();
    watchListing<Board>(*cluster(), UserAction::ListBoards, nameSpace, workspace().knownNamespaces(), owner,
                        std::bind_front(&Inventory::watchBoards, cluster()->inventory()),
                        [this](const Listing<Board> &boards) {
                            m_boards = boards;
                            refresh();
                        });
    auto *ageing = new QTimer(owner);
    connect(ageing, &QTimer::timeout, this, &BoardsPage::refresh);
    ageing->start(10s);
}

void BoardsPage::refreshActions()
{
    const Board board = selectedBoard();
    const bool isLink = !selectedLink().url.isEmpty();
    const bool mayControl = cluster() && cluster()->boardControl();
    for (QAction *action : {m_share, m_stop, m_restart})
        action->setVisible(mayControl);
    const QString nameSpace = board.ref.nameSpace;
    // Of our own, only a job's can be shared.
    const bool isLone = !board.canBeShared;
    offer(m_share, board.canBeShared, UserAction::ShareBoard, nameSpace);
    offer(m_unshare, true, UserAction::UnshareBoard, nameSpace);
    m_unshare->setVisible(mayControl && !board.sharedUrl.isEmpty());
    m_copyUrl->setEnabled(isLink || !board.sharedUrl.isEmpty());
    offer(m_stop, board.isOurs && board.progress.state != JobState::Suspended,
          isLone ? UserAction::StopLoneBoard : UserAction::ChangeBoard, nameSpace);
    offer(m_restart, board.isOurs, isLone ? UserAction::RestartLoneBoard : UserAction::ChangeBoard, nameSpace);
    offer(m_delete, isLink || (mayControl && board.isOurs),
          isLone ? UserAction::DeleteLoneBoard : UserAction::DeleteBoard, nameSpace);
    offer(m_connect, selection() >= 0, UserAction::Forward, nameSpace);
}

Placeholder::Content BoardsPage::whenEmpty()
{
    return {Tr::tr("No TensorBoards yet"),
            Tr::tr("To start a job's TensorBoard, select the job on the Jobs page and "
                   "press Connect. Those that Kubeflow, Submarine or other people run "
                   "appear here too, and you can add one by its URL."),
            {},
            QList<Offer>{{Tr::tr("Go to Jobs"), [this] { emit jobListRequested(); }}} + offerOf(m_addLink)};
}

void BoardsPage::refresh()
{
    m_links = workspace().preferences().links();
    QList<RowTable::Row> rows;
    std::ranges::transform(m_boards.rows, std::back_inserter(rows), boardRow);
    for (const SavedLink &link : std::as_const(m_links))
        rows.append({link.url, {link.name, {}, Tr::tr("Saved"), Tr::tr("URL"), {}, link.url, {}}});
    showRows(rows, m_boards.status);
}

Board BoardsPage::selectedBoard() const
{
    return m_boards.rows.value(selection());
}

SavedLink BoardsPage::selectedLink() const
{
    return m_links.value(selection() - m_boards.rows.size());
}

void BoardsPage::connectToSelection()
{
    if (const SavedLink link = selectedLink(); !link.url.isEmpty())
        emit linkRequested(link);
    else
        emit boardRequested(selectedBoard().ref);
}

void BoardsPage::askForLink()
{
    auto *dialog = new FormDialog(Tr::tr("Add a TensorBoard by its URL"),
                                  Tr::tr("Use this for a TensorBoard that this computer can reach directly. It opens "
                                         "in a tab, and stays in this list."),
                                  Tr::tr("Open"), this);
    const QLineEdit *address = dialog->addText(Tr::tr("URL"), {}, u"https://boards.example/tensorboard/"_s);
    const QLineEdit *name = dialog->addText(Tr::tr("Name"), {}, Tr::tr("Its host"));
    dialog->setAction([=, this](QObject *, const Callback<void> &done) {
        SavedLink link{name->text().simplified(), address->text().trimmed()};
        if (!isWebAddress(link.url)) {
            done(badInput(Tr::tr("Give an http:// or https:// URL, without a user name or password.")));
            return;
        }
        if (link.name.isEmpty())
            link.name = QUrl(link.url).host();
        QList<SavedLink> links = workspace().preferences().links();
        links.removeIf([&link](const SavedLink &each) { return each.url == link.url; });
        workspace().preferences().setLinks(links + QList{link});
        done({});
        refresh();
        emit linkRequested(link);
    });
    dialog->open();
}

void BoardsPage::askToShare()
{
    const Board board = selectedBoard();
    auto *dialog = new FormDialog(Tr::tr("Share the TensorBoard of %1").arg(board.name),
                                  Tr::tr("Sharing lets people open it in a browser, without gpuperch. TensorBoard "
                                         "restarts, with the prefix as the path in its address."),
                                  Tr::tr("Share"), this);
    const QComboBox *way = dialog->addChoice(
        Tr::tr("Through"), {u"NodePort"_s, u"LoadBalancer"_s, u"Ingress"_s, u"Traefik IngressRoute"_s});
    const QLineEdit *prefix =
        dialog->addText(Tr::tr("Prefix"), {}, Tr::tr("%1/SECRET").arg(publicPrefixFor(board.name)));
    QLineEdit *host = dialog->addText(Tr::tr("Host name"), {}, Tr::tr("Any"));
    QLineEdit *ingressClass = dialog->addText(Tr::tr("Ingress class"), {}, Tr::tr("The default"));
    auto *warning = new Notice;
    dialog->addWidget(warning);
    const auto refreshFields = [=] {
        warning->present({Tone::Waiting, Sharing{.prefix = prefix->text().trimmed()}.audience()});
        FormDialog::setShown(host, way->currentIndex() >= Sharing::Ingress);
        FormDialog::setShown(ingressClass, way->currentIndex() == Sharing::Ingress);
    };
    connect(way, &QComboBox::currentIndexChanged, dialog, refreshFields);
    connect(prefix, &QLineEdit::textChanged, dialog, refreshFields);
    refreshFields();

    dialog->setAction([=, this, cluster = cluster()](QObject *owner, const Callback<void> &done) {
        const auto textOf = [](const QLineEdit *editor) {
            return editor->isVisible() ? editor->text().trimmed() : QString();
        };
        const Sharing sharing{static_cast<Sharing::Way>(way->currentIndex()), textOf(prefix), textOf(host),
                              textOf(ingressClass)};
        cluster->boardControl()->share(board.ref, sharing, owner, [=, this](const Result<QString> &url) {
            done(url.map([this, &sharing](const QString &address) {
                const QString where = address.startsWith(u'/')
                                          ? Tr::tr("Shared at %1 on the address of its ingress or load balancer.")
                                          : Tr::tr("Shared at %1");
                tell({Tone::Waiting,
                      where.arg(address) + u'\n' + sharing.audience(),
                      {},
                      {},
                      {{Tr::tr("Copy the address"), [address] { copy(address); }}}});
            }));
        });
    });
    dialog->open();
}

void BoardsPage::askToDelete()
{
    if (const SavedLink link = selectedLink(); !link.url.isEmpty()) {
        confirm(this, Tr::tr("Remove %1 from this list?\n\nThe TensorBoard itself stays.").arg(link.name),
                Tr::tr("Remove"), [this, link] {
                    QList<SavedLink> links = workspace().preferences().links();
                    links.removeIf([&link](const SavedLink &each) { return each.url == link.url; });
                    workspace().preferences().setLinks(links);
                    refresh();
                });
        return;
    }
    const Board board = selectedBoard();
    confirm(this, Tr::tr("Delete the TensorBoard %1?\n\nJobs and logs stay, and any sharing ends.").arg(board.name),
            Tr::tr("Delete"), [this, board, asked = cluster()] {
                if (asked == cluster())
                    asked->boardControl()->remove(board.ref, requests(), reportingFailure());
            });
}

} // namespace gpuperch
