#include "app/catalog.h"
#include "base/json.h"
#include "models/domain/cluster.h"
#include "tests/support/await.h"
#include "tests/support/logins.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QTest>

#include <list>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto helloServer = " --interactive -i gpuperch.local/busybox:1 --command -- sh -c "
                             "'echo hello | tee index.html; trap exit TERM; httpd -f -p 8080 & wait'";
constexpr auto robot = "system:serviceaccount:@space:robot";
constexpr auto trusted = "server: 'https://127.0.0.1:@api', certificate-authority: ca.crt";
// An address of this computer that is not loopback by name, for which the environment's proxy would be skipped.
constexpr auto afar = "server: 'https://0.0.0.0:@api', certificate-authority: ca.crt, tls-server-name: localhost";
constexpr auto token = "token: @token";

/// Words that start with @ stand for what is known only once the servers run.
struct Case
{
    const char *name;
    QString cluster;
    QString user;
    QString outcome; ///< Whom the server takes us for or, after "!", what our refusal must say.
    QString environment;
};

QString pair(const QString &certificate, const QString &key = {})
{
    return QString("client-certificate: %1.crt, client-key: %2.key")
        .arg(certificate, key.isEmpty() ? certificate : key);
}

QString via(const QString &proxy)
{
    return QString(trusted) + ", proxy-url: '" + proxy + '\'';
}

QList<Case> keyCases()
{
    return {
        {"an RSA key in PKCS 1", trusted, pair("pkcs1"), "pkcs1"},
        {"an RSA key in PKCS 8", trusted, pair("pkcs8"), "pkcs8"},
        {"an EC key after its parameters", trusted, pair("sec1"), "sec1"},
        {"an Ed25519 key", trusted, pair("ed25519"), "ed25519"},
        {"an intermediate authority", trusted, pair("chained"), "chained"},
        {"one file with attributes and CRLF", trusted, "client-certificate: windows.pem, client-key: windows.pem",
         "pkcs8"},
        {"all as data", "server: 'https://127.0.0.1:@api', certificate-authority-data: @data:ca.crt",
         "client-certificate-data: @data:sec1.crt, client-key-data: @data:sec1.key", "sec1"},
        {"a certificate beats a token", trusted, pair("sec1") + ", token: @token", "sec1"},
        {"a key alone is ignored", trusted, "client-key: sec1.key, token: @token", robot},
        {"an encrypted key", trusted, pair("pkcs8", "encrypted"), "!client-key is encrypted"},
        {"a key in DER", trusted, pair("pkcs8", "der"), "!is not a PEM file"},
        {"another certificate's key", trusted, pair("pkcs8", "sec1"), "!client-certificate or client-key"},
        {"a certificate alone", trusted, "client-certificate: sec1.crt", "!needs a client-key"},
        {"a missing key", trusted, pair("sec1", "gone"), "!gone.key"},
        {"a file and its data", trusted, pair("sec1") + ", client-key-data: @data:sec1.key", "!Keep one"},
        {"an expired certificate", trusted, pair("expired"), "!expired on"},
        {"a stranger's certificate", trusted, pair("stranger", "ed25519"), "!does not accept your credentials"},
    };
}

