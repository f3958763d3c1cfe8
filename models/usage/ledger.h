#pragma once

#include "models/storage/sqlitefile.h"
#include "models/usage/poduse.h"

#include <vector>

namespace gpuperch {

/// A period in which every pod of a team was seen.
struct Observation
{
    QString team; ///< Empty for all teams.
    Period period;

    bool operator==(const Observation &) const = default;
};

/// What is added to the ledger in one transaction.
struct LedgerEntry
{
    ClusterIdentity cluster;
    QList<PodUse> ended;
    QList<PodUse> running;   ///< Each has at most one Activity, as do those that have ended.
    qint64 runningSince = 0; ///< The time of `running` before this has been written already.
    QList<Observation> observations;
};

/// Returns the ledger that the window and the command line share.
[[nodiscard]] QString ledgerPath();

/// The SQLite file that keeps pods' time after the cluster has forgotten them (docs/formats.md). Writing the same time
/// again changes nothing, so any number of programs may share it. Its calls block, and an object is used on one thread.
/// After a failure every call does nothing, and status() has the cause.
class Ledger : private SqliteFile
{
public:
    /// Reading creates nothing, and takes a missing file for an empty ledger.
    enum class Mode { Read, Write };

    Ledger(QString file, Mode mode);

    using SqliteFile::isDamaged;
    using SqliteFile::status;

    /// Writes all of the entry or nothing.
    void write(const LedgerEntry &entry);

    /// Returns the numbers under which a cluster has been recorded, by whichever address and with whichever rights.
    [[nodiscard]] QList<qint64> sourcesOf(const ClusterIdentity &cluster);
    [[nodiscard]] UsageAccount account(qint64 number);
    [[nodiscard]] QList<Observation> observations(qint64 source, const Period &period);
    /// Appends a source's rows of one day to `rows`.
    void readDay(qint64 source, qint64 day, std::vector<PodDay> &rows);

private:
    void createTables();
    [[nodiscard]] qint64 numberOf(const char *find, const char *insert, const QVariantList &values);
    void writePods(qint64 source, const QList<PodUse> &uses, qint64 since);
    void writeObservation(qint64 source, const Observation &observation);

    bool m_hasTables = false;
};

} // namespace gpuperch
