#include "models/ssh/sshconfig.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "models/storage/userdata.h"
#include "platform/wholefiles.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>

namespace gpuperch {

namespace {

QString sshBlocksFolder()
{
    return userDataFolder() + "/ssh"_L1;
}

Result<QByteArray> userSshConfig()
{
    QFile file(userSshConfigPath());
    if (file.open(QIODevice::ReadOnly))
        return file.readAll();
    if (!file.exists())
        return QByteArray();
    return failure({Error::Refused, Tr::tr("Cannot read %1: %2.").arg(file.fileName(), file.errorString())});
}

QStringList proxyWords(const SshTarget &target)
{
    const auto fullPath = [](const QString &path) { return QFileInfo(path).absoluteFilePath(); };
    QStringList words{QCoreApplication::applicationDirPath() + "/gpuperch"_L1,
                      u"ssh"_s,
                      u"--stdio"_s,
                      "--context="_L1 + target.job.context,
                      "--namespace="_L1 + target.job.nameSpace,
                      target.job.kind + u'/' + target.job.name};
    if (!target.kubeconfig.isEmpty())
        return words << "--kubeconfig="_L1 + fullPath(target.kubeconfig);
    // An editor that is started from a menu has none of the shell's variables.
    QStringList listed = qEnvironmentVariable("KUBECONFIG").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    std::ranges::transform(listed, listed.begin(), fullPath);
    return listed.isEmpty() ? words
                            : QStringList{u"env"_s, "KUBECONFIG="_L1 + listed.join(QDir::listSeparator())} + words;
}

} // namespace

QString SshTarget::host() const
{
    const QByteArray place = QStringList{job.context, job.nameSpace}.join(u'\n').toUtf8();
    const QByteArray digest = QCryptographicHash::hash(place, QCryptographicHash::Sha256).toHex().first(6);
    return job.name + (hasOwnHost ? u'.' + QString::fromLatin1(digest) : QString()) + ".gpuperch"_L1;
}

Result<QString> sshConfigFor(const SshTarget &target)
{
    static const QRegularExpression control(uR"([\x00-\x1f\x7f])"_s);
    static const QRegularExpression plainHost(uR"(\A[a-z0-9][a-z0-9.-]*\z)"_s);
    const QString command = joinShellWords(proxyWords(target)).replace(u'%', "%%"_L1);
    if (command.contains(control) || !target.host().contains(plainHost))
        return badInput(Tr::tr("A name or a path has a character that OpenSSH's configuration cannot hold. Rename the "
                               "context or the file."));
    // The server is the proxy command itself, on this computer, so there is no host whose key could be checked.
    return uR"(Host %1
    ProxyCommand %2
    User gpuperch
    StrictHostKeyChecking no
    UserKnownHostsFile /dev/null
    LogLevel ERROR
    ForwardAgent no
    ForwardX11 no
)"_s.arg(target.host(), command);
}

QString userSshConfigPath()
{
    return QDir::homePath() + "/.ssh/config"_L1;
}

QString sshIncludeLine()
{
    return u"Include \"%1/*.conf\""_s.arg(sshBlocksFolder());
}

bool hasSshInclude()
{
    return userSshConfig().value_or(QByteArray()).split('\n').contains(sshIncludeLine().toUtf8());
}

Result<void> saveSshConfig(const SshTarget &target)
{
    return sshConfigFor(target)
        .and_then([&target](const QString &block) {
            return writePrivateFile(sshBlocksFolder() + u'/' + target.host() + ".conf"_L1, block.toUtf8());
        })
        .and_then(userSshConfig)
        .and_then([](const QByteArray &own) {
            // Below a Host line, it would count only for that host.
            return hasSshInclude() ? Result<void>()
                                   : writePrivateFile(userSshConfigPath(), sshIncludeLine().toUtf8() + "\n\n" + own);
        });
}

QUrl vsCodeUrl(const SshTarget &target, const QString &folder)
{
    QUrl url(u"vscode://vscode-remote"_s);
    url.setPath("/ssh-remote+"_L1 + target.host() + (folder.startsWith(u'/') ? folder : u"/"_s));
    return url;
}

} // namespace gpuperch
