#include "platform/wildcards.h"

#include <algorithm>
#include <array>
#include <locale>
#include <optional>
#include <string_view>

// Windows has no fnmatch(), and its own wildcards have no sets. This file calls nothing of Windows, so that
// tests/ports/run can compare it with the C library's.

namespace gpuperch {
namespace {

bool isInClass(std::string_view name, uchar byte)
{
    using Class = std::ctype_base;
    static const std::array<std::pair<std::string_view, Class::mask>, 12> classes{{
        {"alnum", Class::alnum},
        {"alpha", Class::alpha},
        {"blank", Class::blank},
        {"cntrl", Class::cntrl},
        {"digit", Class::digit},
        {"graph", Class::graph},
        {"lower", Class::lower},
        {"print", Class::print},
        {"punct", Class::punct},
        {"space", Class::space},
        {"upper", Class::upper},
        {"xdigit", Class::xdigit},
    }};
    const auto found = std::ranges::find(classes, name, [](const auto &each) { return each.first; });
    return found != classes.end() && byte < 0x80
           && std::use_facet<std::ctype<char>>(std::locale::classic()).is(found->second, static_cast<char>(byte));
}

/// What is left of a pattern. Each take…() moves past what it reads.
class PatternReader
{
public:
    PatternReader(std::string_view text, Qt::CaseSensitivity sensitivity) : m_rest(text), m_sensitivity(sensitivity) {}

    [[nodiscard]] bool atEnd() const { return m_rest.empty(); }

    bool take(char wanted)
    {
        const bool isNext = m_rest.starts_with(wanted);
        m_rest.remove_prefix(isNext ? 1 : 0);
        return isNext;
    }

    /// Takes a ?, a set or a plain byte, and returns whether it matches.
    bool takeMatch(uchar byte)
    {
        if (take('?'))
            return true;
        // A bracket that nothing closes stands for itself.
        if (PatternReader set = *this; set.take('[')) {
            if (const std::optional<bool> matches = set.takeSet(byte)) {
                *this = set;
                return *matches;
            }
        }
        return takeByte() == folded(byte);
    }

private:
    [[nodiscard]] uchar folded(uchar byte) const
    {
        const bool folds = m_sensitivity == Qt::CaseInsensitive && byte >= 'A' && byte <= 'Z';
        return folds ? static_cast<uchar>(byte - 'A' + 'a') : byte;
    }

    std::optional<uchar> takeByte()
    {
        take('\\');
        if (atEnd())
            return std::nullopt;
        const auto byte = static_cast<uchar>(m_rest.front());
        m_rest.remove_prefix(1);
        return folded(byte);
    }

    /// Takes a class such as [:digit:], and returns its name.
    std::optional<std::string_view> takeClass()
    {
        if (!m_rest.starts_with("[:"))
            return std::nullopt;
        const size_t end = m_rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 2);
        if (end == std::string_view::npos || !m_rest.substr(end).starts_with(":]"))
            return std::nullopt;
        const std::string_view name = m_rest.substr(2, end - 2);
        m_rest.remove_prefix(end + 2);
        return name;
    }

    /// Starts after the opening bracket. Returns nullopt if there is no closing one.
    std::optional<bool> takeSet(uchar byte)
    {
        const bool isNegated = take('!') || take('^');
        bool contains = false;
        // The first member may be a closing bracket.
        do {
            if (const std::optional<std::string_view> name = takeClass()) {
                contains |= isInClass(*name, byte);
                continue;
            }
            const std::optional<uchar> first = takeByte();
            const std::optional<uchar> last = !m_rest.starts_with("-]") && take('-') ? takeByte() : first;
            if (!first || !last)
                return std::nullopt;
            contains |= *first <= folded(byte) && folded(byte) <= *last;
        } while (!take(']'));
        return contains != isNegated;
    }

    std::string_view m_rest;
    Qt::CaseSensitivity m_sensitivity;
};

} // namespace

// Only the last star ever needs to take more, so the time is at most the product of the two lengths.
bool matchesWildcards(const QByteArray &pattern, const QByteArray &name, Qt::CaseSensitivity sensitivity)
{
    PatternReader reader(pattern.constData(), sensitivity);
    std::optional<PatternReader> afterStar;
    qsizetype starEnd = 0;
    for (qsizetype position = 0;;) {
        if (reader.take('*')) {
            afterStar = reader;
            starEnd = position;
        } else if (position == name.size()) {
            return reader.atEnd();
        } else if (reader.takeMatch(static_cast<uchar>(name[position]))) {
            ++position;
        } else if (afterStar) {
            reader = *afterStar;
            position = ++starEnd;
        } else {
            return false;
        }
    }
}

} // namespace gpuperch
