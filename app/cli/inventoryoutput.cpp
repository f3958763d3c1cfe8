#include "app/cli/inventoryoutput.h"

#include "k8s/submit/podvolumes.h"
#include "models/duration.h"

namespace gpuperch::cli {
namespace {

// The first column is the namespace.
void printEither(Format format, const QJsonArray &data, QList<QStringList> table, bool withNamespace)
{
    for (QStringList &row : table)
        row = row.sliced(withNamespace ? 0 : 1);
    if (format == Format::Table)
        printTable(table);
    else
        printData(format, data);
}

} // namespace

void printRows(Format format, const QList<Claim> &claims, bool withNamespace)
{
    QJsonArray data;
    QList<QStringList> table{u"NAMESPACE NAME STATE CLASS SIZE ACCESS JOBS AGE MESSAGE"_s.split(u' ')};
    for (const Claim &claim : claims) {
        const QString access = k8s::accessModeName(claim.access);
        data.append(QJsonObject{{u"name"_s, claim.name},
                                {u"namespace"_s, claim.nameSpace},
                                {u"state"_s, claim.stateName()},
                                {u"message"_s, claim.message},
                                {u"storageClass"_s, claim.storageClass},
                                {u"size"_s, claim.size},
                                {u"accessMode"_s, access},
                                {u"jobs"_s, QJsonArray::fromStringList(claim.jobs)},
                                {u"createdAt"_s, timeValue(claim.createdAt)}});
        table.append({claim.nameSpace, claim.name, claim.stateName(), orDash(claim.storageClass), claim.size, access,
                      orDash(claim.jobs.join(u',')), ageText(claim.createdAt).remove(u' '), claim.message});
    }
    printEither(format, data, table, withNamespace);
}

void printRows(Format format, const QList<Board> &boards, bool withNamespace)
{
    QJsonArray data;
    QList<QStringList> table{u"NAMESPACE NAME STATE ORIGIN LOGDIR AGE SHARED"_s.split(u' ')};
    for (const Board &board : boards) {
        data.append(QJsonObject{{u"name"_s, board.ref.name},
                                {u"namespace"_s, board.ref.nameSpace},
                                {u"state"_s, board.stateName()},
                                {u"origin"_s, board.origin},
                                {u"logdir"_s, board.logDir},
                                {u"url"_s, board.sharedUrl},
                                {u"createdAt"_s, timeValue(board.createdAt)},
                                {u"expiresAt"_s, timeValue(board.expiresAt)}});
        table.append({board.ref.nameSpace, board.ref.name, board.stateName(), board.origin, board.logDir,
                      ageText(board.createdAt).remove(u' '), board.sharedUrl});
    }
    printEither(format, data, table, withNamespace);
}

} // namespace gpuperch::cli
