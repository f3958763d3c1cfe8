#include "widgets/usage/usagepage.h"

#include "models/usage/ledger.h"
#include "models/usage/periods.h"
#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/usage/periodpicker.h"

#include <QFileDialog>
#include <QLineEdit>

using namespace gpuperch;
using namespace gpuperch::test;

class UsagePageTest : public QObject
{
    Q_OBJECT

private slots:
    void showsLastMonthsCostByTeam()
    {
        const TestNamespace space;
        space.kubectl("create configmap gpuperch --from-literal 'gpuPrices=default: 2.50 EUR'");
        Desktop desktop;
        const Period month = parseMonth("last", QDate::currentDate()).value();
        const ClusterIdentity cluster = await<ClusterIdentity>([&](QObject *owner, const auto &done) {
                                            identifyCluster(*desktop.workspace().cluster(), owner, done);
                                        }).value();
        const auto pod = [&month](const QString &team, const QString &owner, qint64 hours) {
            return PodUse{.team = team,
                          .pod = owner,
                          .job = owner,
                          .owner = owner,
                          .period = {month.from, month.from + hours * 3600},
                          .gpus = 2};
        };
        Ledger(ledgerPath(), Ledger::Mode::Write)
            .write({.cluster = cluster,
                    .ended = {pod(space.name(), "=<b>x</b>", 30), pod(space.name(), "y", 10), pod("other", "z", 7)},
                    .observations = {{{}, {month.from, month.to - 7200}}}});

        click(desktop.window(), "Usage");
        auto *page = desktop.window()->findChild<UsagePage *>();
        choose(page, "Period", "Last month");
        VERIFY_SHOWS(page, "Cost\n200.00 EUR");
        VERIFY_SHOWS(page, "Held but idle\nunknown");
        VERIFY_SHOWS(page, "There is no record of 2 h");
        QCOMPARE(selectRow(page, space.name()).mid(2, 3), (QStringList{"2", "80.0", "200.00 EUR"}));

        choose(page, "Grouping", "By owner");
        QCOMPARE(selectRow(page, "=<b>x</b>").value(3), "60.0");
        click(page, "Export CSV…");
        auto *dialog = page->findChild<QFileDialog *>();
        const QString file = writeFile("usage.csv", {});
        emit dialog->fileSelected(file);
        dialog->close();
        VERIFY_CONTAINS(QString::fromUtf8(readFile(file)), "\"'=<b>x</b>\",1,60.00,");
        QVERIFY(runGpuperch("usage --month last --by owner --csv").out.endsWith(QString::fromUtf8(readFile(file))));

        QLineEdit *lastDay = page->findChild<PeriodPicker *>()->findChildren<QLineEdit *>().last();
        type(page, "Last day", "3/4/2026");
        QTest::keyClick(lastDay, Qt::Key_Return);
        VERIFY_SHOWS(page, "could be either of two days");
        type(page, "Last day", dateAt(month.from).toString("d MMM yyyy"));
        QTest::keyClick(lastDay, Qt::Key_Return);
        VERIFY_SHOWS(page, "Only the team " + space.name() + ", " + dateAt(month.from).toString("d MMM yyyy."));

        choose(page, "Period", "Last month");
        desktop.workspace().chooseNamespace({});
        VERIFY_SHOWS(page, "GPU-hours\n94.0");
        Desktop::forgetSettings();
    }

    void theWindowRemembersADeletedJob()
    {
        Desktop::forgetSettings();
        const TestNamespace space;
        const auto hours = [] { return asDouble(valueAt(runGpuperch("usage -o json").json(), "0.gpuHours")); };
        double whileListed = 0;
        {
            const Desktop desktop;
            Process monitor(gpuperchPath(), {"monitor"});
            QVERIFY(monitor.comesToSay("Recording"));
            VERIFY_STATUS(runGpuperch(QString("submit first -g 2") + shellScript + "'sleep 2'"), 0);
            QVERIFY(desktop.waitForState("first", "Succeeded"));
            VERIFY_STATUS(monitor.interrupt(), 0);
            VERIFY_STATUS(runGpuperch(QString("submit second -g 1") + shellScript + "'sleep 2'"), 0);
            QVERIFY(desktop.waitForState("second", "Succeeded"));
            whileListed = hours();
            QVERIFY(qRound64(whileListed * 3600) >= 6);
            VERIFY_STATUS(runGpuperch("delete first second"), 0);
        }
        QVERIFY(qRound64(std::abs(hours() - whileListed) * 3600) <= 3);
        QCOMPARE(valueAt(runGpuperch("usage -o json").json(), "0.jobs"), 2);
    }
};

REGISTER_SUITE(UsagePageTest);

#include "usagepagetest.moc"