QList<Case> loginCases()
{
    const QString beta = "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: ";
    const QString withExtension =
        QString(trusted) + ", extensions: [{name: client.authentication.k8s.io/exec, extension: {tries: 3}}]";
    return {
        {"a token", trusted, token, robot},
        {"a token file beats a token", trusted, "tokenFile: token, token: stale", robot},
        {"a wrong token", trusted, "token: stale", "!does not accept your credentials"},
        {"a missing token file", trusted, "tokenFile: gone", "!tokenFile"},
        {"a token and a password", trusted, "token: @token, username: a, password: b", "!Keep one"},
        {"a plugin beside the file", trusted, execUser("./token-login"), robot},
        {"a plugin as EKS has it", trusted, beta + "eks-login, args: [get-token], env: [{name: PROFILE, value: lab}]}",
         robot},
        {"a plugin as GKE has it", withExtension,
         execUser("./gke-login", "provideClusterInfo: true, args: null, env: null"), robot},
        {"a plugin with a certificate", trusted, execUser("./certificate-login"), "sec1"},
        {"a token beats a plugin", trusted, execUser("./failing-login") + ", token: @token", robot},
        {"a plugin that fails", trusted, execUser("./failing-login"), "!Your session has ended"},
        {"a plugin that is missing", trusted, execUser("no-such-login"), "!no-such-login was not found"},
        {"a plugin of another version", trusted, beta + "./token-login}", "!printed no ExecCredential"},
        {"a version that is gone", trusted, execUser("./token-login").replace("/v1", "/v1alpha1"), "!apiVersion"},
        {"no interactiveMode", trusted, execUser("./token-login").remove("interactiveMode: Never,"),
         "!interactiveMode"},
        {"a valid id-token", trusted, "@oidc-valid", robot},
        {"an expired id-token", trusted, "@oidc-expired", robot},
        {"a spent refresh token", trusted, "@oidc-spent", "!invalid_grant"},
        {"a provider that is gone", trusted, "auth-provider: {name: gcp}", "!gke-gcloud-auth-plugin"},
        {"impersonation", trusted, "@admin, as: zoë, as-uid: '7', as-groups: [a, b], as-user-extra: {lab/team: [x]}",
         "zoë"},
        {"forbidden impersonation", trusted, "token: @token, as: other", "!cannot impersonate"},
        {"groups without a name", trusted, "@admin, as-groups: [a]", "!need “as” too"},
    };
}

QList<Case> routeCases()
{
    const QString bare = "server: 'https://127.0.0.1:@api'";
    return {
        {"several authorities", "server: 'https://localhost:@api', certificate-authority: bundle.crt", token, robot},
        {"no scheme", "server: 'localhost:@api', certificate-authority: ca.crt", token, "!with https://"},
        {"no verification", bare + ", insecure-skip-tls-verify: true, disable-compression: true", token, robot},
        {"no authority", bare, token, "!is not trusted"},
        {"another authority", bare + ", certificate-authority: stranger.crt", token, "!is not trusted"},
        {"an authority and no verification", QString(trusted) + ", insecure-skip-tls-verify: true", token, "!Keep one"},
        {"a server name", afar, token, robot},
        {"a wrong server name", QString(trusted) + ", tls-server-name: other.example", token, "!for another name"},
        {"a server with a path",
         "server: 'https://127.0.0.1:@rancher/k8s/clusters/c-x/', certificate-authority: ca.crt", token, "demo-user"},
        {"a server without TLS", "server: 'http://127.0.0.1:@plain/k8s/clusters/c-x'", token, "demo-user"},
        {"TLS to a server without", "server: 'https://127.0.0.1:@plain'", token, "!scheme and port"},
        {"a closed port", "server: 'https://127.0.0.1:@closed'", token, "!Cannot connect to"},
        {"an HTTP proxy", via("http://127.0.0.1:@http"), pair("sec1"), "sec1"},
        {"an HTTPS proxy", via("https://127.0.0.1:@secure"), token, robot},
        {"a proxy with a password", via("http://me:hush@127.0.0.1:@guarded"), token, robot},
        {"a proxy without its password", via("http://127.0.0.1:@guarded"), token, "!wants a valid user and password"},
        {"a proxy that forbids the port", "server: 'https://127.0.0.1:@rancher', proxy-url: 'http://127.0.0.1:@http'",
         token, "!did not connect to"},
        {"a SOCKS proxy", via("socks5://me:p%40ss@127.0.0.1:@socks"), token, robot},
        {"a wrong SOCKS password", via("socks5://me:hush@127.0.0.1:@socks"), token, "!wants a valid user and password"},
        {"a proxy that is down", via("http://me:hush@127.0.0.1:@closed"), token, "!Cannot connect to the proxy"},
        {"a proxy of an unknown kind", via("ftp://127.0.0.1:@http"), token, "!proxy-url must be"},
        {"HTTPS_PROXY", afar, token, robot, "HTTPS_PROXY=127.0.0.1:@http https_proxy=127.0.0.1:@closed"},
        {"HTTPS_PROXY that is down", afar, token, "!Cannot connect to the proxy",
         "HTTPS_PROXY=127.0.0.1:@closed NO_PROXY=localhost"},
        {"NO_PROXY", afar, token, robot, "HTTPS_PROXY=127.0.0.1:@closed NO_PROXY=example.org,0.0.0.0/8"},
        {"ALL_PROXY is ignored", afar, token, robot, "ALL_PROXY=127.0.0.1:@closed"},
        {"no proxy for loopback", trusted, token, robot, "HTTPS_PROXY=127.0.0.1:@closed"},
        {"proxy-url beats NO_PROXY", via("http://127.0.0.1:@closed"), token, "!Cannot connect to the proxy",
         "NO_PROXY=*"},
    };
}

