#include "widgets/wizard/volumeeditor.h"

#include "widgets/look/controls.h"
#include "widgets/wizard/bindings.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {
namespace {

/// An editor, and the kinds of volume that have it.
struct Cell
{
    QList<Volume::Kind> kinds;
    QString label;
    QWidget *editor;
};

// What was typed for one kind of source means nothing for another.
Binding<int> kindOf(qsizetype index, const QList<Volume::Kind> &offered)
{
    return {[=](const JobSpec &spec) { return static_cast<int>(offered.indexOf(spec.volumes.value(index).kind)); },
            [=](JobSpec &spec, int chosen) {
                Volume &volume = spec.volumes[index];
                const Volume::Kind kind = offered.value(chosen, volume.kind);
                if (kind != volume.kind) {
                    volume = {.kind = kind,
                              .mountPath = volume.mountPath,
                              .readOnly = volume.readOnly,
                              .size = kind == Volume::NewClaim ? u"10Gi"_s : QString()};
                }
            }};
}

QList<QList<Cell>> cellsFor(Draft &draft, qsizetype index)
{
    using enum Volume::Kind;
    const auto field = [index]<typename T>(T Volume::*member) { return bind(&JobSpec::volumes, index, member); };
    const auto text = [&](QString Volume::*member, const QString &placeholder = {}) {
        return lineEditor(draft, field(member), placeholder);
    };
    const auto password = [&] {
        QLineEdit *editor = lineEditor(draft, field(&Volume::password), Tr::tr("Kept in a Secret"), Spaces::Keep);
        editor->setEchoMode(QLineEdit::Password);
        return editor;
    };
    const auto claims = [&draft] {
        QStringList names;
        std::ranges::transform(draft.facts().claims.value_or(QList<ClaimFacts>()), std::back_inserter(names),
                               &ClaimFacts::name);
        return names;
    };
    const auto classes = [&draft] { return storageClassNames(draft.facts()); };
    const QStringList kinds{Tr::tr("Existing claim"), Tr::tr("New claim"), Tr::tr("Host path"),   Tr::tr("NFS"),
                            Tr::tr("SMB share"),      Tr::tr("S3 bucket"), Tr::tr("Git checkout")};
    const QList<Volume::Kind> offered = draft.capabilities().volumeKinds;
    QStringList titles;
    std::ranges::transform(offered, std::back_inserter(titles), [&kinds](Volume::Kind kind) { return kinds[kind]; });
    return {
        {{{}, Tr::tr("Kind"), choiceEditor(draft, kindOf(index, offered), titles)},
         {{Claim}, Tr::tr("Claim"), suggestingEditor(draft, field(&Volume::source), claims)},
         {{NewClaim}, Tr::tr("Claim name"), text(&Volume::source, Tr::tr("Named after the job"))},
         {{HostPath, Nfs}, Tr::tr("Folder"), text(&Volume::source, u"/mnt/datasets"_s)},
         {{Smb}, Tr::tr("Share"), text(&Volume::source, u"//server/share"_s)},
         {{Bucket}, Tr::tr("Bucket"), text(&Volume::source, u"datasets"_s)},
         {{Git}, Tr::tr("Branch"), text(&Volume::branch, Tr::tr("The default"))},
         {{}, Tr::tr("Path in the job"), text(&Volume::mountPath, u"/data"_s)}},
        {{{NewClaim}, Tr::tr("Size"), text(&Volume::size)},
         {{NewClaim},
          Tr::tr("Storage class"),
          suggestingEditor(draft, field(&Volume::storageClass), classes, Tr::tr("The default"))},
         {{NewClaim}, Tr::tr("Used from"), choiceEditor(draft, asIndex(field(&Volume::access)), accessModeTitles())},
         {{Nfs}, Tr::tr("NFS server"), text(&Volume::server, u"nfs.example"_s)},
         {{Smb}, Tr::tr("Secret with its username and password"), text(&Volume::secret)},
         {{Bucket}, Tr::tr("Endpoint"), text(&Volume::server, Tr::tr("Amazon's"))},
         {{Git}, Tr::tr("Repository"), text(&Volume::source, u"https://git.example/team/model.git"_s)}},
        {{{Git}, Tr::tr("Revision"), text(&Volume::revision, Tr::tr("The newest"))},
         {{Git}, Tr::tr("User name"), text(&Volume::user)},
         {{Git}, Tr::tr("Password or token"), password()},
         {{Bucket}, Tr::tr("Access key"), text(&Volume::user)},
         {{Bucket}, Tr::tr("Secret key"), password()}},
    };
}

} // namespace

QLayout *volumeEditor(Draft &draft, qsizetype index)
{
    QVBoxLayout *lines = column({});
    QWidget *card = fill(makeCard(), lines, 12, 10);
    const auto showFor = [&draft, index](const QList<Volume::Kind> &kinds, QWidget *widget) {
        follow(draft, widget, [=, &draft] {
            widget->setVisible(kinds.isEmpty() || kinds.contains(draft.spec().volumes.value(index).kind));
        });
    };
    for (const QList<Cell> &cells : cellsFor(draft, index)) {
        QHBoxLayout *line = row({});
        lines->addLayout(line);
        for (const Cell &cell : cells) {
            QWidget *widget = labelled(cell.label, cell.editor);
            line->addWidget(widget, 1);
            showFor(cell.kinds, widget);
        }
    }
    const auto box = [&](bool Volume::*member, const QString &title) {
        return checkEditor(draft, bind(&JobSpec::volumes, index, member), new QCheckBox(title));
    };
    QWidget *ephemeral = box(&Volume::isEphemeral, Tr::tr("Deleted with the pod"));
    lines->addLayout(row({box(&Volume::readOnly, Tr::tr("Read-only")), ephemeral, nullptr}, 16));
    showFor({Volume::NewClaim}, ephemeral);
    return row({card});
}

} // namespace gpuperch
