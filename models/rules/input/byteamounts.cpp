#include "models/rules/input/byteamounts.h"

#include "base/quantity.h"
#include "base/text.h"

#include <QRegularExpression>
#include <QUrl>

namespace gpuperch {
namespace {

constexpr Quantity oneMegabyte{1'000'000'000};

// What people mean by "16GB", "16 g", "512m" and "16".
QString likelyBytes(const QString &text)
{
    static const QRegularExpression loose(uR"(\A([0-9]+(?:\.[0-9]+)?) *(?:([mgt])i?b?)?\z)"_s,
                                          QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = loose.match(text);
    if (!match.hasMatch() || match.capturedView(1).toDouble() == 0)
        return {};
    const QString usualUnit = match.capturedView(1).toDouble() > 256 ? u"M"_s : u"G"_s;
    return match.captured(1) + (match.hasCaptured(2) ? match.captured(2).toUpper() : usualUnit) + u'i';
}

} // namespace

std::optional<Problem> checkBytes(Field field, const QString &text, const Setter &set)
{
    const std::optional<Quantity> amount = Quantity::parse(text);
    if (amount && *amount >= oneMegabyte)
        return std::nullopt;

    Problem problem{field, amount ? Tr::tr("“%1” is less than a megabyte.").arg(text)
                                  : Tr::tr("“%1” is not a size.").arg(text)};
    if (const QString likely = likelyBytes(text); !likely.isEmpty() && likely != text) {
        problem.message += u' ' + Tr::tr("Did you mean %1?").arg(likely);
        problem.fixes = {{Tr::tr("Use %1").arg(likely), [set, likely](JobSpec &spec) { set(spec, likely); }}};
    } else {
        problem.message += u' ' + Tr::tr("Write it like 512Mi or 16Gi.");
    }
    return problem;
}

} // namespace gpuperch
