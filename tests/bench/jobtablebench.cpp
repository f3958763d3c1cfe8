#include "models/jobs/jobtablemodel.h"

#include <QRandomGenerator>
#include <QTest>

using namespace gpuperch;

namespace {

constexpr int jobCount = 100'000;

JobBatch batchOf(int count, QRandomGenerator &random)
{
    JobBatch batch;
    const int stride = jobCount / count;
    for (int number = random.bounded(stride); number < jobCount; number += stride) {
        batch.changed.push_back(std::make_shared<Job>(Job{.id = QString::number(number),
                                                          .name = QString("run-%1").arg(qHash(number), 0, 16),
                                                          .nameSpace = QString("team-%1").arg(number % 50),
                                                          .progress = {static_cast<JobState>(random.bounded(7))},
                                                          .image = "registry.example/team/model:1.0",
                                                          .createdAt = number}));
    }
    return batch;
}

} // namespace

/// The GUI thread's work on a table of 100,000 jobs.
class JobTableBench : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { m_store.apply(batchOf(jobCount, m_random)); }

    void sortByName()
    {
        QBENCHMARK
        {
            m_model.sort(JobTableModel::Name, Qt::AscendingOrder);
        }
    }

    void filter()
    {
        QBENCHMARK
        {
            m_model.setFilter("team-1", StateGroup::All);
        }
        m_model.setFilter({}, StateGroup::All);
    }

    void move25Rows()
    {
        m_model.sort(JobTableModel::State, Qt::AscendingOrder);
        QBENCHMARK
        {
            m_store.apply(batchOf(25, m_random));
        }
    }

private:
    QRandomGenerator m_random{1};
    JobStore m_store;
    JobTableModel m_model{m_store};
};

QTEST_GUILESS_MAIN(JobTableBench)
#include "jobtablebench.moc"
