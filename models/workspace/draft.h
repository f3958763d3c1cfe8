#pragma once

#include "models/domain/cluster.h"
#include "models/formats/flags/submitflags.h"
#include "models/storage/draftformat.h"

#include <QSet>
#include <QTimer>

namespace gpuperch {

/// The job that the wizard is editing, with its plan always up to date. The wizard owns it, on the main thread, and its
/// pages only read and edit this object.
class Draft : public QObject
{
    Q_OBJECT

public:
    /// `cluster` must have a submitter.
    Draft(std::shared_ptr<Cluster> cluster, const QString &nameSpace, const SiteDefaults &site,
          QObject *parent = nullptr);

    [[nodiscard]] const JobSpec &spec() const { return m_spec; }
    [[nodiscard]] const ClusterFacts &facts() const { return m_facts; }
    [[nodiscard]] const Plan &plan() const { return m_plan; }
    [[nodiscard]] const SubmitCapabilities &capabilities() const { return m_capabilities; }
    [[nodiscard]] Volume blankVolume() const { return {m_capabilities.volumeKinds.first()}; }
    /// Returns the plan's problems, plus any for an unreadable command and those that the cluster has found.
    [[nodiscard]] Problems problems() const;
    [[nodiscard]] bool isEdited() const { return m_isEdited; }
    /// Returns whether the cluster has tried the job as it is now, in a dry run. What it said is among the problems.
    [[nodiscard]] bool isChecked() const { return m_check && m_check->isAnswered; }
    [[nodiscard]] bool isSubmitting() const { return m_isSubmitting; }

    void edit(const std::function<void(JobSpec &)> &change);
    void setType(JobType type);
    /// Sets the command from the text as typed: see commandFromText().
    void setCommand(const QString &text, bool replacesEntrypoint);

    /// Sets what keeps the folder of code from being sent, such as its size, or that nothing does.
    void setFolderProblem(const std::optional<Error> &error);
    /// Makes the job a run of this folder or, if that is empty, no run. A draft in which nothing has been typed yet
    /// takes the folder's gpuperch.yaml.
    void useFolder(const QString &path);
    void setExtras(const QString &flags);
    /// Replaces everything with what a pasted command says.
    void fillFrom(const SubmitLine &line);
    /// Replaces everything with what typed() returned earlier.
    void restore(const SavedDraft &saved);
    [[nodiscard]] SavedDraft typed() const { return {{}, m_spec, m_unreadCommand, m_unreadExtras}; }

    /// Returns whether to show the problem. An error stays hidden until revealed, so unvisited fields show none.
    [[nodiscard]] bool isRevealed(const Problem &problem) const;
    void setRevealed(Field field, bool revealed);
    /// Drops rows left blank in these fields, and shows their problems at once. Call it when the user wants to move on.
    void conclude(const QList<Field> &fields);

    /// Submits the job, and ends by emitting submitted() or refused(). Nothing that was typed is lost either way.
    void submit();
    /// Stops the submission, which then ends with refused().
    void cancel() const;
    /// Returns what the submission is doing, if that is more than checking and creating objects.
    [[nodiscard]] const QString &activity() const { return m_activity; }

signals:
    void changed();
    /// Emitted when typing has paused, which is the moment to show new problems.
    void settled();
    /// Emitted when the whole draft was replaced, so half-typed text must be discarded too.
    void replaced();
    void submitted(const gpuperch::SubmitResult &receipt);
    void refused();

private:
    /// A dry run of one plan.
    struct Check
    {
        QString preview; ///< That of the plan.
        bool isAnswered = false;
        Problems problems;
        QObject request;
    };

    /// Returns the problems of typed text that could not be put into the spec, and that no plan therefore knows of.
    [[nodiscard]] Problems typingProblems() const;
    void startFrom(const SiteDefaults &site);
    void adopt(const SubmitLine &line);
    void refreshFacts();
    void replan();
    void settle();
    void check();
    void finishSubmission(const Result<SubmitResult> &receipt);

    std::shared_ptr<Cluster> m_cluster;
    const SubmitCapabilities m_capabilities;
    JobSpec m_spec;
    JobSpec m_initialSpec;
    QString m_stamp; ///< The JobSpec::stamp of the next submission.
    ClusterFacts m_facts;
    std::optional<QString> m_factsNamespace;
    Plan m_plan;
    std::optional<Problem> m_siteProblem;
    std::optional<Problem> m_factsProblem;
    std::optional<Problem> m_commandProblem;
    std::optional<Problem> m_extrasProblem;
    std::optional<Problem> m_projectProblem;
    std::optional<Problem> m_folderProblem;
    std::optional<Problem> m_refusal;
    QString m_activity;
    Submitter::Cancel m_cancel;
    QString m_unreadCommand;
    QString m_unreadExtras;
    QStringList m_pasteWarnings;
    std::unique_ptr<QObject> m_projectLookup;
    QSet<Field> m_revealed;
    QTimer m_settling;
    bool m_awaitsFacts = false;
    bool m_isEdited = false;
    bool m_isRestored = false;
    bool m_isSubmitting = false;
    std::unique_ptr<QObject> m_requests;
    std::unique_ptr<Check> m_check;
};

} // namespace gpuperch
