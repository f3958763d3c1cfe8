#include "widgets/classes/classpage.h"

#include "models/workspace/workspace.h"
#include "widgets/classes/classcurves.h"
#include "widgets/classes/classdialogs.h"
#include "widgets/classes/enrolmentdialog.h"
#include "widgets/look/controls.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/placeholder.h"
#include "widgets/look/rowtable.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QDateTime>
#include <QDesktopServices>
#include <QLineEdit>
#include <QSplitter>
#include <QStackedWidget>

namespace gpuperch {

namespace {

RowTable::Row studentRowOf(const Standing &standing)
{
    static const QMap<Standing::State, Tone> tones{
        {Standing::Running, Tone::Good}, {Standing::Waiting, Tone::Waiting}, {Standing::Stuck, Tone::Bad}};
    return {standing.seat.nameSpace,
            {standing.seat.student.title(), standing.seat.student.id, standing.stateTitle(),
             standing.job ? standing.job->name : QString(), standing.message},
            tones.value(standing.state, Tone::Neutral)};
}

/// Those who need the teacher come first.
int urgencyOf(const Standing &standing)
{
    using enum Standing::State;
    return static_cast<int>(QList{Stuck, Waiting, Running, Idle, NotStarted, Ended}.indexOf(standing.state));
}

bool hasOpenSeat(const Standing &standing)
{
    return standing.seat.state == Seat::Open;
}

QString expirySentence(const QList<Standing> &standings)
{
    std::optional<qint64> first;
    for (const Standing &standing : standings) {
        if (hasOpenSeat(standing))
            first = std::min(first.value_or(standing.seat.expiresAt), standing.seat.expiresAt);
    }
    return first ? Tr::tr("Renew the students' access files (kubeconfigs) by %1.")
                       .arg(QDateTime::fromSecsSinceEpoch(*first).date().toString(Qt::ISODate))
                 : QString();
}

} // namespace

ClassPage::ClassPage(Workspace &workspace)
    : m_workspace(workspace),
      m_controller(workspace.history()),
      m_classes(makeComboBox()),
      m_table(new RowTable({{Tr::tr("Student"), 150, 1},
                            {Tr::tr("ID"), 100, 1, RowTable::Column::Secondary, 1},
                            {Tr::tr("State"), 110, 0, RowTable::Column::Pill},
                            {Tr::tr("Job"), 130, 2},
                            {Tr::tr("Reason"), 200, 6, RowTable::Column::Secondary}})),
      m_curves(new ClassCurves),
      m_showJob(
          m_table->addAction(Tr::tr("Show Job"), this, [this] { emit jobRequested(selected().first().job->ref()); })),
      m_reissue(m_table->addAction(Tr::tr("New Kubeconfig…"), this, &ClassPage::askToReissue)),
      m_endForSome(m_table->addAction(
          Tr::tr("End Their Access…"), this,
          [this] { askToEnd(selected(), Tr::tr("End %1 for the selected students").arg(m_className)); })),
      m_add(addAction(Tr::tr("Add Students…"), this, [this] { askToEnrol(m_className); })),
      m_end(
          addAction(Tr::tr("End Class…"), this, [this] { askToEnd(m_standings, Tr::tr("End %1").arg(m_className)); })),
      m_create(addAction(Tr::tr("New Class…"), this, [this] { askToEnrol({}); })),
      m_summary(makeParagraph({}, role::muted)),
      m_feedNotice(new Notice),
      m_actionNotice(new Notice),
      m_placeholder(new Placeholder),
      m_pages(new QStackedWidget)
{
    m_table->setAccessibleName(Tr::tr("Students"));
    m_table->setSelectionMode(QTableView::ExtendedSelection);
    auto *splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(1);
    splitter->addWidget(m_table);
    splitter->addWidget(m_curves);
    splitter->setCollapsible(0, false);
    splitter->setSizes({400, 300});
    m_pages->addWidget(m_placeholder);
    m_pages->addWidget(splitter);
    QVBoxLayout *page =
        column({fill(new QWidget, column({makeToolbar(), m_summary, m_feedNotice, m_actionNotice}, 8), 16, 12)}, 0);
    page->addWidget(m_pages, 1);
    fill(this, page);

    m_table->setExporter(
        [this] { return ListTable::CsvFile{m_className + ".csv"_L1, standingsCsv(m_feed.standingsIn(m_className))}; });
    connect(m_table, &ListTable::exported, this, [this](const QString &path) {
        m_actionNotice->presentDismissible({Tone::Good, Tr::tr("Saved %1.").arg(path)});
    });
    connect(m_table, &RowTable::activated, m_showJob, &QAction::trigger);
    connect(m_table, &RowTable::selectedRowsChanged, this, &ClassPage::showSelection);
    connect(m_classes, &QComboBox::activated, this, [this] {
        m_className = m_classes->currentText();
        showClasses();
    });
    connect(&m_feed, &ClassFeed::changed, this, &ClassPage::showClasses);
    connect(&m_controller, &JobController::warned, this,
            [this](const QString &message) { m_actionNotice->presentDismissible({Tone::Waiting, message}); });
    connect(&workspace, &Workspace::changed, this, [this] { follow(m_isShown); });
    showClasses();
}

ClassPage::~ClassPage()
{
    // The dialogs use the members, and the table's end may change the selection.
    qDeleteAll(findChildren<QDialog *>(Qt::FindDirectChildrenOnly));
    m_table->disconnect(this);
}

void ClassPage::showEvent(QShowEvent *)
{
    follow(true);
}

void ClassPage::hideEvent(QHideEvent *)
{
    follow(false);
}

QWidget *ClassPage::makeToolbar()
{
    m_classes->setAccessibleName(Tr::tr("Class"));
    m_classes->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_classes->setMaximumWidth(280);
    QLineEdit *filter = makeFilterBox(Tr::tr("Filter students"));
    connect(filter, &QLineEdit::textChanged, m_table, &RowTable::setFilter);
    auto *bar = new PageBar({m_classes, filter});
    for (QAction *action : {m_showJob, m_add, m_end})
        bar->addFoldingButton(action);
    bar->addButton(makeButton(m_create, role::primary));
    return bar;
}

QList<Standing> ClassPage::selected() const
{
    QList<qsizetype> positions = m_table->selectedPositions();
    std::ranges::sort(positions);
    QList<Standing> students;
    for (const qsizetype position : std::as_const(positions))
        students.append(m_standings.value(position));
    return students;
}

bool ClassPage::mayChange() const
{
    return m_feed.cluster() && m_feed.cluster()->classControl();
}

void ClassPage::follow(bool isShown)
{
    m_isShown = isShown;
    if (isShown && m_feed.cluster() && m_feed.cluster() != m_workspace.cluster())
        m_actionNotice->present({});
    m_feed.follow(isShown ? m_workspace.cluster() : nullptr);
}

void ClassPage::showClasses()
{
    QStringList names;
    for (const Course &course : m_feed.courses())
        names.append(course.settings.name);
    if (names.contains(m_newClass))
        m_className = std::exchange(m_newClass, {});
    else if (!names.isEmpty() && !names.contains(m_className))
        m_className = names.first();
    if (!m_classes->view()->isVisible()) {
        m_classes->clear();
        m_classes->addItems(names);
        m_classes->setCurrentText(m_className);
    }
    m_classes->setVisible(!names.isEmpty());

    m_standings = m_feed.standingsIn(m_className);
    std::ranges::stable_sort(m_standings, {}, urgencyOf);
    QList<RowTable::Row> rows;
    std::ranges::transform(m_standings, std::back_inserter(rows), studentRowOf);
    m_table->setRows(rows);
    m_summary->setText(standingsSummary(m_standings) + u' ' + expirySentence(m_standings));
    m_summary->setVisible(!rows.isEmpty());
    m_pages->setCurrentIndex(rows.isEmpty() ? 0 : 1);
    showPlaceholder();
}

void ClassPage::showPlaceholder()
{
    const FeedStatus status = m_feed.status();
    const Error error = status.error.value_or(Error());
    if (status.state == FeedStatus::Loading)
        m_placeholder->present({.title = Tr::tr("Loading"), .isBusy = true});
    else if (!status.isComplete())
        m_placeholder->present(
            {error.kind == Error::Forbidden ? Tr::tr("Not permitted") : Tr::tr("Cannot reach the cluster"),
             error.message, error.detail});
    else if (m_feed.course(m_className))
        m_placeholder->present({.title = Tr::tr("No students in %1 yet").arg(m_className), .offers = offerOf(m_add)});
    else
        m_placeholder->present(
            {Tr::tr("No classes yet"),
             Tr::tr("From your roster, each student gets a space of their own, a share of the GPUs, storage and a "
                    "login file. You then see here who runs, who is stuck, and everybody's curves."),
             {},
             offerOf(m_create)});
    const bool warns = status.error && status.isComplete();
    m_feedNotice->present(
        {Tone::Waiting, warns ? Tr::tr("This list may be incomplete or out of date. %1").arg(error.message) : QString(),
         error.detail});
}

void ClassPage::showSelection()
{
    const QList<Standing> students = selected();
    const bool isKnown = m_feed.status().isComplete();
    for (QAction *action : {m_reissue, m_endForSome, m_add, m_end, m_create})
        action->setVisible(mayChange());
    m_showJob->setEnabled(students.size() == 1 && students.first().job);
    m_reissue->setEnabled(!students.isEmpty() && std::ranges::all_of(students, hasOpenSeat));
    m_endForSome->setEnabled(!students.isEmpty());
    m_add->setEnabled(isKnown && m_feed.course(m_className));
    m_end->setEnabled(m_add->isEnabled());
    m_create->setEnabled(isKnown);
    m_curves->follow(m_feed.cluster(), students.isEmpty() ? m_standings : students, !students.isEmpty());
}

void ClassPage::askToEnrol(const QString &className)
{
    auto *dialog = new EnrolmentDialog(m_feed, className, m_folders.value(className), this);
    connect(dialog, &EnrolmentDialog::enrolled, this, &ClassPage::tellOfEnrolment);
    dialog->open();
}

void ClassPage::askToReissue()
{
    Enrolment enrolment{.settings = m_feed.course(m_className)->settings,
                        .folder = m_folders.value(m_className, usualKubeconfigFolder(m_className))};
    for (const Standing &student : selected())
        enrolment.students.append(student.seat.student);
    askToReissueKubeconfigs(m_feed.cluster(), enrolment, this, std::bind_front(&ClassPage::tellOfEnrolment, this));
}

void ClassPage::askToEnd(const QList<Standing> &students, const QString &title)
{
    m_actionNotice->present({});
    askToEndClass(
        m_feed.cluster(), m_controller, title, m_className, students, this, [this](const ClassEnding &ending) {
            // A warning about a log that was not saved matters more.
            if (m_actionNotice->isHidden())
                m_actionNotice->presentDismissible(
                    {Tone::Good,
                     Tr::tr("%1 has ended for %2.").arg(ending.className, studentCountText(ending.seats.size()))});
        });
}

void ClassPage::tellOfEnrolment(const Enrolment &enrolment, const QList<Admission> &admissions)
{
    const QString folder = QDir(enrolment.folder).absolutePath();
    const QString warning = kubeconfigWarning(enrolment, admissions);
    m_newClass = enrolment.settings.name;
    m_folders.insert(m_newClass, folder);
    m_actionNotice->presentDismissible({.tone = warning.isEmpty() ? Tone::Good : Tone::Waiting,
                                        .message = (enrolmentSummary(enrolment, admissions) + u' ' + warning).trimmed(),
                                        .offers = {{Tr::tr("Open the folder"), [folder] {
                                                        QDesktopServices::openUrl(QUrl::fromLocalFile(folder));
                                                    }}}});
    showClasses();
}

} // namespace gpuperch
