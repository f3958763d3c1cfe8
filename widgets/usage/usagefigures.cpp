#include "widgets/usage/usagefigures.h"

#include "base/duration.h"
#include "widgets/look/controls.h"
#include "widgets/look/figurecard.h"

namespace gpuperch {

QString hoursText(double hours)
{
    return QLocale().toString(hours, 'f', hours > 0 && hours < 1 ? 2 : 1);
}

QString costText(double cost, const QString &currency)
{
    const QString amount = QLocale().toString(cost, 'f', 2);
    const bool isSymbol = !currency.isEmpty() && currency.back().category() == QChar::Symbol_Currency;
    return isSymbol ? currency + amount : (amount + u' ' + currency).trimmed();
}

UsageFigures::UsageFigures()
    : m_hours(new FigureCard(Tr::tr("GPU-hours"))),
      m_cost(new FigureCard(Tr::tr("Cost"))),
      m_idle(new FigureCard(Tr::tr("Held but idle"))),
      m_wait(new FigureCard(Tr::tr("Median wait")))
{
    fill(this, row({m_hours, m_cost, m_idle, m_wait}, 12));
}

void UsageFigures::present(const UsageReport &report)
{
    const UsageLine &total = report.total;
    QStringList hoursNotes{total.jobs == 1 ? Tr::tr("1 job with GPUs") : Tr::tr("%L1 jobs with GPUs").arg(total.jobs)};
    if (total.estimatedHours > 0)
        hoursNotes.append(Tr::tr("%1 estimated").arg(hoursText(total.estimatedHours)));
    if (total.unknownJobs > 0)
        hoursNotes.append(Tr::tr("up to %1 more").arg(hoursText(total.unknownHoursAtMost)));
    else if (!report.unobserved.isEmpty())
        hoursNotes.append(Tr::tr("perhaps more"));
    m_hours->present(hoursText(total.gpuHours), hoursNotes.join(u", "));

    if (!report.hasPrices)
        m_cost->present({}, Tr::tr("no admin has set prices"));
    else if (total.unpricedHours() > 0.005)
        m_cost->present(total.pricedHours > 0 ? costText(total.cost, report.currency) : QString(),
                        Tr::tr("%1 GPU-hours have no price").arg(hoursText(total.unpricedHours())));
    else
        m_cost->present(costText(total.cost, report.currency), Tr::tr("at today's prices"));

    const double measured = total.busyHours + total.idleHours;
    if (total.hasReadings())
        m_idle->present(Tr::tr("%1 %").arg(qRound(100 * total.idleHours / measured)),
                        Tr::tr("of %1 measured hours").arg(hoursText(measured)));
    else
        m_idle->present({}, Tr::tr("not measured in this period"));

    if (total.medianWait)
        m_wait->present(durationText(std::chrono::seconds(*total.medianWait)),
                        Tr::tr("of the jobs that started; the longest was %1")
                            .arg(durationText(std::chrono::seconds(total.longestWait.value_or(0)))));
    else
        m_wait->present({}, Tr::tr("no job is known to have started in this period"));
}

} // namespace gpuperch