QList<Case> addressCases()
{
    const auto at = [](const QString &server) { return "server: '" + server + "', certificate-authority: ca.crt"; };
    return {
        {"a slash at the end", at("https://127.0.0.1:@api/"), token, robot},
        {"two slashes at the end", at("https://127.0.0.1:@api//"), token, robot},
        {"an encoded slash", at("https://127.0.0.1:@api/%2F"), token, robot},
        {"capitals and a zero before the port", at("HTTPS://LOCALHOST:0@api"), token, robot},
        {"a query", at("https://127.0.0.1:@api/?a=b"), token, robot},
        {"dots and a space in the path", at("https://127.0.0.1:@api/../a b/.././"), token, robot},
        {"IPv4 written as IPv6", at("https://[::ffff:127.0.0.1]:@api"), token, robot},
        {"a login in the address", at("https://me:hush@127.0.0.1:@api"), pair("sec1"), "sec1"},
        {"doubled slashes in a path", at("https://127.0.0.1:@rancher//k8s//clusters/c-x//"), token, "demo-user"},
        {"a path and no scheme", "server: '127.0.0.1:@plain/k8s/clusters/c-x/'", token, "!must be a URL"},
        {"a space after the port", at("https://127.0.0.1:@api "), token, "!must be a URL"},
    };
}

QList<Case> allCases()
{
    return keyCases() + loginCases() + routeCases() + addressCases();
}

QString keyFile(const QString &name)
{
    return QDir::home().filePath("keys/" + name);
}

Result<QString> userAccordingToUs(const QString &kubeconfig)
{
    Catalog catalog(kubeconfig, false, Catalog::DemoListing::WhenAlone);
    return catalog.open("lab").and_then([](const std::shared_ptr<Cluster> &cluster) {
        return await<QString>([&](QObject *owner, const auto &done) { cluster->fetchUser(owner, done); });
    });
}

void forgetProxies()
{
    for (const QByteArray &name : QByteArrayList{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"}) {
        qunsetenv(name.constData());
        qunsetenv(name.toLower().constData());
    }
}

} // namespace

