#include "widgets/wizard/boardpage.h"

#include "models/rules/input/logdir.h"
#include "widgets/look/controls.h"
#include "widgets/look/toggle.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/formpage.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {

namespace {

QWidget *logsClaimEditor(Draft &draft)
{
    QComboBox *storageClass = makeComboBox();
    storageClass->setAccessibleName(Tr::tr("Class of the logs claim"));
    follow(draft, storageClass, [&draft, storageClass, shown = QStringList()]() mutable {
        const QStringList items = QStringList{Tr::tr("The default class")} + storageClassNames(draft.facts());
        if (std::exchange(shown, items) != items) {
            storageClass->clear();
            storageClass->addItems(items);
        }
    });
    QPushButton *add = makeButton(Tr::tr("Add a logs claim"), {}, icon(u"muted/plus-lg"_s));
    QObject::connect(add, &QPushButton::clicked, &draft, [&draft, storageClass] {
        draft.edit([storageClass](JobSpec &spec) {
            spec.volumes.append(
                {.kind = Volume::NewClaim,
                 .mountPath = u"/logs"_s,
                 .size = u"10Gi"_s,
                 .storageClass = storageClass->currentIndex() > 0 ? storageClass->currentText() : QString()});
            spec.logDir = spec.copied.logDir.isEmpty() ? QString() : u"/logs"_s;
        });
        draft.conclude({});
    });
    QHBoxLayout *line = row({storageClass, add});
    line->setStretchFactor(storageClass, 1);
    return fill(new QWidget, line);
}

} // namespace

FormPage *makeBoardPage(Draft &draft)
{
    QAbstractButton *toggle = checkEditor(draft, bind(&JobSpec::hasBoard), new Toggle);
    toggle->setAccessibleName(Tr::tr("TensorBoard"));
    const bool hasViewers = draft.capabilities().hasViewers;
    auto *page = new FormPage(
        draft, Tr::tr("TensorBoard"),
        hasViewers ? Tr::tr("Only you can reach it, through a private connection from this computer (a port-forward).")
                   : Tr::tr("Anybody who can reach the cluster's nodes can open it."),
        toggle);
    QLabel *explanation = makeParagraph();
    page->addWidget(explanation);
    QLineEdit *logDir = lineEditor(draft, bind(&JobSpec::logDir));
    QLineEdit *image = lineEditor(draft, bind(&JobSpec::boardImage));
    QWidget *logDirLine = page->add({{Field::LogDir, Tr::tr("Logs directory"), logDir,
                                      hasViewers ? Tr::tr("A path on one of the volumes, or an s3:// or gs:// URL.")
                                                 : Tr::tr("An hdfs:// URL, or a path that every node shares.")}});
    const auto bucket = [&draft](QString BucketAccess::*member, const QString &placeholder) {
        return lineEditor(draft,
                          {[member](const JobSpec &spec) { return spec.bucket.*member; },
                           [member](JobSpec &spec, const QString &text) { spec.bucket.*member = text; }},
                          placeholder);
    };
    QWidget *bucketLine = page->add(
        {{Field::BucketSecret, Tr::tr("Secret with the bucket's login"), bucket(&BucketAccess::secret, Tr::tr("None"))},
         {Field::BucketEndpoint, Tr::tr("S3 endpoint"),
          bucket(&BucketAccess::endpoint, Tr::tr("The provider's own"))}});
    QWidget *claimLine =
        labelled(Tr::tr("Or keep the logs on new storage (a claim) of their own"), logsClaimEditor(draft));
    page->addWidget(claimLine);
    QWidget *imageLine = page->add({{Field::BoardImage, Tr::tr("TensorBoard image"), image}});

    follow(draft, page, [=, &draft] {
        const JobSpec &spec = draft.spec();
        if (!spec.hasBoard)
            explanation->setText(Tr::tr("Turn it on to watch this job's curves in a tab."));
        else if (spec.isBoardItself())
            explanation->setText(
                Tr::tr("With no command, this job is the TensorBoard. Point it at the logs of any other jobs."));
        else if (!hasViewers)
            explanation->setText(Tr::tr("It runs beside the job, holds no GPU, and ends with training. The job finds "
                                        "the directory in TENSORBOARD_LOG_DIR."));
        else
            explanation->setText(Tr::tr("It runs beside the job, holds no GPU, and stays after training ends. The job "
                                        "finds the directory in TENSORBOARD_LOG_DIR."));
        const QString planned = effectiveLogDir(draft.plan().resolved);
        const bool isInBucket = isBucketUrl(spec.logDir) || isBucketUrl(planned);
        logDirLine->setVisible(spec.hasBoard);
        imageLine->setVisible(spec.hasBoard);
        bucketLine->setVisible(spec.hasBoard && (isInBucket || spec.bucket != BucketAccess()));
        claimLine->setVisible(hasViewers && spec.hasBoard && !spec.isBoardItself() && !isInBucket
                              && std::ranges::find(spec.volumes, u"/logs"_s, &Volume::mountPath) == spec.volumes.end());
        logDir->setPlaceholderText(planned);
        image->setPlaceholderText(hasViewers ? boardImageOf(spec, draft.facts()) : Tr::tr("The job's own"));
    });
    return page;
}

} // namespace gpuperch
