#include "models/tables/jobtablemodel.h"

#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QAbstractItemModelTester>
#include <QItemSelectionModel>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

JobBatch randomBatch(Random &random, const QString &context = {})
{
    JobBatch batch;
    for (int number = 0; number < 12; ++number) {
        const QString id = QString::number(number);
        const Job job{.id = id,
                      .name = "job-" + QString::number(number % 7),
                      .progress = {static_cast<JobState>(random.below(8))},
                      .gpus = static_cast<double>(random.below(3)),
                      .owner = random.oneOf({"ops", "lab"}),
                      .createdAt = number % 5,
                      .context = context};
        if (const int fate = random.below(6); fate == 0)
            batch.removedIds.append(id);
        else if (fate < 3)
            batch.changed.push_back(std::make_shared<Job>(job));
    }
    return batch;
}

JobBatch withSweepsAndReplicas(JobBatch batch, Random &random)
{
    for (JobPtr &each : batch.changed) {
        Job job = *each;
        job.sweep = random.oneOf({"", "", "rates", "sizes"});
        for (int left = random.below(4); left > 0; --left)
            job.replicas.append({.name = "worker-" + QString::number(left)});
        each = std::make_shared<Job>(job);
    }
    return batch;
}

QList<Job> rowsOf(const JobTableModel &model)
{
    QList<Job> rows;
    for (int row = 0; row < model.rowCount(); ++row)
        rows.append(*model.shownAt(row));
    return rows;
}

QStringList namesIn(const JobTableModel &model)
{
    QStringList names;
    std::ranges::transform(rowsOf(model), std::back_inserter(names), &Job::name);
    return names;
}

} // namespace

class JobTableModelTest : public QObject
{
    Q_OBJECT

private slots:
    void sortsByValueAndFiltersByEveryWord()
    {
        JobStore store;
        JobTableModel model(store);
        const auto job = [](const QString &name, JobState state, double gpus, qint64 createdAt) {
            return std::make_shared<Job>(Job{
                .id = name, .name = name, .progress = {state}, .gpus = gpus, .owner = "lab", .createdAt = createdAt});
        };
        store.apply({{job("old", JobState::Running, 10, 1), job("new", JobState::Queued, 2, 3),
                      job("mid", JobState::Starting, 9, 2)}});

        QCOMPARE(namesIn(model), (QStringList{"new", "mid", "old"}));
        model.sort(JobTableModel::Gpus, Qt::DescendingOrder);
        QCOMPARE(namesIn(model), (QStringList{"old", "mid", "new"}));
        model.setFilter({}, StateGroup::Waiting);
        QCOMPARE(namesIn(model), (QStringList{"mid", "new"}));
        model.setFilter(" LAB  ne ", StateGroup::All);
        QCOMPARE(namesIn(model), QStringList{"new"});
        QCOMPARE(store.count(StateGroup::Waiting), 2);
    }

    void aLongListLosesNoChangeThatComesWhileItIsArranged()
    {
        forSeeds(15, [](Random &random) {
            JobStore store;
            JobTableModel model(store);
            JobBatch many;
            for (int number = 0; number <= JobTableModel::mostJobsArrangedAtOnce; ++number) {
                const QString name = "old-" + QString::number(number);
                many.changed.push_back(std::make_shared<Job>(Job{.id = name, .name = name, .owner = "ops"}));
            }
            store.apply(many);
            QItemSelectionModel selection(&model);
            selection.select(model.index(model.rowOf("old-7"), 0),
                             QItemSelectionModel::Select | QItemSelectionModel::Rows);

            JobSortFilter wanted;
            for (int step = 0; step < 6; ++step) {
                wanted = {{random.oneOf({"o", "ops"})},
                          StateGroup::All,
                          static_cast<JobTableModel::Column>(random.below(JobTableModel::ColumnCount))};
                model.sort(wanted.column, wanted.order);
                model.setFilter(wanted.words.first(), wanted.group);
                store.apply(randomBatch(random));
                store.apply(randomBatch(random));
                QTest::qWait(random.below(3));
            }
            QList<Job> expected;
            for (const JobPtr &job : wanted.rowsOf({store.jobsById()}))
                expected.append(*job);
            QVERIFY(eventually([&] { return rowsOf(model) == expected; }, 1));
            QCOMPARE(selection.selectedRows().value(0).row(), model.rowOf("old-7"));
        });
    }

