#include "platform/portable/nativefiles.h"

#include <QRegularExpression>

#include <algorithm>

// Names come from the cluster, where a backslash or a colon is a character like any other. Here one would lead out of
// the target, into a hidden stream of another file, or to a device. This file calls nothing of Windows, so that
// tests/ports/run can run it.

namespace gpuperch::native {
namespace {

bool isPlainName(const QByteArray &name)
{
    static const QRegularExpression special(uR"([\x00-\x1f\\:*?"<>|]|[. ]\z)"_s);
    static const QRegularExpression device(uR"(\A(CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]) *(\.|\z))"_s,
                                           QRegularExpression::CaseInsensitiveOption);
    const QString text = textFromUtf8(name);
    return text.toUtf8() == name && !text.contains(special) && !text.contains(device);
}

} // namespace

bool allowsPath(const QByteArray &path)
{
    return std::ranges::all_of(path.split('/'), isPlainName);
}

// An absolute path means nothing on this computer, and merely looking at //host/share would sign in to that host.
bool allowsLinkTo(const QByteArray &target)
{
    const auto isAllowed = [](const QByteArray &name) { return name == "." || name == ".." || isPlainName(name); };
    return !target.isEmpty() && !target.startsWith('/') && std::ranges::all_of(target.split('/'), isAllowed);
}

} // namespace gpuperch::native
