#include "widgets/console/logsavebutton.h"

#include <QFileDialog>
#include <QPointer>

namespace gpuperch {

LogSaveButton::LogSaveButton(std::function<Subject()> subject) : m_subject(std::move(subject))
{
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QPushButton::clicked, this, [this] { m_download ? stop() : askForFile(); });
    refresh();
}

void LogSaveButton::setHasLog(bool hasLog)
{
    m_hasLog = hasLog;
    refresh();
}

void LogSaveButton::askForFile()
{
    const Subject subject = m_subject();
    QStringList name{subject.job.name, subject.query.replica, subject.query.container};
    name.removeAll(QString());

    auto *dialog = new QFileDialog(this, Tr::tr("Save the log"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(name.join(u'-') + ".log"_L1);
    connect(dialog, &QFileDialog::fileSelected, this, [this, subject](const QString &path) { save(subject, path); });
    dialog->open();
}

void LogSaveButton::save(const Subject &subject, const QString &path)
{
    m_download = std::make_unique<LogDownload>(subject.cluster, subject.job, subject.query, path, subject.fallback,
                                               subject.keptFolder);
    const auto report = [this, path, download = QPointer(m_download.get())](const Result<LogDownload::Content> &saved) {
        if (!download)
            return;
        stop();
        if (!saved)
            emit reported(Tone::Bad, Tr::tr("The log was not saved. %1").arg(saved.error().message));
        else if (*saved == LogDownload::Content::Fallback)
            emit reported(Tone::Neutral, Tr::tr("Saved only the text shown here to %1").arg(path));
        else
            emit reported(Tone::Good, Tr::tr("Saved to %1").arg(path));
    };
    // Queued, because this destroys the stream that is signalling.
    connect(m_download.get(), &LogDownload::finished, this, report, Qt::QueuedConnection);
    refresh();
}

void LogSaveButton::stop()
{
    m_download.reset();
    refresh();
}

void LogSaveButton::refresh()
{
    setText(m_download ? Tr::tr("Cancel saving") : Tr::tr("Save…"));
    setEnabled(m_download || m_hasLog);
}

} // namespace gpuperch
