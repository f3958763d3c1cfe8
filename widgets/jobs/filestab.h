#pragma once

#include "widgets/jobs/lazytab.h"
#include "widgets/volumes/filebrowser.h"

namespace gpuperch {

/// A job's files: its working directory, and each of its volumes. A copy that is under way when the user moves on goes
/// on in a window of its own.
class FilesTab : public LazyTab
{
public:
    FilesTab();

private:
    void ask(Cluster &cluster, const JobRef &job, QObject *owner) override;
    void browse(const QList<FileBrowser::Start> &starts, qsizetype chosen);
    void release();

    FileBrowser *m_browser = nullptr;
    QObject m_receiver; ///< It is gone by the time that the base class ends the requests.
};

} // namespace gpuperch
