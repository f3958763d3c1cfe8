#include "k8s/config/credentials.h"

#include "k8s/api/apiclient.h"
#include "k8s/cache/informer.h"
#include "k8s/config/kubeconfig.h"
#include "k8s/config/tokenstore.h"
#include "k8s/objects/records.h"
#include "net/networkthread.h"
#include "tests/support/await.h"
#include "tests/support/logins.h"
#include "tests/support/manualclock.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QSignalSpy>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

constexpr auto anyServer = "server: 'https://cluster.example'";
// Its tokens are "run-1", "run-2" and so on.
constexpr auto countRun = "echo >> ~/runs; token=run-$(wc -l < ~/runs)\n";

struct Login
{
    explicit Login(const QByteArray &kubeconfig)
        : path(writeFile("login/config", kubeconfig)),
          credentials(network, Endpoint::of(Kubeconfig::load(path).value(), "lab").value(), &activity)
    {
    }
    explicit Login(const QString &user) : Login(kubeconfigWith(anyServer, user)) {}

    [[nodiscard]] Result<RequestAuth> auth()
    {
        return await<RequestAuth>([this](QObject *owner, const auto &done) { credentials.obtain(owner, done); });
    }

    /// The token, or else the error.
    [[nodiscard]] QString token()
    {
        const Result<RequestAuth> given = auth();
        return given ? QString(given->headers.value(0)).remove("Authorization: Bearer ") : given.error().message;
    }

    const QString path;
    net::NetworkThread network;
    LoginActivity activity;
    Credentials credentials;
};

QString userRunning(const QString &commands)
{
    return execUser(writeScript("login/plugin", countRun + commands));
}

qsizetype pluginRuns()
{
    return readFile(QDir::home().filePath("runs")).size();
}

} // namespace

class CredentialsTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        QDir::home().remove("runs");
        QDir(QDir::home().filePath("login")).removeRecursively();
        qputenv("SHELL", "/bin/sh");
    }

    void aTokenFileIsReadAgainOnceItIsRefused()
    {
        writeFile("login/token", "old\r\n");
        Login login(QString("tokenFile: token"));
        QCOMPARE(login.token(), "old");

        writeFile("login/token", "");
        QVERIFY(login.credentials.discard(*login.auth()));
        QCOMPARE(login.token(), "old");
        writeFile("login/token", "new\n");
        QVERIFY(login.credentials.discard(*login.auth()));
        QCOMPARE(login.token(), "new");
    }

    void waitingRequestsShareOneRun()
    {
        Login login(userRunning(printCredential("'token': '$token'")));
        QObject owner;
        QList<RequestAuth> passes;
        for (int request = 0; request < 20; ++request)
            login.credentials.obtain(&owner,
                                     [&passes](const Result<RequestAuth> &auth) { passes.append(auth.value()); });
        QVERIFY(eventually([&] { return passes.size() == 20; }));
        QCOMPARE(pluginRuns(), 1);

        login.credentials.confirm(passes.first());
        for (const RequestAuth &auth : std::as_const(passes)) {
            QVERIFY(login.credentials.discard(auth));
            QCOMPARE(login.token(), "run-2");
        }
    }

    void aTokenIsRenewedWhenItExpires()
    {
        Login login(userRunning(printCredential(
            "'token': '$token', 'expirationTimestamp': '$(date -u -d @$(($(date +%s) + 2)) +%FT%TZ)'")));
        QCOMPARE(login.token(), "run-1");
        QVERIFY(eventually([&] { return login.token() == "run-2"; }));
    }

    void aLoginThatDoesNotHelpIsNotRunOverAndOver()
    {
        Login login(userRunning(printCredential("'token': '$token'")));
        QVERIFY(login.credentials.discard(*login.auth()));
        QVERIFY(!login.credentials.discard(*login.auth()));
        login.credentials.retry();
        QVERIFY(login.credentials.discard(*login.auth()));
    }

    void aSlowLoginShowsWhatItSaysAndStaysCancelled()
    {
        Login login(userRunning("[ $token = run-1 ] && echo Enter the code 1234 >&2 && exec sleep 999\n"
                                + printCredential("'token': '$token'")));
        connect(
            &login.activity, &LoginActivity::changed, &login.activity,
            [&login] {
                if (login.activity.text().endsWith("\nEnter the code 1234"))
                    login.activity.cancel();
            },
            Qt::QueuedConnection);
        VERIFY_CONTAINS(login.token(), "was cancelled");
        QCOMPARE(login.activity.text(), "");
        QCOMPARE(login.auth().error().kind, Error::Unauthorized);
        QCOMPARE(pluginRuns(), 1);

        login.credentials.retry();
        QCOMPARE(login.token(), "run-2");
    }

    void aListThatWaitsForASignInDoesNotBlameTheCluster()
    {
        Login login(userRunning("[ $token = run-2 ] && exec sleep 999\n" + printCredential("'token': '$token'")));
        ScriptedServer server;
        Endpoint endpoint = login.credentials.endpoint();
        endpoint.server = server.url();
        endpoint.source = {};
        ApiClient client(login.network, endpoint);
        ManualClock clock;
        const Informer<PodRecord> pods(std::make_shared<ListWatch>(client, "/pods", clock));
        server.next().answer(200, json("{'metadata': {'resourceVersion': '1'}, 'items': []}"));
        server.next().answer(401, "{}");
        QVERIFY(eventually([&client] { return client.isSigningIn(); }));
        clock.advance(std::chrono::seconds(6));
        QCOMPARE(pods.status().state, FeedStatus::Stale);
        QCOMPARE(pods.status().error->message, "Waiting for the sign-in.");
    }

    void aPluginIsFoundWhereOnlyTheUsersShellLooks()
    {
        const QString user = execUser("cloud-login", "installHint: Get it.");
        const QString missing = Login(user).token();
        VERIFY_CONTAINS(missing, "cloud-login was not found");
        VERIFY_CONTAINS(missing, "/usr/bin");
        VERIFY_CONTAINS(missing, "Get it.");

        writeScript("login/sdk/cloud-helper", printCredential("'token': 'found'"));
        writeScript("login/sdk/cloud-login", "cloud-helper");
        QCOMPARE(Login(execUser("cloud-login", "env: [{name: PATH, value: '/bin:" + QDir::homePath() + "/login/sdk'}]"))
                     .token(),
                 "found");
        writeFile(".profile", "echo Welcome; PATH=$PATH:~/login/sdk");
        QCOMPARE(Login(user).token(), "found");
    }

    void whatAPluginPrintsIsNeverQuoted()
    {
        VERIFY_CONTAINS(Login(userRunning("exec yes")).token(), "more than 1 MiB");
        for (const QString &ending : {QString(), QString("; exit 1")})
            QVERIFY(!Login(userRunning("echo s3cret" + ending)).token().contains("s3cret"));
    }

    void refreshingChangesOnlyTheTokensInTheFile()
    {
        const QString old = idTokenLasting(-5);
        const QString fresh = idTokenLasting(600);
        const Issuer issuer(fresh);
        const QByteArray before = "# Keep me.\r\n" + kubeconfigWith(anyServer, issuer.user(old));
        Login login(before);
        const QString target = login.path + ".real";
        QVERIFY(QFile::rename(login.path, target) && QFile::link(target, login.path));
        QFile::setPermissions(target, QFile::ReadOwner | QFile::WriteOwner);
        const QFile::Permissions permissions = QFile::permissions(target);
        const QSignalSpy replaced(&login.credentials, &Credentials::replaced);

        QCOMPARE(login.token(), fresh);
        QCOMPARE(readFile(target),
                 QByteArray(before).replace(old.toUtf8(), fresh.toUtf8()).replace("refresh-0", "refresh-1"));
        QCOMPARE(QFile::permissions(target), permissions);
        QCOMPARE(QFileInfo(target).dir().entryList(QDir::Files), (QStringList{"config", "config.real"}));

        QVERIFY(login.credentials.discard(*login.auth()));
        QCOMPARE(login.token(), fresh);
        QCOMPARE(issuer.refreshes(), 2);
        QCOMPARE(replaced.size(), 0);
    }

    void aFirstIdTokenIsStoredDespiteALeftoverLock()
    {
        const QString fresh = idTokenLasting(600);
        const Issuer issuer(fresh);
        Login login(issuer.user("").remove("id-token: '', "));
        writeFile("login/config.lock", "");
        QCOMPARE(login.token(), fresh);
        const Endpoint stored = Endpoint::of(Kubeconfig::load(login.path).value(), "lab").value();
        QCOMPARE(stored.oidc->idToken, fresh);
        QCOMPARE(stored.oidc->refreshToken, "refresh-1");
        QCOMPARE(stored.nameSpace, "team");
    }

    void contextsOfOneUserShareARefreshThatOutlivesThem()
    {
        const QString fresh = idTokenLasting(600);
        const Issuer issuer(fresh);
        Login login(issuer.user(idTokenLasting(-5)));
        auto other = std::make_unique<Credentials>(login.network, login.credentials.endpoint(), &login.activity);
        other->obtain(other.get(), [](const Result<RequestAuth> &) {});
        QCoreApplication::sendPostedEvents(other.get());
        other.reset();
        QCOMPARE(login.activity.children().size(), 1);
        QCOMPARE(login.token(), fresh);
        QCOMPARE(issuer.refreshes(), 1);
    }

    void aKubeconfigThatIsBeingWrittenIsLeftAlone()
    {
        const QString path = writeFile("login/config", "");
        QVERIFY(!storeTokens({.file = path, .user = "u", .refreshToken = "old"}, "id", "new"));
        QCOMPARE(readFile(path), "");
    }

    void neitherAWrongClockNorAnotherNamespaceRepeatsALogin()
    {
        const QString user =
            userRunning(printCredential("'token': '$token', 'expirationTimestamp': '2001-01-01T00:00:00Z'"));
        Login login(user);
        QCOMPARE(login.token(), "run-1");
        writeFile("login/config", kubeconfigWith(anyServer, user, "another"));
        login.credentials.retry();
        QCOMPARE(login.credentials.endpoint().nameSpace, "another");
        QCOMPARE(login.token(), "run-1");
    }

    void tokensThatKubectlRefreshedAreUsed()
    {
        const Issuer issuer("unused");
        Login login(issuer.user(idTokenLasting(-5)).replace("refresh-0", "spent"));
        const QString refusal = login.token();
        VERIFY_CONTAINS(refusal, "invalid_grant");
        QVERIFY(!refusal.contains("spent") && !refusal.contains("hush"));

        const QString theirs = idTokenLasting(600);
        writeFile("login/config", kubeconfigWith(anyServer, issuer.user(theirs)));
        QVERIFY(eventually([&] { return login.token() == theirs; }));
        QCOMPARE(issuer.refreshes(), 0);
    }

    void aChangedKubeconfigIsFollowedAndABrokenOneIsNot()
    {
        Login login(QString("token: old"));
        const QSignalSpy replaced(&login.credentials, &Credentials::replaced);
        writeFile("login/config", "clusters: [");
        login.credentials.retry();
        QCOMPARE(login.token(), "old");

        writeFile("login/config", kubeconfigWith("server: 'https://other.example'", "token: new"));
        QVERIFY(eventually([&] { return replaced.size() == 1; }));
        QCOMPARE(login.token(), "new");
        QCOMPARE(login.auth()->server, QUrl("https://other.example"));
    }

    void aFileThatIsWrittenAfterItsKubeconfigIsPickedUp()
    {
        Login login(QString("token: old"));
        writeFile("login/config",
                  kubeconfigWith("server: 'https://other.example', certificate-authority: late.pem", "token: new"));
        login.credentials.retry();
        QCOMPARE(login.token(), "old");
        writeFile("login/late.pem", readFile("/etc/ssl/certs/ca-certificates.crt"));
        QVERIFY(eventually([&] { return login.token() == "new"; }));
    }
};

REGISTER_SUITE(CredentialsTest);
#include "credentialstest.moc"
