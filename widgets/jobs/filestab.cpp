#include "widgets/jobs/filestab.h"

#include "base/text.h"
#include "models/rules/input/logdir.h"
#include "widgets/look/controls.h"
#include "widgets/volumes/filesdialog.h"

#include <QComboBox>

namespace gpuperch {

namespace {

QList<FileBrowser::Start> startsFor(const JobDetails &details, const Job &job)
{
    QList<FileBrowser::Start> starts;
    const auto add = [&](const QString &root, const QString &folder) {
        starts.append({FilePlace::of(job.ref(), folder, FilePlace::Reading), job.name, root, folder});
    };
    for (const QString &path : {details.workingDir, job.logDir}) {
        const auto holds = [&path](const JobDetails::Mount &mount) {
            return mount.isShared && isWithin(path, mount.path);
        };
        const auto mount = std::ranges::find_if(details.mounts, holds);
        if (mount != details.mounts.end() && path != mount->path && mayHaveRun(job) && starts.isEmpty())
            add(mount->path, path);
    }
    for (const JobDetails::Mount &mount : details.mounts) {
        if (mount.isShared)
            add(mount.path, mount.path);
    }
    if (job.progress.state == JobState::Running)
        add(u"/"_s, u"/"_s);
    return starts;
}

} // namespace

FilesTab::FilesTab() : LazyTab(fill(new QWidget, column({})), true) {}

void FilesTab::ask(Cluster &cluster, const JobRef &job, QObject *owner)
{
    connect(owner, &QObject::destroyed, &m_receiver, [this] { release(); });
    cluster.jobs().describe(job, owner, [this](const Result<JobDetails> &details) {
        const QList<FileBrowser::Start> starts =
            details ? startsFor(*details, *this->job()) : QList<FileBrowser::Start>();
        if (!starts.isEmpty())
            browse(starts, 0);
        else
            showFailure(
                Tr::tr("No files"),
                details ? Error{Error::NotFound, Tr::tr("The job has no volume, so it has files only while it runs.")}
                        : details.error());
    });
}

void FilesTab::browse(const QList<FileBrowser::Start> &starts, qsizetype chosen)
{
    release();
    m_browser = new FileBrowser(cluster(), starts[chosen]);
    widget(0)->layout()->addWidget(m_browser);
    showContent();
    if (starts.size() == 1)
        return;
    QComboBox *places = makeComboBox();
    places->setAccessibleName(Tr::tr("Place"));
    places->setFixedWidth(170);
    for (const FileBrowser::Start &start : starts)
        places->addItem(start.folder == u"/"         ? Tr::tr("The container")
                        : start.folder == start.root ? oneLine(start.root, 60)
                                                     : Tr::tr("The job's folder"));
    places->setCurrentIndex(static_cast<int>(chosen));
    connect(places, &QComboBox::activated, m_browser, [this, starts, browser = m_browser](int index) {
        if (browser == m_browser)
            browse(starts, index);
    });
    m_browser->addTool(places);
}

void FilesTab::release()
{
    FileBrowser *browser = std::exchange(m_browser, nullptr);
    if (browser && browser->isCopying()) {
        (new FilesDialog(browser, window()))->show();
    } else if (browser) {
        browser->hide();
        browser->deleteLater();
    }
}

} // namespace gpuperch
