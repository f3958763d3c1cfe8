#include "widgets/usage/periodpicker.h"

#include "models/usage/periods.h"
#include "widgets/look/controls.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {
namespace {

struct UsualPeriod
{
    QString title;
    QDate first;
    QDate last;
};

QList<UsualPeriod> usualPeriods(QDate today)
{
    const QDate month(today.year(), today.month(), 1);
    const QDate year(today.year(), 1, 1);
    return {{Tr::tr("Today"), today, today},
            {Tr::tr("Last 7 days"), today.addDays(-6), today},
            {Tr::tr("Last 30 days"), today.addDays(-29), today},
            {Tr::tr("This month"), month, today},
            {Tr::tr("Last month"), month.addMonths(-1), month.addDays(-1)},
            {Tr::tr("This year"), year, today},
            {Tr::tr("Last year"), year.addYears(-1), year.addDays(-1)}};
}

} // namespace

PeriodPicker::PeriodPicker() : m_choice(makeComboBox()), m_from(new QLineEdit), m_to(new QLineEdit)
{
    for (const UsualPeriod &period : usualPeriods(QDate::currentDate()))
        m_choice->addItem(period.title);
    m_choice->addItem(Tr::tr("Custom dates"));
    m_choice->setCurrentText(Tr::tr("Last 30 days"));
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_choice->setAccessibleName(Tr::tr("Period"));
    m_from->setAccessibleName(Tr::tr("First day"));
    m_to->setAccessibleName(Tr::tr("Last day"));
    m_to->setPlaceholderText(Tr::tr("now"));
    fill(this, row({m_choice, m_from, makeLabel(Tr::tr("to"), role::muted), m_to}));

    connect(m_choice, &QComboBox::currentIndexChanged, this, [this](int index) {
        if (index < m_choice->count() - 1) {
            emit changed();
        } else {
            m_from->setFocus();
            m_from->selectAll();
        }
    });
    for (QLineEdit *date : {m_from, m_to}) {
        date->setFixedWidth(104);
        connect(date, &QLineEdit::textEdited, this, [this] {
            const QSignalBlocker quiet(m_choice);
            m_choice->setCurrentIndex(m_choice->count() - 1);
        });
        connect(date, &QLineEdit::editingFinished, this, [this, date] {
            if (date->isModified())
                emit changed();
        });
    }
}

Result<Period> PeriodPicker::periodAt(qint64 now)
{
    const QDate today = dateAt(now);
    if (const UsualPeriod usual = usualPeriods(today).value(m_choice->currentIndex()); usual.first.isValid()) {
        m_from->setText(usual.first.toString(Qt::ISODate));
        m_to->setText(usual.last.toString(Qt::ISODate));
    }
    const auto read = [today](QLineEdit *date, const QString &ifEmpty) {
        const Result<Period> period =
            parseCalendarPeriod(date->text().trimmed().isEmpty() ? ifEmpty : date->text(), today);
        setTone(date, period ? Tone::Neutral : Tone::Bad);
        date->setModified(false);
        return period;
    };
    const Result<Period> from = read(m_from, {});
    const Result<Period> to = read(m_to, u"today"_s);
    if (!from || !to)
        return from ? to : from;
    return reportPeriodOf(from->from, to->to, now);
}

} // namespace gpuperch
