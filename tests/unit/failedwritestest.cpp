#include "k8s/config/tokenstore.h"
#include "models/storage/settingsfile.h"
#include "models/storage/storedfile.h"
#include "tests/support/await.h"
#include "tests/support/fulldisk.h"
#include "tests/support/logins.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

class FailedWritesTest : public QObject
{
    Q_OBJECT

    template <typename Write>
    static bool succeedsOnAFullDisk(const Write &write)
    {
        const FullDisk full(20);
        return write().has_value();
    }

private slots:
    void resultsThatCannotBePrintedAreAFailure()
    {
        for (const QString line :
             {"--version >/dev/full", "submit a -i b --dry-run -n c >/dev/full", "submit a -i b --dry-run -n c >&-"}) {
            const Outcome outcome = Process("sh", {"-c", "exec \"$0\" " + line, gpuperchPath()}).finish();
            VERIFY_STATUS(outcome, 1);
            VERIFY_CONTAINS(outcome.err, "Cannot write the results");
        }
    }

    // Templates, drafts and the history are all written this way.
    void aStoredFileStaysAsItWas()
    {
        const QString path = writeFile("stored.json", "good");
        // A small write fails only when its buffer is flushed, and a large one is cut short.
        for (const int size : {100, 100'000}) {
            QVERIFY(!succeedsOnAFullDisk([&] { return writeStoredFile(path, {}, {{"text", QString(size, 'a')}}); }));
            QCOMPARE(readFile(path), "good");
        }
    }

    void aKubeconfigStaysAsItWas()
    {
        const QByteArray config = kubeconfigWith(
            "server: 'https://lab.example'", "auth-provider: {name: oidc, config: {id-token: a1, refresh-token: b1}}");
        k8s::OidcProvider provider;
        provider.file = writeFile("oidc-config", config);
        provider.idToken = "a1";
        provider.refreshToken = "b1";
        QVERIFY(!succeedsOnAFullDisk([&] { return k8s::storeTokens(provider, "a2", "b2"); }));
        QCOMPARE(readFile(provider.file), config);
    }

    void aKubeconfigWithoutAnIdTokenKeepsItsComments()
    {
        for (const QByteArray config : {"\n        refresh-token: b1 # mine\n", " {'refresh-token': b1} # mine\n"}) {
            k8s::OidcProvider provider;
            provider.file =
                writeFile("commented", "users:\n- name: me\n  user:\n    auth-provider:\n      config:" + config);
            provider.user = "me";
            provider.refreshToken = "b1";
            QCOMPARE(errorOf(k8s::storeTokens(provider, "a2", "b2")), "");
            for (const char *part : {"a2", "b2", "# mine"})
                VERIFY_CONTAINS(readFile(provider.file), part);
        }
    }

    void theSettingsStayAsTheyWereAndTheUserIsTold()
    {
        const QByteArray good = "[General]\ncontext=" + QByteArray(500, 'a') + "\nversion=1\n";
        const QString path = writeFile("full/gpuperch.conf", good);
        QString told;
        {
            // There is room for the lock file, but not for the settings.
            const FullDisk full(300);
            SettingsFile file(path);
            file.whenSavingFails(this, [&told](const QString &message) { told = message; });
            file.settings().setValue("zoom", 150);
            QCoreApplication::sendPostedEvents();
        }
        QCOMPARE(readFile(path), good);
        VERIFY_CONTAINS(told, "Cannot save the settings");
    }
};

REGISTER_SUITE(FailedWritesTest);

#include "failedwritestest.moc"
