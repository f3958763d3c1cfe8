#include "k8s/config/kubeconfig.h"

#include "k8s/config/credentials.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QStringEncoder>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

constexpr auto pem = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";

QByteArray configWith(const QByteArray &cluster, const QByteArray &user)
{
    return "apiVersion: v1\nkind: Config\ncurrent-context: lab\n"
           "clusters:\n- name: c\n  cluster: {"
           + cluster + "}\nusers:\n- name: u\n  user: {" + user
           + "}\ncontexts:\n- name: lab\n  context: {cluster: c, user: u, namespace: team}\n";
}

Result<Endpoint> endpointIn(const QString &path)
{
    return Kubeconfig::load(path).and_then(
        [](const Kubeconfig &config) { return Endpoint::of(config, config.currentContext); });
}

Result<Endpoint> endpointOf(const QByteArray &bytes)
{
    return endpointIn(writeFile("cfg/config", bytes));
}

Result<Identity> identityOf(Credentials &credentials)
{
    return await<Identity>([&](QObject *owner, const auto &done) { credentials.obtain(owner, done); });
}

const QByteArray server = "server: 'https://cluster.example'";

} // namespace

class KubeconfigTest : public QObject
{
    Q_OBJECT

private slots:
    void cleanup() { qunsetenv("KUBECONFIG"); }

    void mergesFilesAndTheFirstDefinitionWins()
    {
        const QStringList files{
            writeFile("a/config", "clusters: [{name: c, cluster: {server: 'https://a', certificate-authority: ca}}]"),
            "",
            QDir::homePath() + "/missing",
            writeFile("empty", ""),
            writeFile("b", "clusters: null\nusers: [{name: u, user: {token: first}}]"),
            writeFile("c", configWith("server: 'https://c'", "token: second")),
        };
        writeFile("a/ca", pem);
        qputenv("KUBECONFIG", files.join(':').toUtf8());

        const Endpoint endpoint = endpointIn({}).value();
        QCOMPARE(endpoint.server, QUrl("https://a"));
        QCOMPARE(endpoint.route.authorityPem, pem);
        QCOMPARE(endpoint.authorization, "Bearer first");
        QCOMPARE(endpoint.nameSpace, "team");
    }

    void readsFilesAsEditorsSaveThem()
    {
        const QByteArray clean = configWith(server, "token: abc");
        const QByteArray windows = QByteArray(clean).replace("\n", "\r\n");
        QStringEncoder toUtf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        const QByteArray powerShell = toUtf16(QString(windows));
        for (const QByteArray &bytes :
             QByteArrayList{windows, "\xEF\xBB\xBF" + clean, "\n\n---\n" + clean, powerShell}) {
            const Result<Endpoint> endpoint = endpointOf(bytes);
            QCOMPARE(errorOf(endpoint), "");
            QCOMPARE(endpoint->authorization, "Bearer abc");
            QCOMPARE(endpoint->nameSpace, "team");
        }
    }

    void namesTheFileAndTheFault_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const QList<std::pair<const char *, QByteArray>> rows{
            {"line 2, column", "a: b\n c: [d"},
            {"is not a kubeconfig", "kind: Job"},
            {"must be a list", "clusters: {name: c}"},
            {"defines the user “u” twice", "users: [{name: u}, {name: u}]"},
            {"nests too deeply", "a: &a [*a]"},
            {"larger than 8 MiB", QByteArray(9'000'000, '#')},
            {"no context “gone”", "current-context: gone"},
            {"which is not defined", "current-context: a\ncontexts: [{name: a, context: {cluster: c}}]"},
            {"must be a URL", configWith("server: 'ftp://a'", "")},
            {"cfg/pki/root.crt", configWith(server + ", certificate-authority: pki/root.crt", "")},
            {"in base64", configWith(server + ", certificate-authority-data: oops", "")},
            {"broken over several lines", configWith(server, R"(token: "a\nb")")},
            {"both a token and a password", configWith(server, "token: a, username: b")},
        };
        for (const auto &[message, bytes] : rows)
            QTest::newRow(message) << bytes;
    }

    void namesTheFileAndTheFault()
    {
        QFETCH(const QByteArray, bytes);
        const QString message = errorOf(endpointOf(bytes));
        VERIFY_CONTAINS(message, QTest::currentDataTag());
        VERIFY_CONTAINS(message, "cfg/config");
    }

    void sendsNoCredentialsUnencrypted()
    {
        QCOMPARE(endpointOf(configWith("server: 'http://a'", "token: abc")).value().authorization, "");
    }

    void rereadsATokenFileOnceItIsRefused()
    {
        writeFile("cfg/token", "old\r\n");
        Credentials credentials(endpointOf(configWith(server, "tokenFile: token")).value());
        const Identity old = identityOf(credentials).value();
        QCOMPARE(old.authorization, "Bearer old");

        writeFile("cfg/token", "new\n");
        QVERIFY(credentials.discard(old));
        QCOMPARE(identityOf(credentials).value().authorization, "Bearer new");
    }

    void runsALoginCommand()
    {
        const QByteArray exec = "exec: {apiVersion: client.authentication.k8s.io/v1, installHint: Get it., command: ";
        writeFile("reply", json("{'apiVersion': 'client.authentication.k8s.io/v1', 'status': {'token': 'abc'}}"));
        Credentials working(endpointOf(configWith(server, exec + "sh, args: [-c, cat ~/reply]}")).value());
        QCOMPARE(identityOf(working).value().authorization, "Bearer abc");

        Credentials missing(endpointOf(configWith(server, exec + "no-such-login}")).value());
        const QString message = errorOf(identityOf(missing));
        VERIFY_CONTAINS(message, "no-such-login cannot be started");
        VERIFY_CONTAINS(message, "Get it.");
    }
};

REGISTER_SUITE(KubeconfigTest);
#include "kubeconfigtest.moc"
