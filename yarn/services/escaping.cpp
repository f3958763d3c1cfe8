#include "yarn/services/escaping.h"

#include "base/text.h"

#include <QRegularExpression>

namespace gpuperch::yarn {

QString forLaunchScript(const QString &text)
{
    static const QRegularExpression special(uR"(([\\"$`]))"_s);
    static const QRegularExpression withinMarker(uR"((?<=[${])(?=\{)|(?<=\})(?=\})|(?<=<)(?=[A-Z]))"_s);
    // An empty pair of quotes hides a marker from YARN, and is nothing to the shell.
    return QString(text).replace(special, uR"(\\1)"_s).replace(withinMarker, uR"("")"_s);
}

QString fromLaunchScript(const QString &text)
{
    QString plain;
    for (qsizetype index = 0; index < text.size(); ++index) {
        const QStringView pair = QStringView(text).mid(index, 2);
        if (pair == uR"("")")
            ++index;
        else if (pair.size() == 2 && pair[0] == u'\\' && QStringView(uR"(\"$`)").contains(pair[1]))
            plain += text[++index];
        else
            plain += text[index];
    }
    return plain;
}

} // namespace gpuperch::yarn
