#include "widgets/gpus/usagereportbutton.h"

#include "base/text.h"
#include "models/rules/capacity/usagereport.h"
#include "platform/wholefiles.h"

#include <QDateTime>
#include <QFileDialog>
#include <QMenu>

namespace gpuperch {

UsageReportButton::UsageReportButton(std::function<QList<JobPtr>()> jobs)
    : QPushButton(Tr::tr("Usage Report…")), m_jobs(std::move(jobs))
{
    setFocusPolicy(Qt::TabFocus);
    auto *periods = new QMenu(this);
    for (const int days : {1, 7, 30, 90}) {
        periods->addAction(days == 1 ? Tr::tr("Last 24 Hours") : Tr::tr("Last %1 Days").arg(days), this,
                           [this, days] { askForFile(days); });
    }
    setMenu(periods);
}

void UsageReportButton::askForFile(int days)
{
    const QDateTime now = QDateTime::currentDateTime();
    const QByteArray csv = usageCsv(usageOf(m_jobs(), now.addDays(-days).toSecsSinceEpoch(), now.toSecsSinceEpoch()));
    auto *dialog = new QFileDialog(this, Tr::tr("Save the usage report"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(u"csv"_s);
    dialog->selectFile(u"gpu-usage-%1-%2d.csv"_s.arg(now.date().toString(Qt::ISODate)).arg(days));
    connect(dialog, &QFileDialog::fileSelected, this, [this, csv](const QString &path) { save(path, csv); });
    dialog->open();
}

void UsageReportButton::save(const QString &path, const QByteArray &csv)
{
    if (const Result<void> saved = replaceFile(path, csv))
        emit reported(
            Tone::Good,
            Tr::tr("Saved %1. It counts only the jobs that the cluster still has and that you may see.").arg(path));
    else
        emit reported(Tone::Bad, Tr::tr("The report was not saved. %1").arg(saved.error().detail));
}

} // namespace gpuperch
