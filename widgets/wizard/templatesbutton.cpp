#include "widgets/wizard/templatesbutton.h"

#include "models/formats/imports/importedfile.h"
#include "models/formats/imports/templateformat.h"
#include "models/storage/storedfile.h"
#include "models/storage/templates.h"
#include "models/storage/userdata.h"
#include "models/workspace/draft.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"

#include <QComboBox>
#include <QMenu>

namespace gpuperch {

namespace {

void askToDeleteTemplate(QWidget *window, const Templates &templates)
{
    auto *dialog = new FormDialog(Tr::tr("Delete a template"), Tr::tr("Jobs that were made from it stay."),
                                  Tr::tr("Delete"), window);
    const QComboBox *choice = dialog->addChoice(Tr::tr("Template"), templates.names());
    dialog->setAction([=](QObject *, const Callback<void> &done) { done(templates.remove(choice->currentText())); });
    dialog->open();
}

void addSiteTemplates(QMenu *menu, const SiteDefaults &site, QWidget *window,
                      const std::function<void(const SubmitLine &)> &onChosen)
{
    for (const QString &name : site.templates.keys()) {
        menu->addAction(withoutShortcut("site/"_L1 + name), window, [=] {
            if (const Result<SubmitLine> line = siteTemplate(site, name))
                onChosen(*line);
            else
                inform(window, Tr::tr("Templates"), line.error().message);
        });
    }
    menu->addSeparator();
}

} // namespace

QPushButton *makeTemplatesButton(QWidget *window, const Draft &draft,
                                 const std::function<void(const SubmitLine &)> &onChosen)
{
    QPushButton *button = makeButton(Tr::tr("Templates"), {}, icon(u"muted/chevron-down"_s));
    auto *menu = new QMenu(button);
    button->setMenu(menu);
    const Templates templates(templatesFolder());

    const auto use = [=](const QString &name) {
        const Result<ImportedFile> file = readImportFile(templates.pathOf(name)).and_then(recogniseImport);
        if (file && file->kind == ImportedFile::Command) {
            onChosen(file->line);
            return;
        }
        const QString cause = file ? Tr::tr("The file is not a job template.") : file.error().message;
        confirm(window,
                Tr::tr("Cannot read %1. %2\n\nSetting it aside adds “.damaged” to its name.")
                    .arg(templates.pathOf(name), cause),
                Tr::tr("Set it aside"), [=] { std::ignore = setAside(templates.pathOf(name)); });
    };

    QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &draft] {
        menu->clear();
        addSiteTemplates(menu, draft.facts().site, window, onChosen);
        for (const QString &name : templates.names())
            menu->addAction(withoutShortcut(name), window, [=] { use(name); });
        if (templates.names().isEmpty()) {
            menu->addAction(Tr::tr("To make a template, select a job and save it as one."))->setEnabled(false);
            return;
        }
        menu->addSeparator();
        menu->addAction(Tr::tr("Delete a Template…"), window, [=] { askToDeleteTemplate(window, templates); });
    });
    return button;
}

} // namespace gpuperch
