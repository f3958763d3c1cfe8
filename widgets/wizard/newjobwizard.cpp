#include "widgets/wizard/newjobwizard.h"

#include "base/shellwords.h"
#include "models/formats/flags/submitflags.h"
#include "models/formats/imports/importedfile.h"
#include "models/formats/imports/pastedcommand.h"
#include "models/workspace/startoutlook.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"
#include "widgets/volumes/filebrowser.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/clusterchoice.h"
#include "widgets/wizard/draftkeeper.h"
#include "widgets/wizard/formpage.h"
#include "widgets/wizard/pages.h"
#include "widgets/wizard/summary.h"
#include "widgets/wizard/templatesbutton.h"

#include <QAction>
#include <QCheckBox>
#include <QClipboard>
#include <QDragEnterEvent>
#include <QFileInfo>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QStackedWidget>
#include <Qt>

namespace gpuperch {

namespace {

constexpr int leastWizardWidth = 900;

} // namespace

NewJobWizard::NewJobWizard(Workspace &workspace, const ShownCluster &home, QWidget *parent)
    : QDialog(parent),
      m_draft(home.cluster(), home.homeNamespace(), home.site()),
      m_keeper(new DraftKeeper(m_draft, home.context())),
      m_pages(makeWizardPages(m_draft, home.namespaces(), home.occupancy())),
      m_stack(new QStackedWidget),
      m_cancel(makeButton(Tr::tr("Cancel"))),
      m_back(makeButton(Tr::tr("Back"))),
      m_next(makeButton(Tr::tr("Next"), role::primary)),
      m_submit(makeButton(Tr::tr("Submit"), role::primary)),
      m_replaces(new QCheckBox),
      m_cluster(home.cluster()),
      m_suggestedNamespace(home.homeNamespace())
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(Tr::tr("New Job on %1").arg(home.context()));
    setAcceptDrops(true);
    resizeWithinScreen(this, {std::clamp(parent->width(), leastWizardWidth, 1180), 680});
    for (FormPage *page : std::as_const(m_pages))
        m_stack->addWidget(makeScrollable(page));

    // With several clusters, a command that names none would go to the kubeconfig's current one.
    const QString cluster =
        workspace.showsSeveral() ? u' ' + joinShellWords({u"--context"_s, home.context()}) : QString();
    QWidget *command = makeCodePanel(m_draft, Tr::tr("The same as a command"), [this, cluster] {
        const std::optional<Origin> &origin = m_draft.spec().origin;
        // The command makes a new job, so it has to name the places that the copy would get.
        const JobSpec &resolved = m_draft.plan().resolved;
        const bool isPlainCopy = !resolved.copied.name.isEmpty() && m_draft.spec().sweep.isEmpty();
        QString line = commandFor(isPlainCopy ? resolved : m_draft.spec());
        line.insert(line.indexOf(u' '), cluster);
        return (origin ? Tr::tr("# Plus the rest of %1\n").arg(oneLine(origin->name)) : QString()) + line;
    });
    auto *clusters = new ClusterChoice(workspace, m_draft, home.context(), m_suggestedNamespace);
    connect(clusters, &ClusterChoice::chosen, this, &NewJobWizard::moveRequested);
    QVBoxLayout *summary = column({makeVerdict(m_draft, [this](Field field) { goToField(field); }),
                                   makeForecast(m_draft, home.occupancy()), clusters},
                                  12);
    summary->addWidget(fill(makeCard(), row({command}), 14, 8), 1);
    QWidget *aside = fill(new QWidget, summary);
    aside->setMinimumWidth(220);
    aside->setMaximumWidth(460);
    QHBoxLayout *middle = row({}, 12);
    middle->addWidget(fill(makeCard(), row({m_stack}), 1, 1), 2);
    middle->addWidget(aside, 1);
    fill(this,
         row({makeSteps(), fill(new QWidget, column({m_keeper, makeTypeChoice(), middle, makeButtons()}, 12), 16, 12)},
             0));

    connect(&m_draft, &Draft::changed, this, &NewJobWizard::refresh);
    connect(&m_draft, &Draft::replaced, this, [this] {
        m_isPrefilled = true;
        for (const FormPage *page : std::as_const(m_pages))
            m_draft.conclude(page->fields());
    });
    connect(&m_draft, &Draft::refused, this, &NewJobWizard::goToFirstError);
    connect(&m_draft, &Draft::submitted, this, &NewJobWizard::conclude);
    addAction({}, QKeySequence(Qt::CTRL | Qt::Key_Return), this, &NewJobWizard::submit);
    goTo(0);
    m_draft.conclude({});
}

