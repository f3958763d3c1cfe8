#include "tests/support/random.h"

#include <QTest>

namespace gpuperch::test {

QString Random::awkwardText()
{
    static const QStringList pieces{"a",  "lr", "3e-4", "on", "null", "0x1F", "010", "1_000", " ",  "  ", "\n",   "\t",
                                    "'",  "\"", "\\",   "$",  "$$",   "$(X)", "`",   "=",     ",",  ":",  ": ",   " #",
                                    "-",  "--", "*",    "&",  "|",    ";",    "~",   "%1",    "é",  "📈", "<b>",  "{",
                                    "[x", "!",  "@",    ".5", "1:30", "~",    "?",   "---",   "\r", "y",  "1.0e3"};
    QString text;
    for (int count = below(5); count > 0; --count)
        text += oneOf(pieces);
    return text;
}

void forSeeds(quint32 count, const std::function<void(Random &)> &property)
{
    for (quint32 seed = 1; seed <= count; ++seed) {
        Random random(seed);
        property(random);
        if (QTest::currentTestFailed()) {
            qWarning("The property fails with the seed %u.", seed);
            return;
        }
    }
}

} // namespace gpuperch::test
