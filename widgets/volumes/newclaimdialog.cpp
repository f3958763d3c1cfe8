#include "widgets/volumes/newclaimdialog.h"

#include "base/text.h"
#include "models/planning/volumerules.h"
#include "widgets/look/formdialog.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {

namespace {

Result<void> checkNewClaim(const Volume &claim, const QString &nameSpace)
{
    if (claim.source.isEmpty())
        return badInput(Tr::tr("Give the volume a name."));
    const Problems problems = checkVolumes({.nameSpace = nameSpace, .volumes = {claim}}, {});
    return problems.isEmpty() ? Result<void>() : badInput(problems.first().message);
}

} // namespace

void askForNewClaim(const std::shared_ptr<Cluster> &cluster, const QString &nameSpace, const QString &claimName,
                    QWidget *parent)
{
    auto *dialog = new FormDialog(Tr::tr("New volume in %1").arg(nameSpace),
                                  Tr::tr("A volume is storage that any job in this namespace can use as a folder. "
                                         "Kubernetes calls it a claim (PVC)."),
                                  Tr::tr("Create"), parent);
    const QLineEdit *name = dialog->addText(Tr::tr("Name"), claimName);
    const QLineEdit *size = dialog->addText(Tr::tr("Size"), u"10Gi"_s);
    QComboBox *storageClass = dialog->addChoice(Tr::tr("Storage class"), {});
    const QComboBox *access = dialog->addChoice(Tr::tr("Used from"), accessModeTitles());
    storageClass->setEditable(true);
    storageClass->lineEdit()->setPlaceholderText(Tr::tr("The default"));
    dialog->setAction([=](QObject *owner, const Callback<void> &done) {
        const Volume claim{.kind = Volume::NewClaim,
                           .source = name->text().trimmed(),
                           .mountPath = u"/data"_s,
                           .size = size->text().trimmed(),
                           .storageClass = storageClass->currentText().trimmed(),
                           .access = static_cast<AccessMode>(access->currentIndex())};
        if (const Result<void> checked = checkNewClaim(claim, nameSpace))
            cluster->claimControl()->create(nameSpace, claim, owner, done);
        else
            done(checked);
    });
    cluster->submitter()->gatherFacts(nameSpace, dialog, [storageClass](const Result<ClusterFacts> &facts) {
        const QString typed = storageClass->currentText();
        storageClass->addItems(storageClassNames(facts.value_or(ClusterFacts())));
        storageClass->setEditText(typed);
    });
    dialog->open();
}

} // namespace gpuperch
