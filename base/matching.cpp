#include "base/matching.h"

#include <algorithm>

namespace gpuperch {

namespace {

constexpr int wholeWordScore = 100;
constexpr int textStartScore = 40;
constexpr int wordStartScore = 8;
constexpr int neighbourScore = 5;

bool beginsWord(QStringView text, qsizetype position)
{
    return position == 0 || !text[position - 1].isLetterOrNumber();
}

std::optional<int> scoreOfWord(QStringView word, QStringView text)
{
    int score = 0;
    qsizetype next = 0;
    for (const QChar letter : word) {
        const qsizetype found = text.indexOf(letter, next, Qt::CaseInsensitive);
        if (found < 0)
            return std::nullopt;
        score += beginsWord(text, found) ? wordStartScore : found == next ? neighbourScore : 0;
        next = found + 1;
    }
    const qsizetype whole = text.indexOf(word, 0, Qt::CaseInsensitive);
    if (whole < 0)
        return score;
    return wholeWordScore + wordStartScore * static_cast<int>(word.size())
           + (whole == 0                ? textStartScore
              : beginsWord(text, whole) ? textStartScore / 2
                                        : 0);
}

bool isAsciiDigit(QChar character)
{
    return character >= u'0' && character <= u'9';
}

/// Removes the digits at the start of `text`, and returns them without leading zeros.
QStringView takeDigits(QStringView &text)
{
    const auto *end = std::ranges::find_if_not(text, isAsciiDigit);
    const QStringView digits(std::find_if(text.begin(), end, [](QChar digit) { return digit != u'0'; }), end);
    text = QStringView(end, text.end());
    return digits;
}

} // namespace

QStringList wordsOfQuery(const QString &query)
{
    return query.simplified().split(u' ', Qt::SkipEmptyParts);
}

std::optional<int> looseMatchScore(const QStringList &words, QStringView text)
{
    int total = 0;
    for (const QString &word : words) {
        const std::optional<int> score = scoreOfWord(word, text);
        if (!score)
            return std::nullopt;
        total += *score;
    }
    return total;
}

std::weak_ordering compareNaturally(QStringView left, QStringView right)
{
    while (!left.isEmpty() && !right.isEmpty()) {
        if (isAsciiDigit(left.front()) && isAsciiDigit(right.front())) {
            const QStringView one = takeDigits(left);
            const QStringView other = takeDigits(right);
            if (one != other)
                return one.size() != other.size() ? one.size() <=> other.size() : one.compare(other) <=> 0;
            continue;
        }
        if (const auto order = left.front().toCaseFolded().unicode() <=> right.front().toCaseFolded().unicode();
            std::is_neq(order))
            return order;
        left = left.sliced(1);
        right = right.sliced(1);
    }
    return left.size() <=> right.size();
}

} // namespace gpuperch