/// Each kubeconfig is given to kubectl and to gpuperch, on the real API server and through real proxies.
class KubeconfigsTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        forgetProxies();
        m_space.emplace();
        VERIFY_STATUS(runGpuperch(QString("submit web") + helloServer), 0);
        m_space->kubectl("create serviceaccount robot");
        m_space->kubectl("apply -f -",
                         "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: all}\nrules:\n"
                             + documentedRules());
        m_space->kubectl("create rolebinding all --role all --group system:authenticated");

        const Json admin = m_space->kubectl("config view --flatten -o json").json();
        const Json adminUser = valueAt(admin, "users.0.user");
        m_words = {
            {"space", m_space->name()},
            {"token", m_space->kubectl("create token robot").out.trimmed()},
            {"api", QString::number(QUrl(textAt(admin, "clusters.0.cluster.server")).port())},
            {"admin", "client-certificate-data: " + textAt(adminUser, "client-certificate-data")
                          + ", client-key-data: " + textAt(adminUser, "client-key-data")},
        };
        m_issuer.emplace(m_words["token"]);
        VERIFY_STATUS(
            Process(sourcePath("tests/programs/make-keys"), {sharedFolder() + "/../pki", keyFile("")}).finish(), 0);
        writeLogins();
        startProxies();
        QCOMPARE(valueAt(describeWhen("web", "state", "Running"), "state"), "Running");
    }

    void cleanup() { forgetProxies(); }

    void cleanupTestCase()
    {
        m_servers.clear();
        m_space.reset();
    }

    void connectsExactlyWhereKubectlDoes_data()
    {
        QTest::addColumn<int>("index");
        int index = 0;
        for (const Case &each : allCases())
            QTest::newRow(each.name) << index++;
    }

    void connectsExactlyWhereKubectlDoes()
    {
        QFETCH(const int, index);
        const Case each = allCases().at(index);
        for (const QString &setting : filledIn(each.environment).split(' ', Qt::SkipEmptyParts))
            qputenv(qPrintable(setting.section('=', 0, 0)), setting.section('=', 1).toUtf8());
        const auto writeConfig = [&] {
            return writeFile("keys/config",
                             kubeconfigWith(filledIn(each.cluster), filledIn(each.user), m_space->name()));
        };
        const Outcome theirs = userAccordingToKubectl(writeConfig());
        const QString config = writeConfig();
        const Result<QString> ours = userAccordingToUs(config);
        if (each.outcome.startsWith('!')) {
            QVERIFY2(theirs.status == 1, qUtf8Printable(theirs.out + theirs.err));
            VERIFY_CONTAINS(errorOf(ours), each.outcome.sliced(1));
            const QString said = ours.error().message + ours.error().detail;
            QVERIFY2(!said.contains("hush") && !said.contains(m_words["token"]), qUtf8Printable(said));
            return;
        }
        VERIFY_STATUS(theirs, 0);
        QCOMPARE(theirs.out, filledIn(each.outcome));
        QCOMPARE(errorOf(ours), "");
        QCOMPARE(*ours, theirs.out);

        const QString option = "--kubeconfig " + config;
        Process log(gpuperchPath(), wordsIn(option + " logs -f web"));
        Process forward(gpuperchPath(), wordsIn(option + " port-forward web --port 0:8080"));
        const Outcome shell = runGpuperch(option + " exec web -- cat index.html");
        QCOMPARE(shell.out + shell.err, "hello\n");
        QCOMPARE(log.nextLine(), "hello");
        QCOMPARE(fetch(QUrl("http://" + forward.nextLine().section(' ', 2, 2))), "hello\n");
        // It may have been written to.
        QCOMPARE(userAccordingToKubectl(config).out, theirs.out);
    }

    void anOpenForwardFollowsItsKubeconfigAndItsRefusedToken()
    {
        const auto writeConfig = [this](const QString &cluster) {
            return writeFile("keys/config", kubeconfigWith(filledIn(cluster), "tokenFile: rotating", m_space->name()));
        };
        m_space->kubectl("create secret generic lease");
        writeFile(
            "keys/rotating",
            m_space->kubectl("create token robot --bound-object-kind Secret --bound-object-name lease").out.toUtf8());
        Process forward(gpuperchPath(),
                        wordsIn("--verbose port-forward web --port 0:8080 --kubeconfig " + writeConfig(trusted)));
        const QUrl page("http://" + forward.nextLine().section(' ', 2, 2));
        QCOMPARE(fetch(page), "hello\n");

        m_space->kubectl("delete secret lease");
        QVERIFY(eventually([&] { return fetch(page).isEmpty(); }, 500));
        writeFile("keys/rotating", m_words["token"].toUtf8());
        QCOMPARE(fetch(page), "hello\n");

        writeConfig(via("http://127.0.0.1:@closed"));
        QVERIFY(eventually([&] { return fetch(page).isEmpty(); }, 200));
        writeConfig(via("http://127.0.0.1:@http"));
        if (!eventually([&] { return fetch(page) == "hello\n"; }, 200))
            QFAIL(qUtf8Printable(forward.interrupt().err.right(900)));
    }