    void clustersWithTheSameIdsKeepTheirOwnRows()
    {
        forSeeds(40, [](Random &random) {
            std::array<JobStore, 3> stores;
            JobTableModel model(stores[0]);
            const QAbstractItemModelTester tester(&model);
            QItemSelectionModel selection(&model);
            const JobSortFilter wanted{.column =
                                           static_cast<JobTableModel::Column>(random.below(JobTableModel::ColumnCount)),
                                       .context = random.oneOf({"", "", "1"})};
            model.sort(wanted.column, wanted.order);
            model.setFilter({}, StateGroup::All, wanted.context);
            QList<const JobStore *> shown{stores.data()};
            for (int step = 0; step < 25; ++step) {
                const int row = model.rowCount() > 0 ? random.below(model.rowCount()) : -1;
                const JobRef selected = row < 0 ? JobRef() : model.shownAt(row)->ref();
                selection.select(model.index(row, 0), QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);

                const int cluster = random.below(3);
                JobStore &store = stores.at(static_cast<size_t>(cluster));
                if (const int fate = random.below(8); fate == 0) {
                    store.clear();
                } else if (fate < 3) {
                    if (!shown.removeOne(&store))
                        shown.append(&store);
                    model.setStores(shown);
                } else {
                    store.apply(randomBatch(random, QString::number(cluster)));
                }

                QList<QHash<QString, JobPtr>> jobs;
                std::ranges::transform(shown, std::back_inserter(jobs), &JobStore::jobsById);
                QList<Job> expected;
                for (const JobPtr &job : wanted.rowsOf(jobs))
                    expected.append(*job);
                QCOMPARE(rowsOf(model), expected);
                QCOMPARE(selection.selectedRows().value(0).row(), model.rowOf(selected.id, selected.context));
            }
        });
    }

    void foldedRowsAndCountsStayRightThroughAnyChange()
    {
        forSeeds(120, [](Random &random) {
            JobStore store;
            JobTableModel model(store);
            const QAbstractItemModelTester tester(&model);
            QItemSelectionModel selection(&model);
            model.sort(random.below(JobTableModel::ColumnCount), Qt::AscendingOrder);
            QString words;
            for (int step = 0; step < 25; ++step) {
                const int row = model.rowCount() > 0 ? random.below(model.rowCount()) : -1;
                const QString selected = row < 0 ? QString() : model.shownAt(row)->id;
                selection.select(model.index(row, 0), QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
                if (const int fate = random.below(8); fate == 0)
                    model.setFilter(words = random.oneOf({"", "", "ops"}), StateGroup::All);
                else if (fate < 4 && row >= 0)
                    model.setOpen(random.below(model.rowCount()), random.below(4) > 0);
                else
                    store.apply(withSweepsAndReplicas(randomBatch(random), random));
                QCOMPARE(selection.selectedRows().value(0).row(), model.rowOf(selected));

                QList<JobPtr> listed;
                for (int each = 0; each < model.rowCount(); ++each) {
                    const Job &shown = *model.shownAt(each);
                    QCOMPARE(model.rowOf(shown.id), each);
                    QVERIFY(!model.isJob(each) || model.shownAt(each) == store.jobsById().value(shown.id));
                    if (model.parentOf(each) >= 0)
                        continue;
                    listed += model.jobsAt(each);
                    const qsizetype children = model.isJob(each) ? shown.replicas.size() : model.jobsAt(each).size();
                    const bool isOpen = model.foldOf(each) == JobTableModel::Fold::Open;
                    for (int below = 1; below <= children + 1 && each + below < model.rowCount(); ++below)
                        QCOMPARE(model.parentOf(each + below) == each, isOpen && below <= children);
                }
                QList<JobPtr> expected = store.jobsById().values();
                expected.removeIf([&words](const JobPtr &job) { return !job->owner.contains(words); });
                QVERIFY(std::ranges::is_permutation(listed, expected));
                QCOMPARE(model.count(StateGroup::All), expected.size());
                QCOMPARE(model.count(StateGroup::Failed),
                         std::ranges::count(expected, JobState::Failed,
                                            [](const JobPtr &job) { return job->progress.state; }));
            }
        });
    }

    void anyUpdatesGiveTheRowsOfAFreshListAndKeepTheSelection()
    {
        forSeeds(60, [](Random &random) {
            JobStore store;
            JobTableModel model(store);
            const QAbstractItemModelTester tester(&model);
            QItemSelectionModel selection(&model);
            const int column = random.below(JobTableModel::ColumnCount);
            const Qt::SortOrder order = random.flip() ? Qt::AscendingOrder : Qt::DescendingOrder;
            const QString words = random.oneOf({"", "", "ops"});
            const StateGroup group = random.flip() ? StateGroup::All : StateGroup::Waiting;
            model.sort(column, order);
            model.setFilter(words, group);

            for (int step = 0; step < 15; ++step) {
                const int row = model.rowCount() > 0 ? random.below(model.rowCount()) : -1;
                const QString selected = row < 0 ? QString() : model.shownAt(row)->id;
                selection.select(model.index(row, 0), QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);

                store.apply(randomBatch(random));

                JobTableModel fresh(store);
                fresh.sort(column, order);
                fresh.setFilter(words, group);
                QCOMPARE(rowsOf(model), rowsOf(fresh));
                QCOMPARE(selection.selectedRows().value(0).row(), model.rowOf(selected));
                QCOMPARE(store.count(StateGroup::All), store.jobsById().size());
            }
        });
    }
};

REGISTER_SUITE(JobTableModelTest);
#include "jobtablemodeltest.moc"
