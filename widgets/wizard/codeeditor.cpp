#include "widgets/wizard/codeeditor.h"

#include "base/filenames.h"
#include "base/shellwords.h"
#include "base/task.h"
#include "base/text.h"
#include "models/code/foldersurvey.h"
#include "models/formats/imports/projectdefaults.h"
#include "models/workspace/draft.h"
#include "widgets/look/controls.h"
#include "widgets/look/notice.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/formpage.h"

#include <QComboBox>
#include <QFileDialog>
#include <QGuiApplication>
#include <QLineEdit>

namespace gpuperch {

namespace {

constexpr qsizetype maxListedPaths = 14;

QString listingOf(const FolderSurvey &survey)
{
    const auto shown = [](const QByteArray &path) {
        return "    "_L1 + oneLine(shownFileName(fileNameFrom(path)), 90);
    };
    QStringList sent;
    for (const auto &[path, entry] : survey.entries) {
        if (!path.contains('/'))
            sent.append(shown(entry.kind == FileEntry::Folder ? path + '/' : path));
    }
    QStringList omitted;
    for (const auto &[path, why] : survey.omissions)
        omitted.append(shown(path) + " — "_L1 + textOf(why));
    return Tr::tr("Sent:") + u'\n' + firstLinesOf(sent, maxListedPaths)
           + (omitted.isEmpty() ? QString()
                                : u'\n' + Tr::tr("Left out:") + u'\n' + firstLinesOf(omitted, maxListedPaths));
}

Notice::Content accountOf(const Result<FolderSurvey> &survey)
{
    if (!survey)
        return {};
    QStringList omitted;
    for (const FolderSurvey::Omission &omission : survey->omissions.mid(0, 4))
        omitted.append(shownFileName(fileNameFrom(omission.path)));
    QStringList sentences{Tr::tr("Sends %1.").arg(survey->sizeText())};
    if (!omitted.isEmpty())
        sentences.append(Tr::tr("Leaves out %1").arg(oneLine(omitted.join(u", "), 120))
                         + (survey->omissions.size() > omitted.size() ? Tr::tr(" and more.") : u"."_s));
    return {.tone = survey->warnings.isEmpty() ? Tone::Neutral : Tone::Waiting,
            .message = (sentences + survey->warnings.mid(0, 3)).join(u' '),
            .detail = listingOf(*survey),
            .detailTitle = Tr::tr("Show the files")};
}

/// Says what would be sent of the draft's folder. It looks again when the user comes back from another program.
class CodeAccount : public Notice
{
public:
    explicit CodeAccount(Draft &draft) : m_draft(draft)
    {
        setObjectName("codeAccount");
        follow(draft, this, [this] {
            const Code wanted{m_draft.spec().code.folder, m_draft.spec().code.includes};
            if (std::exchange(m_surveyed, wanted) != wanted || wanted.folder.isEmpty())
                survey();
        });
        connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
            if (state == Qt::ApplicationActive)
                survey();
        });
    }

private:
    [[nodiscard]] bool isFilledFrom(SubmitLine line) const
    {
        line.spec.name = m_draft.spec().name;
        line.spec.nameSpace = m_draft.spec().nameSpace;
        return commandFor(line.spec) == commandFor(m_draft.spec());
    }

    void survey()
    {
        m_task = std::make_unique<QObject>();
        const JobSpec &spec = m_draft.spec();
        if (m_surveyed.folder.isEmpty()) {
            m_draft.setFolderProblem({});
            present({.message =
                         spec.isRun()
                             ? Tr::tr("It runs the same code that was sent for %1. Choose a folder to send other code.")
                                   .arg(spec.copied.name)
                             : QString()});
            return;
        }
        new Task<FolderSurvey>(
            m_task.get(), [code = m_surveyed] { return surveyFolder(code); },
            [this](const Result<FolderSurvey> &found) {
                m_draft.setFolderProblem(found ? std::nullopt : std::optional(found.error()));
                Content content = accountOf(found);
                if (const auto project = lineOfProject(m_surveyed.folder);
                    project && *project && !isFilledFrom(**project))
                    content.offers = {{Tr::tr("Fill the pages from gpuperch.yaml"),
                                       [this, line = **project] { m_draft.fillFrom(line); }}};
                present(content);
            });
    }

    Draft &m_draft;
    Code m_surveyed;
    std::unique_ptr<QObject> m_task;
};

QWidget *folderEditor(Draft &draft)
{
    auto *path = new QLineEdit;
    path->setAccessibleName(Tr::tr("Folder of code"));
    path->setPlaceholderText(Tr::tr("Drop a folder here to run it. Without one, only the image's code runs."));
    path->setAcceptDrops(false);
    QObject::connect(path, &QLineEdit::editingFinished, &draft, [path, &draft] {
        if (path->isModified()) {
            path->setModified(false);
            draft.useFolder(path->text().trimmed());
        }
    });
    follow(draft, path, [path, &draft] {
        if (!path->isModified() && path->text() != draft.spec().code.folder)
            path->setText(draft.spec().code.folder);
    });
    QPushButton *choose = makeButton(Tr::tr("Choose…"), {}, icon(u"muted/folder2"_s));
    QObject::connect(choose, &QPushButton::clicked, path, [path, &draft] {
        auto *dialog = new QFileDialog(path->window(), Tr::tr("Choose the folder to run"), draft.spec().code.folder);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::Directory);
        QObject::connect(dialog, &QFileDialog::fileSelected, &draft, &Draft::useFolder);
        dialog->open();
    });
    return fill(new QWidget, column({row({path, choose}), new CodeAccount(draft)}, 6));
}

QWidget *includesEditor(Draft &draft)
{
    auto *editor = new QLineEdit;
    editor->setPlaceholderText(Tr::tr("Such as data/labels.csv"));
    const auto typed = [editor] { return splitShellWords(editor->text()).value_or(ShellWords()).words; };
    QObject::connect(editor, &QLineEdit::textEdited, &draft,
                     [typed, &draft] { draft.edit([&typed](JobSpec &spec) { spec.code.includes = typed(); }); });
    follow(draft, editor, [=, &draft] {
        if (typed() != draft.spec().code.includes)
            editor->setText(joinShellWords(draft.spec().code.includes));
    });
    return editor;
}

} // namespace

void addCodeEditor(FormPage *page, Draft &draft)
{
    page->add({{Field::Code, Tr::tr("Code"), folderEditor(draft)}});
    const Binding<QString> requirements{[](const JobSpec &spec) { return spec.code.requirements; },
                                        [](JobSpec &spec, const QString &file) { spec.code.requirements = file; }};
    const auto files = [&draft] {
        const QString &folder = draft.spec().code.folder;
        return folder.isEmpty() ? QStringList() : QDir(folder).entryList({u"requirements*.txt"_s}, QDir::Files);
    };
    QWidget *details = page->add({{Field::Requirements, Tr::tr("Install first, with pip"),
                                   suggestingEditor(draft, requirements, files, Tr::tr("Nothing"))},
                                  {Field::Includes, Tr::tr("Send these too"), includesEditor(draft)}});
    if (draft.capabilities().supports(Field::Code))
        follow(draft, details,
               [details, &draft] { details->setVisible(draft.spec().isRun() || draft.spec().code != Code()); });
}

} // namespace gpuperch
