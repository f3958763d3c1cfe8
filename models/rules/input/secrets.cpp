#include "models/rules/input/secrets.h"

#include "base/json.h"
#include "base/text.h"

#include <QRegularExpression>

namespace gpuperch {
namespace {

// The user in ssh://git@host is no secret, but a token may stand alone in a web address.
const QRegularExpression &urlLogin()
{
    static const QRegularExpression login(uR"((?:(?<=http://|https://)[^/\s]+|(?<=://)[^/\s:]*:[^/\s]+)(?=@))"_s);
    return login;
}

bool isNamedLikeSecret(const QString &name)
{
    static const QRegularExpression secret(
        u"SECRET|PASSW|PASSPHRASE|CREDENTIAL|(?:TOKEN|KEY|(?<![A-Z])(?:PASS|PWD|AUTH))(?![A-Z])"_s,
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression place(uR"(_(?:FILE|PATH|DIR)\z|\AGOOGLE_APPLICATION_CREDENTIALS\z)"_s,
                                          QRegularExpression::CaseInsensitiveOption);
    return name.contains(secret) && !name.contains(place);
}

// A repository's password may hold a slash, or its @ may not have been typed yet.
void redactRepositoryLogin(QString &url)
{
    static const QRegularExpression login(uR"((?<=://)(?:.*(?=@)|[^/:\[]+:(?!\d*(?:/|\z)).*))"_s);
    url.replace(login, redactedPassword);
}

void redactVariables(QList<Variable> &variables)
{
    for (Variable &variable : variables)
        variable.value = shownValueOf(variable);
}

// Kubernetes lists variables as {name, value}, and YARN maps them under "env".
void redactVariablesBelow(Json &place, bool isVariableMap = false)
{
    if (!place.is_structured())
        return;
    for (auto part = place.begin(); part != place.end(); ++part) {
        const QString key = place.is_object() ? textFromUtf8(part.key()) : QString();
        if (place.is_object() && part->is_string() && (isVariableMap || key == u"value"))
            *part = shownValueOf({isVariableMap ? key : textAt(place, "name"), asText(*part)});
        else
            redactVariablesBelow(*part, key == u"env");
    }
}

void redactOriginal(QString &text)
{
    const Json whole = parseJson(text.toUtf8());
    Json safe = whole;
    redactVariablesBelow(safe);
    if (safe != whole)
        text = QString::fromUtf8(jsonBytes(safe));
}

} // namespace

bool isSecret(const Variable &variable)
{
    // Kubernetes fills in $(OTHER) only in a plain value, and the secret is then in that other variable.
    static const QRegularExpression reference(uR"((?:\A|[:/ ])\$\([A-Za-z_]\w*\)(?:\z|@))"_s);
    return !variable.value.isEmpty() && !variable.value.contains(reference)
           && (isNamedLikeSecret(variable.name) || variable.value.contains(urlLogin()));
}

QString shownValueOf(const Variable &variable)
{
    if (!isSecret(variable))
        return variable.value;
    return isNamedLikeSecret(variable.name) ? redactedPassword
                                            : QString(variable.value).replace(urlLogin(), redactedPassword);
}

bool isWithheld(const Variable &variable)
{
    return isSecret(variable) && shownValueOf(variable) == variable.value;
}

QString withheldMessage(const QString &variableName)
{
    return Tr::tr("%1 was not saved, since it may be a secret. Give it again.").arg(variableName);
}

JobSpec withoutSecrets(JobSpec spec)
{
    for (Volume &volume : spec.volumes) {
        if (!volume.password.isEmpty())
            volume.password = redactedPassword;
        redactRepositoryLogin(volume.source);
        volume.server.replace(urlLogin(), redactedPassword);
    }
    spec.bucket.endpoint.replace(urlLogin(), redactedPassword);
    redactVariables(spec.environment);
    redactVariables(spec.sweep);
    for (Role &role : spec.roles)
        redactVariables(role.environment);
    if (spec.origin)
        redactOriginal(spec.origin->text);
    return spec;
}

} // namespace gpuperch
