#include "base/syntaxhint.h"

#include "base/text.h"

#include <QRegularExpression>
#include <QStringTokenizer>

namespace gpuperch {

QString syntaxHint(const QString &text, qsizetype line)
{
    QString nearby;
    qsizetype number = 0;
    for (const QStringView each : QStringTokenizer(text, u'\n')) {
        if (++number > line)
            break;
        if (number > line - 3)
            nearby.append(each).append(u'\n');
    }
    static const QList<std::pair<QRegularExpression, QString>> hints{
        {QRegularExpression(u"(?m)^ *```"_s),
         Tr::tr("Remove the lines with ```, which belong to the page that it was copied from.")},
        {QRegularExpression(u"(?m)\\x{A0}"_s), Tr::tr("There is a no-break space; type an ordinary one.")},
        {QRegularExpression(u"(?m)^ *//"_s), Tr::tr("Remove the comment that starts with //.")},
        {QRegularExpression(u"(?m)^ *\t+[^\"\\s]"_s), Tr::tr("YAML is indented with spaces, not tabs.")},
    };
    for (const auto &[pattern, hint] : hints) {
        if (nearby.contains(pattern))
            return u' ' + hint;
    }
    return {};
}

} // namespace gpuperch
