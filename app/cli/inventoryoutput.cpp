#include "app/cli/inventoryoutput.h"

#include "base/duration.h"
#include "base/json.h"
#include "k8s/manifests/podvolumes.h"

namespace gpuperch::cli {
namespace {

// The first column is the namespace.
Printout printoutOf(const JsonArray &data, QList<QStringList> table, bool withNamespace)
{
    for (QStringList &row : table)
        row = row.sliced(withNamespace ? 0 : 1);
    return {data, table};
}

} // namespace

Printout inventoryList(const QList<Claim> &claims, bool withNamespace)
{
    JsonArray data;
    QList<QStringList> table{u"NAMESPACE NAME STATE CLASS SIZE ACCESS JOBS AGE MESSAGE"_s.split(u' ')};
    for (const Claim &claim : claims) {
        const QString access = k8s::accessModeName(claim.access);
        data.push_back(Json{{"name", claim.name},
                            {"namespace", claim.nameSpace},
                            {"state", claim.stateName()},
                            {"message", claim.message},
                            {"storageClass", claim.storageClass},
                            {"size", claim.size},
                            {"accessMode", access},
                            {"jobs", jsonArrayOf(claim.jobs)},
                            {"createdAt", timeValue(claim.createdAt)}});
        table.append({claim.nameSpace, claim.name, claim.stateName(), orDash(claim.storageClass), claim.size, access,
                      orDash(claim.jobs.join(u',')), ageText(claim.createdAt).remove(u' '), claim.message});
    }
    return printoutOf(data, table, withNamespace);
}

Printout inventoryList(const QList<Board> &boards, bool withNamespace)
{
    JsonArray data;
    QList<QStringList> table{u"NAMESPACE NAME STATE ORIGIN LOGDIR AGE SHARED"_s.split(u' ')};
    for (const Board &board : boards) {
        data.push_back(Json{{"name", board.ref.name},
                            {"namespace", board.ref.nameSpace},
                            {"state", board.stateName()},
                            {"origin", board.origin},
                            {"logdir", board.logDir},
                            {"url", board.sharedUrl},
                            {"createdAt", timeValue(board.createdAt)},
                            {"expiresAt", timeValue(board.expiresAt)}});
        table.append({board.ref.nameSpace, board.ref.name, board.stateName(), board.origin, board.logDir,
                      ageText(board.createdAt).remove(u' '), board.sharedUrl});
    }
    return printoutOf(data, table, withNamespace);
}

} // namespace gpuperch::cli
