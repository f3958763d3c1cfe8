#include "platform/portable/nativefiles.h"
#include "platform/wildcards.h"

#include <fnmatch.h>

#include <cstdio>
#include <random>

// Runs, on Linux, the two files of platform/windows/ that call nothing of Windows.

using namespace gpuperch;

namespace {

int faults = 0;

void expect(bool holds, const QByteArray &subject)
{
    if (!holds && ++faults <= 20)
        std::fprintf(stderr, "Wrong answer for %s\n", subject.constData());
}

void checkNames()
{
    for (const char *path : {"", "/a/b.txt", "/.hidden", "/a b", "/größe", "/console", "/com10", "/a.nul"})
        expect(native::allowsPath(path), path);
    for (const char *path : {R"(/a\..\..\b)", "/C:", "/a:stream", "/..", "/a.", "/a /b", "/NUL", "/a/con.txt",
                             "/aux .tar.gz", "/COM1", "/lpt²", "/conout$", "/a*", "/a?", "/a|b", "/a\nb", "/caf\xe9"})
        expect(!native::allowsPath(path), path);
    for (const char *target : {"a", "../a/b", "./a/", "."})
        expect(native::allowsLinkTo(target), target);
    for (const char *target : {"", "/etc/passwd", "//host/share", R"(\\host\share)", "C:/Users", "../nul"})
        expect(!native::allowsLinkTo(target), target);
}

void checkWildcards()
{
    const QByteArrayList pieces{"a",    "B",    "*",       "?",     "-",     "]",      "\\*",         "\\a",
                                "\xe9", "[ab]", "[!a]",    "[^B]",  "[a-c]", "[A-C]",  "[]a]",        "[!]]",
                                "[a-]", "[-a]", "[\\]-a]", "[c-a]", "[[]",   "[\xe9]", "[[:upper:]]", "[![:digit:]b]"};
    const QByteArrayList endings{"", "", "", "[", "[a", "\\"};
    const QByteArrayList letters{"a", "A", "b", "B", "c", "1", "*", "-", "[", "]", "\\", "\xe9"};
    std::mt19937 random(1);
    const auto draw = [&random](const QByteArrayList &from, size_t count) {
        QByteArray text;
        while (count-- > 0)
            text += from[static_cast<qsizetype>(random() % static_cast<size_t>(from.size()))];
        return text;
    };
    for (int round = 0; round < 500'000; ++round) {
        QByteArray pattern = draw(pieces, random() % 5);
        pattern += draw(endings, 1);
        const QByteArray name = draw(letters, random() % 5);
        const bool folds = round % 2 == 0;
        expect(matchesWildcards(pattern, name, folds ? Qt::CaseInsensitive : Qt::CaseSensitive)
                   == (fnmatch(pattern.constData(), name.constData(), folds ? FNM_CASEFOLD : 0) == 0),
               name + " and the pattern " + pattern);
    }
}

} // namespace

int main()
{
    checkNames();
    checkWildcards();
    return faults == 0 ? 0 : 1;
}
