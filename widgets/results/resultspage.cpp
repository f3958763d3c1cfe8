#include "widgets/results/resultspage.h"

#include "base/text.h"
#include "models/domain/clustercalls.h"
#include "models/operations/removerun.h"
#include "models/results/comparison.h"
#include "models/workspace/desktopalerts.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/placeholder.h"
#include "widgets/results/resultspane.h"
#include "widgets/results/resultstable.h"
#include "widgets/volumes/filesdialog.h"

#include <QLineEdit>
#include <QMenu>
#include <QSplitter>
#include <QStackedWidget>

namespace gpuperch {

namespace {

constexpr qsizetype maxOfferedMetrics = 200;

qint64 bytesOfAll(const QList<Run> &runs)
{
    return std::transform_reduce(runs.begin(), runs.end(), qint64{0}, std::plus(),
                                 [](const Run &run) { return run.bytes.value_or(0); });
}

bool isRemovable(const Run &run)
{
    return run.hasFolder && (!run.job || hasEnded(run.job->progress.state));
}

} // namespace

ResultsPage::ResultsPage(Workspace &workspace)
    : m_workspace(workspace),
      m_feed(workspace.jobs()),
      m_table(new ResultsTable(m_model)),
      m_pane(new ResultsPane(*m_table)),
      m_baseline(m_table->addAction(Tr::tr("Set as Baseline"))),
      m_files(m_table->addAction(Tr::tr("Files"), this, &ResultsPage::openFiles)),
      m_showJob(m_table->addAction(Tr::tr("Show Job"), this,
                                   [this] { emit jobRequested(m_table->selectedRuns().first().job->ref()); })),
      m_remove(m_table->addAction(Tr::tr("Remove from the Volume…"), this, &ResultsPage::askToRemove)),
      m_total(makeParagraph({}, role::muted)),
      m_feedNotice(new Notice),
      m_actionNotice(new Notice),
      m_placeholder(new Placeholder),
      m_pages(new QStackedWidget)
{
    auto *splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(1);
    splitter->addWidget(m_table);
    splitter->addWidget(m_pane);
    splitter->setCollapsible(0, false);
    splitter->setSizes({330, 370});
    m_pages->addWidget(m_placeholder);
    m_pages->addWidget(splitter);
    QVBoxLayout *page =
        column({fill(new QWidget, column({makeToolbar(), m_total, m_feedNotice, m_actionNotice}, 8), 16, 12)}, 0);
    page->addWidget(m_pages, 1);
    fill(this, page);

    connect(m_baseline, &QAction::triggered, this, [this] {
        const QString id = m_table->selectedRuns().first().id();
        m_model.setBaseline(m_model.baseline() && m_model.baseline()->id() == id ? QString() : id);
        refresh();
    });
    m_table->setExporter([this] {
        const QList<Run> runs = m_table->shownRuns();
        return ListTable::CsvFile{u"results.csv"_s, resultsCsv(runs, metricNamesOf(runs))};
    });
    connect(m_table, &ListTable::exported, this, [this](const QString &path) {
        m_actionNotice->presentDismissible({Tone::Good, Tr::tr("Saved %1.").arg(path)});
    });
    connect(m_table, &ResultsTable::activated, m_files, &QAction::trigger);
    // Queued, because the selection also changes while the model is between two states.
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ResultsPage::refresh,
            Qt::QueuedConnection);
    connect(&m_feed, &ResultsFeed::changed, this, &ResultsPage::showResults);
    connect(&workspace, &Workspace::changed, this, [this] { follow(m_isShown); });
    showResults();
}

ResultsPage::~ResultsPage()
{
    // They would otherwise outlive the model, which is a member.
    delete m_pane;
    delete m_table;
}

void ResultsPage::showEvent(QShowEvent *)
{
    follow(true);
}

void ResultsPage::hideEvent(QHideEvent *)
{
    follow(false);
}

