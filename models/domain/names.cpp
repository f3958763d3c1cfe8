#include "models/domain/names.h"

#include "base/duration.h"
#include "base/quantity.h"
#include "base/text.h"

#include <QRegularExpression>
#include <QUrl>

namespace gpuperch {

namespace {

constexpr qsizetype maxLabelLength = 63;
constexpr qsizetype maxObjectNameLength = 253;

constexpr Quantity leastGpuMemory{100'000'000'000};

bool matchesWhole(const QString &pattern, const QString &text)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(text).hasMatch();
}

} // namespace

bool isLabelName(const QString &text)
{
    static const QRegularExpression label(uR"(\A[a-z0-9]([-a-z0-9]*[a-z0-9])?\z)"_s);
    return text.size() <= maxLabelLength && label.match(text).hasMatch();
}

bool isObjectName(const QString &text)
{
    static const QRegularExpression name(uR"(\A([a-z0-9]([-a-z0-9]*[a-z0-9])?)(\.(?1))*\z)"_s);
    return text.size() <= maxObjectNameLength && name.match(text).hasMatch();
}

QString toLabelName(const QString &text)
{
    static const QRegularExpression others(u"[^a-z0-9]+"_s);
    return text.toLower().replace(others, u" "_s).trimmed().left(maxLabelLength).trimmed().replace(u' ', u'-');
}

bool isWebAddress(const QString &text)
{
    const QUrl url(text, QUrl::StrictMode);
    return (url.scheme() == u"http" || url.scheme() == u"https") && !url.host().isEmpty() && url.userInfo().isEmpty();
}

bool isCount(const QString &text)
{
    bool isNumber = false;
    return text.toInt(&isNumber) >= 0 && isNumber;
}

bool isPortNumber(const QString &text)
{
    return text.toUShort() > 0;
}

bool isPositiveCount(const QString &text)
{
    return text.toInt() > 0;
}

bool isDuration(const QString &text)
{
    return parseDuration(text).has_value();
}

bool isIdList(const QString &text)
{
    return matchesWhole(uR"(\d{1,9}(,\d{1,9})*)"_s, text);
}

bool isNameList(const QString &text)
{
    return matchesWhole(uR"([\w.-]+([ ,]+[\w.-]+)*)"_s, text);
}

bool isCapability(const QString &text)
{
    return matchesWhole(u"[A-Za-z_]+"_s, text);
}

bool isLabelKey(const QString &text)
{
    const QString name = text.section(u'/', -1);
    return !name.isEmpty() && isLabelValue(name) && (name == text || isObjectName(text.section(u'/', 0, -2)));
}

bool isLabelValue(const QString &text)
{
    return matchesWhole(uR"(([A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?)?)"_s, text);
}

bool isUserAnnotation(const QString &text)
{
    const QString key = text.section(u'=', 0, 0);
    return text.contains(u'=') && isLabelKey(key)
           && !matchesWhole(uR"(job-name|controller-uid|(gpuperch|batch\.kubernetes\.io)/.*)"_s, key);
}

bool isUserLabel(const QString &text)
{
    return isUserAnnotation(text) && isLabelValue(text.section(u'=', 1));
}

bool isVendorResource(const QString &text)
{
    return isLabelKey(text) && text.contains(u'/');
}

bool isResourceAmount(const QString &text)
{
    return isLabelKey(text.section(u'=', 0, 0)) && Quantity::parse(text.section(u'=', 1)) > Quantity();
}

bool isGpuMemory(const QString &text)
{
    return Quantity::parse(text) >= leastGpuMemory;
}

bool isMigProfile(const QString &text)
{
    return matchesWhole(uR"(\d+g\.\d+gb)"_s, text);
}

QString usualNamespaceOf(const QString &project)
{
    return "runai-"_L1 + project;
}

} // namespace gpuperch
