#include "base/duration.h"

#include "base/text.h"

#include <QDateTime>
#include <QHash>
#include <QRegularExpression>

namespace gpuperch {

std::optional<std::chrono::seconds> parseDuration(const QString &text)
{
    static const QRegularExpression part(uR"(\G\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*([smhd])\s*)"_s);
    static const QHash<QString, int> unitSeconds{{u"s"_s, 1}, {u"m"_s, 60}, {u"h"_s, 3600}, {u"d"_s, 86400}};

    double seconds = 0;
    qsizetype end = 0;
    for (const QRegularExpressionMatch &match : part.globalMatch(text.toLower())) {
        seconds += match.capturedView(1).toDouble() * unitSeconds[match.captured(2)];
        end = match.capturedEnd();
    }
    if (end == 0 || end != text.size())
        return std::nullopt;
    return std::chrono::seconds(qRound64(seconds));
}

QString durationText(std::chrono::seconds duration)
{
    // The cluster's clock may be ahead of this computer's.
    const qint64 seconds = std::max<qint64>(duration.count(), 0);
    const qint64 minutes = seconds / 60;
    const qint64 hours = minutes / 60;
    if (minutes == 0)
        return Tr::tr("%1 s").arg(seconds);
    if (hours == 0)
        return Tr::tr("%1 m").arg(minutes);
    if (hours < 24)
        return Tr::tr("%1 h %2 m").arg(hours).arg(minutes % 60, 2, 10, QChar(u'0'));
    return Tr::tr("%1 d %2 h").arg(hours / 24).arg(hours % 24);
}

QString exactDurationText(std::chrono::seconds duration)
{
    for (const auto &[unit, letter] : {std::pair{86'400, u'd'}, {3600, u'h'}, {60, u'm'}}) {
        if (duration.count() % unit == 0)
            return QString::number(duration.count() / unit) + letter;
    }
    return QString::number(duration.count()) + u's';
}

QString ageText(qint64 since)
{
    return durationText(std::chrono::seconds(QDateTime::currentSecsSinceEpoch() - since));
}

} // namespace gpuperch
