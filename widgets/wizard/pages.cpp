#include "widgets/wizard/pages.h"

#include "base/shellwords.h"
#include "models/domain/names.h"
#include "widgets/look/controls.h"
#include "widgets/look/notice.h"
#include "widgets/wizard/advancedpage.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/boardpage.h"
#include "widgets/wizard/capacityeditors.h"
#include "widgets/wizard/codeeditor.h"
#include "widgets/wizard/formpage.h"
#include "widgets/wizard/listeditor.h"
#include "widgets/wizard/outputeditor.h"
#include "widgets/wizard/reviewpage.h"
#include "widgets/wizard/volumeeditor.h"
#include "widgets/wizard/workerspage.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {
namespace {

void addCommand(FormPage *page, Draft &draft)
{
    auto *editor = new QLineEdit;
    // Where an image is optional, its own command and entrypoint play no part.
    const bool usesEntrypoint = draft.capabilities().needsImage;
    editor->setPlaceholderText(usesEntrypoint ? Tr::tr("The image's own") : u"python train.py"_s);
    auto *asArguments = new QCheckBox(Tr::tr("Pass it as arguments to the image's entrypoint"));
    const auto take = [=, &draft] { draft.setCommand(editor->text(), !asArguments->isChecked()); };
    QObject::connect(editor, &QLineEdit::textEdited, &draft, take);
    QObject::connect(asArguments, &QCheckBox::clicked, &draft, take);
    // Only a change from elsewhere rewrites the text: it may be half-typed, or quoted in the user's own way.
    follow(draft, editor, [=, &draft, shown = QStringList()]() mutable {
        const JobSpec &spec = draft.spec();
        if (std::exchange(shown, spec.words) != spec.words && commandFromText(editor->text()) != spec.words) {
            editor->setText(commandToText(spec.words));
            asArguments->setChecked(!spec.words.isEmpty() && !spec.replacesEntrypoint);
        }
    });
    QObject::connect(&draft, &Draft::replaced, editor, [=, &draft] {
        const JobSpec &spec = draft.spec();
        const QString unread = draft.typed().unreadCommand;
        editor->setText(unread.isEmpty() ? commandToText(spec.words) : unread);
        asArguments->setChecked(unread.isEmpty() ? !spec.words.isEmpty() && !spec.replacesEntrypoint
                                                 : commandFromText(unread).has_value());
    });
    page->add({{Field::Command, Tr::tr("Command"), editor}})->layout()->addWidget(asArguments);
    follow(draft, asArguments, [=, &draft] {
        asArguments->setVisible(usesEntrypoint && (!draft.spec().isRun() || asArguments->isChecked()));
    });
}

FormPage *imagePage(Draft &draft, const QStringList &namespaces)
{
    auto *page = new FormPage(draft, Tr::tr("Image and command"),
                              Tr::tr("Choose your code, and the command that runs it. The command may use $VARIABLES, "
                                     "&& and |, as in a shell."));
    page->add({{Field::Name, Tr::tr("Name"), lineEditor(draft, bind(&JobSpec::name))},
               {Field::Namespace, Tr::tr("Namespace"),
                suggestingEditor(draft, bind(&JobSpec::nameSpace), [namespaces] { return namespaces; })}});
    addCodeEditor(page, draft);
    const auto images = [&draft] { return draft.facts().site.images; };
    QComboBox *image = suggestingEditor(draft, bind(&JobSpec::image), images);
    follow(draft, image, [image, &draft] {
        const QString ofSite = draft.spec().isRun() ? draft.plan().resolved.image : QString();
        image->lineEdit()->setPlaceholderText(!ofSite.isEmpty() ? ofSite
                                              : draft.capabilities().needsImage
                                                  ? u"registry.example/team/model:1.0"_s
                                                  : Tr::tr("None: a plain command on the node"));
    });
    page->add({{Field::Image, Tr::tr("Image"), image,
                Tr::tr("The ready-made software that your code runs in, such as Python with PyTorch.")}});
    addCommand(page, draft);
    QLineEdit *workingDir = lineEditor(draft, bind(&JobSpec::workingDir));
    follow(draft, workingDir, [workingDir, &draft] {
        workingDir->setPlaceholderText(draft.spec().isRun() ? Tr::tr("The run's own folder")
                                                            : Tr::tr("The image's own"));
    });
    page->add({{Field::WorkingDir, Tr::tr("Working directory"), workingDir}});
    addOutputEditor(page, draft);

    const auto variableRow = [&draft](qsizetype index) {
        return row(
            {lineEditor(draft, bind(&JobSpec::environment, index, &Variable::name), Tr::tr("Variable")),
             lineEditor(draft, bind(&JobSpec::environment, index, &Variable::value), Tr::tr("Value"), Spaces::Keep)});
    };
    page->add(
        {{Field::Environment, Tr::tr("Environment"),
          new ListEditor(draft, Field::Environment, &JobSpec::environment, Tr::tr("Add a variable"), variableRow)}});
    const auto sweepRow = [&draft](qsizetype index) {
        return row(
            {lineEditor(draft, bind(&JobSpec::sweep, index, &Variable::name), Tr::tr("Variable, such as LR")),
             lineEditor(draft, bind(&JobSpec::sweep, index, &Variable::value), Tr::tr("Values, such as 1e-3,3e-4"))});
    };
    page->add({{Field::Sweep, Tr::tr("Sweep"),
                new ListEditor(draft, Field::Sweep, &JobSpec::sweep, Tr::tr("Sweep a variable"), sweepRow),
                Tr::tr("Submits one job for each value. In the command, write $NAME to use the variable NAME.")}});
    return page;
}

QWidget *gpuEditor(Draft &draft)
{
    QLineEdit *typed = lineEditor(draft, bind(&JobSpec::gpus), u"0"_s);
    typed->setAccessibleName(Tr::tr("Number of GPUs"));
    typed->setFixedWidth(64);
    QHBoxLayout *line = row({typed, nullptr});
    for (const int count : {0, 1, 2, 4, 8}) {
        QPushButton *chip = makeButton(count == 0 ? Tr::tr("None") : QString::number(count));
        chip->setCheckable(true);
        const Binding<bool> isCount{
            [count](const JobSpec &spec) { return spec.gpuCount() == count && spec.gpuFraction() == 0; },
            [count](JobSpec &spec, bool) { spec.gpus = count == 0 ? QString() : QString::number(count); }};
        line->insertWidget(line->count() - 1, checkEditor(draft, isCount, chip));
    }
    return fill(new QWidget, line);
}

FormPage *resourcesPage(Draft &draft, const std::shared_ptr<Occupancy> &occupancy)
{
    auto *page =
        new FormPage(draft, Tr::tr("GPUs and memory"), Tr::tr("The job waits until one node has all of this free."));
    const QString unset = Tr::tr("None");
    page->add({{Field::Gpus, Tr::tr("GPUs"), gpuEditor(draft)}});
    addCapacityEditors(page, draft, occupancy);
    page->add({{Field::Cpu, Tr::tr("CPU cores"), lineEditor(draft, bind(&JobSpec::cpu), Tr::tr("Such as 4")),
                Tr::tr("Set aside for the job (its request).")},
               {Field::CpuLimit, Tr::tr("CPU limit"), lineEditor(draft, bind(&JobSpec::cpuLimit), unset),
                Tr::tr("The job is slowed down above this.")}});
    page->add({{Field::Memory, Tr::tr("Memory"), lineEditor(draft, bind(&JobSpec::memory), Tr::tr("Such as 16Gi")),
                Tr::tr("RAM to set aside. This is not the GPU's memory.")},
               {Field::MemoryLimit, Tr::tr("Memory limit"), lineEditor(draft, bind(&JobSpec::memoryLimit), unset),
                Tr::tr("The job is stopped if it uses more.")}});
    const Binding<QString> sharedMemory{bind(&JobSpec::sharedMemorySize).read, [](JobSpec &spec, const QString &size) {
                                            spec.sharedMemorySize = size;
                                            spec.hasSharedMemory = !size.isEmpty();
                                        }};
    QLineEdit *shared = lineEditor(draft, sharedMemory);
    follow(draft, shared, [&draft, shared] {
        shared->setPlaceholderText(draft.spec().hasSharedMemory || !draft.spec().origin
                                       ? Tr::tr("As much as its memory")
                                       : Tr::tr("Only 64Mi"));
    });
    page->add({{Field::SharedMemory, Tr::tr("Shared memory"), shared,
                Tr::tr("/dev/shm, where PyTorch's data loaders pass their batches. What it holds counts toward the "
                       "memory limit.")}});
    return page;
}

FormPage *volumesPage(Draft &draft)
{
    auto *page =
        new FormPage(draft, Tr::tr("Volumes"),
                     Tr::tr("Only what is on a volume outlives the job. Deleting a job never deletes a volume."));
    auto *added = new Notice;
    follow(draft, added, [added, &draft] { added->present({.message = addedStorageText(draft)}); });
    page->addWidget(added);
    page->add({{Field::Volumes,
                {},
                new ListEditor(
                    draft, Field::Volumes, &JobSpec::volumes, Tr::tr("Add a volume"),
                    [&draft](qsizetype index) { return volumeEditor(draft, index); }, draft.blankVolume())}});
    return page;
}

} // namespace

QList<FormPage *> makeWizardPages(Draft &draft, const QStringList &namespaces,
                                  const std::shared_ptr<Occupancy> &occupancy)
{
    return {imagePage(draft, namespaces), resourcesPage(draft, occupancy), makeWorkersPage(draft), volumesPage(draft),
            makeBoardPage(draft),         makeAdvancedPage(draft),         makeReviewPage(draft)};
}

} // namespace gpuperch
