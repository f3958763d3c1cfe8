#include "k8s/config/credentialplugin.h"

#include <QJsonDocument>
#include <QProcess>
#include <QTimer>

using namespace std::chrono_literals;

namespace gpuperch::k8s {
namespace {

// Long enough for a login in the browser.
constexpr auto patience = 5min;

tl::unexpected<Error> loginFailure(const QString &message)
{
    return failure({Error::Unauthorized, message.trimmed()});
}

// Standard output holds the secret, so no message quotes it.
Result<Identity> identityFrom(const PluginCommand &command, QProcess &process)
{
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        return loginFailure(Tr::tr("The login command %1 failed. Run it in a terminal to sign in. %2")
                                .arg(command.program, oneLine(QString::fromUtf8(process.readAllStandardError()))));
    }
    const QJsonDocument reply = QJsonDocument::fromJson(process.readAllStandardOutput());
    const QJsonValue status = reply["status"_L1];
    const Identity identity{.authorization = bearer(status["token"_L1].toString().toUtf8()).value_or(QByteArray()),
                            .certificatePem = status["clientCertificateData"_L1].toString().toUtf8(),
                            .keyPem = status["clientKeyData"_L1].toString().toUtf8(),
                            .expiry = QDateTime::fromString(status["expirationTimestamp"_L1].toString(), Qt::ISODate)};
    if (reply["apiVersion"_L1] != command.apiVersion
        || (identity.authorization.isEmpty() && identity.keyPem.isEmpty())) {
        return loginFailure(
            Tr::tr("The login command %1 printed no ExecCredential of %2. Check the exec entry in the kubeconfig.")
                .arg(command.program, command.apiVersion));
    }
    return identity;
}

} // namespace

void runCredentialPlugin(const PluginCommand &command, QObject *owner, const Callback<Identity> &done)
{
    auto *process = new QProcess(owner);
    process->setProcessEnvironment(command.environment);
    process->setStandardInputFile(QProcess::nullDevice());
    QObject::connect(process, &QProcess::finished, owner, [=] {
        process->deleteLater();
        done(identityFrom(command, *process));
    });
    QObject::connect(process, &QProcess::errorOccurred, owner, [=](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        process->deleteLater();
        done(loginFailure(Tr::tr("The login command %1 cannot be started. Install it, or put its full path in the "
                                 "kubeconfig. PATH is %2. %3")
                              .arg(command.program, qEnvironmentVariable("PATH"), command.installHint)));
    });
    QTimer::singleShot(patience, process, &QProcess::kill);
    process->start(command.program, command.arguments);
}

} // namespace gpuperch::k8s
