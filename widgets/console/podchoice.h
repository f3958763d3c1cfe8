#pragma once

#include "models/domain/job.h"

#include <QWidget>

class QComboBox;

namespace gpuperch {

/// Chooses among a job's pods and their containers. Each box is hidden while there is nothing to choose.
class PodChoice : public QWidget
{
    Q_OBJECT

public:
    enum class Purpose {
        Log,   ///< Any that there are, or all pods at once.
        Shell, ///< Those that run.
    };

    /// As in LogQuery and Execution: a replica's title, and empty for the default.
    struct Choice
    {
        QString replica;
        QString container;

        bool operator==(const Choice &) const = default;
    };

    explicit PodChoice(Purpose purpose);

    /// What is chosen stays on offer even when the job no longer has it, for it is what the tab shows.
    void present(const JobPtr &job, const Choice &choice);
    /// For a shell, this names the pod even if present() left that open.
    [[nodiscard]] Choice choice() const;

signals:
    /// Only by the user.
    void chosen();

private:
    void choosePod();

    const Purpose m_purpose;
    QComboBox *m_pods;
    QComboBox *m_containers;
    JobPtr m_job;
};

} // namespace gpuperch
