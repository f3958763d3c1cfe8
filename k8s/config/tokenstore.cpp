#include "k8s/config/tokenstore.h"

#include "base/json.h"
#include "base/yamlreader.h"
#include "base/yamlwriter.h"
#include "k8s/config/kubeconfig.h"
#include "platform/wholefiles.h"

#include <QFile>
#include <QScopeGuard>
#include <QThread>

namespace gpuperch::k8s {

namespace {

constexpr int lockAttempts = 50;
constexpr int lockPauseMs = 10;

Result<Json> documentIn(const QByteArray &bytes)
{
    return readYaml(bytes, YamlTyping::Kubectl).map([](const YamlFile &file) { return file.documents.value(0); });
}

Json withTokens(Json root, const QString &user, const Json &tokens)
{
    JsonArray users;
    for (Json each : objectsAt(root, "users")) {
        if (textAt(each, "name") == user)
            mergeAt(each, "user.auth-provider.config", tokens);
        users.push_back(each);
    }
    root["users"] = users;
    return root;
}

// Swapping the tokens in the text keeps comments and layout. A missing id-token goes before the refresh token, in
// whichever style gives the right document. If none does, the file is written out afresh, as kubectl always does.
QByteArray edited(QByteArray bytes, const Json &wanted, const OidcProvider &old, const QString &idToken,
                  const QString &refreshToken)
{
    if (!old.idToken.isEmpty())
        bytes.replace(old.idToken.toUtf8(), idToken.toUtf8());
    const qsizetype token = bytes.indexOf(old.refreshToken.toUtf8());
    qsizetype key = std::max<qsizetype>(bytes.lastIndexOf("refresh-token", token), 1);
    key -= bytes.at(key - 1) == '"' || bytes.at(key - 1) == '\'' ? 1 : 0;
    const QByteArray newLine = '\n' + QByteArray(key - bytes.lastIndexOf('\n', key) - 1, ' ');
    const QByteArray entry = R"("id-token": ")" + idToken.toUtf8() + '"';
    for (const QByteArray &insertion : QByteArrayList{{}, entry + newLine, entry + ", "}) {
        QByteArray text = bytes;
        text.insert(key, insertion).replace(old.refreshToken.toUtf8(), refreshToken.toUtf8());
        if (documentIn(text) == Json(wanted))
            return text;
    }
    return toYaml(wanted).toUtf8();
}

} // namespace

Result<void> storeTokens(const OidcProvider &provider, const QString &idToken, const QString &refreshToken)
{
    // kubectl holds it for an instant. One that stays is a leftover, and no reason to lose the only valid token.
    QFile lock(provider.file + ".lock"_L1);
    for (int attempts = lockAttempts; attempts > 0 && !lock.open(QIODevice::NewOnly); --attempts)
        QThread::msleep(lockPauseMs);
    const auto unlock = qScopeGuard([&lock] {
        if (lock.isOpen())
            lock.remove();
    });

    const Result<QByteArray> bytes = readConfigFile(provider.file);
    return bytes.and_then(documentIn).and_then([&](const Json &root) -> Result<void> {
        const Json wanted =
            withTokens(asObject(root), provider.user, {{u"id-token"_s, idToken}, {u"refresh-token"_s, refreshToken}});
        // Another program is in the middle of writing it, or has signed in afresh.
        if (!bytes->contains(provider.refreshToken.toUtf8()))
            return badInput(Tr::tr("It has changed meanwhile."));
        return replaceFile(provider.file, edited(*bytes, wanted, provider, idToken, refreshToken))
            .map_error([](const Error &error) { return Error{Error::BadInput, error.detail}; });
    });
}

} // namespace gpuperch::k8s
