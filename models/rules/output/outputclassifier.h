#pragma once

#include "models/rules/output/ownoutput.h"
#include "models/rules/output/pathmentions.h"

namespace gpuperch {

/// Tells a job's output from its input and its code, as far as its settings and its user's answers show them.
class OutputClassifier
{
public:
    enum Verdict { Stays, Moves, Unclear };

    /// `spec` has the logs directory that it started from.
    OutputClassifier(JobSpec spec, Storage storage, const ClusterFacts &facts);

    [[nodiscard]] const QList<PathMention> &mentions() const { return m_mentions; }
    /// Returns the verdict on the entry of mentions() at `index`.
    [[nodiscard]] Verdict verdictOn(qsizetype index) const { return m_verdicts[index]; }
    /// Returns the verdict on the volume in this row. A volume that moves is replaced by a new claim.
    [[nodiscard]] Verdict verdictOnVolume(qsizetype row) const { return m_volumeVerdicts[row]; }

    /// Returns the outermost folder around `path` that holds only this job's run and moves as a whole; empty if none.
    [[nodiscard]] QString runFolderAround(const QString &path) const;
    /// Returns whether other jobs can write to `path` too.
    [[nodiscard]] bool isShared(const QString &path) const;

private:
    void judgeVariables();
    [[nodiscard]] Verdict judgeVolume(qsizetype row, const ClusterFacts &facts) const;
    [[nodiscard]] Verdict judgeWorkingDir(qsizetype index) const;
    [[nodiscard]] Verdict judgePath(const PathMention &mention) const;
    [[nodiscard]] Verdict judgeInput(const PathMention &mention) const;
    void findRunFolders();

    [[nodiscard]] std::optional<Verdict> answerFor(const QString &path, bool coversContents) const;
    [[nodiscard]] qsizetype volumeRowOf(const QString &path) const;
    [[nodiscard]] bool isWholeVolume(const QString &folder) const;
    [[nodiscard]] bool holdsWorkingDirThatStays(const QString &folder) const;
    [[nodiscard]] bool isNamedAsItsRun(const QString &path) const;
    [[nodiscard]] bool isAroundLogs(const QString &folder) const;
    [[nodiscard]] bool isToldWhereToSave() const;
    [[nodiscard]] Verdict unclear() const { return m_spec.type == JobType::Training ? Unclear : Stays; }

    const JobSpec m_spec;
    const Storage m_storage;
    const QString m_logDir;
    QList<PathMention> m_mentions;
    QList<Verdict> m_verdicts;
    QList<Verdict> m_volumeVerdicts;
    QStringList m_runFolders;
};

/// Returns `path` up to and including the last component that is a stamp; empty if none is.
[[nodiscard]] QString stampedPartOf(const QString &path);
/// Returns the mention's path or, for a file, its parent folder.
[[nodiscard]] QString folderOf(const PathMention &mention);

} // namespace gpuperch
