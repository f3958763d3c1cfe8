#include "k8s/creation/borrowedvalues.h"

#include "k8s/api/apireader.h"
#include "k8s/manifests/runwiring.h"

namespace gpuperch::k8s {

namespace {

Error lackOfValue(const BorrowedValue &value, const Result<Reply> &reply)
{
    if (!reply && reply.error().kind != Error::Forbidden && reply.error().kind != Error::NotFound)
        return reply.error();
    const bool isVariable = value.key.startsWith(variableKeyPrefix);
    const bool isCode = value.key == runCodeKey;
    const QString what = isVariable ? value.variable
                         : isCode   ? Tr::tr("The original's code")
                                    : Tr::tr("A volume's login");
    const QString fix = isVariable ? Tr::tr("Give it again, as with -e %1=VALUE.").arg(value.variable)
                        : isCode   ? Tr::tr("Send the code again, as with --code DIR.")
                                   : Tr::tr("Submit a new job with that login.");
    const QString cause = !reply && reply.error().kind == Error::Forbidden
                              ? Tr::tr("%1 is in the Secret %2, which you may not read. %3 Or ask an admin for the "
                                       "permission “get” on secrets.")
                              : Tr::tr("%1 was in the Secret %2, which was deleted with its job. %3");
    return {
        Error::Refused, cause.arg(what, value.secret, fix), {}, 0, isVariable ? Field::SecretEnvironment : Field::None};
}

} // namespace

void fetchBorrowed(ApiReader &reader, const QString &nameSpace, const QList<BorrowedValue> &values, QObject *owner,
                   const Callback<Json> &done)
{
    QStringList paths;
    for (const BorrowedValue &value : values)
        paths.append(resource::secrets.path(nameSpace, value.secret));
    reader.getAll(paths, owner, [=](const QList<Result<Reply>> &replies) {
        Json data = Json::object();
        for (qsizetype index = 0; index < values.size(); ++index) {
            const Json value = memberOf(objectAt(objectIn(replies[index]), "data"), values[index].key);
            if (!value.is_string()) {
                done(failure(lackOfValue(values[index], replies[index])));
                return;
            }
            data[jsonKey(values[index].ownKey)] = value;
        }
        done(data);
    });
}

} // namespace gpuperch::k8s
