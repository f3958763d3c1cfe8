#include "base/quantity.h"

#include "tests/fuzz/targets.h"

#include <QRegularExpression>

#include <cmath>
#include <limits>

namespace gpuperch::fuzz {

namespace {

/// The same notation, read another way: by its grammar, and in floating point.
std::optional<long double> thousandthsByGrammar(const QString &text)
{
    static const QRegularExpression grammar(
        "\\A([-+]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+))(?:([numkMGTPE])|([KMGTPE])i|[eE]([-+]?[0-9]+))?\\z");
    static const QMap<QString, int> powers{{"n", -9}, {"u", -6}, {"m", -3}, {"k", 3}, {"M", 6},
                                           {"G", 9},  {"T", 12}, {"P", 15}, {"E", 18}};
    const QRegularExpressionMatch match = grammar.match(text);
    const double exponent = match.captured(4).toDouble();
    if (!match.hasMatch() || text.size() > 64 || exponent < -32768 || exponent > 32767)
        return std::nullopt;
    const qsizetype steps = match.hasCaptured(3) ? QString("KMGTPE").indexOf(match.captured(3)) + 1 : 0;
    return match.captured(1).toDouble() * std::pow(1024.0L, steps)
           * std::pow(10.0L, 3 + powers.value(match.captured(2)) + std::clamp(exponent, -200.0, 200.0));
}

} // namespace

void quantity(const QByteArray &input)
{
    const QString text = QString::fromUtf8(input);
    const std::optional<Quantity> amount = Quantity::parse(text);
    const std::optional<long double> expected = thousandthsByGrammar(text);
    require(amount.has_value() == expected.has_value(), "exactly the notation is accepted");
    if (!amount)
        return;

    const long double size = std::min<long double>(std::abs(*expected), std::numeric_limits<qint64>::max());
    const long double excess = std::abs(amount->thousandths) - size;
    require(excess >= -size * 1e-15L && excess <= 1 + size * 1e-15L, "the size is rounded up to a thousandth");
    require((amount->thousandths < 0) == (*expected < 0) && (amount->thousandths > 0) == (*expected > 0),
            "the sign is kept");
    require(Quantity::parse(QString::number(amount->thousandths) + 'm') == amount, "thousandths read back exactly");
    if (text.endsWith('k') && text.size() < 64)
        require(Quantity::parse(text.chopped(1) + "e3") == amount, "k is e3");
}

} // namespace gpuperch::fuzz
