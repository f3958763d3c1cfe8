#include "k8s/config/credentialplugin.h"

#include "base/json.h"
#include "k8s/config/pluginsearch.h"
#include "k8s/config/userentry.h"
#include "models/domain/loginactivity.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QTimer>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// Long enough for a login in the browser, with a second factor.
constexpr auto pluginPatience = 15min;
constexpr auto unremarkableTime = 3s;
constexpr qsizetype maxCredentialBytes = 1024 * 1024;
constexpr qsizetype maxRemarkBytes = 4096;

tl::unexpected<Error> loginFailure(const QString &message)
{
    return failure({Error::Unauthorized, message.trimmed()});
}

// `output` holds the secret, so no message quotes it.
Result<Identity> identityFrom(const PluginCommand &command, const QByteArray &output)
{
    const Json reply = parseJson(output);
    const Json status = valueAt(reply, "status");
    const Identity identity{.authorization = bearer(textAt(status, "token").toUtf8()).value_or(QByteArray()),
                            .certificatePem = textAt(status, "clientCertificateData").toUtf8(),
                            .keyPem = textAt(status, "clientKeyData").toUtf8(),
                            .expiry = QDateTime::fromString(textAt(status, "expirationTimestamp"), Qt::ISODate)};
    if (valueAt(reply, "apiVersion") != command.apiVersion
        || identity.certificatePem.isEmpty() != identity.keyPem.isEmpty()
        || (identity.authorization.isEmpty() && identity.keyPem.isEmpty())) {
        return loginFailure(
            Tr::tr("The login command %1 printed no ExecCredential of %2. Check the exec entry in the kubeconfig.")
                .arg(command.program, command.apiVersion));
    }
    return identity;
}

class PluginRun : public QObject
{
public:
    PluginRun(PluginCommand command, LoginActivity &activity, QObject *owner, Callback<Identity> done)
        : QObject(owner), m_command(std::move(command)), m_activity(activity), m_done(std::move(done))
    {
        connect(&m_process, &QProcess::readyReadStandardError, this, [this] {
            m_remarks = m_remarks.append(m_process.readAllStandardError()).right(maxRemarkBytes);
            show();
        });
        connect(&m_process, &QProcess::readyReadStandardOutput, this, [this] {
            if (m_process.bytesAvailable() > maxCredentialBytes)
                finish(loginFailure(
                    Tr::tr("The login command %1 printed more than 1 MiB. Check the exec entry in the kubeconfig.")
                        .arg(m_command.program)));
        });
        connect(&m_process, &QProcess::finished, this, &PluginRun::conclude);
        connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                finish(loginFailure(
                    Tr::tr("The login command %1 cannot be started: %2. Check the exec entry in the kubeconfig. %3")
                        .arg(m_command.program, m_process.errorString(), m_command.installHint)));
        });
        connect(&m_activity, &LoginActivity::cancelled, this,
                [this] { giveUp(Tr::tr("The login with %1 was cancelled. Try again to sign in.")); });
        QTimer::singleShot(pluginPatience, this, [this] {
            giveUp(Tr::tr("The login with %1 was not completed in time. Try again to sign in."));
        });
        QTimer::singleShot(unremarkableTime, this, &PluginRun::show);
        findPluginFolders(m_command.program, m_command.environment.value(u"PATH"_s, qEnvironmentVariable("PATH")), this,
                          std::bind_front(&PluginRun::start, this));
    }

    ~PluginRun() override
    {
        m_process.disconnect(this);
        m_process.kill();
        m_process.waitForFinished();
        if (m_done)
            m_activity.report(this, {});
    }

private:
    void start(const QStringList &folders)
    {
        const QString program = m_command.program.contains(u'/')
                                    ? m_command.program
                                    : QStandardPaths::findExecutable(m_command.program, folders);
        if (program.isEmpty()) {
            finish(loginFailure(Tr::tr("The login command %1 was not found. Install it, or put its full path in the "
                                       "kubeconfig. It is in none of: %2. %3")
                                    .arg(m_command.program, folders.join(u", "), m_command.installHint)));
            return;
        }
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (auto each = m_command.environment.begin(); each != m_command.environment.end(); ++each)
            environment.insert(each.key(), each.value());
        environment.insert(u"PATH"_s, folders.join(QDir::listSeparator()));
        m_process.setProcessEnvironment(environment);
        m_process.setStandardInputFile(QProcess::nullDevice());
        m_process.start(program, m_command.arguments);
    }

    void show()
    {
        if (m_done)
            m_activity.report(
                this, (Tr::tr("Signing in with %1.").arg(m_command.program) + u'\n' + QString::fromUtf8(m_remarks))
                          .trimmed());
    }

    void conclude(int exitCode, QProcess::ExitStatus exitStatus)
    {
        if (exitStatus == QProcess::NormalExit && exitCode == 0)
            finish(identityFrom(m_command, m_process.readAllStandardOutput()));
        else if (m_lateFailure.hasExpired())
            giveUp(Tr::tr("The login with %1 was not completed. Try again to sign in."));
        else
            finish(loginFailure(Tr::tr("The login command %1 failed. Run it in a terminal to sign in. %2")
                                    .arg(m_command.program, oneLine(QString::fromUtf8(m_remarks).right(1000)))));
    }

    void giveUp(const QString &message) { finish(failure({Error::Cancelled, message.arg(m_command.program)})); }

    void finish(const Result<Identity> &identity)
    {
        deleteLater();
        m_activity.report(this, {});
        if (m_done)
            std::exchange(m_done, nullptr)(identity);
    }

    const PluginCommand m_command;
    LoginActivity &m_activity;
    Callback<Identity> m_done;
    QProcess m_process;
    QByteArray m_remarks;
    /// One that fails so late has waited for the user, and would open the browser again and again.
    const QDeadlineTimer m_lateFailure{90s};
};

} // namespace

void runCredentialPlugin(const PluginCommand &command, LoginActivity &activity, QObject *owner, Callback<Identity> done)
{
    new PluginRun(command, activity, owner, std::move(done));
}

} // namespace gpuperch::k8s
