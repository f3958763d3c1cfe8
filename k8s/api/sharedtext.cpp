#include "k8s/api/sharedtext.h"

#include <vector>

namespace gpuperch::k8s {

QString sharedText(std::string_view utf8)
{
    // A text takes the place of any other with its hash, so the table never grows and needs no clearing.
    constexpr size_t places = 4096;
    constexpr size_t longestShared = 256;
    thread_local std::vector<QString> recent(places);
    if (utf8.empty())
        return {};
    const QByteArrayView bytes(utf8);
    if (utf8.size() > longestShared)
        return QString::fromUtf8(bytes);
    QString &known = recent[qHash(bytes) % places];
    if (!QAnyStringView::equal(known, QUtf8StringView(utf8)))
        known = QString::fromUtf8(bytes);
    return known;
}

} // namespace gpuperch::k8s
