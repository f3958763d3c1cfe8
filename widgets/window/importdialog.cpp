#include "widgets/window/importdialog.h"

#include "models/operations/submit.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/notice.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace gpuperch {

ImportDialog::ImportDialog(const Workspace &workspace, const QString &path, QString text, ImportedFile file,
                           QWidget *parent)
    : FormDialog(Tr::tr("Import %1").arg(QFileInfo(path).fileName()),
                 Tr::tr("Create makes all of this on %1. If the cluster refuses any part, nothing is created.")
                     .arg(workspace.context()),
                 Tr::tr("Create"), parent),
      m_cluster(workspace.cluster()),
      m_text(std::move(text)),
      m_file(std::move(file)),
      m_namespace(addChoice(m_file.kind == ImportedFile::Manifest ? Tr::tr("Namespace, for objects that name none")
                                                                  : Tr::tr("Namespace"),
                            workspace.namespaces())),
      m_verdict(new Notice),
      m_preview(makeCodeView())
{
    const JobSpec &spec = m_file.line.spec;
    m_namespace->setCurrentText(workspace.homeNamespace());
    if (!spec.nameSpace.isEmpty()) {
        if (m_namespace->findText(spec.nameSpace) < 0)
            m_namespace->addItem(spec.nameSpace);
        m_namespace->setCurrentText(spec.nameSpace);
    }
    if (m_file.kind == ImportedFile::Experiment) {
        m_name = addText(Tr::tr("Name"), spec.name);
        connect(m_name, &QLineEdit::textEdited, this, &ImportDialog::replan);
    }
    m_preview->setAccessibleName(Tr::tr("YAML"));
    m_preview->setFixedSize(660, 270);
    addWidget(m_verdict);
    addWidget(fill(makeCard(), row({m_preview}), 14, 10));

    connect(m_namespace, &QComboBox::currentIndexChanged, this, &ImportDialog::gatherFacts);
    setAction([this, keptAlive = m_cluster](QObject *owner, const Callback<void> &done) { create(owner, done); });
    replan();
    gatherFacts();
}

SubmitRequest ImportDialog::request() const
{
    SubmitRequest request = requestFrom(m_file, m_text);
    request.spec.nameSpace = m_namespace->currentText();
    if (m_name) {
        request.naming = SubmitRequest::Naming::AsGiven;
        request.spec.name = m_name->text().trimmed();
    }
    return request;
}

// A failure shows when the user presses Create.
void ImportDialog::gatherFacts()
{
    m_lookup = std::make_unique<QObject>();
    m_cluster->submitter()->gatherFacts(m_namespace->currentText(), m_lookup.get(),
                                        [this](const Result<ClusterFacts> &facts) {
                                            m_facts = facts.value_or(ClusterFacts());
                                            replan();
                                        });
}

void ImportDialog::replan()
{
    m_plan = planRequest(m_cluster->submitter()->planner(), request(), m_facts);
    const bool isAcceptable = m_plan.isAcceptable();
    QStringList messages = isAcceptable ? m_file.line.warnings : QStringList();
    for (const Problem &problem : std::as_const(m_plan.problems)) {
        // Until the facts arrive, warnings would only say what is being assumed.
        if (problem.severity != Problem::Warning || (isAcceptable && m_facts.consulted))
            messages.append(problem.message);
    }
    Notice::Content verdict{isAcceptable ? Tone::Waiting : Tone::Bad, firstLinesOf(messages, 5)};
    if (!m_plan.mendedText.isEmpty()) {
        verdict.offers.append({Tr::tr("Quote them for this import"), [this] {
                                   m_text = m_plan.mendedText;
                                   replan();
                               }});
    }
    m_verdict->present(verdict);
    // Not the file's own text, which may hold passwords.
    m_preview->setPlainText(isAcceptable ? m_plan.preview
                                         : Tr::tr("What will be created appears here once the problems are fixed."));
}

void ImportDialog::create(QObject *owner, const Callback<void> &done)
{
    const auto onPlanned = [this](const PlannedRequest &planned) {
        m_facts = planned.facts;
        replan();
    };
    gpuperch::submit(m_cluster, request(), Submitter::Mode::Create, owner, onPlanned,
                     [this, done](const Result<SubmitResult> &result) {
                         if (!result && !m_plan.isAcceptable())
                             done(badInput(Tr::tr("Nothing was created. Fix the problems listed above first.")));
                         else
                             done(result.map([this](const SubmitResult &made) { emit imported(made); }));
                     });
}

} // namespace gpuperch
