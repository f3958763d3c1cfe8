#include "widgets/wizard/reviewpage.h"

#include "base/shellwords.h"
#include "widgets/look/controls.h"
#include "widgets/look/factlist.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/formpage.h"
#include "widgets/wizard/summary.h"

#include <QPlainTextEdit>

namespace gpuperch {

namespace {

QString storageLineOf(const JobSpec &spec, qsizetype index)
{
    const Volume &volume = spec.volumes[index];
    QString source;
    switch (volume.kind) {
    case Volume::Claim:
        source = Tr::tr("The volume %1").arg(volume.source);
        break;
    case Volume::NewClaim:
        source = volume.isEphemeral ? Tr::tr("Scratch space of %1 that ends with the job").arg(volume.size)
                                    : Tr::tr("A new volume %1 of %2").arg(spec.claimName(index), volume.size);
        break;
    case Volume::HostPath:
        source = Tr::tr("The node's folder %1").arg(volume.source);
        break;
    case Volume::Nfs:
        source = Tr::tr("The share %1").arg(volume.server + u':' + volume.source);
        break;
    case Volume::Smb:
        source = Tr::tr("The share %1").arg(volume.source);
        break;
    case Volume::Bucket:
        source = Tr::tr("The bucket %1").arg(volume.source);
        break;
    case Volume::Git:
        source = Tr::tr("A checkout of %1").arg(QUrl(volume.source).toString(QUrl::RemoveUserInfo));
        break;
    }
    return (volume.readOnly ? Tr::tr("%1, read-only at %2") : Tr::tr("%1, at %2")).arg(source, volume.mountPath);
}

QString hardwareOf(const JobSpec &spec)
{
    QStringList parts{gpusAskedBy(spec)};
    if (!spec.cpu.isEmpty())
        parts.append(Tr::tr("%1 CPU cores").arg(spec.cpu));
    if (!spec.memory.isEmpty())
        parts.append(Tr::tr("%1 of memory").arg(spec.memory));
    return parts.join(u", ");
}

FactList::Facts factsAbout(const Draft &draft)
{
    const JobSpec &typed = draft.spec();
    // The plan has filled in the site's image, the run's volume and the logs directory.
    const JobSpec &spec = draft.plan().resolved.name.isEmpty() ? typed : draft.plan().resolved;
    QStringList storage;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index)
        storage.append(storageLineOf(spec, index));
    QStringList swept;
    for (const Variable &variable : typed.sweep)
        swept.append(Tr::tr("%1 takes the values %2").arg(variable.name, variable.value));
    return {
        {Tr::tr("Name"), typed.nameSpace.isEmpty() ? typed.name : Tr::tr("%1, in %2").arg(typed.name, typed.nameSpace)},
        {Tr::tr("Code"), typed.code.folder},
        {Tr::tr("Command"), oneLine(commandToText(typed.words), 600)},
        {Tr::tr("Image"), spec.image},
        {Tr::tr("Sweep"), swept.join(u'\n')},
        {Tr::tr("It asks for"), hardwareOf(typed)},
        {Tr::tr("Queue"), spec.extras.queue},
        {Tr::tr("Volumes"),
         storage.isEmpty() ? Tr::tr("None, so the files that it writes are lost when it ends.") : storage.join(u'\n')},
        {Tr::tr("TensorBoard"), spec.hasBoard ? spec.logDir : QString()},
        {Tr::tr("Time limit"), spec.timeLimit}};
}

} // namespace

QString addedStorageText(const Draft &draft)
{
    const JobSpec &resolved = draft.plan().resolved;
    QStringList lines;
    for (qsizetype index = 0; index < resolved.volumes.size(); ++index) {
        if (std::ranges::count(draft.spec().volumes, resolved.volumes[index].mountPath, &Volume::mountPath) == 0)
            lines.append(storageLineOf(resolved, index));
    }
    return lines.isEmpty() ? QString()
                           : Tr::tr("The job already gets this storage for its output:") + u'\n' + lines.join(u'\n');
}

FormPage *makeReviewPage(Draft &draft)
{
    auto *page =
        new FormPage(draft, Tr::tr("Review"),
                     Tr::tr("Submit creates all of this. If the cluster refuses any part, nothing is created."));
    auto *facts = new FactList;
    follow(draft, facts, [facts, &draft] { facts->setFacts(factsAbout(draft)); });
    page->addWidget(facts);
    const auto preview = [&draft] {
        return draft.plan().isAcceptable() ? draft.plan().preview
                                           : Tr::tr("What will be created appears here once the problems are fixed.");
    };
    QWidget *objects =
        makeCodePanel(draft, Tr::tr("What the cluster gets, as %1").arg(draft.capabilities().notation), preview);
    objects->setMinimumHeight(160);
    objects->findChild<QPlainTextEdit *>()->setLineWrapMode(QPlainTextEdit::NoWrap);
    page->addWidget(
        fill(new QWidget,
             row({makeDisclosure(Tr::tr("Show the %1").arg(draft.capabilities().notation), objects), nullptr})));
    page->addWidget(objects, true);
    return page;
}

} // namespace gpuperch
