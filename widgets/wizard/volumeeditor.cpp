#include "widgets/wizard/volumeeditor.h"

#include "widgets/look/controls.h"
#include "widgets/wizard/bindings.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {
namespace {

template <typename Facts>
QStringList namesOf(const std::optional<QList<Facts>> &list)
{
    QStringList names;
    std::ranges::transform(list.value_or(QList<Facts>()), std::back_inserter(names), &Facts::name);
    return names;
}

// What was typed for one kind of source means nothing for another.
Binding<int> kindOf(qsizetype index)
{
    return {asIndex(bind(&JobSpec::volumes, index, &Volume::kind)).read, [index](JobSpec &spec, int chosen) {
                Volume &volume = spec.volumes[index];
                const auto kind = static_cast<Volume::Kind>(chosen);
                if (kind != volume.kind) {
                    volume = {.kind = kind,
                              .mountPath = volume.mountPath,
                              .readOnly = volume.readOnly,
                              .size = kind == Volume::NewClaim ? u"10Gi"_s : QString()};
                }
            }};
}

QWidget *labelled(const QString &label, QWidget *editor)
{
    editor->setAccessibleName(label);
    return fill(new QWidget, column({makeLabel(label, role::muted), editor}, 4));
}

} // namespace

QLayout *volumeEditor(Draft &draft, qsizetype index)
{
    const auto field = [index]<typename T>(T Volume::*member) { return bind(&JobSpec::volumes, index, member); };
    const auto claims = [&draft] { return namesOf(draft.facts().claims); };
    const auto classes = [&draft] { return namesOf(draft.facts().storageClasses); };

    QWidget *kind =
        labelled(Tr::tr("Kind"),
                 choiceEditor(draft, kindOf(index),
                              {Tr::tr("Existing claim"), Tr::tr("New claim"), Tr::tr("Host path"), Tr::tr("NFS")}));
    QWidget *claim = labelled(Tr::tr("Claim"), suggestingEditor(draft, field(&Volume::source), claims));
    QWidget *newName =
        labelled(Tr::tr("Claim name"), lineEditor(draft, field(&Volume::source), Tr::tr("Named after the job")));
    QWidget *folder = labelled(Tr::tr("Folder"), lineEditor(draft, field(&Volume::source), u"/mnt/datasets"_s));
    QWidget *mountPath = labelled(Tr::tr("Path in the job"), lineEditor(draft, field(&Volume::mountPath), u"/data"_s));
    QWidget *server = labelled(Tr::tr("NFS server"), lineEditor(draft, field(&Volume::server), u"nfs.example"_s));
    QWidget *size = labelled(Tr::tr("Size"), lineEditor(draft, field(&Volume::size)));
    QWidget *storageClass = labelled(
        Tr::tr("Storage class"), suggestingEditor(draft, field(&Volume::storageClass), classes, Tr::tr("The default")));
    QWidget *access = labelled(Tr::tr("Used from"), choiceEditor(draft, asIndex(field(&Volume::access)),
                                                                 {Tr::tr("One node"), Tr::tr("Many nodes"),
                                                                  Tr::tr("Many, read-only"), Tr::tr("One pod")}));
    QWidget *readOnly = checkEditor(draft, field(&Volume::readOnly), new QCheckBox(Tr::tr("Read-only")));

    QVBoxLayout *lines = column({});
    for (const QWidgetList &cells :
         {QWidgetList{kind, claim, newName, folder, mountPath}, {size, storageClass, access, server}}) {
        QHBoxLayout *line = row({});
        for (QWidget *cell : cells)
            line->addWidget(cell, 1);
        lines->addLayout(line);
    }
    lines->addWidget(readOnly);
    QWidget *card = fill(makeCard(), lines, 12, 10);

    follow(draft, card, [=, &draft] {
        const Volume volume = draft.spec().volumes.value(index);
        claim->setVisible(volume.kind == Volume::Claim);
        folder->setVisible(!volume.isClaim());
        server->setVisible(volume.kind == Volume::Nfs);
        for (QWidget *cell : {newName, size, storageClass, access})
            cell->setVisible(volume.kind == Volume::NewClaim);
    });
    return row({card});
}

} // namespace gpuperch
