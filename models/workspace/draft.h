#pragma once

#include "models/domain/cluster.h"
#include "models/formats/flags/submitflags.h"
#include "models/storage/draftformat.h"

#include <QSet>
#include <QTimer>

namespace gpuperch {

/// The job that the wizard is editing, with its plan always up to date. Pages only read and edit this.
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
    /// The plan's problems, with an unreadable command and the cluster's last refusal.
    [[nodiscard]] Problems problems() const;
    [[nodiscard]] bool isEdited() const { return m_isEdited; }
    [[nodiscard]] bool isSubmitting() const { return m_isSubmitting; }

    void edit(const std::function<void(JobSpec &)> &change);
    void setType(JobType type);
    /// As typed: see commandFromText().
    void setCommand(const QString &text, bool replacesEntrypoint);

    void setExtras(const QString &flags);
    /// Replaces everything with what a pasted command says.
    void fillFrom(const SubmitLine &line);
    /// Likewise, with what typed() gave.
    void restore(const SavedDraft &saved);
    [[nodiscard]] SavedDraft typed() const { return {{}, m_spec, m_unreadCommand, m_unreadExtras}; }

    /// Nobody is told off for a field that they have not reached yet, so an error shows only once it is revealed.
    [[nodiscard]] bool isRevealed(const Problem &problem) const;
    void setRevealed(Field field, bool revealed);
    /// The user wants to move on from these fields: drops rows left blank, and shows what is wrong at once.
    void conclude(const QList<Field> &fields);

    /// Ends in submitted() or refused(). Nothing that was typed is lost either way.
    void submit();

signals:
    void changed();
    /// Typing has paused: the moment to show new problems.
    void settled();
    /// Everything has changed, so half-typed text is void too.
    void replaced();
    void submitted(const gpuperch::SubmitResult &receipt);
    void refused();

private:
    /// What was typed and could not be put into the spec, so that no plan knows of it.
    [[nodiscard]] Problems typingProblems() const;
    void startFrom(const SiteDefaults &site);
    void adopt(const SubmitLine &line);
    void refreshFacts(const std::function<void()> &then);
    void replan();
    void settle();
    void finishSubmission(const Result<SubmitResult> &receipt);

    std::shared_ptr<Cluster> m_cluster;
    const SubmitCapabilities m_capabilities;
    JobSpec m_spec;
    JobSpec m_initialSpec;
    QString m_stamp; ///< Of the next submission.
    ClusterFacts m_facts;
    std::optional<QString> m_factsNamespace;
    Plan m_plan;
    std::optional<Problem> m_siteProblem;
    std::optional<Problem> m_factsProblem;
    std::optional<Problem> m_commandProblem;
    std::optional<Problem> m_extrasProblem;
    std::optional<Problem> m_refusal;
    QString m_unreadCommand;
    QString m_unreadExtras;
    QStringList m_pasteWarnings;
    std::unique_ptr<QObject> m_projectLookup;
    QSet<Field> m_revealed;
    QTimer m_settling;
    bool m_isEdited = false;
    bool m_isRestored = false;
    bool m_isSubmitting = false;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
