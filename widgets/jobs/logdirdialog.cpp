#include "widgets/jobs/logdirdialog.h"

#include "widgets/look/controls.h"
#include "widgets/look/notice.h"

#include <QLineEdit>

namespace gpuperch {

LogDirDialog::LogDirDialog(std::shared_ptr<Cluster> cluster, const JobRef &job, const QString &logDir, QWidget *parent)
    : QDialog(parent), m_cluster(std::move(cluster))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(Tr::tr("Logs directory of %1").arg(job.name));
    auto *editor = new QLineEdit(logDir);
    editor->setAccessibleName(Tr::tr("Logs directory"));
    editor->setMinimumWidth(460);
    auto *refusal = new Notice;
    QPushButton *cancel = makeButton(Tr::tr("Cancel"));
    QPushButton *apply = makeButton(Tr::tr("Use this directory"), role::primary);
    apply->setDefault(true);
    const QString help =
        Tr::tr("Where the job writes its event files, as a path inside its container. TensorBoard will "
               "read from there, for everybody; the job itself is left alone.");
    fill(this,
         column({makeLabel(Tr::tr("Logs directory"), role::title), makeParagraph(help, role::muted), editor, refusal,
                 row({nullptr, cancel, apply})},
                12),
         20, 18);
    layout()->setSizeConstraint(QLayout::SetFixedSize);

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(apply, &QPushButton::clicked, this, [=, this] {
        apply->setEnabled(false);
        m_cluster->control()->setLogDir(job, editor->text().trimmed(), this, [=, this](const Result<void> &result) {
            apply->setEnabled(true);
            if (result)
                accept();
            else
                refusal->present({Tone::Bad, result.error().message, result.error().detail});
        });
    });
}

} // namespace gpuperch
