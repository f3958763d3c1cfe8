#include "widgets/classes/classdialogs.h"

#include "base/duration.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"

#include <QCheckBox>
#include <QLineEdit>

namespace gpuperch {

void askToEndClass(const std::shared_ptr<Cluster> &cluster, JobController &controller, const QString &title,
                   const QString &className, const QList<Standing> &students, QWidget *parent,
                   const std::function<void(const ClassEnding &)> &onEnded)
{
    auto *dialog = new FormDialog(
        title, Tr::tr("You can let the students back in later by giving them new access files (kubeconfigs)."),
        Tr::tr("End"), parent);
    QLabel *consequences = makeParagraph();
    auto *deletesVolumes = new QCheckBox(Tr::tr("Delete their volumes too"));
    auto *discardsLogs = new QCheckBox(Tr::tr("Stop the jobs without saving their logs"));
    QLabel *progress = makeParagraph({}, role::muted);
    for (QWidget *widget : QWidgetList{consequences, deletesVolumes, discardsLogs, progress})
        dialog->addWidget(widget);
    dialog->setCancelAsDefault();
    dialog->setInterruptible();
    discardsLogs->hide();
    progress->hide();
    const auto showConsequences = [=] {
        consequences->setText(endingConsequences(students, deletesVolumes->isChecked()).replace(u'\n', "\n\n"_L1));
    };
    QObject::connect(deletesVolumes, &QCheckBox::toggled, dialog, showConsequences);
    showConsequences();
    dialog->setAction([=, &controller](QObject *owner, const Callback<void> &done) {
        ClassEnding ending{className, {}, deletesVolumes->isChecked(), !discardsLogs->isChecked()};
        std::ranges::transform(students, std::back_inserter(ending.seats), &Standing::seat);
        progress->show();
        endClass(cluster, controller, ending, owner, std::bind_front(&QLabel::setText, progress),
                 [=](const Result<void> &outcome) {
                     progress->hide();
                     if (outcome)
                         onEnded(ending);
                     else if (outcome.error().kind == Error::Incompatible)
                         discardsLogs->show();
                     done(outcome);
                 });
    });
    dialog->open();
}

void askToReissueKubeconfigs(const std::shared_ptr<Cluster> &cluster, const Enrolment &enrolment, QWidget *parent,
                             const std::function<void(const Enrolment &, const QList<Admission> &)> &onIssued)
{
    const QList<Student> &students = enrolment.students;
    auto *dialog = new FormDialog(
        Tr::tr("New kubeconfig for %1")
            .arg(students.size() == 1 ? oneLine(students.first().title(), 60) : studentCountText(students.size())),
        Tr::tr("The old one works until it expires. If somebody else may have it, end the student's access instead, "
               "and then issue a new one."),
        Tr::tr("Issue"), parent);
    const QLineEdit *folder = dialog->addText(Tr::tr("Folder for the kubeconfigs"), enrolment.folder);
    const QLineEdit *validity = dialog->addText(Tr::tr("Valid for"), exactDurationText(enrolment.settings.validity));
    dialog->setAction([=](QObject *owner, const Callback<void> &done) {
        Enrolment typed = enrolment;
        typed.folder = folder->text().trimmed();
        typed.settings.validity = parseDuration(validity->text()).value_or(std::chrono::seconds());
        typed.renews = true;
        enrol(
            *cluster, typed, owner, [](const QString &) {},
            [=](const Result<QList<Admission>> &admissions) {
                done(admissions.map(std::bind_front(onIssued, typed)));
            });
    });
    dialog->open();
}

} // namespace gpuperch
