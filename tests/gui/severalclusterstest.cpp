#include "models/tables/jobtablemodel.h"
#include "tests/gui/desktop.h"
#include "tests/support/logins.h"
#include "tests/support/secondcluster.h"
#include "tests/support/suite.h"
#include "tests/support/yarnreplay.h"
#include "widgets/console/terminalview.h"
#include "widgets/jobs/jobactions.h"
#include "widgets/jobs/jobspage.h"

#include <QTableView>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

const Workspace::Request eastAndWest{.contexts = {"east", "west"}};

bool comesToState(const Desktop &desktop, const QString &context, const QString &job, const QString &state)
{
    return eventually([&] {
        return desktop.table()->model()->index(desktop.rowOn(context, job), JobTableModel::State).data() == state;
    });
}

/// Submits a job that prints the name of its cluster.
Outcome submitOn(const QString &context, const QString &nameAndFlags)
{
    return runGpuperch("submit " + nameAndFlags + " --context " + context + " -e WHERE=" + context + shellScript
                       + "'echo running on $WHERE; trap exit TERM; sleep 999 & wait'");
}

} // namespace

class SeveralClustersTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<SecondCluster> m_west;

private slots:
    void initTestCase() { m_west = std::make_unique<SecondCluster>(); }
    void init() { Desktop::forgetSettings(); }
    void cleanupTestCase() { m_west.reset(); }

    void aFrozenClusterHoldsUpNoOther()
    {
        const TestNamespace space;
        m_west->pairWith(space);
        VERIFY_STATUS(submitOn("east", "same -g 1"), 0);
        VERIFY_STATUS(submitOn("west", "same -g 2"), 0);
        const Desktop desktop(eastAndWest);
        QWidget *window = desktop.window();
        QVERIFY(comesToState(desktop, "east", "same", "Running"));
        QVERIFY(comesToState(desktop, "west", "same", "Running"));
        click(window, "GPUs");
        VERIFY_SHOWS(window, "3 of 16");

        m_west->setFrozen(true);
        VERIFY_SHOWS(window, "These totals cover 1 of 2 clusters. They lack west.");
        VERIFY_SHOWS(window, "1 of 8");
        QCOMPARE(selectRow(window, "west").value(1), "Out of date");
        click(window, "Jobs");
        VERIFY_SHOWS(window, "The grey rows of west are out of date.");
        VERIFY_STATUS(submitOn("east", "later"), 0);
        QVERIFY(comesToState(desktop, "east", "later", "Running"));
        QVERIFY(desktop.rowOn("west", "same") >= 0);
        VERIFY_SHOWS(window, "1 of 2 live");

        const Outcome list = runGpuperch("list --contexts west,east -o json");
        VERIFY_STATUS(list, 1);
        VERIFY_CONTAINS(list.err, "west is missing");
        QCOMPARE(list.json().size(), 2);
        QCOMPARE(valueAt(list.json(), "0.context"), "east");

        m_west->setFrozen(false);
        VERIFY_STATUS(submitOn("west", "thawed"), 0);
        QVERIFY(comesToState(desktop, "west", "thawed", "Running"));
        QVERIFY(eventually([&] { return !visibleText(window).contains("out of date"); }));
    }

    void eachActionGoesToItsRowsCluster()
    {
        const TestNamespace space;
        m_west->pairWith(space);
        for (const QString context : {"east", "west"})
            VERIFY_STATUS(submitOn(context, "same"), 0);
        const Desktop desktop(eastAndWest);
        QWidget *window = desktop.window();
        QVERIFY(comesToState(desktop, "east", "same", "Running"));
        QVERIFY(comesToState(desktop, "west", "same", "Running"));
        for (const QString context : {"west", "east"}) {
            desktop.selectOn(context, "same");
            VERIFY_SHOWS(desktop.openTab("Logs"), "running on " + context);
            VERIFY_SHOWS(desktop.openTab("YAML"), "value: " + context);
        }

        desktop.selectOn("west", "same");
        QWidget *shell = desktop.openTab("Shell");
        VERIFY_SHOWS(shell, "#");
        QTest::keyClicks(shell->findChild<TerminalView *>(), "echo in-$WHERE\r");
        VERIFY_SHOWS(shell, "in-west");
        desktop.selectOn("east", "same");
        VERIFY_SHOWS(shell, "No shell open");
        desktop.selectOn("west", "same");
        VERIFY_SHOWS(shell, "in-west");
        desktop.openTab("Overview");

        click(window, "Clone…");
        QWidget *wizard = dialogOf(window);
        QCOMPARE(wizard->windowTitle(), "New Job on west");
        click(wizard, "Submit");
        QVERIFY(comesToState(desktop, "west", "same-2", "Running"));

        desktop.selectOn("west", "same");
        click(window, "Suspend…");
        VERIFY_SHOWS(dialogOf(window), "Suspend same on west?");
        click(dialogOf(window), "Suspend");
        QVERIFY(comesToState(desktop, "west", "same", "Suspended"));
        QCOMPARE(valueAt(space.get("job same"), "spec.suspend"), false);

        desktop.selectOn("west", "same-2");
        desktop.selectOn("east", "same", Qt::ControlModifier);
        click(window, "Delete…");
        VERIFY_SHOWS(dialogOf(window), "Delete 2 jobs on 2 clusters?\neast: same\nwest: same-2");
        click(dialogOf(window), "Delete");
        QVERIFY(eventually([&] { return desktop.table()->model()->rowCount() == 1; }));
        QCOMPARE(m_west->kubectl("get jobs -o name").out, "job.batch/same\n");
    }

    void theChoiceIsRememberedAndEachClusterCountsOnce()
    {
        const TestNamespace space;
        m_west->pairWith(space);
        VERIFY_STATUS(submitOn("east", "one -g 1"), 0);
        VERIFY_STATUS(submitOn("west", "other -g 2"), 0);
        {
            const Desktop first;
            QVERIFY(first.waitForState("one", "Running"));
            QVERIFY(first.table()->isColumnHidden(JobTableModel::Context));
            click(first.window(), "Show several clusters…");
            QWidget *dialog = dialogOf(first.window());
            for (const QString context : {"west", "east-again", "gone"})
                click(dialog, context);
            click(dialog, "Show");
            QVERIFY(comesToState(first, "west", "other", "Running"));
        }
        Desktop desktop;
        QWidget *window = desktop.window();
        VERIFY_SHOWS(window, "The jobs of gone are missing. Cannot connect");
        QVERIFY(eventually([&] { return desktop.table()->model()->rowCount() == 3; }));
        click(window, "west");
        QCOMPARE(desktop.table()->model()->rowCount(), 1);
        click(window, "west");
        type(window, "Filter jobs", "again");
        QCOMPARE(desktop.table()->model()->rowCount(), 1);
        QCOMPARE(desktop.rowOn("east-again", "one"), 0);
        type(window, "Filter jobs", "");

        click(window, "GPUs");
        VERIFY_SHOWS(window, "These totals cover 2 of 3 clusters. They lack gone.");
        VERIFY_SHOWS(window, "3 of 16");
        QVERIFY(
            eventually([&] { return selectRow(window, "east-again").value(6).contains("The same cluster as east"); }));
        const Json totals = valueAt(runGpuperch("gpus --all-contexts -o json").json(), "totals");
        QCOMPARE(valueAt(totals, "resources.0.total"), 16);
        QCOMPARE(valueAt(totals, "sameCluster.east-again"), "east");

        click(window, "Volumes");
        VERIFY_SHOWS(window, "This page shows");
        click(window, "west");
        QCOMPARE(desktop.workspace().context(), "west");
        click(window, "Jobs");
        QVERIFY(eventually([&] { return desktop.table()->model()->rowCount() == 3; }));
    }

    void yarnStandsBesideKubernetes()
    {
        const TestNamespace space;
        m_west->pairWith(space);
        VERIFY_STATUS(submitOn("east", "busy -g 2"), 0);
        const YarnReplay replay;
        const QString yarn = "yarn:student@" + replay.active.url().authority();
        const Desktop desktop({.contexts = {"east", "yarn:http://student@" + replay.active.url().authority()}});
        QWidget *window = desktop.window();
        QVERIFY(comesToState(desktop, "east", "busy", "Running"));
        desktop.selectOn(yarn, "good");
        VERIFY_SHOWS(desktop.openTab("Logs"), "finished");
        click(window, "GPUs");
        VERIFY_SHOWS(window, "5 of 12");
        click(window, "Jobs");

        QWidget *wizard = desktop.openWizard();
        type(wizard, "Name", "fresh");
        click(wizard, "Move to " + yarn);
        wizard = dialogOf(window);
        QCOMPARE(textIn(wizard, "Name"), "fresh");
        click(wizard, "Move to east");
        wizard = dialogOf(window);
        click(wizard, "Submit");
        QVERIFY(eventually([&] { return desktop.rowOn("east", "fresh") >= 0; }));
    }

    void clustersThatAreSlowOrForbiddenAreMarkedAndKeepTheirOwnRights()
    {
        const TestNamespace space;
        m_west->pairWith(space);
        VERIFY_STATUS(submitOn("west", "same"), 0);
        Json config = parseJson(readFile(qEnvironmentVariable("KUBECONFIG")));
        m_west->kubectl("create serviceaccount viewer");
        m_west->kubectl("create rolebinding viewer --clusterrole view --serviceaccount " + space.name() + ":viewer");
        const auto addContext = [&](const QString &name, const Json &user) {
            config["users"].push_back(Json{{"name", name}, {"user", user}});
            config["contexts"].push_back(
                Json{{"name", name}, {"context", {{"cluster", "west"}, {"user", name}, {"namespace", space.name()}}}});
        };
        addContext("viewer", {{"token", m_west->kubectl("create token viewer").out.trimmed()}});
        addContext("stranger", {{"token", m_west->kubectl("create token default").out.trimmed()}});
        addContext("login", {{"exec",
                              {{"apiVersion", "client.authentication.k8s.io/v1"},
                               {"interactiveMode", "Never"},
                               {"command", writeScript("slow-login", "exec sleep 999")}}}});
        writeFile("kubeconfig", jsonBytes(config));

        Desktop desktop({.contexts = {"mistyped", "login", "stranger", "viewer", "west"}});
        QWidget *window = desktop.window();
        VERIFY_SHOWS(window, "The jobs of mistyped are missing. There is no context");
        VERIFY_SHOWS(window, "The jobs of stranger are missing.");
        QCOMPARE(desktop.workspace().shownNamed("stranger")->health(), ShownCluster::Health::Forbidden);
        VERIFY_SHOWS(window, "login is slow to answer");
        const QAction *deletion = window->findChild<JobsPage *>()->jobActions()->action(JobActions::Delete);
        desktop.selectOn("viewer", "same");
        QVERIFY(eventually([&] { return !deletion->isEnabled(); }));
        desktop.selectOn("west", "same");
        QVERIFY(deletion->isEnabled());

        // The selected row goes with its cluster.
        desktop.workspace().showTogether({"viewer"});
        QVERIFY(eventually([&] { return desktop.rowOn("viewer", "same") == 0 && desktop.rowOn("west", "same") < 0; }));
        QVERIFY(!deletion->isEnabled());
    }

    void theWizardSaysWhereAJobWouldStartAndMovesIt()
    {
        const TestNamespace space;
        m_west->pairWith(space);
        VERIFY_STATUS(submitOn("east", "hog -g 7"), 0);
        const Desktop desktop(eastAndWest);
        QWidget *window = desktop.window();
        QVERIFY(comesToState(desktop, "east", "hog", "Running"));
        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "east: Starts now");
        type(wizard, "Name", "moved");
        type(wizard, "Command", "sleep 999");
        click(wizard, "Next");
        click(wizard, "2");
        VERIFY_SHOWS(wizard, "east: Would wait");
        VERIFY_SHOWS(wizard, "west: Starts now");

        click(wizard, "Move to west");
        wizard = dialogOf(window);
        QCOMPARE(wizard->windowTitle(), "New Job on west");
        VERIFY_SHOWS(wizard, "gpuperch --context west submit moved");
        click(wizard, "Submit");
        QVERIFY(comesToState(desktop, "west", "moved", "Running"));
        const Json container =
            valueAt(m_west->kubectl("get job moved -o json").json(), "spec.template.spec.containers.0");
        QCOMPARE(memberOf(valueAt(container, "resources.limits"), "nvidia.com/gpu"), "2");
        VERIFY_CONTAINS(jsonBytes(container), "999");
        QCOMPARE(space.names("jobs"), QStringList{"job.batch/hog"});
    }
};

REGISTER_SUITE(SeveralClustersTest);
#include "severalclusterstest.moc"
