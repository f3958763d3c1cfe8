#pragma once

#include "models/rules/output/ownoutput.h"
#include "models/rules/output/pathmentions.h"

namespace gpuperch {

/// Tells a job's output from its input and its code, as far as its settings and its user's answers show them.
class OutputSurvey
{
public:
    enum Verdict { Stays, Moves, Unclear };

    /// `spec` has the logs directory that it started from.
    OutputSurvey(JobSpec spec, Storage storage, const ClusterFacts &facts);

    [[nodiscard]] const QList<PathMention> &mentions() const { return m_mentions; }
    /// Of the mention at this position.
    [[nodiscard]] Verdict verdictOn(qsizetype index) const { return m_verdicts[index]; }
    /// Of the volume in this row. One that moves is replaced by a new claim.
    [[nodiscard]] Verdict verdictOnVolume(qsizetype row) const { return m_volumeVerdicts[row]; }

    /// The outermost folder around `path` that holds nothing but this job's run, and moves as one. Empty if none.
    [[nodiscard]] QString runFolderAround(const QString &path) const;
    /// Whether other jobs can write there too.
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

/// Up to and with the last component that is a stamp; empty if none is.
[[nodiscard]] QString stampedPartOf(const QString &path);
/// The path itself, unless it is a file's.
[[nodiscard]] QString folderOf(const PathMention &mention);

} // namespace gpuperch