QWidget *ResultsPage::makeToolbar()
{
    QLineEdit *filter = makeFilterBox(Tr::tr("Filter runs"));
    connect(filter, &QLineEdit::textChanged, this, [this](const QString &text) {
        m_table->setFilter(text);
        refresh();
    });
    QPushButton *metrics = makeButton(Tr::tr("Metrics"), {}, icon(u"muted/chevron-down"_s));
    metrics->setMenu(new QMenu(metrics));
    connect(metrics->menu(), &QMenu::aboutToShow, this, [this, metrics] { offerMetrics(metrics->menu()); });
    QPushButton *reload = makeIconButton(u"arrow-clockwise"_s, Tr::tr("Read the runs again"));
    connect(reload, &QPushButton::clicked, &m_feed, &ResultsFeed::reload);
    auto *bar = new PageBar({filter, metrics, reload});
    for (QAction *action : {m_baseline, m_files, m_table->exportAction(), m_remove})
        bar->addFoldingButton(action);
    return bar;
}

void ResultsPage::follow(bool isShown)
{
    m_isShown = isShown;
    m_feed.follow(m_workspace.cluster(), m_workspace.homeNamespace(), isShown);
}

void ResultsPage::showResults()
{
    const FeedStatus &status = m_feed.status();
    if (status.state == FeedStatus::Loading) {
        m_model.setMetrics(std::nullopt);
        m_actionNotice->present({});
        m_placeholder->present(
            {.title = Tr::tr("Reading the runs"),
             .message =
                 Tr::tr("If no running job uses their storage, a small helper pod is started for a moment to read it."),
             .isBusy = true});
    } else if (status.state == FeedStatus::Unavailable) {
        m_placeholder->present({Tr::tr("Cannot read the runs"),
                                status.error->message,
                                status.error->detail,
                                {{Tr::tr("Try again"), [this] { m_feed.reload(); }}}});
    } else if (m_feed.results().hasTimedOut) {
        m_placeholder->present({.title = Tr::tr("Still reading the runs"),
                                .message = Tr::tr("The note above says what is in the way."),
                                .isBusy = true});
    } else {
        const bool maySubmit = m_workspace.cluster() && m_workspace.cluster()->submitter();
        m_placeholder->present({.title = Tr::tr("No results in %1 yet").arg(m_workspace.homeNamespace()),
                                .message = Tr::tr("Each run of your code gets a row here, with its parameters and its "
                                                  "curves. So does any other job that writes TensorBoard's logs."),
                                .offers = maySubmit
                                              ? QList<Offer>{{Tr::tr("New Job"), [this] { emit newJobRequested(); }}}
                                              : QList<Offer>()});
    }
    for (const Run &run : m_feed.results().runs) {
        if (run.job && run.hasDiverged())
            m_workspace.alerts().noteDivergence(run.job->id);
    }
    m_model.setRuns(m_feed.results().runs);
    m_table->refresh();
    m_pages->setCurrentIndex(m_model.rowCount() > 0 ? 1 : 0);
    showTroubles();
    refresh();
}

void ResultsPage::showTroubles()
{
    QStringList troubles = m_feed.results().troubles;
    if (m_feed.status().state == FeedStatus::Stale)
        troubles.prepend(m_feed.status().error->message);
    for (const Run &run : m_feed.results().runs) {
        if (!run.trouble.isEmpty())
            troubles.append(run.name() + ": "_L1 + run.trouble);
    }
    m_feedNotice->present(
        {.tone = Tone::Waiting,
         .message = troubles.isEmpty()
                        ? QString()
                        : Tr::tr("Some figures may be missing or out of date. %1").arg(oneLine(troubles.first(), 300)),
         .detail = troubles.size() > 1 ? firstLinesOf(troubles, 12) : QString(),
         .detailTitle = Tr::tr("All of them")});
}

