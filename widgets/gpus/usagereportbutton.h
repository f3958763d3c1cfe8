#pragma once

#include "models/domain/job.h"
#include "widgets/look/theme.h"

#include <QPushButton>

namespace gpuperch {

/// Asks for a period and a file, and saves the GPU-hours by team and owner as CSV.
class UsageReportButton : public QPushButton
{
    Q_OBJECT

public:
    /// `jobs` is called when a period is chosen.
    explicit UsageReportButton(std::function<QList<JobPtr>()> jobs);

signals:
    void reported(gpuperch::Tone tone, const QString &message);

private:
    void askForFile(int days);
    void save(const QString &path, const QByteArray &csv);

    const std::function<QList<JobPtr>()> m_jobs;
};

} // namespace gpuperch
