#include "models/usage/periods.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>

namespace gpuperch {
namespace {

constexpr qsizetype longestDateText = 64;

Period periodOfMonth(QDate day)
{
    const QDate first(day.year(), day.month(), 1);
    return periodOfDays(first, first.addMonths(1).addDays(-1));
}

/// Returns 0 unless `word` is the start of exactly one month's name, in English or in the user's language.
int monthNamed(const QString &word)
{
    for (const QLocale &locale : {QLocale::c(), QLocale()}) {
        QList<int> months;
        for (int month = 1; month <= 12 && word.size() >= 3; ++month) {
            if (locale.monthName(month).startsWith(word, Qt::CaseInsensitive)
                || locale.standaloneMonthName(month).startsWith(word, Qt::CaseInsensitive))
                months.append(month);
        }
        if (months.size() == 1)
            return months.first();
    }
    return 0;
}

tl::unexpected<Error> notADate(const QString &text)
{
    return badInput(Tr::tr("“%1” is not a date. Write it like 2026-11-30, 30 Nov 2026 or yesterday.")
                        .arg(oneLine(text, longestDateText)));
}

struct DateParts
{
    int year = 0;
    int month = 0;
    std::optional<int> day;
};

// Slashes and dashes are used with the day first in some countries, and with the month first in others.
Result<DateParts> dayAndMonthOf(const QString &text, int year, int first, int second, bool isYearFirst)
{
    if (isYearFirst || (second > 12 && !text.contains(u'.')))
        return DateParts{year, first, second};
    if (first > 12 || first == second || text.contains(u'.'))
        return DateParts{year, second, first};
    const QDate one(year, second, first);
    const QDate other(year, first, second);
    if (!one.isValid() || !other.isValid())
        return notADate(text);
    return badInput(Tr::tr("“%1” could be either of two days. Write %2 or %3.")
                        .arg(text, one.toString(Qt::ISODate), other.toString(Qt::ISODate)));
}

Result<DateParts> datePartsOf(const QString &text)
{
    static const QRegularExpression separators(uR"((?<=\d)(st|nd|rd|th)\b|\bof\b|[\s,./-]+)"_s,
                                               QRegularExpression::CaseInsensitiveOption);
    DateParts parts;
    QList<int> numbers;
    bool isYearFirst = false;
    for (const QString &word : text.split(separators, Qt::SkipEmptyParts)) {
        bool isNumber = false;
        const int number = word.toUShort(&isNumber);
        if (isNumber && word.size() == 4 && number >= 1970 && parts.year == 0) {
            parts.year = number;
            isYearFirst = numbers.isEmpty();
        } else if (isNumber && word.size() <= 2) {
            numbers.append(number);
        } else if (std::exchange(parts.month, monthNamed(word)) != 0 || parts.month == 0) {
            return notADate(text);
        }
    }
    if (parts.month != 0 && numbers.size() <= 1)
        return DateParts{parts.year, parts.month, numbers.isEmpty() ? std::nullopt : std::optional(numbers.first())};
    if (parts.month != 0 || parts.year == 0 || numbers.isEmpty() || numbers.size() > 2)
        return notADate(text);
    if (numbers.size() == 1)
        return DateParts{parts.year, numbers.first()};
    return dayAndMonthOf(text, parts.year, numbers.first(), numbers.last(), isYearFirst);
}

Result<Period> dayOrMonthOf(const QString &text, QDate today)
{
    const QString word = text.toLower();
    if (word == u"today" || word == u"yesterday") {
        const QDate day = today.addDays(word == u"today" ? 0 : -1);
        return periodOfDays(day, day);
    }
    if (word == u"this month" || word == u"last month")
        return periodOfMonth(today.addMonths(word == u"this month" ? 0 : -1));
    if (const QDate day = QDate::fromString(text, u"yyyyMMdd"); day.isValid() && text.size() == 8)
        return periodOfDays(day, day);
    return datePartsOf(text).and_then([&](const DateParts &parts) -> Result<Period> {
        QDate day(parts.year != 0 ? parts.year : today.year(), parts.month, parts.day.value_or(1));
        if (!day.isValid())
            return notADate(text);
        day = parts.year == 0 && day > today ? day.addYears(-1) : day;
        return parts.day ? periodOfDays(day, day) : periodOfMonth(day);
    });
}

bool isOneDay(const Period &period)
{
    return dateAt(period.from) == dateAt(period.to - 1);
}

} // namespace

Result<Period> parseCalendarPeriod(const QString &text, QDate today)
{
    static const QRegularExpression withTime(uR"(\A(.+?),?[ T](\d\d?):(\d\d)(?::(\d\d))?\z)"_s);
    const QString plain = text.simplified();
    if (plain.size() > longestDateText)
        return notADate(text);
    const QRegularExpressionMatch match = withTime.match(plain);
    if (!match.hasMatch()) {
        const QDateTime zoned = plain.contains(u':') ? QDateTime::fromString(plain, Qt::ISODate) : QDateTime();
        return zoned.isValid() ? Period{zoned.toSecsSinceEpoch(), zoned.toSecsSinceEpoch()}
                               : dayOrMonthOf(plain, today);
    }
    return dayOrMonthOf(match.captured(1), today).and_then([&](const Period &day) -> Result<Period> {
        const QTime time(match.captured(2).toInt(), match.captured(3).toInt(), match.captured(4).toInt());
        const QDateTime moment(dateAt(day.from), time);
        if (!isOneDay(day) || !time.isValid() || !moment.isValid())
            return notADate(text);
        return Period{moment.toSecsSinceEpoch(), moment.toSecsSinceEpoch()};
    });
}

Result<Period> parseMonth(const QString &text, QDate today)
{
    const QString word = text.simplified().toLower();
    const Result<Period> period =
        parseCalendarPeriod(word == u"this" || word == u"last" ? word + " month"_L1 : text, today);
    if (period && *period == periodOfMonth(dateAt(period->from)))
        return period;
    return badInput(
        Tr::tr("“%1” is not a month. Write it like 2026-11, November or last.").arg(oneLine(text, longestDateText)));
}

Result<Period> reportPeriodOf(qint64 from, std::optional<qint64> to, qint64 now)
{
    // No cluster that gpuperch can read is older, and each day takes a little work.
    const qint64 earliest = QDate(2014, 1, 1).startOfDay().toSecsSinceEpoch();
    if (from > now)
        return badInput(Tr::tr("The period begins in the future. Choose an earlier start."));
    if (to && *to <= std::max(from, earliest))
        return badInput(Tr::tr("The period ends before it begins. Choose a later end."));
    return Period{std::max(from, earliest), std::min(to.value_or(now), now)};
}

Period periodOfDays(QDate first, QDate last)
{
    return {first.startOfDay().toSecsSinceEpoch(), last.addDays(1).startOfDay().toSecsSinceEpoch()};
}

QDate dateAt(qint64 seconds)
{
    return QDateTime::fromSecsSinceEpoch(seconds).date();
}

QString periodText(const Period &period)
{
    const auto textOf = [](qint64 at, const QString &format) {
        return QLocale().toString(QDateTime::fromSecsSinceEpoch(at), format);
    };
    const QString day = u"d MMM yyyy"_s;
    if (period == periodOfDays(dateAt(period.from), dateAt(period.to - 1)))
        return isOneDay(period) ? textOf(period.from, day)
                                : Tr::tr("%1 to %2").arg(textOf(period.from, day), textOf(period.to - 1, day));
    const QString time = period.seconds() < 120 ? u"HH:mm:ss"_s : u"HH:mm"_s;
    return Tr::tr("%1 to %2")
        .arg(textOf(period.from, day + u' ' + time),
             textOf(period.to, dateAt(period.from) == dateAt(period.to) ? time : day + u' ' + time));
}

QList<Period> gapsIn(const Period &whole, QList<Period> covered)
{
    covered.removeIf([&whole](const Period &each) { return each.within(whole).isEmpty(); });
    std::ranges::sort(covered, {}, &Period::from);
    QList<Period> gaps;
    qint64 reached = whole.from;
    for (const Period &each : std::as_const(covered)) {
        if (each.from > reached)
            gaps.append({reached, each.from});
        reached = std::max(reached, each.to);
    }
    if (reached < whole.to)
        gaps.append({reached, whole.to});
    return gaps;
}

qint64 secondsIn(const QList<Period> &parts, const Period &period)
{
    qint64 seconds = 0;
    for (const Period &part : parts)
        seconds += part.within(period).seconds();
    return seconds;
}

void forEachLevel(const std::map<qint64, double> &changes, const std::function<void(const Period &, double)> &take)
{
    // Fractions of a GPU do not cancel exactly.
    constexpr double nearlyNone = 1e-6;
    double level = 0;
    qint64 since = 0;
    for (const auto &[at, change] : changes) {
        if (level > nearlyNone)
            take({since, at}, level);
        level += change;
        since = at;
    }
}

} // namespace gpuperch
