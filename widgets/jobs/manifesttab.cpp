#include "widgets/jobs/manifesttab.h"

#include "base/text.h"
#include "widgets/look/controls.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSyntaxHighlighter>

namespace gpuperch {

namespace {

class KeyHighlighter : public QSyntaxHighlighter
{
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString &line) override
    {
        static const QRegularExpression key(uR"(^[ -]*("[^"]*"|[\w./-]+):(?= |$))"_s);
        // No colour has enough contrast on both light and dark, and a change of theme does not highlight again.
        QTextCharFormat bold;
        bold.setFontWeight(QFont::Bold);
        setFormat(0, static_cast<int>(key.match(line).capturedLength()), bold);
    }
};

} // namespace

ManifestTab::ManifestTab() : LazyTab(new QWidget, true), m_view(makeCodeView())
{
    m_view->setAccessibleName(Tr::tr("The job's YAML"));
    new KeyHighlighter(m_view->document());
    QPushButton *copy = makeButton(Tr::tr("Copy"), role::flat, icon(u"muted/clipboard"_s));
    connect(copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_view->toPlainText()); });
    fill(widget(0), row({fill(makeCard(), row({m_view, column({copy, nullptr})}), 14, 10)}), 16, 12);
}

void ManifestTab::ask(Cluster &cluster, const JobRef &job, QObject *owner)
{
    cluster.jobs().describe(job, owner, [this](const Result<JobDetails> &details) {
        if (!details) {
            showFailure(Tr::tr("Cannot read the job"), details.error());
            return;
        }
        const int position =
            std::exchange(m_shownId, details->job.id) == details->job.id ? m_view->verticalScrollBar()->value() : 0;
        m_view->setPlainText(details->manifest);
        m_view->verticalScrollBar()->setValue(position);
        showContent();
    });
}

} // namespace gpuperch
