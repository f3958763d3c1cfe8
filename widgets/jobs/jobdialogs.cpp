#include "widgets/jobs/jobdialogs.h"

#include "base/steps.h"
#include "models/code/codememory.h"
#include "models/domain/names.h"
#include "models/operations/rerun.h"
#include "models/rules/output/copies.h"
#include "models/ssh/sshconfig.h"
#include "models/storage/templates.h"
#include "models/storage/userdata.h"
#include "models/workspace/workspace.h"
#include "widgets/look/formdialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDesktopServices>
#include <QFileDialog>
#include <QLineEdit>

namespace gpuperch {

namespace {

// What has been submitted leaves the list, so that a second try goes on where the first was refused.
void runEachAgain(const std::shared_ptr<Cluster> &cluster, const std::shared_ptr<QList<Rerun>> &reruns,
                  const std::function<void(const SubmitResult &)> &onSubmitted, QObject *owner,
                  const Callback<void> &done)
{
    const auto runOne = [=](const Rerun &rerun, const Callback<void> &next) {
        runAgain(cluster, rerun, owner, [=](Result<SubmitResult> result) {
            if (result) {
                reruns->removeFirst();
            } else {
                result.error().message.prepend(rerun.name.value_or(Tr::tr("The copy of %1").arg(rerun.job->name))
                                               + ": "_L1);
                if (result.error().field == Field::Output)
                    result.error().message +=
                        u' ' + Tr::tr("Use Clone on %1 to choose where the copy writes.").arg(rerun.job->name);
            }
            next(result.map(onSubmitted));
        });
    };
    forEachInTurn(*reruns, owner, runOne, done);
}

} // namespace

void askToRunAgain(const ShownCluster &home, bool namesCluster, const QList<JobPtr> &jobs, QWidget *parent,
                   const std::function<void(const SubmitResult &)> &onSubmitted,
                   const std::function<void(const SubmitLine &)> &onQuestion)
{
    const auto reruns = std::make_shared<QList<Rerun>>();
    for (const JobPtr &job : jobs)
        reruns->append({job});
    const Job &first = *jobs.first();
    const QString suggested = nameOfCopy(first.name, first.isNumbered, home.jobs().namesIn(first.nameSpace));

    const bool isOne = jobs.size() == 1;
    const QString title = isOne ? Tr::tr("Run %1 again").arg(first.name) : Tr::tr("Run %1 jobs again").arg(jobs.size());
    auto *dialog = new FormDialog(
        namesCluster ? Tr::tr("%1 on %2").arg(title, home.title()) : title,
        isOne ? Tr::tr("Submits a copy under a new name. The original stays. To change anything, use Clone.")
              : Tr::tr("Submits a copy of each, under a name of its own. The originals stay."),
        Tr::tr("Run again"), parent);
    const QLineEdit *name = isOne ? dialog->addText(Tr::tr("Name of the copy"), suggested) : nullptr;
    const QComboBox *output =
        dialog->addChoice(Tr::tr("Logs and checkpoints"), {Tr::tr("Its own, so that the original's stay as they are"),
                                                           Tr::tr("The original's, to continue its run")});
    dialog->setAction([=, cluster = home.cluster()](QObject *owner, const Callback<void> &done) {
        for (Rerun &rerun : *reruns) {
            rerun.name = name ? std::optional(name->text().trimmed()) : std::nullopt;
            rerun.isNameSuggested = rerun.name == suggested;
            rerun.sharesOutput = output->currentIndex() == 1;
        }
        runEachAgain(cluster, reruns, onSubmitted, owner, [=](const Result<void> &outcome) {
            if (outcome || !isOne || outcome.error().field != Field::Output) {
                done(outcome);
                return;
            }
            prepareRerun(*cluster, reruns->first(), owner, [=](const Result<SubmitRequest> &copy) {
                done(copy.map([&](const SubmitRequest &request) { onQuestion({request.spec}); }));
            });
        });
    });
    dialog->open();
}

void askToSaveTemplate(const std::shared_ptr<Cluster> &cluster, const JobRef &job, QWidget *parent)
{
    auto *dialog =
        new FormDialog(Tr::tr("Save %1 as a template").arg(job.name),
                       Tr::tr("Kept on this computer, with its variables' values. New Job offers it under Templates."),
                       Tr::tr("Save"), parent);
    QLineEdit *name = dialog->addText(Tr::tr("Name of the template"), job.name);
    auto *replaces = new QCheckBox(Tr::tr("Replace the template of that name"));
    dialog->addWidget(replaces);
    const Templates templates(templatesFolder());
    const auto refresh = [=] { replaces->setVisible(templates.names().contains(name->text().trimmed())); };
    QObject::connect(name, &QLineEdit::textChanged, dialog, refresh);
    refresh();
    dialog->setAction([=](QObject *owner, const Callback<void> &done) {
        cluster->submitter()->fetchSpec(job, owner, [=](const Result<JobSpec> &recalled) {
            done(recalled.and_then([=](const JobSpec &spec) {
                return templates.save(name->text().trimmed(), withRememberedSource(spec), replaces->isChecked());
            }));
        });
    });
    dialog->open();
}

void findCodeFolder(const Job &run, QWidget *parent, const std::function<void(const Code &)> &onFound)
{
    if (const Code source = rememberedSourceOf(run.code); QFileInfo(source.folder).isDir()) {
        onFound(source);
        return;
    }
    auto *dialog = new QFileDialog(parent, Tr::tr("Choose the folder with the code of %1").arg(run.name));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [onFound](const QString &folder) { onFound({folder}); });
    dialog->open();
}

