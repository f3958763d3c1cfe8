#include "widgets/gpus/gpuspage.h"

#include "base/json.h"
#include "tests/gui/desktop.h"
#include "tests/support/exporter.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/gpus/fleetmap.h"
#include "widgets/gpus/idlelist.h"

#include <QElapsedTimer>
#include <QScrollArea>
#include <QScrollBar>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

GpusPage *openGpus(const Desktop &desktop)
{
    click(desktop.window(), "GPUs");
    return desktop.window()->findChild<GpusPage *>();
}

} // namespace

class GpusPageTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    void showsWhatAnExporterSaysAndNothingWithoutOne()
    {
        const TestNamespace space;
        const QStringList jobs{"busy", "lazy", "absurd"};
        for (const QString &job : jobs)
            VERIFY_STATUS(runGpuperch("submit " + job + " -g 1" + sleeper), 0);
        QStringList pods;
        QHash<QString, QString> ids;
        for (const QString &job : jobs) {
            QCOMPARE(valueAt(describeWhen(job, "state", "Running"), "state"), "Running");
            pods.append(space.names("pods -l job-name=" + job).value(0).section('/', 1));
            ids[job] = textAt(space.get("job " + job), "metadata.uid");
        }
        Desktop desktop;
        GpusPage *page = openGpus(desktop);
        QVERIFY(page);
        page->setIdleAfter(std::chrono::seconds(5));
        VERIFY_SHOWS(page, "no utilisation data");
        VERIFY_SHOWS(page, "No DCGM exporter runs in this cluster.");
        auto *map = page->findChild<FleetMap *>();
        const auto cellOf = [&](const QString &job) {
            return map->cellAt(map->placeOf(ids[job]).center()).value_or(GpuCell());
        };
        QCOMPARE(cellOf("lazy").state, GpuCell::InUse);

        const TestExporter exporter(space, TestExporter::reporting(space, pods[0], pods[1], pods[2]));
        VERIFY_SHOWS(page, "from 1 DCGM exporter");
        QCOMPARE(cellOf("busy").state, GpuCell::Busy);
        VERIFY_CONTAINS(descriptionOf(cellOf("busy"), {}), "GPU 0: 93 % · 60.0 of 80.0 GiB · 71 °C");
        QCOMPARE(cellOf("absurd").state, GpuCell::InUse);
        VERIFY_CONTAINS(descriptionOf(cellOf("absurd"), {}), "GPU 2: no readings");
        // One reading is not yet a time.
        QCOMPARE(cellOf("lazy").state, GpuCell::Light);

        const QString owner = textAt(listed("jobs", "lazy"), "owner");
        QVERIFY(!owner.isEmpty());
        QCOMPARE(selectRow(page, "lazy").mid(0, 4), (QStringList{"lazy", space.name(), owner, "1 GPU"}));
        QCOMPARE(page->findChild<IdleList *>()->model()->rowCount(), 1);
        QCOMPARE(cellOf("lazy").state, GpuCell::Idle);
        VERIFY_CONTAINS(descriptionOf(cellOf("lazy"), {}), "Xid 79");
        QVERIFY(cellOf("lazy").isFaulty && !cellOf("busy").isFaulty);

        QTest::mouseClick(map, Qt::LeftButton, {}, map->placeOf(ids["lazy"]).center());
        QVERIFY(eventually(
            [&] { return desktop.table()->isVisible() && desktop.table()->selectionModel()->hasSelection(); }));
        VERIFY_SHOWS(desktop.window(), "lazy");
    }

    void saysUnknownToSomebodyWithOneNamespace()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const Desktop desktop;
        const GpusPage *page = openGpus(desktop);
        QVERIFY(page);
        VERIFY_SHOWS(page, "Free\nunknown");
        VERIFY_SHOWS(page, "You may not look for DCGM exporters in other namespaces.");
        QStringList descriptions;
        for (const QWidget *widget : page->findChildren<QWidget *>())
            descriptions.append(widget->accessibleDescription());
        QCOMPARE(descriptions.count("No job that you may see holds a GPU."), 2);
    }

    void scrollsThroughAThousandNodes()
    {
        const auto job = std::make_shared<const Job>(Job{.id = "1"});
        QList<NodeAccount> nodes;
        Utilisation utilisation{.source = Utilisation::Exporters};
        for (int number = 0; number < 1000; ++number) {
            const QString name = "node-" + QString::number(number);
            nodes.append(
                {.node = name, .model = "A100", .tally = {8, 0, 6, 2, 2}, .holdings = {{"team", name, job, 6}}});
            for (int index = 0; index < 6; ++index)
                utilisation.gpus.append(
                    {.node = name, .index = index, .nameSpace = "team", .pod = name, .use = index * 20});
        }
        QScrollArea area;
        auto *map = new FleetMap;
        area.setWidgetResizable(true);
        area.setWidget(map);
        area.resize(1100, 760);
        area.show();
        QVERIFY(QTest::qWaitForWindowExposed(&area));
        QElapsedTimer timer;
        timer.start();
        map->setNodes(nodes);
        map->setReadings(ReadingIndex(utilisation), defaultIdleAfter);
        const qint64 updateMs = timer.elapsed();
        QVERIFY(eventually([&] { return area.verticalScrollBar()->maximum() > 10'000; }));
        timer.restart();
        constexpr int frames = 50;
        for (int frame = 1; frame <= frames; ++frame) {
            area.verticalScrollBar()->setValue(area.verticalScrollBar()->maximum() * frame / frames);
            map->repaint();
        }
        qInfo("%lld ms an update, %.1f ms a frame", updateMs, static_cast<double>(timer.elapsed()) / frames);
        QVERIFY(map->cellAt({20, map->height() - 25}).value_or(GpuCell()).holding.value_or(GpuAllocation()).pod
                == "node-996");
    }
};

REGISTER_SUITE(GpusPageTest);

#include "gpuspagetest.moc"
