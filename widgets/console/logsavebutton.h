#pragma once

#include "widgets/console/logdownload.h"
#include "widgets/look/theme.h"

#include <QPushButton>

namespace gpuperch {

/// Asks for a file and saves a log to it. While saving, it becomes a cancel button, whichever job is selected.
class LogSaveButton : public QPushButton
{
    Q_OBJECT

public:
    /// The log to save. The fields are passed to LogDownload's constructor.
    struct Subject
    {
        std::shared_ptr<Cluster> cluster;
        Job job;
        LogQuery query;
        QString fallback;
        QString keptFolder;
    };

    /// `subject` is called when the button is clicked.
    explicit LogSaveButton(std::function<Subject()> subject);
    void setHasLog(bool hasLog);

signals:
    void reported(gpuperch::Tone tone, const QString &message);

private:
    void askForFile();
    void save(const Subject &subject, const QString &path);
    void stop();
    void refresh();

    const std::function<Subject()> m_subject;
    std::unique_ptr<LogDownload> m_download;
    bool m_hasLog = false;
};

} // namespace gpuperch
