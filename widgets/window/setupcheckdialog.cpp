#include "widgets/window/setupcheckdialog.h"

#include "models/operations/setupreport.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"

#include <QClipboard>
#include <QGridLayout>
#include <QGuiApplication>

namespace gpuperch {

SetupCheckDialog::SetupCheckDialog(Workspace &workspace, QWidget *parent)
    : QDialog(parent), m_workspace(workspace), m_summary(makeLabel({}, role::title))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(Tr::tr("Check the set-up"));
    resize(800, 560);

    auto *grid = new QGridLayout;
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(14);
    for (const QString &title : {Tr::tr("Kubeconfig"), Tr::tr("Route"), Tr::tr("Login"), Tr::tr("Rights"),
                                 Tr::tr("GPUs"), Tr::tr("Forwarding"), Tr::tr("Features")}) {
        const int index = static_cast<int>(m_lines.size());
        const Line &line = m_lines.emplace_back(
            Line{title, new StatusDot, makeLabel(), makeParagraph(), makeParagraph({}, role::muted)});
        grid->addWidget(makeLabel(title, role::strong), index, 0, Qt::AlignTop);
        grid->addWidget(fill(new QWidget, row({line.dot, line.verdict, nullptr}, 6)), index, 1, Qt::AlignTop);
        grid->addLayout(column({line.message, line.detail}, 4), index, 2);
        line.message->setAlignment(Qt::AlignTop);
    }
    grid->setColumnMinimumWidth(1, 84);
    grid->setColumnStretch(2, 1);
    grid->setRowStretch(static_cast<int>(m_lines.size()), 1);

    QPushButton *copyButton = makeButton(Tr::tr("Copy"));
    QPushButton *again = makeButton(Tr::tr("Check Again"));
    QPushButton *close = makeButton(Tr::tr("Close"), role::primary);
    close->setDefault(true);
    QVBoxLayout *content = column({m_summary, row({copyButton, nullptr, again, close})}, 14);
    content->insertWidget(1, makeScrollable(fill(new QWidget, grid)), 1);
    fill(this, content, 20, 16);
    close->setFocus();

    connect(copyButton, &QPushButton::clicked, this, &SetupCheckDialog::copy);
    connect(again, &QPushButton::clicked, this, &SetupCheckDialog::start);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(&workspace, &Workspace::changed, this, [this] {
        if (m_context != m_workspace.context())
            start();
    });
}

SetupCheckDialog::~SetupCheckDialog() = default;

void SetupCheckDialog::start()
{
    m_context = m_workspace.context();
    m_setupCheck = m_workspace.checkSetUp();
    connect(m_setupCheck.get(), &SetupReport::changed, this, &SetupCheckDialog::refresh);
    refresh();
}

void SetupCheckDialog::refresh()
{
    const QStringList verdicts{Tr::tr("OK"), Tr::tr("Warning"), Tr::tr("Failed"), Tr::tr("Skipped")};
    const QList<Tone> tones{Tone::Good, Tone::Waiting, Tone::Bad, Tone::Neutral};
    const QList<CheckResult> &findings = m_setupCheck->findings();
    QStringList failed;
    for (qsizetype index = 0; index < m_lines.size(); ++index) {
        const Line &line = m_lines[index];
        const bool isKnown = index < findings.size();
        const CheckResult finding = findings.value(index);
        line.dot->setVisible(index <= findings.size());
        line.dot->setTone(isKnown ? tones[finding.verdict] : Tone::Neutral);
        line.verdict->setText(isKnown                    ? verdicts[finding.verdict]
                              : index == findings.size() ? Tr::tr("Checking")
                                                         : QString());
        line.message->setText(finding.message.left(4000));
        line.detail->setText(finding.detail.left(4000));
        line.detail->setVisible(!finding.detail.isEmpty());
        if (finding.verdict == CheckResult::Failed)
            failed.append(line.title);
    }
    m_summary->setText(!m_setupCheck->isFinished() ? Tr::tr("Checking the set-up")
                       : m_setupCheck->hasFailed() ? Tr::tr("Needs fixing: %1").arg(failed.join(u", "))
                                                   : Tr::tr("No check failed"));
}

void SetupCheckDialog::copy() const
{
    QString text;
    for (const QStringList &cells : m_setupCheck->table())
        text += cells[0].leftJustified(12) + cells[1].leftJustified(9) + oneLine(cells[2]) + u'\n';
    QGuiApplication::clipboard()->setText(text);
}

} // namespace gpuperch
