#include "widgets/jobs/logdirdialog.h"

#include "widgets/look/formdialog.h"

#include <QLineEdit>

namespace gpuperch {

QDialog *askForLogDir(const std::shared_ptr<Cluster> &cluster, const JobRef &job, const QString &logDir,
                      QWidget *parent)
{
    const QString help =
        Tr::tr("Give the place where the job writes its event files: a path inside its container, or an s3:// or gs:// "
               "URL. TensorBoard will read from there for everybody. The job itself is not changed.");
    auto *dialog =
        new FormDialog(Tr::tr("Logs directory of %1").arg(job.name), help, Tr::tr("Use this directory"), parent);
    const QLineEdit *editor = dialog->addText(Tr::tr("Logs directory"), logDir);
    const auto bucket = addBucketEditors(dialog, editor);
    dialog->setAction([=](QObject *owner, const Callback<void> &done) {
        cluster->control()->setLogDir(job, editor->text().trimmed(), bucket(), owner, done);
    });
    cluster->jobs().describe(job, dialog, [dialog](const Result<JobDetails> &details) {
        const BucketAccess known = details.value_or(JobDetails()).bucket;
        for (const auto &[name, text] :
             {std::pair{"bucketSecret"_L1, known.secret}, {"bucketEndpoint"_L1, known.endpoint}}) {
            if (auto *field = dialog->findChild<QLineEdit *>(name); !field->isModified())
                field->setText(text);
        }
    });
    dialog->open();
    return dialog;
}

std::function<BucketAccess()> addBucketEditors(FormDialog *dialog, const QLineEdit *logDir)
{
    QLineEdit *secret = dialog->addText(Tr::tr("Secret with the bucket's login"), {}, Tr::tr("None"));
    QLineEdit *endpoint = dialog->addText(Tr::tr("S3 endpoint"), {}, Tr::tr("The provider's own"));
    secret->setObjectName("bucketSecret");
    endpoint->setObjectName("bucketEndpoint");
    if (logDir) {
        const auto refresh = [=] {
            FormDialog::setShown(secret, isBucketUrl(logDir->text().trimmed()));
            FormDialog::setShown(endpoint, logDir->text().trimmed().startsWith("s3://"_L1));
        };
        QObject::connect(logDir, &QLineEdit::textChanged, dialog, refresh);
        refresh();
    }
    return [=] { return BucketAccess{secret->text().trimmed(), endpoint->text().trimmed()}; };
}

} // namespace gpuperch
