#include "widgets/usage/usagefigures.h"

#include "base/duration.h"
#include "widgets/look/controls.h"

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
{
    fill(this, row({}, 12));
    m_hours = addCard(Tr::tr("GPU-hours"));
    m_cost = addCard(Tr::tr("Cost"));
    m_idle = addCard(Tr::tr("Held but idle"));
    m_wait = addCard(Tr::tr("Median wait"));
}

UsageFigures::Card UsageFigures::addCard(const QString &title)
{
    const Card card{makeLabel({}, role::headline), makeParagraph({}, role::muted)};
    QWidget *frame =
        fill(makeCard(), column({makeLabel(title, role::muted), card.figure, card.note, nullptr}, 1), 14, 12);
    // All are equally wide, whatever they say.
    frame->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    layout()->addWidget(frame);
    return card;
}

void UsageFigures::Card::present(const QString &figureText, const QString &noteText) const
{
    figure->setText(figureText);
    note->setText(noteText);
}

void UsageFigures::present(const UsageReport &report)
{
    const UsageLine &total = report.total;
    const QString unknown = Tr::tr("unknown");
    QStringList hoursNotes{total.jobs == 1 ? Tr::tr("1 job") : Tr::tr("%L1 jobs").arg(total.jobs)};
    if (total.estimatedHours > 0)
        hoursNotes.append(Tr::tr("%1 estimated").arg(hoursText(total.estimatedHours)));
    if (total.unknownJobs > 0)
        hoursNotes.append(Tr::tr("up to %1 more").arg(hoursText(total.unknownHoursAtMost)));
    else if (!report.unobserved.isEmpty())
        hoursNotes.append(Tr::tr("not all observed"));
    m_hours.present(hoursText(total.gpuHours), hoursNotes.join(u", "));

    if (!report.hasPrices)
        m_cost.present(unknown, Tr::tr("no prices in the site defaults"));
    else if (total.unpricedHours() > 0.005)
        m_cost.present(total.pricedHours > 0 ? costText(total.cost, report.currency) : unknown,
                       Tr::tr("%1 GPU-hours have no price").arg(hoursText(total.unpricedHours())));
    else
        m_cost.present(costText(total.cost, report.currency), Tr::tr("at today's prices"));

    const double measured = total.busyHours + total.idleHours;
    if (total.hasReadings())
        m_idle.present(Tr::tr("%1 %").arg(qRound(100 * total.idleHours / measured)),
                       Tr::tr("of %1 measured hours").arg(hoursText(measured)));
    else
        m_idle.present(unknown, Tr::tr("no utilisation data"));

    if (total.medianWait)
        m_wait.present(
            durationText(std::chrono::seconds(*total.medianWait)),
            Tr::tr("the longest was %1").arg(durationText(std::chrono::seconds(total.longestWait.value_or(0)))));
    else
        m_wait.present(unknown, Tr::tr("no job is known to have started"));
}

} // namespace gpuperch
