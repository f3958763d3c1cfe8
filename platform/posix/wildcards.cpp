#include "platform/wildcards.h"

#include <fnmatch.h>
// macOS declares uselocale() here.
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif

#include <clocale>

namespace gpuperch {

bool matchesWildcards(const QByteArray &pattern, const QByteArray &name, Qt::CaseSensitivity sensitivity)
{
    // In the user's locale, ? would take a whole character, and a range would follow the alphabet.
    static const locale_t bytewise = newlocale(LC_ALL_MASK, "C", nullptr); // NOLINT(misc-misplaced-const)
    auto *const usual = uselocale(bytewise);
    const int outcome =
        fnmatch(pattern.constData(), name.constData(), sensitivity == Qt::CaseSensitive ? 0 : FNM_CASEFOLD);
    uselocale(usual);
    return outcome == 0;
}

} // namespace gpuperch
