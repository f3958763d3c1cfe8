#include "k8s/manifests/podscript.h"

#include "base/text.h"

#include <QFile>

namespace gpuperch::k8s {

QStringList podScript(std::initializer_list<QLatin1StringView> names)
{
    QStringList lines;
    for (const QLatin1StringView name : names) {
        QFile file(":/scripts/"_L1 + name + ".sh"_L1);
        if (!file.open(QIODevice::ReadOnly))
            qFatal("%s is not among the program's resources", qUtf8Printable(file.fileName()));
        lines += QString::fromUtf8(file.readAll()).split(u'\n', Qt::SkipEmptyParts);
    }
    lines.removeIf([](const QString &line) { return line.trimmed().startsWith(u'#'); });
    return {u"sh"_s, u"-c"_s, lines.join(u'\n'), u"sh"_s};
}

} // namespace gpuperch::k8s
