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
        Log,   ///< Offers every pod and container, and all pods at once.
        Shell, ///< Offers only those that are running.
    };

    /// A replica's title and a container's name, as in LogQuery and Execution. An empty one means the default.
    struct Choice
    {
        QString replica;
        QString container;

        bool operator==(const Choice &) const = default;
    };

    explicit PodChoice(Purpose purpose);

    /// Shows the job's pods. `choice` stays listed even if the job no longer has it, because the tab still shows it.
    void present(const JobPtr &job, const Choice &choice);
    /// Returns the current choice. For a shell, it names the pod even if present() did not.
    [[nodiscard]] Choice choice() const;

signals:
    /// Emitted only when the user changes the choice.
    void chosen();

private:
    void choosePod();

    const Purpose m_purpose;
    QComboBox *m_pods;
    QComboBox *m_containers;
    JobPtr m_job;
};

} // namespace gpuperch