void openInVsCode(const Workspace &workspace, const Job &job, QWidget *parent,
                  const std::function<void(const Error &)> &onFailure)
{
    const auto open = [onFailure, target = SshTarget{job.ref(), workspace.kubeconfig(), true}, folder = job.runDir] {
        if (const Result<void> saved = saveSshConfig(target); !saved)
            onFailure(saved.error());
        else if (!QDesktopServices::openUrl(vsCodeUrl(target, folder)))
            onFailure(
                {Error::NotFound,
                 Tr::tr("VS Code did not open. Install it with its Remote - SSH extension, and connect to the host %1.")
                     .arg(target.host())});
    };
    if (hasSshInclude())
        open();
    else
        confirm(parent,
                Tr::tr("VS Code reaches a job through OpenSSH, with its Remote - SSH extension. For that, this line "
                       "goes at the top of %1:\n\n%2")
                    .arg(userSshConfigPath(), sshIncludeLine()),
                Tr::tr("Add It and Open"), open);
}

void askForPort(const Job &job, QWidget *parent, const std::function<void(quint16)> &onChosen)
{
    auto *dialog =
        new FormDialog(Tr::tr("Connect to %1").arg(job.name),
                       Tr::tr("If the port serves a web page, it opens in a tab, and Jupyter opens logged in. Any "
                              "other port gets an address on this computer for your own program to use."),
                       Tr::tr("Open the port"), parent);
    QStringList declared;
    for (const quint16 port : job.ports)
        declared.append(QString::number(port));
    QComboBox *choice = dialog->addChoice(Tr::tr("Port in the job"), declared);
    choice->setEditable(true);
    choice->lineEdit()->setPlaceholderText(Tr::tr("Such as 8888"));
    dialog->setAction([=](QObject *, const Callback<void> &done) {
        const QString text = choice->currentText().trimmed();
        if (isPortNumber(text))
            onChosen(text.toUShort());
        done(isPortNumber(text) ? Result<void>() : badInput(Tr::tr("“%1” is not a port. Use 1 to 65535.").arg(text)));
    });
    dialog->open();
}

} // namespace gpuperch