private:
    [[nodiscard]] QString filledIn(QString text) const
    {
        static const QRegularExpression data("@data:([\\w.]+)");
        for (auto found = data.match(text); found.hasMatch(); found = data.match(text))
            text.replace(found.captured(), readFile(keyFile(found.captured(1))).toBase64());
        text.replace("@oidc-valid", m_issuer->user("@token"));
        text.replace("@oidc-expired", m_issuer->user(idTokenLasting(-5)));
        text.replace("@oidc-spent", m_issuer->user(idTokenLasting(-5)).replace("token: refresh-", "token: spent-"));
        for (auto word = m_words.begin(); word != m_words.end(); ++word)
            text.replace('@' + word.key(), word.value());
        return text;
    }

    static Outcome userAccordingToKubectl(const QString &kubeconfig)
    {
        return clusterCommand(
            {"kubectl", "--kubeconfig", kubeconfig, "auth", "whoami", "-o", "jsonpath={.status.userInfo.username}"});
    }

    void writeLogins() const
    {
        const QString status = filledIn("'token': '@token'");
        const auto escaped = [](const QString &name) { return QString(readFile(keyFile(name))).replace('\n', "\\n"); };
        writeFile("keys/token", m_words["token"].toUtf8() + '\n');
        writeScript("keys/token-login", printCredential(status));
        writeScript("keys/failing-login", "echo Your session has ended. >&2; exit 1");
        writeScript("keys/certificate-login",
                    printCredential(QString("'clientCertificateData': '%1', 'clientKeyData': '%2'")
                                        .arg(escaped("sec1.crt"), escaped("sec1.key"))));
        writeScript("keys/gke-login", "echo \"$KUBERNETES_EXEC_INFO\" | grep '\"config\":{\"tries\":3}' | grep -q "
                                      "certificate-authority-data || exit 1\n"
                                          + printCredential(status));
        writeScript("bin/eks-login",
                    "[ \"$1 $PROFILE\" = 'get-token lab' ] || exit 1\n"
                        + printCredential(status + ", 'expirationTimestamp': '2099-01-01T00:00:00Z'", "v1beta1"));
        qputenv("PATH", qgetenv("PATH") + ':' + QFile::encodeName(QDir::home().filePath("bin")));
    }

    void startProxies()
    {
        const auto start = [this](const QString &name, const std::function<QStringList()> &command) {
            m_words[name] = QString::number(freePort());
            m_servers.emplace_back("env", command());
            QVERIFY2(eventually([&] { return isListening(m_words[name].toInt()); }), qPrintable(name));
        };
        const auto tinyproxy = [&, this](const QString &name, const QString &rules) {
            start(name, [&, this] {
                const QString settings = filledIn("Listen 127.0.0.1\nPort @" + name
                                                  + "\nConnectPort @api\nLogLevel Critical\nTimeout 600\n" + rules);
                return QStringList{"tinyproxy", "-d", "-c", writeFile(name + ".conf", settings.toUtf8())};
            });
        };
        const auto tlsBefore = [&, this](const QString &name, const QString &behind) {
            const QString listen = "OPENSSL-LISTEN:@%1,bind=127.0.0.1,fork,nodelay,verify=0,cert=%2.crt,key=%2.key";
            start(name, [&, this] {
                return QStringList{"socat", filledIn(listen.arg(name, keyFile("server"))),
                                   "TCP:127.0.0.1:" + m_words[behind]};
            });
        };
        tinyproxy("http", "");
        tinyproxy("guarded", "BasicAuth me hush\n");
        tlsBefore("secure", "http");
        start("socks", [this] { return wordsIn("microsocks -i 127.0.0.1 -u me -P p@ss -p " + m_words["socks"]); });
        start("plain", [this] {
            return clusterCommandLine(
                wordsIn(filledIn("kubectl proxy --port @plain --api-prefix /k8s/clusters/c-x --reject-paths ^$")));
        });
        tlsBefore("rancher", "plain");
        m_words["closed"] = QString::number(freePort());
    }

    std::optional<TestNamespace> m_space;
    std::optional<Issuer> m_issuer;
    std::list<Process> m_servers;
    QMap<QString, QString> m_words;
};

REGISTER_SUITE(KubeconfigsTest);
#include "kubeconfigstest.moc"