void NewJobWizard::takeOver(NewJobWizard &former, const ShownCluster &home)
{
    SavedDraft typed = former.m_draft.typed();
    typed.spec.nameSpace = namespaceOn(home, typed.spec.nameSpace, former.m_suggestedNamespace);
    m_draft.restore(typed);
    const auto page =
        std::ranges::find(m_pages, former.m_pages[former.m_stack->currentIndex()]->title(), &FormPage::title);
    if (page != m_pages.end())
        goTo(static_cast<int>(page - m_pages.begin()));
    setGeometry(former.geometry());
    former.m_keeper->finish();
    former.done(Rejected);
}

void NewJobWizard::fillFrom(const SubmitLine &line)
{
    if (m_draft.isEdited())
        confirm(this, Tr::tr("Replace this job with the imported one? What you typed will be lost."), Tr::tr("Replace"),
                [this, line] { m_draft.fillFrom(line); });
    else
        m_draft.fillFrom(line);
}

void NewJobWizard::fillFromCopy(const SubmitLine &copy, Field field, const JobRef &replaced)
{
    m_replaced = replaced;
    m_replaces->setText(withoutShortcut(Tr::tr("Then delete %1, which still waits").arg(replaced.name)));
    m_replaces->setChecked(true);
    fillFrom(copy);
    goToField(field);
}

bool NewJobWizard::canReplace() const
{
    const std::optional<Origin> &origin = m_draft.spec().origin;
    return origin && origin->name == m_replaced.name && m_cluster->control();
}

void NewJobWizard::conclude(const SubmitResult &receipt)
{
    const Callback<void> done = [this, told = receipt](const Result<void> &removal) mutable {
        if (!removal)
            told.warnings.append(Tr::tr("%1 was not deleted. %2").arg(m_replaced.name, removal.error().message));
        emit submitted(told);
        accept();
    };
    setEnabled(false);
    if (!canReplace() || !m_replaces->isChecked()) {
        done({});
        return;
    }
    m_cluster->jobs().diagnose(m_replaced, &m_draft, [this, done](const Result<Job> &original) {
        if (original && isIn(StateGroup::Waiting, original->progress.state))
            m_cluster->control()->remove(m_replaced, &m_draft, done);
        else
            done(failure(original ? Error{Error::Refused, Tr::tr("It is no longer waiting.")} : original.error()));
    });
}

void NewJobWizard::reject()
{
    // Closing now would cut short the clean-up after a refusal.
    if (m_draft.isSubmitting())
        m_draft.cancel();
    else if (m_draft.isEdited())
        confirm(this, Tr::tr("Discard this job? What you typed will be lost."), Tr::tr("Discard"), [this] {
            m_keeper->finish();
            QDialog::reject();
        });
    else
        QDialog::reject();
}

void NewJobWizard::dragEnterEvent(QDragEnterEvent *event)
{
    const QStringList paths = localFilesIn(event);
    event->setAccepted(paths.size() == 1 && QFileInfo(paths.first()).isDir()
                       && m_draft.capabilities().supports(Field::Code));
}

void NewJobWizard::dropEvent(QDropEvent *event)
{
    useFolder(localFilesIn(event).value(0));
    goToField(Field::Code);
}

QWidget *NewJobWizard::makeSteps()
{
    QLabel *title = makeLabel(Tr::tr("New Job"), role::title);
    title->setContentsMargins(7, 6, 0, 14);
    QVBoxLayout *steps = column({title}, 4);
    for (int step = 0; step < m_pages.size(); ++step) {
        QPushButton *button = makeButton(m_pages[step]->title(), role::nav);
        button->setCheckable(true);
        fill(button, row({nullptr, makeLabel()}), 10, 0);
        m_steps.addButton(button, step);
        steps->addWidget(button);
    }
    steps->addStretch();
    connect(&m_steps, &QButtonGroup::idClicked, this, &NewJobWizard::goTo);

    QWidget *sidebar = fill(new QFrame, steps, 12, 12);
    sidebar->setObjectName("sidebar");
    sidebar->setFixedWidth(208);
    return sidebar;
}

QLayout *NewJobWizard::makeTypeChoice()
{
    QLabel *meaning = makeParagraph({}, role::muted);
    QHBoxLayout *choice = row({});
    for (const auto &[type, title] :
         {std::pair{JobType::Training, Tr::tr("Training")}, {JobType::Interactive, Tr::tr("Interactive")}}) {
        QPushButton *button = makeButton(title);
        button->setCheckable(true);
        connect(button, &QPushButton::clicked, this, [this, chosen = type] { m_draft.setType(chosen); });
        follow(m_draft, button, [this, button, own = type] { button->setChecked(m_draft.spec().type == own); });
        choice->addWidget(button);
    }
    follow(m_draft, meaning, [this, meaning] {
        meaning->setText(
            m_draft.spec().type == JobType::Training
                ? Tr::tr("Runs to its end, then frees its GPUs.")
                : Tr::tr("Something to connect to, such as a TensorBoard. It comes back if it is stopped."));
    });
    choice->addSpacing(6);
    choice->addWidget(meaning, 1);
    QPushButton *paste = makeButton(Tr::tr("Paste a command"), {}, icon(u"muted/clipboard"_s));
    connect(paste, &QPushButton::clicked, this, &NewJobWizard::askForCommand);
    choice->addWidget(makeTemplatesButton(this, m_draft, std::bind_front(&NewJobWizard::fillFrom, this)));
    choice->addWidget(paste);
    return choice;
}

