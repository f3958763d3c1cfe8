#include "platform/process.h"

#include <QFile>
#include <QProcess>

#include <unistd.h>

#include <vector>

namespace gpuperch {

Error replaceProcess(const QString &program, const QStringList &arguments)
{
    QByteArrayList words{QFile::encodeName(program)};
    for (const QString &argument : arguments)
        words.append(argument.toLocal8Bit());
    std::vector<char *> pointers;
    for (QByteArray &word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    execv(pointers.front(), pointers.data());
    return {Error::NotFound, Tr::tr("Cannot start %1. Build or install gpuperch again.").arg(program),
            qt_error_string()};
}

QString loginShell()
{
    return qEnvironmentVariable("SHELL", u"/bin/sh"_s);
}

void detachFromTerminal(QProcess &process)
{
    process.setChildProcessModifier([] { setsid(); });
}

} // namespace gpuperch
