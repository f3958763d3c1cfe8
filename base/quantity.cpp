#include "base/quantity.h"

#include "base/text.h"

#include <limits>

namespace gpuperch {
namespace {

constexpr qsizetype maxLength = 64;

struct Scale
{
    int powerOfTen = 0;
    int powerOf1024 = 0;
};

std::optional<Scale> scaleOf(QStringView suffix)
{
    if (suffix.isEmpty())
        return Scale{};
    if (const qsizetype index = QStringView(u"num kMGTPE").indexOf(suffix); suffix.size() == 1 && suffix != u" ")
        return index < 0 ? std::nullopt : std::optional(Scale{.powerOfTen = static_cast<int>(index - 3) * 3});
    if (const qsizetype index = QStringView(u"KMGTPE").indexOf(suffix[0]); index >= 0 && suffix.sliced(1) == u"i")
        return Scale{.powerOf1024 = static_cast<int>(index) + 1};

    bool isNumber = false;
    const short exponent = suffix.sliced(1).toShort(&isNumber);
    // toShort() also takes white space and a typographic minus, which the notation does not.
    const bool isPlain =
        std::ranges::all_of(suffix, [](QChar character) { return character > u' ' && character <= u'~'; });
    if (suffix[0].toLower() == u'e' && isNumber && isPlain)
        return Scale{.powerOfTen = exponent};
    return std::nullopt;
}

// Long multiplication keeps "1.1Gi" exact, which neither a double nor 64 bits would for every input.
void multiplyBy1024(QByteArray &digits)
{
    int carry = 0;
    for (qsizetype place = digits.size() - 1; place >= 0; --place) {
        carry += (digits[place] - '0') * 1024;
        digits[place] = static_cast<char>('0' + carry % 10);
        carry /= 10;
    }
    digits.prepend(QByteArray::number(carry));
}

qint64 shiftedAndRoundedUp(QByteArray digits, qsizetype places)
{
    digits.append(std::clamp<qsizetype>(places, 0, 20), '0');
    const qsizetype kept = std::max<qsizetype>(digits.size() + std::min<qsizetype>(places, 0), 0);
    const bool hasRemainder = digits.sliced(kept).count('0') != digits.size() - kept;

    constexpr qint64 most = std::numeric_limits<qint64>::max();
    bool fits = false;
    const qint64 whole = ('0' + digits.first(kept)).toLongLong(&fits);
    return !fits || whole == most ? most : whole + (hasRemainder ? 1 : 0);
}

} // namespace

std::optional<Quantity> Quantity::parse(QStringView text)
{
    if (text.size() > maxLength)
        return std::nullopt;
    const bool negative = text.startsWith(u'-');
    if (negative || text.startsWith(u'+'))
        text = text.sliced(1);

    QByteArray digits;
    std::optional<qsizetype> point;
    for (; !text.isEmpty(); text = text.sliced(1)) {
        if (text[0] >= u'0' && text[0] <= u'9')
            digits += text[0].toLatin1();
        else if (text[0] == u'.' && !point)
            point = digits.size();
        else
            break;
    }
    const std::optional<Scale> scale = scaleOf(text);
    if (digits.isEmpty() || !scale)
        return std::nullopt;

    const qsizetype decimals = digits.size() - point.value_or(digits.size());
    for (int power = 0; power < scale->powerOf1024; ++power)
        multiplyBy1024(digits);
    const qint64 size = shiftedAndRoundedUp(digits, 3 + scale->powerOfTen - decimals);
    return Quantity{negative ? -size : size};
}

} // namespace gpuperch
