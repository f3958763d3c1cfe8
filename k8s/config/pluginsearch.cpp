#include "k8s/config/pluginsearch.h"

#include "base/text.h"
#include "platform/process.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QTimer>

namespace gpuperch::k8s {

void findPluginFolders(const QString &program, const QString &path, QObject *owner,
                       const std::function<void(const QStringList &)> &done)
{
    const auto foldersIn = [](const QString &list) {
        QStringList folders = list.split(QDir::listSeparator());
        // Like kubectl, run nothing merely because it lies in the working directory.
        folders.removeIf(QDir::isRelativePath);
        return folders;
    };
    QStringList folders = foldersIn(path);
    folders << QDir::home().filePath(u".local/bin"_s) << QDir::home().filePath(u".krew/bin"_s)
            << systemProgramFolders();
    folders.removeDuplicates();
    if (program.contains(u'/') || loginShell().isEmpty()
        || !QStandardPaths::findExecutable(program, folders).isEmpty()) {
        done(folders);
        return;
    }

    auto *shell = new QProcess(owner);
    const auto finish = [=] {
        shell->deleteLater();
        const QString said = QString::fromLocal8Bit(shell->readAllStandardOutput());
        QStringList all = folders + foldersIn(said.section("gpuperch-path\n"_L1, 1).section(u'\n', 0, 0));
        all.removeDuplicates();
        done(all);
    };
    QObject::connect(
        shell, &QProcess::stateChanged, owner,
        [finish](QProcess::ProcessState state) {
            if (state == QProcess::NotRunning)
                finish();
        },
        Qt::QueuedConnection);
    shell->setStandardInputFile(QProcess::nullDevice());
    shell->setStandardErrorFile(QProcess::nullDevice());
    // An interactive shell would otherwise take over this program's terminal.
    detachFromTerminal(*shell);
    QTimer::singleShot(std::chrono::seconds(10), shell, &QProcess::kill);
    shell->start(loginShell(), {u"-i"_s, u"-l"_s, u"-c"_s, u"echo gpuperch-path; printenv PATH"_s});
}

} // namespace gpuperch::k8s
