#include "models/code/codemanifest.h"

#include <QCryptographicHash>
#include <QList>

namespace gpuperch {

namespace {

constexpr QByteArrayView manifestHeader("gpuperch-files 1\n");

bool staysInside(const QByteArray &path)
{
    return !path.contains('\0') && std::ranges::none_of(path.split('/'), [](const QByteArray &part) {
        return part.isEmpty() || part == "." || part == "..";
    });
}

} // namespace

QByteArray manifestText(const CodeManifest &manifest, const CodeManifest &base)
{
    QByteArray text = manifestHeader.toByteArray();
    for (const auto &[path, entry] : base) {
        if (!manifest.contains(path))
            text += "- 0 0  " + path.toPercentEncoding("/") + '\n';
    }
    for (const auto &[path, entry] : manifest) {
        if (const auto old = base.find(path); old == base.end() || old->second != entry)
            text += QByteArrayList{QByteArray(1, entry.kind), QByteArray::number(entry.permissions, 8),
                                   QByteArray::number(entry.size), entry.content.toPercentEncoding("/"),
                                   path.toPercentEncoding("/")}
                        .join(' ')
                    + '\n';
    }
    return text;
}

CodeManifest manifestFrom(const QByteArray &text)
{
    CodeManifest manifest;
    for (const QByteArray &line : text.startsWith(manifestHeader) ? text.split('\n') : QByteArrayList()) {
        const QByteArrayList words = line.split(' ');
        const QByteArray path = QByteArray::fromPercentEncoding(words.value(4));
        if (words.size() != 5 || words[0].size() != 1 || !staysInside(path))
            continue;
        if (const char kind = words[0][0];
            kind == CodeEntry::File || kind == CodeEntry::Link || kind == CodeEntry::Folder)
            manifest[path] = {static_cast<CodeEntry::Kind>(kind), words[1].toInt(nullptr, 8), words[2].toLongLong(),
                              QByteArray::fromPercentEncoding(words[3])};
        else
            manifest.erase(path);
    }
    return manifest;
}

QString hashOf(const CodeManifest &manifest)
{
    return QString::fromLatin1(digestOf(manifestText(manifest)).first(16));
}

QByteArray digestOf(QByteArrayView content)
{
    return QCryptographicHash::hash(content, QCryptographicHash::Blake2b_160).toHex();
}

} // namespace gpuperch