QLayout *NewJobWizard::makeButtons()
{
    connect(m_cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_back, &QPushButton::clicked, this, [this] { goTo(m_stack->currentIndex() - 1); });
    connect(m_next, &QPushButton::clicked, this, &NewJobWizard::next);
    connect(m_submit, &QPushButton::clicked, this, &NewJobWizard::submit);
    return row({m_cancel, nullptr, m_replaces, m_back, m_next, m_submit});
}

bool NewJobWizard::hasErrors(const FormPage *page, bool onlyRevealed) const
{
    return std::ranges::any_of(m_draft.problems(), [&](const Problem &problem) {
        return problem.severity != Problem::Warning && page->fields().contains(problem.field)
               && (!onlyRevealed || m_draft.isRevealed(problem));
    });
}

void NewJobWizard::askForCommand()
{
    auto *dialog = new FormDialog(
        Tr::tr("Paste a command"),
        Tr::tr("Paste a “runai submit” or “gpuperch submit” command. It replaces what is on all the pages."),
        Tr::tr("Fill the pages"), this);
    QPlainTextEdit *editor = makeCodeView();
    editor->setReadOnly(false);
    editor->setTabChangesFocus(true);
    editor->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    editor->setFixedSize(620, 170);
    editor->setAccessibleName(Tr::tr("Pasted command"));
    editor->setPlaceholderText(u"runai submit my-job -i pytorch/pytorch:2.4.0 -g 1 --command -- python train.py"_s);
    if (const QString copied = QGuiApplication::clipboard()->text(); parsePastedCommand(copied))
        editor->setPlainText(copied);
    dialog->addWidget(fill(makeCard(), row({editor}), 12, 10));
    dialog->setAction([this, editor](QObject *, const Callback<void> &done) {
        done(parsePastedCommand(editor->toPlainText()).map([this](const SubmitLine &line) { m_draft.fillFrom(line); }));
    });
    dialog->open();
    editor->setFocus();
}

void NewJobWizard::goTo(int step)
{
    if (step != m_stack->currentIndex()) {
        m_visited.insert(m_stack->currentIndex());
        m_draft.conclude(m_pages[m_stack->currentIndex()]->fields());
    }
    m_stack->setCurrentIndex(step);
    refresh();
    m_pages[step]->focusFirstInput();
}

void NewJobWizard::goToField(Field field)
{
    m_draft.conclude({field});
    for (int step = 0; step < m_pages.size(); ++step) {
        if (m_pages[step]->fields().contains(field))
            goTo(step);
    }
}

void NewJobWizard::next()
{
    const FormPage *page = m_pages[m_stack->currentIndex()];
    m_draft.conclude(page->fields());
    if (!hasErrors(page, false))
        goTo(m_stack->currentIndex() + 1);
}

void NewJobWizard::submit()
{
    for (const FormPage *page : std::as_const(m_pages))
        m_draft.conclude(page->fields());
    if (worstOf(m_draft.problems()) == Problem::Invalid)
        goToFirstError();
    else
        m_draft.submit();
}

void NewJobWizard::goToFirstError()
{
    const auto page = std::ranges::find_if(m_pages, [this](const FormPage *each) { return hasErrors(each, false); });
    if (page != m_pages.end())
        goTo(static_cast<int>(page - m_pages.begin()));
}

void NewJobWizard::refresh()
{
    const int current = m_stack->currentIndex();
    const bool isLast = current == m_pages.size() - 1;
    const bool isIdle = !m_draft.isSubmitting();
    for (int step = 0; step < m_pages.size(); ++step) {
        QAbstractButton *button = m_steps.button(step);
        button->setChecked(step == current);
        const bool isDone =
            m_visited.contains(step) && !hasErrors(m_pages[step], false) && !m_pages[step]->fields().isEmpty();
        button->findChild<QLabel *>()->setText(hasErrors(m_pages[step], true) ? u"!"_s : isDone ? u"✓"_s : QString());
    }
    m_replaces->setVisible(canReplace());
    m_stack->setEnabled(isIdle);
    m_back->setEnabled(isIdle && current > 0);
    m_next->setVisible(!isLast);
    // A copy, a template or a run is often ready as it is.
    const bool mayBeReady = m_isPrefilled || m_draft.spec().isRun();
    m_submit->setVisible(isLast || mayBeReady);
    setRole(m_next, mayBeReady ? ""_L1 : role::primary);
    m_submit->setEnabled(isIdle);
    (isLast ? m_submit : m_next)->setDefault(true);
}

} // namespace gpuperch
