#include "app/cli/command.h"
#include "app/cli/submission.h"
#include "models/rules/diagnosis/remedy.h"

namespace gpuperch::cli {

namespace {

Result<QStringList> loadFailedNodes(Invocation &invocation, Cluster &cluster, const JobRef &ref)
{
    return invocation.await<Job>([&](QObject *owner, const auto &done) { cluster.jobs().diagnose(ref, owner, done); })
        .and_then([](const Job &job) -> Result<QStringList> {
            const QStringList nodes = nodesWhereItFailed(job);
            if (!nodes.isEmpty())
                return nodes;
            const QString cause = job.progress.state == JobState::Failed
                                      ? Tr::tr("the pods of %1 are gone, so its node is unknown")
                                      : Tr::tr("%1 has not failed");
            return badInput(Tr::tr("--elsewhere: %1. Name the node with --avoid-node.").arg(cause.arg(job.name)));
        });
}

Result<Order> orderOfCopy(Invocation &invocation)
{
    const QStringList names = invocation.arguments();
    if (names.value(0).isEmpty())
        return badInput(Tr::tr("Name the job to copy. “gpuperch list” shows them."));
    const Result<Connection> connection = invocation.connectFor(&Cluster::submitter);
    if (!connection)
        return failure(connection.error());
    Cluster &cluster = *connection->cluster;
    const Result<SubmitRequest> copy =
        invocation
            .await<JobDetails>([&](QObject *owner, const auto &done) {
                cluster.jobs().describe(connection->job(names.first()), owner, done);
            })
            .and_then([&](const JobDetails &details) {
                return invocation.await<SubmitRequest>(
                    [&](QObject *owner, const auto &done) { prepareCopy(cluster, details.job, owner, done); });
            });
    if (!copy)
        return failure(copy.error());
    const Result<QStringList> failedNodes = invocation.parser.isSet(u"elsewhere"_s)
                                                ? loadFailedNodes(invocation, cluster, connection->job(names.first()))
                                                : QStringList();
    if (!failedNodes)
        return failure(failedNodes.error());
    return lineFromFlags(invocation.parser, names.mid(1), invocation.words, {copy->spec}).map([&](SubmitLine line) {
        line.spec.extras.avoidedNodes += *failedNodes;
        const bool keepsNaming = names.size() == 1 && !invocation.parser.isSet(u"name"_s) && !line.spec.name.isEmpty();
        SubmitRequest request = keepsNaming ? *copy : requestFrom(line);
        request.spec = line.spec;
        return Order{request, line};
    });
}

} // namespace

Command submitCommand()
{
    return {u"submit"_s,
            u"[NAME] -i IMAGE [OPTIONS] [-- WORDS] | -f FILE"_s,
            Tr::tr("Submit a job. It takes the flags of runai submit."),
            creationOptions({jobFileOption()}),
            [](Invocation &invocation) { return carryOut(invocation, orderFrom(invocation)); },
            true,
            true};
}

Command cloneCommand()
{
    return {u"clone"_s,
            u"JOB [NAME] [OPTIONS] [-- WORDS]"_s,
            Tr::tr("Run a job again as a new one, with whatever submit's flags change."),
            creationOptions({{u"elsewhere"_s, Tr::tr("Keep the copy off the node where the job failed.")}}),
            [](Invocation &invocation) { return carryOut(invocation, orderOfCopy(invocation)); },
            true,
            true};
}

} // namespace gpuperch::cli