void ResultsPage::refresh()
{
    const QList<Run> selected = m_table->selectedRuns();
    const std::shared_ptr<Cluster> &cluster = m_workspace.cluster();
    const bool isOne = selected.size() == 1;
    const Run *baseline = m_model.baseline();
    m_baseline->setText(isOne && baseline && baseline->id() == selected.first().id() ? Tr::tr("Clear the Baseline")
                                                                                     : Tr::tr("Set as Baseline"));
    m_baseline->setEnabled(isOne);
    m_files->setEnabled(
        isOne && (selected.first().hasFolder || (selected.first().folder.isEmpty() && selected.first().curves)));
    m_showJob->setEnabled(isOne && selected.first().job);
    m_remove->setVisible(cluster && cluster->claimControl());
    m_remove->setEnabled(!selected.isEmpty() && std::ranges::all_of(selected, isRemovable));

    const Results &results = m_feed.results();
    const qint64 shared = std::reduce(results.storeBytes.begin(), results.storeBytes.end(), qint64{0});
    QStringList parts{Tr::tr("%1 of %2 runs in %3.")
                          .arg(m_table->model()->rowCount())
                          .arg(results.runs.size())
                          .arg(m_workspace.homeNamespace())};
    if (const qint64 bytes = bytesOfAll(results.runs); bytes > 0)
        parts.append(Tr::tr("All their folders take %1.").arg(QLocale().formattedDataSize(bytes, 1)));
    if (shared > 0)
        parts.append(
            Tr::tr("The code and packages that they share take %1.").arg(QLocale().formattedDataSize(shared, 1)));
    m_total->setText(parts.join(u' '));
    m_total->setVisible(!results.runs.isEmpty());
    m_pane->refresh(cluster, baseline);
}

void ResultsPage::offerMetrics(QMenu *menu)
{
    menu->clear();
    const QStringList shown = m_model.shownMetrics();
    for (const QString &name : mainMetrics(metricNamesOf(m_model.runs()), maxOfferedMetrics)) {
        QAction *action =
            menu->addAction(withoutShortcut(oneLine(name, 80)), this, [this, name, names = shown]() mutable {
                if (!names.removeOne(name))
                    names.append(name);
                m_model.setMetrics(names);
                m_table->refresh();
            });
        action->setCheckable(true);
        action->setChecked(shown.contains(name));
    }
    if (menu->isEmpty())
        menu->addAction(Tr::tr("No metrics yet"))->setEnabled(false);
}

void ResultsPage::openFiles()
{
    const Run run = m_table->selectedRuns().first();
    FilePlace place = run.place;
    place.path = run.folder.isEmpty() ? run.curves->folder : run.folder;
    (new FilesDialog(new FileBrowser(m_workspace.cluster(), {place, run.name(), place.path, place.path}), this))
        ->show();
}

void ResultsPage::askToRemove()
{
    const QList<Run> runs = m_table->selectedRuns();
    QStringList names;
    std::ranges::transform(runs, std::back_inserter(names), &Run::name);
    const QString question =
        Tr::tr("Remove the folders of these runs?\n%1\n\nTheir code, output, curves and checkpoints go for good, which "
               "frees %2.")
            .arg(oneLine(names.join(u", "), 300), QLocale().formattedDataSize(bytesOfAll(runs), 1));
    confirm(this, question, Tr::tr("Remove"), [this, runs, cluster = m_workspace.cluster()] {
        auto *calls = new ClusterCalls(cluster, this);
        m_actionNotice->present({.message = Tr::tr("Removing…")});
        const auto removeOne = [calls, open = cluster.get()](const Run &run, const Callback<void> &next) {
            removeRunFolder(*open, run, calls->owner(), next);
        };
        forEachInTurn(runs, calls->owner(), removeOne, [this, calls](const Result<void> &outcome) {
            calls->deleteLater();
            m_actionNotice->presentDismissible(
                outcome ? Notice::Content()
                        : Notice::Content{Tone::Bad, outcome.error().message, outcome.error().detail});
            m_feed.reload();
        });
    });
}

} // namespace gpuperch
